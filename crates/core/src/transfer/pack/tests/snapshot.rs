use kernel::room::{Actor, Caller};
use serde_json::json;

use super::{SECRETS, furnished, text_of};
use crate::testing::TestRoom;
use crate::transfer::import::testing::assert_mentions;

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

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(12))]
    #[test]
    fn every_layer_has_the_same_set_after_a_round_trip(steps in proptest::collection::vec((0..9usize, 0..3usize, 0..8usize, 0..3usize), 5..25)) {
        let (room, other) = (TestRoom::new(), TestRoom::new());
        for (folder, name) in [("dsh/toolroom", "own"), ("dsh", "native"), ("home/.claude", "lent"), ("home/.agents", "shared")] {
            room.write(&format!("{folder}/skills/{name}/SKILL.md"), format!("---\nname: {name}\ndescription: D\n---\nB"));
        }
        room.ok("mcp.save", json!({ "name": "db", "command": "db" }));
        room.ok("persona.save", json!({ "name": "critic", "body": "Judge" }));
        room.ok("scene.save", json!({ "name": "a", "skills": ["lent", "own"], "personas": ["critic"] }));
        room.ok("scene.save", json!({ "name": "b", "mcp": [] }));
        room.ok("preset.save", json!({ "name": "terse", "body": "Terse" }));
        room.ok("preset.apply", json!({ "name": "terse" }));
        room.ok("chat.set", json!({ "chip": false }));
        let layers = [json!("global"), json!({ "workspace": room.write("work/a", "").parent() }), json!({ "session": "one" })];
        let items = [("skill", "own"), ("skill", "native"), ("skill", "lent"), ("skill", "shared"), ("skill-source", "claude"), ("skill-source", "dsh"), ("mcp", "db"), ("persona", "critic")];
        for (action, layer, item, state) in steps {
            let (layer, (kind, id), state) = (&layers[layer], items[item], ["on", "off", "on-demand"][state]);
            let (op, args) = match action {
                0 => ("scene.enter", json!({ "layer": layer, "name": if item < 4 { "a" } else { "b" } })),
                1 => ("layer.pin", json!({ "layer": layer, "pinned": item < 4 })),
                _ => ("switch.set", json!({ "layer": layer, "kind": kind, "ids": [id], "state": state })),
            };
            // A switch that would have no effect is refused.
            let _ = room.room.call(op, args, &kernel::room::Caller::new(kernel::room::Actor::Script), None);
        }
        let path = json!({ "path": room.path("all.zip") });
        room.ok("snapshot.export", path.clone());
        other.ok("snapshot.apply", path);
        for (layer, kind) in layers.iter().flat_map(|layer| ["skill", "mcp", "persona"].map(|kind| (layer, kind))) {
            let on = |room: &TestRoom| Vec::from_iter(room.states_of(kind, layer.clone()).into_iter().filter(|it| !it.ends_with(":off")));
            proptest::prop_assert_eq!(on(&other), on(&room), "{} in {}", kind, layer);
        }
        proptest::prop_assert_eq!((other.read("dsh/AGENTS.md"), other.ok("chat.get", json!({}))), (room.read("dsh/AGENTS.md"), room.ok("chat.get", json!({}))));
    }
}

#[test]
fn a_snapshot_leaves_out_the_parts_that_the_user_names() {
    let room = TestRoom::new();
    room.ok("memory.save", json!({ "scene": "global", "name": "me", "body": "Private" }));
    room.ok("persona.save", json!({ "name": "critic", "body": "Judge" }));
    let files = &room.ok("snapshot.export", json!({ "without": ["memory", "settings"] }))["files"];
    assert_eq!(*files, json!(["subagents/critic.md", "toolroom.json"]));
    assert_eq!(room.err("snapshot.export", json!({ "without": ["memo"] })).code, "args.invalid");
}

