use serde_json::{Value, json};

use crate::testing::TestRoom;

/// Servers `files`, `notes` and `web`. Scene `coding` ticks `files` and has a memory, and conversation `a` is in it.
pub fn room() -> TestRoom {
    let t = TestRoom::new();
    for name in ["files", "notes", "web"] {
        t.ok("mcp.save", json!({"name": name, "command": "x"}));
    }
    t.ok("scene.save", json!({"name": "coding", "mcp": ["files"]}));
    t.write("dsh/toolroom/memories/coding/style.md", "Tabs.");
    t.write("dsh/toolroom/memories/global/tone.md", "Brief.");
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    t
}

pub fn a() -> Value {
    json!({"session": "a"})
}

pub fn switch(t: &TestRoom, layer: Value, kind: &str, id: &str, state: &str) {
    t.ok("switch.set", json!({"layer": layer, "kind": kind, "ids": [id], "state": state}));
}

/// Each server, and each memory in effect, that is not off: `id`, or `id?` if on demand.
pub fn on(t: &TestRoom, layer: Value) -> Vec<String> {
    let servers = t.ok("switch.list", json!({"layer": layer, "kind": "mcp"}));
    let memories = t.ok("memory.list", json!({"layer": layer}));
    let rows = [&servers, &memories].into_iter().flat_map(|page| page["items"].as_array().unwrap());
    let mark = |row: &Value| format!("{}{}", row["id"].as_str().unwrap(), if row["state"] == "on" { "" } else { "?" });
    rows.filter(|row| row["state"] != "off" && row["inScene"] != false).map(mark).collect()
}

