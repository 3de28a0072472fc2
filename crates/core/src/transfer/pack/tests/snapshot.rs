use kernel::room::{Actor, Caller};
use serde_json::json;

use super::{SECRETS, furnished, text_of};
use crate::testing::TestRoom;

#[test]
fn it_carries_items_switches_and_settings_but_no_secret() {
    let (from, room) = (furnished(), TestRoom::new());
    let row = "- insert:\n    - id: r\n      name: '@deepseek-ai/dsh-mcp-client'\n      disabled: true\n      config: { serverName: row, transport: stdio, command: row-mcp }\n";
    from.write("dsh/cordis.patch.yml", row);
    from.ok("mcp.archive", json!({ "names": ["unused"], "archived": true }));
    from.ok("settings.set", json!({ "previewScenes": false }));
    from.ok("skill.tag", json!({ "name": "review", "tags": ["code"] }));
    from.ok("switch.set", json!({ "kind": "persona", "ids": ["critic"], "state": "on" }));
    let workspace = json!({ "workspace": "/srv/app" });
    from.ok("scene.enter", json!({ "name": "coding", "layer": workspace }));
    let path = from.path("all.zip");
    from.ok("snapshot.export", json!({ "path": path }));
    assert!(SECRETS.iter().all(|secret| !text_of(&path).contains(secret)));

    assert_eq!(room.ok("pack.preview", json!({ "path": path }))["kind"], "snapshot");
    assert_eq!(room.ok("snapshot.apply", json!({ "path": path }))["problems"], json!([]));
    for kind in ["mcp", "skill", "memory", "persona"] {
        for layer in [json!("global"), workspace.clone()] {
            assert_eq!(room.states_of(kind, layer.clone()), from.states_of(kind, layer), "{kind}");
        }
    }
    for op in ["settings.get", "scene.list", "preset.list"] {
        assert_eq!(room.ok(op, json!({})), from.ok(op, json!({})), "{op}");
    }
    assert_eq!(room.row_named("skill.list", "review")["tags"], json!(["code"]));
    assert_eq!(room.ok("mcp.list", json!({}))["total"], from.ok("mcp.list", json!({}))["total"]);
    room.ok("snapshot.apply", json!({ "path": path }));
    assert_eq!(room.ok("history.list", json!({}))["total"], 1, "a second import changes nothing");
}

#[test]
fn secrets_go_along_only_behind_the_token() {
    let (from, room) = (furnished(), TestRoom::new());
    let args = json!({ "path": from.path("all.zip") });
    assert_eq!(from.err("snapshot.exportWithSecrets", args.clone()).code, "access.closed");
    from.ok("access.set", json!({ "token": "a-long-enough-token" }));
    assert_eq!(from.err("snapshot.exportWithSecrets", args.clone()).code, "access.needed");
    let caller = Caller { token: Some("a-long-enough-token".into()), ..Caller::new(Actor::Script) };
    from.room.call("snapshot.exportWithSecrets", args.clone(), &caller, None).unwrap();

    let shown = [room.ok("pack.preview", args.clone()), room.ok("snapshot.apply", args)];
    assert!(SECRETS.iter().all(|secret| !json!(shown).to_string().contains(secret)));
    for name in ["files", "wiki"] {
        assert_eq!(room.server_in_clear(name), from.server_in_clear(name));
    }
    assert_eq!(room.ok("access.get", json!({}))["state"], "none");
}

#[test]
fn a_record_of_the_wrong_shape_or_kind_is_not_stored() {
    let room = TestRoom::new();
    let records = json!({ "settings": { "": { "scope": 7 } }, "bin": { "x": {} } });
    let path =
        room.write("s/toolroom.json", json!({ "format": 1, "kind": "snapshot", "records": records }).to_string());
    let report = room.ok("snapshot.apply", json!({ "path": path }));
    assert_eq!((&report["added"], report["problems"].as_array().unwrap().len()), (&json!(0), 1));
}

#[test]
fn a_renamed_skill_takes_its_repository_and_tags_along() {
    let (from, room) = (TestRoom::new(), TestRoom::new());
    from.write("repo/sow/SKILL.md", "---\nname: sow\ndescription: Theirs\n---\n");
    from.ok("skill.import", json!({ "url": crate::tests::archives::commit_all(&from.path("repo")) }));
    from.ok("skill.tag", json!({ "name": "sow", "tags": ["farm"] }));
    room.ok("skill.save", json!({ "name": "sow", "description": "Mine" }));
    let file = json!({ "path": from.path("all.zip") });
    from.ok("snapshot.export", file.clone());
    room.ok("snapshot.apply", file);
    assert_eq!(room.ok("skillSource.list", json!({}))["fromGit"], json!(["sow-2"]));
    assert_eq!(
        ["sow", "sow-2"].map(|name| room.row_named("skill.list", name)["tags"].take()),
        [json!(null), json!(["farm"])]
    );
}
