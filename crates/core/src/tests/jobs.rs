//! Bulk work tells how far it has come, and cancelling it leaves nothing behind.

use base::Result;
use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

const SKILLS: usize = 400;

fn with_skills(folder: &str) -> TestRoom {
    let room = TestRoom::new();
    for at in 0..SKILLS {
        room.write(&format!("{folder}/s{at}/SKILL.md"), format!("---\nname: s{at}\ndescription: D\n---\nB"));
    }
    room
}

/// Follows an operation as the panel does, and cancels it once it has done some of the skills.
#[track_caller]
fn cancel_midway(room: &TestRoom, op: &str, args: Value) {
    let (caller, id) = (Caller { job: Some("j".into()), ..Caller::new(Actor::Script) }, json!({ "id": "j" }));
    let outcome: Result<Value> = std::thread::scope(|scope| {
        let work = scope.spawn(|| room.room.call(op, args, &caller, None));
        loop {
            assert!(!work.is_finished(), "{op} showed no progress");
            let job = room.ok("job.get", id.clone());
            if job["done"].as_u64() > Some(0) {
                room.ok("job.cancel", id.clone());
                assert_eq!(job["total"], SKILLS, "{op}");
                assert!(job["step"].as_str().unwrap().starts_with('s'), "{job}");
                break work.join().unwrap();
            }
        }
    });
    assert_eq!(outcome.unwrap_err().code, "job.cancelled");
    assert_eq!(room.ok("job.get", id), Value::Null);
}

#[test]
fn an_import_can_be_followed_and_cancelled() {
    let room = with_skills("source");
    for op in ["import.apply", "skill.import"] {
        cancel_midway(&room, op, json!({ "path": room.path("source") }));
        assert_eq!(room.global_states("skill"), [""; 0]);
    }
}

#[test]
fn a_snapshot_can_be_followed_and_cancelled_on_its_way_out_and_in() {
    let (room, other) = (with_skills("dsh/toolroom/skills"), TestRoom::new());
    let path = json!({ "path": room.path("all.zip") });
    cancel_midway(&room, "snapshot.export", path.clone());
    assert!(!room.path("all.zip").exists());
    room.ok("snapshot.export", path.clone());
    cancel_midway(&other, "snapshot.apply", path);
    assert_eq!(other.global_states("skill"), [""; 0]);
}

#[test]
fn the_hand_over_can_be_followed_and_cancelled() {
    let room = with_skills("dsh/toolroom/skills");
    cancel_midway(&room, "eject.apply", json!({}));
    assert!(!room.path("dsh/skills").exists());
}
