use serde_json::json;

use crate::testing::TestRoom;

#[test]
fn changes_and_refusals_are_logged_without_their_arguments() {
    let t = TestRoom::new();
    t.ok("scene.save", json!({"name": "work"}));
    t.ok("scene.list", json!({}));
    t.err("mcp.save", json!({"name": "files", "env": "sk-mistyped"}));
    let lines = t.ok("log.list", json!({}));
    let texts: Vec<_> = lines["items"].as_array().unwrap().iter().map(|line| &line.as_str().unwrap()[21..]).collect();
    assert_eq!(texts, ["warn  mcp.save by script: args.invalid", "info  scene.save by script: ok"]);
}

#[test]
fn a_full_log_is_rotated_and_the_oldest_file_dropped() {
    let t = TestRoom::new();
    for round in ["a", "b", "c"] {
        t.write("dsh/toolroom/logs/toolroom.log", round.repeat(kernel::room::log::MAX_BYTES as usize));
        t.ok("scene.save", json!({"name": round}));
    }
    assert_eq!(std::fs::read_dir(t.path("dsh/toolroom/logs")).unwrap().count(), 3);
    assert!(t.read("dsh/toolroom/logs/toolroom.2.log").starts_with('b'));
    assert_eq!(t.read("dsh/toolroom/logs/toolroom.log").lines().count(), 1);
}