fn scene(t: &TestRoom, name: &str) -> Value {
    let scenes = t.ok("scene.list", json!({}));
    scenes["items"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap().clone()
}

#[test]
fn a_preview_tells_what_entering_does_and_changes_nothing() {
    let t = room();
    t.ok(
        "scene.save",
        json!({"name": "web", "mcp": [{"name": "web", "state": "on-demand"}, "gone"], "preset": "lost"}),
    );
    switch(&t, a(), "mcp", "notes", "on");
    let preview = t.ok("scene.preview", json!({"name": "web", "layer": a()}));
    let changes: Vec<_> = preview["changes"].as_array().unwrap().iter().map(|c| json!([c["id"], c["to"]])).collect();
    assert_eq!(
        json!(changes),
        json!([["files", "off"], ["notes", "off"], ["web", "on-demand"], ["coding/style", "off"]])
    );
    assert_eq!((&preview["missing"], &preview["droppedEdits"]), (&json!(["gone", "lost"]), &json!(1)));
    assert_eq!(on(&t, a()), ["files", "notes", "global/tone", "coding/style"]);
    t.ok("scene.enter", json!({"name": "web", "layer": a()}));
    assert_eq!(on(&t, a()), ["web?", "global/tone"]);
}

#[test]
fn edits_are_marked_and_saving_them_into_the_scene_gives_others_the_same() {
    let t = room();
    for (kind, id, state) in [
        ("mcp", "files", "off"),
        ("mcp", "web", "on-demand"),
        ("mcp-tool", "web/post", "off"),
        ("memory", "global/tone", "off"),
        ("skill", "tides", "off"),
    ] {
        switch(&t, a(), kind, id, state);
    }
    assert_eq!(t.ok("layer.get", json!({"layer": a()}))["edits"], 5);
    assert_eq!(t.ok("switch.list", json!({"layer": a(), "kind": "mcp"}))["items"][0]["reason"], "edit");
    t.ok("scene.keep", json!({"layer": a()}));
    assert_eq!(t.ok("layer.get", json!({"layer": a()}))["edits"], 0);
    t.ok("scene.enter", json!({"name": "coding", "layer": {"session": "b"}}));
    assert_eq!(on(&t, json!({"session": "b"})), ["web?", "coding/style"]);
    let saved = scene(&t, "coding");
    assert_eq!(saved["skills"], Value::Null, "one switch must not take over a domain that was left alone");
    assert_eq!(saved["overrides"]["mcp-tool"], json!({"web/post": "off"}));
    assert_eq!(t.err("scene.keep", json!({})).code, "scene.not-entered");
}

#[test]
fn inheriting_inside_a_scene_passes_an_earlier_switch_that_leaving_brings_back() {
    let t = room();
    let b = json!({"session": "b"});
    switch(&t, b.clone(), "memory", "global/tone", "off");
    t.ok("scene.enter", json!({"name": "coding", "layer": b}));
    switch(&t, b.clone(), "memory", "global/tone", "inherit");
    assert_eq!(on(&t, b.clone()), ["files", "global/tone", "coding/style"]);
    t.ok("scene.reset", json!({"layer": b}));
    assert_eq!(on(&t, b), ["files", "coding/style"]);
}

#[test]
fn what_is_on_becomes_a_scene_that_gives_the_same_anywhere() {
    let t = room();
    t.ok(
        "scene.save",
        json!({"name": "coding", "mcp": [{"name": "files", "tools": ["read"]}], "notes": {"files": "N"}}),
    );
    switch(&t, a(), "mcp", "web", "on-demand");
    switch(&t, json!("global"), "mcp-tool", "web/post", "off");
    switch(&t, a(), "memory", "global/tone", "off");
    t.ok("scene.capture", json!({"name": "now", "layer": a()}));
    t.ok("scene.enter", json!({"name": "now"}));
    assert_eq!(on(&t, json!("global")), ["files", "web?", "now/style"]);
    let now = scene(&t, "now");
    assert_eq!(now["mcp"][0]["tools"], json!([{"name": "read", "state": "on"}]));
    assert_eq!((&now["notes"]["files"], &now["overrides"]["mcp-tool"]["web/post"]), (&json!("N"), &json!("off")));
    assert_eq!(t.err("scene.capture", json!({"name": "coding"})).code, "scene.exists");
}

#[test]
fn a_rename_carries_users_pins_memories_and_deleted_memories() {
    let t = room();
    t.write("dsh/toolroom/memories/coding/old.md", "Old.");
    t.write("dsh/toolroom/memories/coding/quiet.md", "Quiet.");
    switch(&t, json!("global"), "memory", "coding/quiet", "off");
    switch(&t, json!("global"), "memory", "coding/old", "on-demand");
    t.ok("memory.remove", json!({"id": "coding/old"}));
    t.ok("scene.enter", json!({"name": "coding"}));
    t.ok("layer.pin", json!({"layer": {"session": "pinned"}, "pinned": true}));
    for (name, to) in [("coding", "Coding"), ("Coding", "编程")] {
        t.ok("scene.rename", json!({"name": name, "to": to}));
    }
    assert_eq!(on(&t, json!({"session": "pinned"})), ["files", "global/tone", "编程/style"]);
    t.ok("bin.restore", json!({"kind": "memory", "name": "编程/old"}));
    assert_eq!(on(&t, a()), ["files", "global/tone", "编程/old?", "编程/style"]);
    assert_eq!(t.ok("scene.list", json!({}))["total"], 1);
}

#[test]
fn a_duplicate_has_its_own_memories_and_no_name_is_taken_twice() {
    let t = room();
    switch(&t, json!("global"), "memory", "coding/style", "on-demand");
    t.ok("scene.duplicate", json!({"name": "coding", "to": "copy"}));
    t.write("dsh/toolroom/memories/coding/style.md", "Spaces.");
    t.ok("scene.enter", json!({"name": "copy"}));
    assert_eq!(on(&t, json!("global")), ["files", "global/tone", "copy/style?"]);
    assert_eq!(t.read("dsh/toolroom/memories/copy/style.md"), "Tabs.");
    for (to, code) in
        [("copy", "scene.exists"), ("COPY", "name.clash"), ("_Shared", "name.reserved"), ("../x", "name.invalid")]
    {
        for op in ["scene.rename", "scene.duplicate"] {
            assert_eq!(t.err(op, json!({"name": "coding", "to": to})).code, code);
        }
        assert_eq!(t.err("scene.save", json!({"name": to, "isNew": true})).code, code);
    }
    for bad in [json!({"mcp": ["*"]}), json!({"clis": [{"name": "p", "state": "on-demand"}]}), json!({"mpc": []})] {
        let mut args = bad;
        args["name"] = "coding".into();
        assert_eq!(t.err("scene.save", args).code, "args.invalid");
    }
}

#[test]
fn a_scene_in_use_names_its_users_and_later_restores_whole() {
    let t = room();
    t.write("dsh/toolroom/memories/coding/deep/b/b.md", "B");
    t.write("dsh/toolroom/memories/coding/deep/b/data.csv", "1");
    switch(&t, json!("global"), "memory", "coding/style", "off");
    t.ok("scene.enter", json!({"name": "coding"}));
    t.ok("layer.pin", json!({"layer": {"session": "p"}, "pinned": true}));
    let refusal = t.err("scene.remove", json!({"name": "coding"}));
    assert!(refusal.message.en.contains("the set-up for everywhere, conversation “a”, conversation “p”"), "{refusal}");

    t.ok("scene.vacate", json!({"name": "coding"}));
    t.ok("scene.remove", json!({"name": "coding"}));
    assert_eq!(
        (t.ok("bin.list", json!({}))["total"].take(), t.ok("scene.list", json!({}))["total"].take()),
        (1.into(), 0.into())
    );
    t.ok("bin.restore", json!({"kind": "scene", "name": "coding"}));
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    assert_eq!(on(&t, a()), ["files", "global/tone", "coding/deep/b"]);
    assert_eq!(t.read("dsh/toolroom/memories/coding/deep/b/data.csv"), "1");
}

#[test]
fn a_shared_memory_that_is_on_only_here_is_on_in_the_captured_scene() {
    let t = room();
    switch(&t, json!("global"), "memory", "global/tone", "off");
    switch(&t, a(), "memory", "global/tone", "on");
    t.ok("scene.capture", json!({"name": "now", "layer": a()}));
    t.ok("scene.enter", json!({"name": "now", "layer": {"session": "b"}}));
    assert_eq!(on(&t, json!({"session": "b"})), ["files", "global/tone", "now/style"]);
}

#[test]
fn a_scene_decides_the_tools_of_the_model_until_it_is_left() {
    let t = room();
    let agent = crate::context::test_agent::TestAgent::open(&t, "s");
    let offered =
        || agent.plan()["modelTools"].as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect::<Vec<_>>();
    let before = offered();
    t.ok("scene.save", json!({"name": "lean", "modelTools": ["scene_manager_list"]}));
    t.ok("scene.enter", json!({"name": "lean", "layer": agent.layer()}));
    assert_eq!(offered(), ["scene_manager_list"]);
    let call = json!({"session": "s", "name": "memory_manager_list", "args": {}});
    let refusal =
        t.room.call("modelTool.call", call, &kernel::room::Caller::new(kernel::room::Actor::Shim), None).unwrap_err();
    assert_eq!(refusal.code, "tool.off");
    switch(&t, agent.layer(), "model-tool", "skill_manager_list", "on");
    t.ok("scene.keep", json!({"layer": agent.layer()}));
    assert_eq!(offered(), ["scene_manager_list", "skill_manager_list"]);
    t.ok("scene.leave", json!({"layer": agent.layer()}));
    assert_eq!((before.len(), offered()), (8, before));
}

#[test]
fn a_preview_does_not_count_edits_that_stay_as_dropped() {
    let (t, b) = (room(), json!({"session": "b"}));
    t.ok("scene.enter", json!({"name": "coding", "layer": "global"}));
    switch(&t, b.clone(), "mcp", "notes", "on");
    t.ok("scene.leave", json!({"layer": "global"}));
    t.ok("scene.save", json!({"name": "other"}));
    assert_eq!(t.ok("scene.preview", json!({"name": "other", "layer": b}))["droppedEdits"], 0);
}

#[test]
fn a_capture_of_two_scenes_keeps_both_memories_of_one_name() {
    let t = room();
    t.write("dsh/toolroom/memories/writing/style.md", "Short.");
    t.ok("scene.enter", json!({"name": "writing", "layer": a(), "add": true}));
    t.ok("scene.capture", json!({"name": "both", "layer": a()}));
    let copies = ["style", "style-2"].map(|name| t.read(&format!("dsh/toolroom/memories/both/{name}.md")));
    assert_eq!(copies, ["Tabs.", "Short."]);
}
