//! A persona's limits hold through renames and imports, and in other agents' spellings.

use serde_json::{Value, json};

use crate::kinds::persona::Persona;
use crate::testing::TestRoom;

const TOOLS: [&str; 7] = ["read", "grep", "write", "edit", "bash", "mcp__files__read", "mcp__files__write_file"];

fn allowed(text: &str) -> String {
    let limit = Persona::parse(text).limit_in(None);
    TOOLS.into_iter().filter(|tool| limit.permits(tool)).collect::<Vec<_>>().join(" ")
}

fn denied(t: &TestRoom, name: &str) -> Value {
    t.ok("persona.get", json!({ "name": name }))["toolsDeny"].clone()
}

fn room_with_careful_persona() -> TestRoom {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "files", "command": "one"}));
    t.ok("persona.save", json!({"name": "careful", "body": "B", "toolsDeny": ["mcp__files__write_file"]}));
    t
}

#[test]
fn the_editor_is_told_of_the_same_unknown_names_that_a_run_warns_of() {
    let t = room_with_careful_persona();
    t.remember_tools("files", &["read"]);
    let known = ["Read", "web_*", "deploy", "mcp__files__read", "mcp__files__*", "scene_manager_switch"];
    let unknown = ["gerp", "mcp__flies__read", "mcp__files__erase", "scene_manager_swich", "wbe_*"];
    let names = [&known[..], &unknown[..]].concat();
    assert_eq!(t.ok("persona.unknownTools", json!({"names": names, "offered": ["deploy"]})), json!(unknown));
}

#[test]
fn other_agents_limits_are_kept_and_one_that_is_not_understood_denies() {
    let servers = "mcp__files__read mcp__files__write_file";
    for (header, expected) in [
        ("readonly: true", format!("read grep {servers}")),
        ("permission:\n  edit: deny\n  bash: deny", format!("read grep {servers}")),
        ("permission:\n  bash:\n    'git *': allow\n    '*': ask", format!("read grep write edit {servers}")),
        ("permissions:\n  - action: edit\n    resource: '*'\n    effect: deny", format!("read grep bash {servers}")),
        ("tools:\n  write: false\n  edit: false\n  bash: false", format!("read grep {servers}")),
        ("permission:\n  files_write_file: deny", "read grep write edit bash".into()),
        ("permission: 7", String::new()),
    ] {
        assert_eq!(allowed(&format!("---\ndescription: D\n{header}\n---\nRole")), expected, "{header}");
    }
}

#[test]
fn limits_follow_a_servers_rename_into_the_bin_and_back_with_undo() {
    let t = room_with_careful_persona();
    t.ok("persona.save", json!({"name": "binned", "body": "B", "toolsDeny": ["mcp__files__*"]}));
    t.ok("persona.remove", json!({"name": "binned"}));
    t.ok("mcp.rename", json!({"name": "files", "to": "disk"}));
    assert_eq!(denied(&t, "careful"), json!(["mcp__disk__write_file"]));
    t.ok("history.undo", json!({}));
    assert_eq!(denied(&t, "careful"), json!(["mcp__files__write_file"]));
    t.ok("mcp.rename", json!({"name": "files", "to": "disk"}));
    t.ok("bin.restore", json!({"id": t.ok("bin.list", json!({}))["items"][0]["id"]}));
    assert_eq!(denied(&t, "binned"), json!(["mcp__disk__*"]));
}

#[test]
fn limits_follow_the_name_that_a_pack_or_a_move_in_gives_a_server() {
    let source = room_with_careful_persona();
    source.ok("scene.save", json!({"name": "work", "mcp": ["files"], "personas": ["careful"]}));
    let path = source.path("work.zip");
    source.ok("pack.export", json!({"scene": "work", "path": path}));
    for (op, args) in [("pack.apply", json!({ "path": path })), ("migrate.apply", json!({"agents": true}))] {
        let t = TestRoom::new();
        t.ok("mcp.save", json!({"name": "files", "command": "another"}));
        t.write("home/.claude.json", r#"{"mcpServers": {"files": {"command": "one"}}}"#);
        t.write(
            "home/.claude/agents/careful.md",
            "---\ndescription: D\ndisallowedTools: mcp__files__write_file\n---\nB",
        );
        t.ok(op, args);
        let denied = denied(&t, "careful");
        assert!(denied.as_array().unwrap().contains(&json!("mcp__files-2__write_file")), "{op}: {denied}");
    }
}

#[test]
fn copilots_list_of_a_servers_tools_leaves_the_others_off() {
    let t = TestRoom::new();
    let text = json!({"mcpServers": {"files": {"type": "local", "command": "x", "tools": ["read"]}}}).to_string();
    t.ok("import.apply", json!({"text": text, "turnOn": true}));
    t.remember_tools("files", &["read", "write_file"]);
    let rows = t.ok("switch.list", json!({"kind": "mcp-tool"}))["items"].clone();
    assert_eq!([&rows[0]["state"], &rows[1]["state"]], ["on", "off"], "{rows}");
}
