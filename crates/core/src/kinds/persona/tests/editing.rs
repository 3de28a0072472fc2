use proptest::prelude::*;
use serde_json::{Value, json};

use crate::testing::{TestRoom, seeded};

const FILE: &str = "dsh/toolroom/subagents/reviewer.md";

fn state(t: &TestRoom) -> Value {
    t.ok("persona.list", json!({}))["items"][0]["state"].clone()
}

fn switch_on(t: &TestRoom, name: &str) {
    t.ok("switch.set", json!({"kind": "persona", "ids": [name], "state": "on"}));
}

#[test]
fn a_save_touches_only_the_fields_that_differ() {
    let t = TestRoom::new();
    t.write(FILE, "---\n# mine\nDescription: a: b\nowner:\n  team: ops\nmax_depth: 2\ntools: read\n---\nBody");
    t.ok("persona.save", json!({"name": "reviewer", "description": "a: b", "catalogDepth": 3, "tools": null}));
    assert_eq!(t.read(FILE), "---\n# mine\nDescription: a: b\nowner:\n  team: ops\ncatalogDepth: 3\n---\nBody");
}

#[test]
fn new_and_restored_personas_start_off() {
    let t = TestRoom::new();
    switch_on(&t, "reviewer");
    t.ok("persona.save", json!({"name": "reviewer", "body": "Review."}));
    assert_eq!(state(&t), "off");
    switch_on(&t, "reviewer");
    t.ok("persona.remove", json!({"name": "reviewer"}));
    assert_eq!(t.ok("persona.list", json!({}))["total"], 0);
    t.ok("bin.restore", json!({"kind": "persona", "name": "reviewer"}));
    assert_eq!((state(&t), t.read(FILE)), (json!("off"), "Review.".into()));
}

#[test]
fn a_rename_carries_the_switch_and_the_scenes_and_never_overwrites() {
    let t = TestRoom::new();
    for name in ["a", "z"] {
        t.ok("persona.save", json!({"name": name, "body": name}));
    }
    switch_on(&t, "a");
    t.ok("scene.save", json!({"name": "work", "personas": ["a"]}));
    assert_eq!(t.err("persona.save", json!({"name": "z", "from": "a"})).code, "name.taken");
    assert_eq!(t.err("persona.save", json!({"name": "z", "isNew": true})).code, "name.taken");
    assert_eq!(t.err("persona.save", json!({"name": "../a"})).code, "name.invalid");
    t.ok("persona.save", json!({"name": "A", "from": "a"}));
    assert_eq!((state(&t), t.read("dsh/toolroom/subagents/A.md")), (json!("on"), "a".into()));
    assert_eq!(t.ok("scene.list", json!({}))["items"][0]["personas"][0]["name"], "A");
}

#[test]
fn an_editor_does_not_overwrite_a_hand_edit() {
    let t = TestRoom::new();
    t.write(FILE, "One");
    let revision = t.ok("persona.get", json!({"name": "reviewer"}))["revision"].clone();
    t.write(FILE, "By hand");
    assert_eq!(
        t.err("persona.save", json!({"name": "reviewer", "body": "Two", "revision": revision})).code,
        "file.changed"
    );
    assert_eq!(t.read(FILE), "By hand");
}

#[test]
fn a_renamed_persona_does_not_inherit_what_was_confirmed_for_a_deleted_one() {
    let t = TestRoom::new();
    t.ok("persona.save", json!({"name": "reviewer", "body": "Review.", "equipment": {"mcp": ["db"]}}));
    std::fs::remove_file(t.path(FILE)).unwrap();
    t.write("dsh/toolroom/subagents/a.md", "---\nmcpServers: db\n---\nBody");
    t.ok("persona.save", json!({"name": "reviewer", "from": "a"}));
    assert_eq!(t.ok("persona.list", json!({}))["items"][0]["unconfirmed"].as_array().unwrap().len(), 1);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_field_reads_back_as_saved(text in "[a-z校]([-a-z校:#\"'\\\\ \n]|\n---\n|\ntools: bash\n){0,12}[a-z]", lead in "|---\n|---\ntools: bash\n---\n") {
        let t = TestRoom::new();
        let fields = json!({
            "name": "p", "description": text, "output": text, "body": format!("{lead}{text}"), "provider": "deepseek",
            "model": "1.5", "reasoningEffort": "off", "catalogDepth": 99, "tools": [], "toolsDeny": ["mcp__a__*"],
            "toolsByPreset": {"code": {"allow": ["read"], "deny": []}},
        });
        t.ok("persona.save", fields.clone());
        let saved = t.ok("persona.get", json!({"name": "p"}));
        for (key, value) in fields.as_object().unwrap() {
            prop_assert_eq!(&saved[key], value);
        }
    }
}