#[test]
fn a_snapshot_holds_a_library_of_900_skills_with_24_files_each() {
    let room = TestRoom::new();
    for skill in 0..900 {
        let folder = format!("dsh/toolroom/skills/s{skill}");
        room.write(&format!("{folder}/SKILL.md"), format!("---\nname: s{skill}\ndescription: D\n---\nB"));
        (1..24).for_each(|file| drop(room.write(&format!("{folder}/{file}.md"), "")));
    }
    let path = room.path("all.zip");
    assert_eq!(room.ok("snapshot.export", json!({ "path": path }))["notes"], json!([]));
    let other = TestRoom::new();
    assert_eq!(other.ok("snapshot.apply", json!({ "path": path }))["problems"], json!([]));
    let files = walkdir::WalkDir::new(other.path("dsh/toolroom/skills")).into_iter().flatten();
    assert_eq!(files.filter(|entry| entry.file_type().is_file()).count(), 900 * 24);
    assert_eq!(other.global_states("skill"), room.global_states("skill"));
}

#[test]
fn a_skill_too_large_for_a_snapshot_is_named_and_costs_only_itself() {
    let room = TestRoom::new();
    for name in ["huge", "small"] {
        room.write(
            &format!("dsh/toolroom/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: D\n---\nB"),
        );
    }
    (0..12_000).for_each(|at| drop(room.write(&format!("dsh/toolroom/skills/huge/pages/{at}.md"), "Text")));
    // Noise, which no archive can shrink.
    let noise = Vec::from_iter((0..1_400_000 / 16).flat_map(|_| uuid::Uuid::new_v4().into_bytes()));
    (0..50).for_each(|at| drop(room.write(&format!("dsh/toolroom/skills/huge/pictures/{at}.png"), &noise)));
    let path = json!({ "path": room.path("not/there/yet/all.zip") });
    assert_mentions(
        &room.ok("snapshot.export", path.clone())["notes"],
        &["huge", "not included", "It alone is over the limit of 64 MiB"],
    );
    let other = TestRoom::new();
    other.ok("snapshot.apply", path);
    assert_eq!(other.global_states("skill"), ["small:on"]);
}

#[test]
fn what_is_blocked_arrives_off_from_a_snapshot_without_switches() {
    let (room, other) = (TestRoom::new(), TestRoom::new());
    room.ok("mcp.save", json!({ "name": "db", "command": "db-mcp" }));
    room.ok("switch.block", json!({ "kind": "mcp", "ids": ["db"], "blocked": true }));
    room.ok("snapshot.export", json!({ "path": room.path("all.zip"), "without": ["switches"] }));
    other.ok("snapshot.apply", json!({ "path": room.path("all.zip") }));
    assert_eq!(other.global_states("mcp"), ["db:off"]);
}

#[test]
fn what_is_blocked_stays_so_when_the_switches_are_unticked() {
    let (room, other) = (TestRoom::new(), TestRoom::new());
    room.ok("mcp.save", json!({ "name": "db", "command": "db-mcp" }));
    room.ok("switch.block", json!({ "kind": "mcp", "ids": ["db"], "blocked": true }));
    let path = room.path("all.zip");
    room.ok("snapshot.export", json!({ "path": path }));
    let server = other.ok("pack.preview", json!({ "path": path }))["items"][0]["id"].clone();
    other.ok("snapshot.apply", json!({ "path": path, "ids": [server] }));
    assert_eq!(other.global_states("mcp"), ["db:off"]);
}

#[test]
fn files_and_settings_that_it_cannot_use_are_named() {
    let (room, other) = (furnished(), TestRoom::new());
    room.ok("snapshot.export", json!({ "path": room.path("all.zip") }));
    for file in base::archive::read_path(&room.path("all.zip")).unwrap().files {
        room.write(&format!("all/{}", file.path), file.bytes);
    }
    let path = json!({ "path": room.path("all") });
    assert_eq!(other.ok("pack.preview", path.clone())["notes"], json!([]));
    for stray in ["skills/README.md", "skills/draft/notes.md", "memories/global/a.md", "memories/global/photo.png"] {
        room.write(&format!("all/{stray}"), "Text");
    }
    let mut manifest: serde_json::Value = serde_json::from_str(&room.read("all/toolroom.json")).unwrap();
    manifest["records"]["weather"] = json!({ "": "fine" });
    room.write("all/toolroom.json", manifest.to_string());
    let notes = &other.ok("pack.preview", path)["notes"];
    assert_mentions(notes, &["skills/README.md", "skills/draft/", "memories/global/ (1/"]);
    assert_mentions(notes, &["weather"]);
}
