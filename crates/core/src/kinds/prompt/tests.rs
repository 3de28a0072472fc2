use serde_json::{Value, json};

use crate::testing::TestRoom;

const AGENTS: &str = "dsh/AGENTS.md";

fn with_presets(start: Option<&[u8]>) -> TestRoom {
    let t = TestRoom::new();
    start.map(|bytes| t.write(AGENTS, bytes));
    for name in ["a", "b"] {
        t.ok("preset.save", json!({"name": name, "body": name.to_uppercase(), "description": "NOTE-TO-SELF"}));
    }
    t
}

fn apply(t: &TestRoom, name: &str) -> Value {
    t.ok("preset.apply", json!({"name": name}))
}

fn body(t: &TestRoom, name: &str) -> Value {
    t.ok("preset.get", json!({"name": name}))["body"].clone()
}

fn sent(t: &TestRoom, session: &str) -> String {
    t.shim("conversation.context", json!({"session": session, "sent": [], "instructions": []}))["messages"].to_string()
}

#[test]
fn unapplying_returns_to_the_true_start_after_any_number_of_applies() {
    let gbk = encoding_rs::GBK.encode("请始终用中文回答问题。\r\n").0.into_owned();
    for start in [None, Some(&b""[..]), Some(&gbk[..])] {
        let t = with_presets(start);
        for name in ["a", "b"].repeat(4) {
            apply(&t, name);
        }
        assert_eq!(t.read(AGENTS), "B");
        let backups = t.ok("preset.status", json!({}))["backups"].as_array().unwrap().clone();
        assert_eq!(backups.iter().map(|backup| backup["body"].as_str().unwrap()).collect::<String>(), "ABABA");
        t.ok("preset.unapply", json!({}));
        assert_eq!(std::fs::read(t.path(AGENTS)).ok().as_deref(), start);
        assert_eq!(t.err("preset.unapply", json!({})).code, "preset.not-applied");
    }
}

#[test]
fn the_existing_file_is_kept_as_a_preset_once() {
    let t = with_presets(Some(b"Mine"));
    apply(&t, "a");
    assert_eq!((body(&t, "original"), &t.ok("preset.list", json!({}))["total"]), (json!("Mine"), &json!(3)));
}

#[test]
fn a_hand_edit_is_flagged_and_outlives_saves_applies_and_unapplies() {
    let t = with_presets(None);
    apply(&t, "a");
    t.ok("preset.save", json!({"name": "a", "body": "A2"}));
    assert_eq!((t.read(AGENTS).as_str(), &t.ok("preset.status", json!({}))["isHandEdited"]), ("A2", &json!(false)));

    t.write(AGENTS, "First edit");
    t.ok("preset.save", json!({"name": "a", "body": "A3"}));
    assert_eq!(
        (t.read(AGENTS).as_str(), &t.ok("preset.status", json!({}))["isHandEdited"]),
        ("First edit", &json!(true))
    );
    assert!(apply(&t, "b")["summary"].as_str().unwrap().contains("kept as preset \"hand-edited\""));
    t.write(AGENTS, "Second edit");
    t.ok("preset.unapply", json!({}));
    assert_eq!([body(&t, "hand-edited"), body(&t, "hand-edited-2")], ["First edit", "Second edit"]);
    assert!(!t.path(AGENTS).exists());
}

#[test]
fn saving_a_hand_edit_into_its_preset_clears_the_flag() {
    let t = with_presets(None);
    apply(&t, "a");
    t.write(AGENTS, "Better");
    t.ok("preset.save", json!({"name": "a", "body": "Better"}));
    assert_eq!(t.ok("preset.status", json!({}))["isHandEdited"], false);
    t.write("dsh/toolroom/prompts/a/AGENTS.md", "Best of all");
    assert_eq!(t.ok("preset.status", json!({}))["isOutdated"], true);
}

#[test]
fn a_backup_can_be_applied_again() {
    let t = with_presets(None);
    apply(&t, "a");
    t.ok("preset.save", json!({"name": "a", "body": "A2"}));
    t.ok("preset.restoreBackup", json!({"at": t.ok("preset.status", json!({}))["backups"][0]["at"]}));
    assert_eq!((t.read(AGENTS), body(&t, "restored")), ("A".into(), json!("A")));
}

#[test]
fn a_preset_in_use_refuses_deletion_under_its_new_name_too() {
    for (op, args) in [
        ("preset.apply", json!({"name": "a"})),
        ("preset.use", json!({"name": "a", "layer": {"session": "s"}})),
        ("scene.save", json!({"name": "work", "preset": "a"})),
    ] {
        let t = with_presets(None);
        t.ok(op, args);
        t.ok("preset.save", json!({"name": "c", "from": "a"}));
        assert_eq!(t.ok("preset.get", json!({"name": "c"}))["description"], "NOTE-TO-SELF");
        assert_eq!(t.err("preset.remove", json!({"name": "c"})).code, "preset.in-use", "{op}");
        t.ok("preset.remove", json!({"name": "b"}));
        assert_eq!(t.ok("preset.list", json!({}))["total"], 1);
    }
}

