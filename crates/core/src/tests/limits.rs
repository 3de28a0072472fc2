use serde_json::json;

use crate::testing::{TestRoom, User};

#[test]
fn every_operation_refuses_an_overlong_text_by_its_name_before_it_looks_at_anything_else() {
    let (t, long) = (TestRoom::new(), "a".repeat(257 << 10));
    let ops = t.ok("ops.describe", json!({}));
    for op in ops["ops"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|op| op["internal"] == false && op["needsHost"] == false && op["clearance"] != "reveal")
    {
        let failure = t.err(op["name"].as_str().unwrap(), json!({"layer": {"workspace": long}}));
        assert_eq!(failure.message.en, "\"workspace\" is longer than 256 KiB.", "{}", op["name"]);
    }
    t.ok("skill.save", json!({"name": "long", "description": "Long", "body": long}));
    assert_eq!(t.err("skill.list", json!({"query": &long[..9000]})).message.en, "\"query\" is longer than 8 KiB.");
    let (reply, _) = t.model("a", &User::answering("rejected"), "memory_manager_read", json!({"memory": long}));
    assert!(reply.ends_with("\"memory\" is longer than 256 KiB."), "{reply}");
}
