use serde_json::json;

use crate::testing::TestRoom;
use crate::{Actor, Caller};

fn room_with_scene() -> TestRoom {
    let t = TestRoom::new();
    t.ok("scene.save", json!({"name": "coding"}));
    t
}

#[test]
fn a_damaged_database_is_set_aside_restored_and_reported() {
    for junk in ["", "this is no database, though it is long enough to be taken for the header of one"] {
        let mut t = room_with_scene();
        t.reopen(|home| std::fs::write(home.data.join("state.db"), junk).unwrap());
        assert_eq!(t.ok("scene.list", json!({}))["items"][0]["name"], "coding");
        assert_eq!(t.ok("health.get", json!({}))["problems"][0]["code"], "store.restored");
        let set_aside = super::set_aside_files(&t.room.home).unwrap();
        assert_eq!(std::fs::read_to_string(&set_aside[0]).unwrap(), junk);
    }
}

#[test]
fn a_damaged_database_without_a_copy_is_never_taken_for_empty() {
    let t = TestRoom::new();
    t.write("dsh/toolroom/state.db", "junk ".repeat(100));
    assert_eq!(t.err("scene.save", json!({"name": "a"})).code, "store.lost");
    assert_eq!(t.read("dsh/toolroom/state.db"), "junk ".repeat(100));
}

#[test]
fn a_newer_database_opens_read_only() {
    let mut t = room_with_scene();
    t.reopen(|home| {
        rusqlite::Connection::open(home.data.join("state.db")).unwrap().pragma_update(None, "user_version", 99).unwrap()
    });
    assert_eq!(t.ok("scene.list", json!({}))["total"], 1);
    assert_eq!(t.err("scene.save", json!({"name": "b"})).code, "store.newer");
}

#[test]
fn a_change_that_fails_halfway_leaves_files_and_records_as_they_were() {
    let t = TestRoom::new();
    let first = t.write("dsh/a.txt", "old");
    let op = crate::ops::find("scene.save").unwrap();
    let outcome = t.room.commit(op, &Caller::new(Actor::Script), |tx| {
        tx.put("coding", &crate::scene::Scene::default())?;
        tx.write_file(&first, "new")?;
        tx.write_file(&t.path("dsh/b.txt"), "ours")?;
        t.write("dsh/b.txt", "typed by hand meanwhile");
        Ok(())
    });
    assert_eq!(outcome.unwrap_err().code, "file.changed");
    assert_eq!((t.read("dsh/a.txt").as_str(), t.read("dsh/b.txt").as_str()), ("old", "typed by hand meanwhile"));
    assert_eq!(t.ok("scene.list", json!({}))["total"], 0);
}
