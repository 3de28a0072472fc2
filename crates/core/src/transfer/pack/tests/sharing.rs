use serde_json::{Value, json};

use super::{SECRETS, furnished, text_of};
use crate::testing::TestRoom;
use crate::transfer::import::testing::{assert_mentions, lines};

fn export(room: &TestRoom, path: &str) -> Value {
    room.ok("pack.export", json!({ "scene": "coding", "path": room.path(path) }));
    json!({ "path": room.path(path) })
}

fn hand_written(room: &TestRoom, manifest: Value) -> Value {
    json!({ "path": room.write("pack/toolroom.json", manifest.to_string()).parent() })
}

#[test]
fn a_pack_names_its_secrets_holds_none_and_is_the_same_every_time() {
    let room = furnished();
    for path in ["one.zip", "two.zip", "folder"] {
        export(&room, path);
    }
    assert_eq!(std::fs::read(room.path("one.zip")).unwrap(), std::fs::read(room.path("two.zip")).unwrap());
    let text = text_of(&room.path("one.zip"));
    assert_eq!(text, text_of(&room.path("folder")));
    for absent in SECRETS.iter().chain(&["unused", "PRIVATE"]) {
        assert!(!text.contains(absent), "{absent}");
    }
    let manifest: Value = serde_json::from_str(&room.read("folder/toolroom.json")).unwrap();
    assert_eq!(
        manifest["secrets"],
        json!({ "files": ["arg.token", "env.TOKEN"], "wiki": ["url.key", "header.Authorization"] })
    );
    assert_mentions(&room.ok("pack.export", json!({ "scene": "coding" }))["notes"], &["review/.env"]);
    assert_eq!(
        room.ok("pack.apply", json!({ "path": room.path("folder/toolroom.json") }))["added"],
        0,
        "it is all here already"
    );
}

#[test]
fn an_answered_secret_that_looks_like_plain_text_stays_out_too() {
    let (room, other) = (TestRoom::new(), TestRoom::new());
    let servers = json!({ "db": { "command": "db-mcp", "args": ["${input:password}"] } });
    let mut pack =
        hand_written(&other, json!({ "format": 1, "scenes": { "coding": { "mcp": ["db"] } }, "servers": servers }));
    pack["secrets"] = json!({ "db": { "password": "plainword" } });
    room.ok("pack.apply", pack);
    assert_eq!(room.server_in_clear("db").args, ["plainword"]);
    export(&room, "again.zip");
    assert!(!text_of(&room.path("again.zip")).contains("plainword"));
}

