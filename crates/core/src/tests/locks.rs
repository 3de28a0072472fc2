use kernel::ops::Call;
use kernel::room::{Actor, Caller};
use serde_json::json;

use crate::scene::tests::{a, on, room, switch};
use crate::testing::TestRoom;

fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: A sample.\n---\nBody")
}

/// Conversation `a` is locked in `coding`, which uses one of each kind of thing. Another of each is spare.
fn locked() -> TestRoom {
    let t = room();
    for name in ["used", "spare"] {
        t.write(&format!("dsh/toolroom/subagents/{name}.md"), "Role");
        t.write(&format!("dsh/toolroom/prompts/{name}/AGENTS.md"), "Rules");
        t.write(&format!("dsh/toolroom/quick-prompts/{name}/PROMPT.md"), "Ask");
        t.write(&format!("dsh/skills/folder-of-{name}/SKILL.md"), skill(&name.to_uppercase()));
    }
    let used = json!(["used"]);
    t.ok(
        "scene.save",
        json!({"name": "coding", "personas": used, "skills": used, "quickPrompts": used, "preset": "used"}),
    );
    t.ok("scene.save", json!({"name": "other"}));
    t.ok("layer.lock", json!({"layer": a()}));
    t
}

#[test]
fn every_way_to_change_the_set_or_its_content_is_refused() {
    let t = locked();
    t.ok("switch.block", json!({"kind": "mcp", "ids": ["files"], "blocked": true}));
    for (op, args) in [
        ("switch.set", json!({"layer": a(), "kind": "mcp", "ids": ["web"], "state": "on"})),
        ("scene.leave", json!({"layer": a()})),
        ("scene.follow", json!({"layer": a()})),
        ("scene.enter", json!({"layer": a(), "name": "other"})),
        ("scene.vacate", json!({"name": "coding"})),
        ("layer.pin", json!({"layer": a(), "pinned": false})),
        ("scene.save", json!({"name": "coding", "mcp": []})),
        ("scene.rename", json!({"name": "coding", "to": "x"})),
        ("mcp.save", json!({"name": "files", "command": "y"})),
        ("memory.save", json!({"scene": "coding", "name": "new", "body": "x"})),
        ("memory.save", json!({"scene": "global", "name": "tone", "body": "x"})),
        ("memory.save", json!({"scene": "other", "name": "tone", "from": "global/tone"})),
        ("memory.remove", json!({"id": "coding/style"})),
        ("persona.save", json!({"name": "used", "body": "x"})),
        ("preset.save", json!({"name": "used", "body": "x"})),
        ("settings.set", json!({"scope": "global"})),
        ("settings.set", json!({"memoryBudgetBytes": 1})),
    ] {
        assert_eq!(t.err(op, args.clone()).code, "layer.locked", "{op} {args}");
    }
    assert_eq!(on(&t, a()), ["global/tone", "coding/style"], "a block still applies");
}

#[test]
fn files_are_guarded_whichever_operation_writes_them() {
    let t = locked();
    let write = |path: String| {
        let op = kernel::ops::find("scene.save").unwrap();
        Call::new(&t.room, &Caller::new(Actor::Cli), op)
            .commit(|tx| tx.write_file(&t.path(&path), "changed"))
            .map_err(|e| e.code.to_string())
    };
    for pattern in ["dsh/skills/folder-of-{}/notes.txt", "dsh/toolroom/quick-prompts/{}/PROMPT.md"] {
        assert_eq!(write(pattern.replace("{}", "used")), Err("layer.locked".into()));
        assert_eq!(write(pattern.replace("{}", "spare")), Ok(()));
    }
}

#[test]
fn everything_else_stays_free_and_leaves_the_locked_set_alone() {
    let t = locked();
    let before = on(&t, a());
    switch(&t, json!("global"), "memory", "global/tone", "off");
    for (op, args) in [
        ("mcp.save", json!({"name": "web", "command": "y"})),
        ("memory.save", json!({"scene": "global", "name": "later", "body": "x"})),
        ("memory.save", json!({"scene": "other", "name": "a", "body": "x"})),
        ("persona.save", json!({"name": "spare", "body": "x"})),
        ("preset.save", json!({"name": "spare", "body": "x"})),
        ("scene.enter", json!({"name": "other"})),
        ("scene.rename", json!({"name": "other", "to": "renamed"})),
        ("settings.set", json!({"memoryBudgetBytes": 100_000})),
    ] {
        t.ok(op, args);
    }
    // Renaming a server that is off there rewrites the locked layer's pin.
    let op = kernel::ops::find("mcp.save").unwrap();
    let rename = |from: &'static str| {
        Call::new(&t.room, &Caller::new(Actor::Cli), op).commit(|tx| {
            tx.write_file(&t.path("dsh/cordis.patch.yml"), format!("# {from}\n[]"))?;
            kernel::items::rename(tx, crate::kinds::mcp::MCP, from, "moved")
        })
    };
    rename("notes").unwrap();
    assert_eq!(rename("files").unwrap_err().code, "layer.locked");
    assert_eq!(on(&t, a()), before);
}

