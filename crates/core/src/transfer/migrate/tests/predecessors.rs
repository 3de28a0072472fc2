//! The two fixture homes, as they are.

use serde_json::json;

use super::{files_under, home_from};
use crate::testing::TestRoom;
use crate::transfer::import::testing::{assert_mentions, lines};

fn migrated() -> (TestRoom, serde_json::Value) {
    let room = home_from("predecessor-home");
    let report = room.ok("migrate.apply", json!({}));
    assert_eq!(report["problems"], json!([]));
    (room, report)
}

#[test]
fn scenes_memories_personas_and_prompts_arrive_with_their_switches() {
    let (room, report) = migrated();
    assert_eq!(lines(&room.ok("scene.list", json!({}))["items"], &["name"]), ["coding", "写作"]);
    assert_eq!(room.ok("layer.get", json!({}))["scene"], json!(null));
    let coding = room.row_named("scene.list", "coding");
    let wiki = json!({ "name": "Team_Wiki", "tools": [{ "name": "read_page" }, { "name": "search" }] });
    assert_eq!(coding["mcp"], json!([wiki, { "name": "tickets" }]));
    assert_eq!(coding["notes"], json!({ "tickets": "File bugs under project HERON." }));
    for (section, name) in [("skills", "release-checklist"), ("personas", "reviewer"), ("quickPrompts", "explain-diff")]
    {
        assert_eq!(coding[section], json!([{ "name": name }]));
    }
    assert_eq!(coding["preset"], "strict-review");
    let set = room.row_named("modelToolSet.list", "with-scenes");
    assert_eq!(lines(&coding["modelTools"], &["name"]).len(), set["tools"].as_array().unwrap().len());
    assert!(lines(&coding["modelTools"], &["name"]).contains(&"scene_manager_switch".into()));
    let writing = room.row_named("scene.list", "写作");
    assert_eq!((&writing["mcp"], &writing["quickPrompts"]), (&json!(null), &json!([])));
    assert_mentions(&report["notes"], &["写作", "servers", "leave them alone"]);

    let memories = ["_shared/old-footer:off", "coding/build-notes:on", "global/reply-style:on", "写作/术语表:on"];
    assert_eq!(room.global_states("memory"), memories);
    room.ok("layer.unlock", json!({ "layer": { "session": "session-fixture-0001" } }));
    room.ok("memory.save", json!({ "scene": "coding", "name": "build-notes", "body": "New" }));
    let edited = room.read("dsh/toolroom/memories/coding/build-notes/build-notes.md");
    assert!(["reviewed-by: nobody", "order: 10", "Check after each release."].iter().all(|kept| edited.contains(kept)));
    assert!(room.read("dsh/toolroom/memories/coding/build-notes/ports.csv").contains("4810"));

    assert_eq!(room.global_states("persona"), ["reviewer:on", "校对:off"]);
    assert_eq!(room.row_named("persona.list", "reviewer")["description"], "Reviews a diff: bugs first, style last");
    assert_eq!(room.global_states("quick-prompt"), ["explain-diff:on", "standup:off"]);
    let presets = lines(&room.ok("preset.list", json!({}))["items"], &["name", "inEffect"]);
    assert_eq!(presets, ["concise:true", "strict-review:false"]);
    room.ok("preset.unapply", json!({}));
    assert_eq!(room.read("dsh/AGENTS.md"), "My hand-written instructions from before any preset.\n");

    room.ok("bin.restore", json!({ "kind": "persona", "name": "poet" }));
    assert_eq!(room.row_named("persona.list", "poet")["description"], "Writes limericks");
}

