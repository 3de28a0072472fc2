use serde_json::json;

use crate::testing::TestRoom;
use crate::transfer::import::testing::{assert_mentions, lines};

const PATCH: &str = "# Mine\n- insert:\n    - id: r\n      name: '@deepseek-ai/dsh-mcp-client'\n      config: { serverName: row, transport: stdio, command: row-mcp }\n";

fn lived_in() -> TestRoom {
    let room = TestRoom::new();
    room.write("dsh/cordis.patch.yml", PATCH);
    room.ok(
        "mcp.save",
        json!({ "name": "files", "command": "files-mcp", "env": { "TOKEN": "sk-planted", "K": "${STORED}" } }),
    );
    room.ok("mcp.save", json!({ "name": "local", "command": "local-mcp", "args": ["${workspaceFolder}"] }));
    room.ok("mcp.save", json!({ "name": "resting", "command": "resting-mcp" }));
    for (folder, header) in
        [("knots", "name: knots"), ("faulty", "name: Faulty"), ("resting", "name: resting"), ("twin", "name: twin")]
    {
        room.write(
            &format!("dsh/toolroom/skills/{folder}/SKILL.md"),
            format!("---\n{header}\ndescription: D.\n---\nOURS"),
        );
    }
    room.write("dsh/toolroom/skills/knots/refs/a.md", "A");
    room.write("dsh/skills/twin/SKILL.md", "---\nname: twin\ndescription: D.\n---\nTHEIRS");
    for (kind, ids) in [("mcp", vec!["resting", "row"]), ("mcp-tool", vec!["files/delete"]), ("skill", vec!["resting"])]
    {
        room.ok("switch.set", json!({ "kind": kind, "ids": ids, "state": "off" }));
    }
    room.ok("memory.save", json!({ "scene": "global", "name": "style", "body": "Short" }));
    room
}

#[test]
fn the_preview_writes_nothing_and_tells_where_secrets_go_and_what_stays() {
    let room = lived_in();
    let preview = room.ok("eject.preview", json!({}));
    assert_eq!(room.read("dsh/cordis.patch.yml"), PATCH);
    assert!(!room.path("dsh/skills/knots").exists() && !preview.to_string().contains("sk-planted"));
    assert_eq!(lines(&preview["servers"], &["name", "secrets"]), [r#"files:["env.TOKEN"]"#]);
    assert_eq!(preview["patchFile"], json!(room.path("dsh").join("cordis.patch.yml")));
    assert_eq!(preview["skills"], json!(["faulty", "knots"]));
    let left = [
        ["Muted tools", "files/delete"],
        ["Servers that are off", "resting"],
        ["local", "workspaceFolder"],
        ["files", "STORED in DSH's environment"],
        ["twin", "not copied"],
        ["Memories", "global/style"],
    ];
    left.iter().for_each(|words| assert_mentions(&preview["leftBehind"], words));
}

#[test]
fn it_hands_over_what_is_on_once_and_can_be_undone() {
    let room = lived_in();
    let servers = || lines(&room.ok("mcp.list", json!({}))["items"], &["name", "origin", "rowDisabled"]);
    let before = servers();
    room.ok("eject.apply", json!({}));
    assert_eq!(servers(), ["files:home:false", "local:store:false", "resting:store:false", "row:home:true"]);
    assert!(
        room.read("dsh/cordis.patch.yml").starts_with("# Mine\n")
            && room.read("dsh/cordis.patch.yml").contains("sk-planted")
    );
    assert_eq!(room.read("dsh/skills/knots/refs/a.md"), "A");
    assert!(
        crate::kinds::skill::describe(room.read("dsh/skills/faulty/SKILL.md").as_bytes(), "faulty").repairs.is_empty()
    );
    assert!(room.read("dsh/skills/twin/SKILL.md").ends_with("THEIRS") && !room.path("dsh/skills/resting").exists());
    assert_eq!(lines(&json!([room.ok("eject.apply", json!({}))]), &["servers", "rows", "skills"]), ["[]:[]:[]"]);

    room.ok("history.undo", json!({}));
    assert_eq!((servers(), room.read("dsh/cordis.patch.yml")), (before, PATCH.to_owned()));
    assert_eq!(room.server_in_clear("files").env["TOKEN"], "sk-planted");
    assert!(!room.path("dsh/skills/knots").exists());
}

#[test]
fn an_empty_folder_of_a_skills_name_is_not_another_skill() {
    let room = lived_in();
    std::fs::create_dir(room.path("dsh/skills/knots")).unwrap();
    room.ok("eject.apply", json!({}));
    assert_eq!(room.read("dsh/skills/knots/refs/a.md"), "A");
}

#[test]
fn a_locked_layer_lets_it_pass_and_keeps_its_set() {
    for layer in [json!({ "session": "s" }), json!({ "workspace": "/srv/app" }), json!("global")] {
        let room = lived_in();
        room.ok("scene.save", json!({ "name": "coding", "mcp": ["files", "row"], "skills": ["knots"] }));
        room.ok("scene.enter", json!({ "name": "coding", "layer": layer }));
        room.ok("layer.lock", json!({ "layer": layer }));
        let set = || ["mcp", "skill"].map(|kind| room.states_of(kind, layer.clone()));
        let before = set();
        for (op, origin) in [("eject.apply", "home"), ("history.undo", "store")] {
            room.ok(op, json!({}));
            assert_eq!((&room.row_named("mcp.list", "files")["origin"], &set()), (&json!(origin), &before), "{layer}");
            assert_eq!(room.err("mcp.remove", json!({ "name": "files" })).code, "layer.locked");
        }
    }
}

#[test]
fn a_lock_refuses_a_copy_that_would_show_in_its_layer() {
    let (room, layer) = (lived_in(), json!({ "session": "s" }));
    room.ok("scene.save", json!({ "name": "bare" }));
    room.ok("scene.enter", json!({ "name": "bare", "layer": layer }));
    room.ok("switch.set", json!({ "layer": layer, "kind": "skill-source", "ids": ["library"], "state": "off" }));
    room.ok("layer.lock", json!({ "layer": layer }));
    for op in ["eject.preview", "eject.apply"] {
        assert_eq!(room.err(op, json!({})).code, "layer.locked");
    }
    assert!(room.read("dsh/cordis.patch.yml") == PATCH && !room.path("dsh/skills/knots").exists());
}

#[test]
fn a_bundles_members_stay_behind_by_name_and_its_folder_is_no_missing_variable() {
    let room = TestRoom::new();
    let server = json!({ "command": std::env::current_exe().unwrap(), "args": ["${CLAUDE_PLUGIN_ROOT}/dock.js"] });
    room.write("harbour/.claude-plugin/plugin.json", json!({ "mcpServers": { "dock": server } }).to_string());
    room.write("harbour/skills/moor/SKILL.md", "---\nname: moor\ndescription: Moors\n---\nRead ../../chart.md");
    room.ok("import.apply", json!({ "path": room.path("harbour"), "turnOn": true }));
    assert_eq!(room.ok("doctor", json!({}))["healthy"], true);
    let handover = room.ok("eject.apply", json!({}));
    let left = handover["leftBehind"].to_string();
    assert_eq!((&handover["servers"], &handover["skills"]), (&json!([]), &json!([])));
    assert!(left.contains("dock") && left.contains("bundle harbour") && !left.contains("CLAUDE_PLUGIN_ROOT"), "{left}");
}