#[test]
fn undo_and_restore_are_bound_too_and_only_the_user_unlocks() {
    let t = room();
    t.ok("memory.remove", json!({"id": "coding/style"}));
    switch(&t, a(), "mcp", "web", "on");
    t.ok("layer.lock", json!({"layer": a()}));
    let restore = json!({"kind": "memory", "name": "coding/style"});
    assert_eq!(t.err("bin.restore", restore.clone()).code, "layer.locked");
    assert_eq!(t.err("history.undo", json!({})).code, "layer.locked");
    let model = Caller { session: Some("a".into()), ..Caller::new(Actor::Model) };
    assert!(t.room.call("layer.unlock", json!({"layer": a()}), &model, None).is_err());

    t.ok("layer.unlock", json!({"layer": a()}));
    assert_eq!(t.ok("layer.get", json!({"layer": a()}))["pinned"], false);
    t.ok("history.undo", json!({}));
    t.ok("bin.restore", restore);
    assert_eq!(on(&t, a()), ["files", "global/tone", "coding/style"]);
}

#[test]
fn a_pin_made_before_the_lock_outlasts_it_and_a_deleted_conversation_takes_its_lock_along() {
    let t = room();
    for (op, args) in [
        ("layer.pin", json!({"layer": a(), "pinned": true})),
        ("layer.lock", json!({"layer": a()})),
        ("layer.unlock", json!({"layer": a()})),
    ] {
        t.ok(op, args);
    }
    assert_eq!(t.ok("layer.get", json!({"layer": a()}))["pinned"], true);
    t.ok("layer.lock", json!({"layer": a()}));
    let irreversible = kernel::ops::find("bin.purge").unwrap();
    Call::new(&t.room, &Caller::new(Actor::Panel), irreversible)
        .commit(|tx| crate::context::conversation::erase(tx, "a"))
        .unwrap();
    t.ok("scene.remove", json!({"name": "coding"}));
}

#[test]
fn an_import_that_brought_a_lock_can_be_undone_but_not_once_the_user_has_locked_again() {
    for is_relocked in [false, true] {
        let t = room();
        let import = |tx: &mut kernel::store::Tx| {
            tx.write_file(&t.path("dsh/toolroom/memories/coding/new.md"), "Imported")?;
            kernel::guards::lock::engage(tx, &kernel::layers::LayerRef::chat("a"))?;
            Ok(tx.receipt(text!("Imported", "已导入")))
        };
        Call::new(&t.room, &Caller::new(Actor::Script), kernel::ops::find("scene.save").unwrap())
            .commit(import)
            .unwrap();
        for op in ["layer.unlock", "layer.lock"].into_iter().filter(|_| is_relocked) {
            t.ok(op, json!({"layer": a()}));
        }
        let undone = t.room.call("history.undo", json!({}), &Caller::new(Actor::Script), None);
        assert_eq!(undone.is_err(), is_relocked);
        assert_eq!(t.ok("layer.get", json!({"layer": a()}))["locked"], is_relocked);
    }
}

#[test]
fn locking_keeps_the_tool_that_reads_a_listed_memory() {
    let t = room();
    switch(&t, a(), "memory", "coding/style", "on-demand");
    t.ok("layer.lock", json!({"layer": a()}));
    let tools = t.ok("modelTool.list", json!({"layer": a()}));
    let reader = tools["items"].as_array().unwrap().iter().find(|tool| tool["name"] == "memory_manager_read");
    assert_eq!(reader.unwrap()["state"], "on");
}

#[test]
fn a_folder_whose_name_ends_like_a_file_is_guarded_too() {
    let t = room();
    t.write("dsh/toolroom/quick-prompts/notes.md/PROMPT.md", "Ask");
    t.write("dsh/toolroom/memories/global/notes.md/SKILL.md", "Text");
    t.ok("layer.lock", json!({"layer": a()}));
    assert_eq!(t.err("quickPrompt.save", json!({"name": "notes.md", "body": "x"})).code, "layer.locked");
    assert_eq!(t.err("memory.save", json!({"scene": "global", "name": "notes.md", "body": "x"})).code, "layer.locked");
}