#[test]
fn a_layers_preset_reaches_it_alone_and_without_its_description() {
    let t = with_presets(Some(b"Mine"));
    let workspace = t.path("project");
    for session in ["s", "other"] {
        t.shim(
            "conversation.open",
            json!({"session": session, "cwd": workspace, "isSubagent": false, "isBlank": true}),
        );
    }
    t.ok("preset.use", json!({"name": "a", "layer": {"workspace": workspace}}));
    t.ok("preset.use", json!({"name": "b", "layer": {"session": "s"}}));
    assert!(sent(&t, "s").contains(r"\n\nB\n") && sent(&t, "other").contains(r"\n\nA\n"));
    assert!(!sent(&t, "s").contains("NOTE-TO-SELF"));
    t.ok("preset.use", json!({"name": null, "layer": {"session": "s"}}));
    assert_eq!([sent(&t, "s"), sent(&t, "elsewhere")], ["[]", "[]"]);
    t.ok("preset.use", json!({"inherit": true, "layer": {"session": "s"}}));
    assert!(sent(&t, "s").contains(r"\n\nA\n"));
    assert_eq!(t.read(AGENTS), "Mine");
}

#[test]
fn quick_prompts_follow_switches_and_scenes_and_are_never_sent() {
    let t = TestRoom::new();
    for name in ["explain", "standup"] {
        t.ok("quickPrompt.save", json!({"name": name, "body": "QUICK"}));
    }
    t.ok("scene.save", json!({"name": "work", "quickPrompts": ["standup"]}));
    t.ok("scene.enter", json!({"name": "work", "layer": {"session": "s"}}));
    t.ok("quickPrompt.save", json!({"name": "status", "from": "standup"}));
    let states = |layer: Value| {
        let items = t.ok("quickPrompt.list", json!({"layer": layer}))["items"].clone();
        json!([items[0]["state"], items[1]["state"], items[1]["body"]])
    };
    assert_eq!(
        [states(json!("global")), states(json!({"session": "s"}))],
        [json!(["on", "on", "QUICK"]), json!(["off", "on", "QUICK"])]
    );
    assert!(!sent(&t, "s").contains("QUICK"));
}

#[test]
fn bad_saves_lose_nothing() {
    let t = with_presets(None);
    t.write("dsh/toolroom/prompts/a/meta.json", "{broken");
    for (args, code) in [
        (json!({"name": "a", "description": "x"}), "data.invalid"),
        (json!({"name": "a", "body": "x", "revision": "stale"}), "file.changed"),
        (json!({"name": "a", "body": "x", "isNew": true}), "name.taken"),
        (json!({"name": "a", "from": "b"}), "name.taken"),
        (json!({"name": "A", "body": "x"}), "name.clash"),
        (json!({"name": "a", "body": "x".repeat(256 * 1024 + 1)}), "limit.exceeded"),
        (json!({"name": "new"}), "args.invalid"),
    ] {
        assert_eq!(t.err("preset.save", args).code, code);
    }
    assert_eq!((body(&t, "a"), t.read("dsh/toolroom/prompts/a/meta.json")), (json!("A"), "{broken".into()));
}

#[test]
fn a_description_is_read_as_typed_and_one_that_cannot_be_is_reported() {
    let t = with_presets(None);
    for (meta, description, problems) in [
        ("", "", 0),
        ("{\"description\": \"Short\",}", "Short", 0),
        ("// Mine\n{\"description\": \" Short \"}", "Short", 0),
        ("{\"description\": \"Sho", "", 1),
    ] {
        t.write("dsh/toolroom/prompts/a/meta.json", meta);
        assert_eq!(t.ok("preset.get", json!({"name": "a"}))["description"], description, "{meta}");
        assert_eq!(t.ok("health.get", json!({}))["problems"].as_array().unwrap().len(), problems, "{meta}");
        t.ok("preset.save", json!({"name": "a", "body": meta, "description": description}));
    }
}

#[test]
fn a_preset_that_cannot_be_read_cannot_be_chosen() {
    let (t, layer) = (TestRoom::new(), json!({"session": "s"}));
    t.write("dsh/toolroom/prompts/a/AGENTS.md", "not\0text");
    assert_eq!(t.err("preset.use", json!({"name": "a", "layer": layer})).code.as_str(), "prompt.missing");
    assert!(t.ok("layer.get", json!({ "layer": layer }))["preset"].is_null());
}