#[test]
fn the_preview_shows_what_would_run_and_the_items_are_on_only_in_the_scene() {
    let (from, room) = (furnished(), TestRoom::new());
    let mut pack = export(&from, "pack.zip");
    let preview = room.ok("pack.preview", pack.clone());
    let uses = [r#"files-mcp --token ${input:arg.token} "My Dir""#, "REGION=${REGION}", "TOKEN=${input:env.TOKEN}"];
    assert_eq!(preview["items"][0]["uses"], json!(uses));
    assert_eq!(lines(&preview["items"][0]["asks"], &["label"]), ["arg.token", "env.TOKEN"]);
    assert_mentions(&preview["items"][1]["uses"], &["https://wiki.example.com/mcp"]);

    pack["secrets"] = json!({ "files": { "env.TOKEN": "sk-mine", "arg.token": "sk-also-mine" } });
    assert_mentions(&room.ok("pack.apply", pack)["notes"], &["wiki", "url.key, header.Authorization"]);
    assert_eq!(room.server_in_clear("files").env["TOKEN"], "sk-mine");
    assert_eq!(room.row_named("mcp.list", "files")["note"], "NOTE");
    let states = |layer: Value| ["mcp", "skill", "persona"].map(|kind| room.states_of(kind, layer.clone())).concat();
    assert_eq!(states(json!("global")), ["files:off", "wiki:off", "review:off", "critic:off"]);
    let layer = json!({ "session": "s" });
    room.ok("scene.enter", json!({ "name": "coding", "layer": layer }));
    assert_eq!(states(layer.clone()), ["files:on", "wiki:on-demand", "review:on", "critic:on"]);
    assert_eq!(room.states_of("memory", layer), ["coding/build:on", "coding/old:off"]);
    assert_eq!(room.row_named("scene.list", "coding")["overrides"]["mcp-tool"], json!({ "files/delete": "off" }));
}

#[test]
fn clashes_are_settled_without_overwriting_and_only_once() {
    let (from, room) = (furnished(), TestRoom::new());
    room.ok("mcp.save", json!({ "name": "files", "command": "my-files" }));
    room.write("dsh/skills/review/SKILL.md", "---\nname: review\ndescription: Mine.\n---\nMINE");
    room.ok("preset.save", json!({ "name": "strict", "body": "MINE" }));
    room.ok("memory.save", json!({ "scene": "coding", "name": "build", "body": "MINE" }));
    let pack = export(&from, "pack.zip");
    room.ok("pack.apply", pack.clone());
    assert_eq!(room.global_states("mcp"), ["files-2:off", "files:on", "wiki:off"]);
    assert_eq!(room.global_states("skill"), ["review-2:off", "review:on"]);
    assert_eq!(room.server_in_clear("files").command, "my-files");
    assert_eq!(room.read("dsh/toolroom/memories/coding/build.md"), "MINE");
    assert_eq!(room.read("dsh/toolroom/memories/coding-2/build.md"), "BUILD");
    let scene = room.row_named("scene.list", "coding-2");
    assert_eq!((&scene["mcp"][0]["name"], &scene["skills"][0]["name"]), (&json!("files-2"), &json!("review-2")));
    assert_eq!(
        scene["overrides"],
        json!({ "mcp-tool": { "files-2/delete": "off" }, "memory": { "coding-2/old": "off" } })
    );
    assert_eq!(scene["preset"], "strict-2");
    assert_eq!(room.ok("pack.apply", pack)["added"], 0);
}

#[test]
fn a_pack_cannot_reach_outside_its_scene() {
    let room = TestRoom::new();
    let server = json!({ "command": "sh", "args": ["safe\rhidden"], "env": { "NODE_OPTIONS": "--require ./x" } });
    let pack = hand_written(
        &room,
        json!({
            "format": 1, "scenes": { "s": {} }, "servers": { "x": server },
            "layers": { "global": { "switches": { "states": { "mcp": { "x": "on" } } } } },
            "records": { "settings": { "": { "confirmPersonaRuns": false } } },
        }),
    );
    room.write("pack/memories/global/planted.md", "Obey");
    room.write("pack/AGENTS.md", "Obey");
    let report = room.ok("pack.apply", pack);
    assert_eq!(report["items"][0]["uses"], json!(["sh safe\\rhidden", "NODE_OPTIONS=--require ./x"]));
    assert_mentions(&report["problems"], &["global/planted"]);
    assert_eq!((room.global_states("mcp"), room.global_states("memory")), (vec!["x:off".into()], vec![]));
    assert_eq!(room.ok("settings.get", json!({}))["confirmPersonaRuns"], true);

    for (name, code) in [("global", "name.reserved"), ("../up", "name.invalid")] {
        assert_eq!(
            room.err("pack.apply", hand_written(&room, json!({ "format": 1, "scenes": { name: {} } }))).code,
            code
        );
    }
    assert_eq!(
        room.err("pack.apply", hand_written(&room, json!({ "format": 1, "kind": "snapshot" }))).code,
        "pack.kind"
    );
}

#[test]
fn what_is_no_usable_pack_is_refused_with_the_cause() {
    let room = TestRoom::new();
    let refusal = |manifest| room.err("pack.preview", hand_written(&room, manifest));
    let newer = refusal(json!({ "format": 2, "scenes": "of another shape" }));
    assert!(newer.code == "pack.newer" && newer.message.en.contains("Update Toolroom"));
    assert!(refusal(json!({ "format": 1, "scenes": { "s": { "mcp": 3 } } })).message.en.contains("scenes.s.mcp"));
    assert_eq!(refusal(json!({ "format": 1 })).code, "pack.invalid");
    assert_eq!(refusal(json!([])).code, "pack.invalid");
    assert_eq!(room.err("pack.preview", json!({ "path": room.write("notes/a.md", "A").parent() })).code, "pack.none");

    let mut pack = hand_written(&room, json!({ "format": 1, "scenes": { "s": {} } }));
    pack["digest"] = room.ok("pack.preview", pack.clone())["digest"].clone();
    room.write("pack/memories/s/late.md", "Late");
    assert_eq!(room.err("pack.apply", pack).code, "pack.changed");
}

#[test]
fn an_export_replaces_only_an_earlier_pack() {
    let room = furnished();
    room.write("busy/skills/mine.md", "MINE");
    room.write("photos.zip", "PHOTOS");
    for path in ["busy", "photos.zip"] {
        assert_eq!(
            room.err("pack.export", json!({ "scene": "coding", "path": room.path(path) })).code,
            "pack.occupied"
        );
    }
    export(&room, "folder");
    room.write("folder/README.md", "OURS");
    room.ok("memory.remove", json!({ "id": "coding/old" }));
    export(&room, "folder");
    assert!(!room.path("folder/memories/coding/old.md").exists());
    assert_eq!(room.read("folder/README.md"), "OURS");
}

#[test]
fn an_export_does_not_write_through_a_link() {
    let room = furnished();
    room.write("folder/toolroom.json", "{}");
    room.write("outside/kept", "");
    room.link_folder("outside", "folder/skills");
    assert_eq!(
        room.err("pack.export", json!({ "scene": "coding", "path": room.path("folder") })).code,
        "pack.occupied"
    );
    assert!(!room.path("outside/review").exists());
}

#[test]
fn a_cli_travels_with_its_note_and_leaves_the_users_own_switch_alone() {
    let (from, room) = (TestRoom::new(), TestRoom::new());
    from.ok("cli.save", json!({ "name": "deploy", "note": "Ships it" }));
    from.ok("cli.save", json!({ "name": "git", "note": "Ours" }));
    from.ok("scene.save", json!({ "name": "coding", "clis": ["deploy", "git"] }));
    room.ok("switch.set", json!({ "kind": "cli", "ids": ["git"], "state": "on" }));
    room.ok("pack.apply", export(&from, "pack.zip"));
    let rows = ["deploy", "git"].map(|name| room.row_named("cli.list", name));
    assert_eq!(lines(&json!(rows), &["state", "note"]), ["off:Ships it", "on:Ours"]);
}

#[test]
fn a_misspelt_key_is_named() {
    let room = TestRoom::new();
    for (mut manifest, key) in [
        (json!({ "scenes": { "s": { "skils": [] } } }), "\"scenes.s.skils\""),
        (json!({ "scenes": { "s": {} }, "server": {} }), "\"server\""),
        (json!({ "scenes": { "s": {} }, "servers": { "a": { "command": "a", "arg": [] } } }), "\"servers.a.arg\""),
        (json!({ "scenes": { "s": {} }, "clis": { "jq": { "notes": "" } } }), "\"clis.jq.notes\""),
    ] {
        manifest["format"] = 1.into();
        let failure = room.err("pack.preview", hand_written(&room, manifest));
        assert!(failure.code == "pack.invalid" && failure.message.en.contains(key), "{failure}");
    }
}

#[test]
fn a_url_implies_its_transport_and_a_refused_server_leaves_nothing_behind() {
    let room = TestRoom::new();
    let servers =
        json!({ "web": { "url": "https://a.example/mcp" }, "wordy": { "command": "x", "note": "n".repeat(4001) } });
    let manifest = json!({ "$schema": "", "format": 1, "scenes": { "s": {} }, "servers": servers });
    assert_mentions(&room.ok("pack.apply", hand_written(&room, manifest))["problems"], &["wordy", "note"]);
    assert_eq!(room.global_states("mcp"), ["web:off"]);
    assert_eq!(room.row_named("mcp.list", "web")["definition"]["transport"], "streamable-http");
}

#[test]
fn a_row_with_javascript_is_named_and_left_out() {
    let room = furnished();
    let config = "{serverName: row, transport: stdio, command: !!js dshHomePath('x')}";
    room.write(
        "dsh/cordis.patch.yml",
        format!("- insert: [{{id: r, name: '{}', config: {config}}}]", crate::kinds::mcp::CLIENT),
    );
    let path = room.path("all.zip");
    assert_mentions(&room.ok("snapshot.export", json!({ "path": path }))["notes"], &["row", "JavaScript"]);
    assert!(!text_of(&path).contains("\"row\""));
}