#[test]
fn servers_skills_clis_and_settings_arrive_and_no_secret_shows() {
    let (room, report) = migrated();
    assert_eq!(room.global_states("mcp"), ["Team_Wiki:on", "old-maps:off", "sketch:off", "tickets:off", "weather:on"]);
    let (wiki, tickets) = (room.row_named("mcp.list", "Team_Wiki"), room.row_named("mcp.list", "tickets"));
    assert_eq!((&wiki["origin"], &wiki["hasTwin"]), (&json!("home"), &json!(false)));
    assert_eq!(wiki["note"], "Search here before asking the user about team conventions.");
    assert_eq!(tickets["toolCount"], 2);
    assert!(room.global_states("mcp-tool").contains(&"Team_Wiki/delete_page:off".into()));
    assert_eq!(room.row_named("mcp.list", "sketch")["note"], "Draws diagrams");
    assert_eq!(room.server_in_clear("old-maps").headers["X-Key"], "fixture-not-a-secret-4");
    let shown = [report.clone(), room.ok("migrate.preview", json!({})), room.ok("history.list", json!({}))];
    assert!(!json!(shown).to_string().contains("fixture-not-a-secret"));

    let skills = ["plain-english:off", "release-checklist:on", "sql-tuning:off", "tide-times:off"];
    assert_eq!(room.global_states("skill"), skills);
    assert_eq!(room.row_named("skill.list", "sql-tuning")["tags"], json!(["database", "perf"]));
    let sources = room.global_states("skill-source");
    assert!(sources.contains(&"claude:off".into()) && !sources.iter().any(|source| source.starts_with("codex")));
    assert_mentions(&report["notes"], &["not-installed-any-more"]);
    let clis = room.global_states("cli");
    assert!(["git:on", "fixture-lint:off"].iter().all(|cli| clis.contains(&cli.to_string())), "{clis:?}");
    // Its skill wraps it in `.sh` scripts alone.
    assert_eq!(clis.contains(&"fixture-tides:off".into()), cfg!(unix));
    assert!(!clis.iter().any(|cli| cli.starts_with("cli-hint")));

    let settings = room.ok("settings.get", json!({}));
    let fields = ["scope", "confirmPersonaRuns", "confirmMemorySaves", "binRetentionDays", "sessionRetentionDays"];
    assert_eq!(lines(&json!([settings]), &fields), ["conversation:false:true:null:null"]);
    assert_eq!(room.ok("injection.get", json!({}))["domains"]["subagents"], false);
    let mut expected: Vec<_> =
        crate::kinds::own_tools::defaults().chain(["mcp_manager_list"]).map(|name| format!("{name}:on")).collect();
    // That user had hidden it.
    expected.retain(|tool| tool != "memory_manager_search:on");
    expected.sort();
    assert_eq!(
        room.global_states("model-tool").into_iter().filter(|tool| tool.ends_with(":on")).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn conversations_keep_their_set_ups_and_an_unused_workspace_record_stays_dormant() {
    let (room, _) = migrated();
    let locked = json!({ "session": "session-fixture-0001" });
    assert_eq!(
        lines(&json!([room.ok("layer.get", json!({ "layer": locked }))]), &["scene", "locked"]),
        ["coding:true"]
    );
    assert!(room.states_of("mcp", locked.clone()).contains(&"tickets:on".into()));
    let memories = room.states_of("memory", locked.clone());
    assert!(memories.contains(&"global/reply-style:off".into()) && memories.contains(&"coding/build-notes:on".into()));
    assert_eq!(room.err("scene.leave", json!({ "layer": locked })).code, "layer.locked");
    let pooled = room.states_of("skill", json!({ "session": "session-fixture-0003" }));
    assert_eq!(pooled, ["plain-english:off", "release-checklist:on", "sql-tuning:on", "tide-times:on"]);

    let search = |state| {
        room.states_of("mcp-tool", json!({ "workspace": "/home/example/heron" }))
            .contains(&format!("Team_Wiki/search:{state}"))
    };
    assert!(search("on"));
    room.ok("layer.unlock", json!({ "layer": locked }));
    room.ok("settings.set", json!({ "scope": "workspace" }));
    assert!(search("off"));
}

#[test]
fn a_tool_that_a_dormant_workspace_muted_wakes_up_off_under_its_servers_new_name() {
    let (room, _) = migrated();
    room.ok("layer.unlock", json!({ "layer": { "session": "session-fixture-0001" } }));
    room.ok("mcp.rename", json!({ "name": "Team_Wiki", "to": "wiki" }));
    room.ok("settings.set", json!({ "scope": "workspace" }));
    let states = room.states_of("mcp-tool", json!({ "workspace": "/home/example/heron" }));
    assert!(states.contains(&"wiki/search:off".into()), "{states:?}");
}

#[test]
fn sources_stay_as_they_are_a_second_run_adds_nothing_and_one_undo_takes_it_all_back() {
    let room = home_from("predecessor-home");
    let before = files_under(&room.path("dsh"));
    let offered = room.ok("migrate.offer", json!({}));
    assert_eq!(offered["sources"].as_array().unwrap().len(), 4);
    let preview = room.ok("migrate.preview", json!({}));
    assert_eq!(room.ok("history.list", json!({}))["total"], 0);
    assert_eq!(room.ok("migrate.apply", json!({}))["items"], preview["items"]);
    assert_eq!(room.ok("migrate.offer", json!({}))["sources"], json!([]));
    assert_eq!(room.ok("migrate.apply", json!({}))["added"], 0);
    assert_eq!(room.ok("history.list", json!({}))["total"], 1);
    assert_eq!(files_under(&room.path("dsh")), before);

    room.ok("history.undo", json!({}));
    assert_eq!(room.ok("scene.list", json!({}))["total"], 0);
    assert_eq!(room.global_states("mcp"), ["Team_Wiki:on", "tickets:off"]);
    assert_eq!(room.ok("migrate.preview", json!({})), preview);
    assert_eq!(files_under(&room.path("dsh")), before);
}

#[test]
fn everything_is_still_there_once_the_old_plugins_folders_are_gone() {
    let (room, _) = migrated();
    let all = || ["mcp", "skill", "memory", "persona", "quick-prompt", "cli"].map(|kind| room.global_states(kind));
    let before = all();
    for folder in ["tool-management", "S-M-C", ".skill-pool"] {
        std::fs::remove_dir_all(room.path("dsh").join(folder)).unwrap();
    }
    assert_eq!(all(), before);
    assert!(room.read("dsh/toolroom/skills/release-checklist/references/steps.md").contains("Tag."));
}

#[test]
fn a_home_that_the_two_npm_peers_really_wrote() {
    let room = home_from("peers-home");
    room.write("home/.agents/skills/spell-check/SKILL.md", "---\nname: spell-check\ndescription: Spells.\n---\nGo");
    let before = files_under(&room.path("dsh"));
    let report = room.ok("migrate.apply", json!({}));
    assert_eq!((&report["problems"], &report["notes"]), (&json!([]), &json!([])));
    let servers = lines(&room.ok("mcp.list", json!({}))["items"], &["name", "origin", "state"]);
    assert_eq!(servers, ["almanac:home:off", "atlas:profile:on", "ledger:store:off", "radio:store:off"]);
    assert_eq!(room.server_in_clear("ledger").env["KEY"], "fixture-not-a-secret");
    assert_eq!(room.global_states("skill"), ["plain-english:on", "spell-check:off", "sql-tuning:off"]);
    let file = before.keys().find(|path| path.contains(".session-skills")).unwrap();
    let session = std::path::Path::new(file).file_stem().unwrap().to_str();
    assert!(room.states_of("skill", json!({ "session": session })).contains(&"sql-tuning:on".into()));
    assert_eq!(room.ok("migrate.apply", json!({}))["added"], 0);
    assert_eq!(files_under(&room.path("dsh")), before);
}
