//! The invented home, changed into the states that real ones are found in.

use serde_json::json;

use super::{edit, home_from};
use crate::testing::TestRoom;
use crate::transfer::import::testing::{assert_mentions, lines};

/// Without its locked conversation, which would refuse later changes to what it uses.
fn unlocked_home() -> TestRoom {
    let room = home_from("predecessor-home");
    std::fs::remove_file(room.path("dsh/tool-management/scope-overrides.json")).unwrap();
    room
}

#[test]
fn the_users_own_switches_are_taken_and_not_those_of_an_entered_scene() {
    let room = unlocked_home();
    std::fs::remove_file(room.path("dsh/tool-management/scope-intent.json")).unwrap();
    // As entering "coding" leaves the live files.
    room.write("dsh/cordis.patch.yml", room.read("dsh/cordis.patch.yml").replace("disabled: true", "disabled: false"));
    room.write("dsh/AGENTS.md", room.read("dsh/tool-management/prompts/strict-review/AGENTS.md"));
    edit(&room, "mcp-disabled-tools.json", |muted| *muted = json!({ "Team_Wiki": ["*"] }));
    edit(&room, "mcp-notes.json", |notes| notes["mcp-tickets"] = "The scene's note".into());
    edit(&room, "scene-baseline.json", |baseline| baseline["content"] = "My own rules\n".into());
    edit(&room, "memories-index.json", |index| {
        let snapshot = json!({
            "mcp": { "Team_Wiki": ["search"] },
            "mcpServers": [{ "id": "mcp-tickets", "level": "global", "disabled": true }],
            "mcpNotes": [{ "id": "mcp-tickets", "note": null }],
            "skills": { "dsh/plain-english": true, "hub/release-checklist": false },
            "subagentsAll": { "reviewer": false, "校对": true },
            "quickPromptsAll": { "standup": true },
        });
        index["mode"] = json!({ "scene": "coding", "snapshot": snapshot });
    });

    let report = room.ok("migrate.apply", json!({}));
    assert_mentions(&report["notes"], &["coding", "entered everywhere"]);
    let tickets = room.row_named("mcp.list", "tickets");
    assert_eq!((&tickets["state"], &tickets["note"]), (&json!("off"), &json!("")));
    let tools = ["Team_Wiki/delete_page:on", "Team_Wiki/read_page:on", "Team_Wiki/search:off"];
    assert_eq!(room.global_states("mcp-tool")[..3], tools);
    assert_eq!(room.global_states("skill")[..2], ["plain-english:on", "release-checklist:off"]);
    assert_eq!(room.global_states("persona"), ["reviewer:off", "校对:on"]);
    assert_eq!(room.global_states("quick-prompt"), ["explain-diff:on", "standup:on"]);
    assert_eq!(lines(&json!([room.ok("layer.get", json!({}))]), &["scene", "preset"]), ["null:my-instructions"]);
    assert_eq!(room.read("dsh/toolroom/prompts/my-instructions/AGENTS.md"), "My own rules\n");
}

#[test]
fn a_damaged_sidecar_costs_its_own_data_is_named_and_comes_in_once_repaired() {
    let room = unlocked_home();
    let muted = room.read("dsh/tool-management/mcp-disabled-tools.json");
    room.write("dsh/tool-management/mcp-disabled-tools.json", &muted[..muted.len() / 2]);
    room.write("dsh/tool-management/subagents-index.json", "[]");
    room.write("dsh/S-M-C/mcp-archive.json", r#"{"servers": [{"name": "x", "headers": {"K": "sk-planted"#);
    let report = room.ok("migrate.apply", json!({}));
    for file in ["mcp-disabled-tools.json", "subagents-index.json", "mcp-archive.json"] {
        assert_mentions(&report["problems"], &[file, "damaged at line"]);
    }
    assert!(!report.to_string().contains("sk-planted"));
    assert_eq!(room.global_states("persona"), ["reviewer:off", "校对:off"]);
    assert_eq!(room.global_states("mcp"), ["Team_Wiki:on", "sketch:off", "tickets:off", "weather:on"]);

    room.write("dsh/tool-management/mcp-disabled-tools.json", format!("\u{feff}{}", muted.replace('\n', "\r\n")));
    assert_eq!(room.ok("migrate.apply", json!({}))["added"], 1);
    assert!(room.global_states("mcp-tool").contains(&"Team_Wiki/delete_page:off".into()));
}

#[test]
fn a_taken_name_gets_a_number_and_what_refers_to_it_follows() {
    let room = home_from("predecessor-home");
    room.ok("scene.save", json!({ "name": "Coding", "mcp": [] }));
    room.ok("persona.save", json!({ "name": "reviewer", "description": "Mine", "body": "MINE" }));
    room.ok("migrate.apply", json!({}));
    assert_eq!(room.row_named("persona.list", "reviewer")["description"], "Mine");
    assert_eq!(room.row_named("scene.list", "coding-2")["personas"], json!([{ "name": "reviewer-2" }]));
    assert!(room.global_states("memory").contains(&"coding-2/build-notes:on".into()));
    assert_eq!(room.ok("layer.get", json!({ "layer": { "session": "session-fixture-0001" } }))["scene"], "coding-2");
    assert_eq!(room.ok("migrate.apply", json!({}))["added"], 0);
}

#[test]
fn only_what_is_ticked_comes_and_later_edits_and_deletions_are_respected() {
    let room = unlocked_home();
    let (style, footer) = ("tool-management:memory:global/reply-style", "tool-management:memory:_shared/old-footer");
    assert_eq!(room.ok("migrate.apply", json!({ "ids": [style, footer] }))["added"], 2);
    assert_eq!(room.ok("scene.list", json!({}))["total"], 0);
    assert_eq!(room.err("migrate.apply", json!({ "ids": ["nothing"] })).code, "import.unknown");

    room.ok("memory.save", json!({ "scene": "global", "name": "reply-style", "body": "Edited" }));
    room.ok("memory.remove", json!({ "id": "_shared/old-footer" }));
    room.ok("migrate.apply", json!({}));
    assert_eq!(room.global_states("memory"), ["coding/build-notes:on", "global/reply-style:on", "写作/术语表:on"]);
    assert_eq!(room.read("dsh/toolroom/memories/global/reply-style.md"), "Edited");
    assert_eq!(room.ok("migrate.apply", json!({ "ids": [footer] }))["added"], 1);
}

#[test]
fn every_kind_in_the_trash_can_be_restored() {
    let room = TestRoom::new();
    let entry = |folder: &str, manifest: serde_json::Value, path: &str, text: &str| {
        let file = if folder == "skills" { "metadata.json" } else { "manifest.json" };
        room.write(&format!("dsh/tool-management/trash/{folder}-trash/{}/{file}", path.len()), manifest.to_string());
        room.write(&format!("dsh/tool-management/trash/{folder}-trash/{}/{path}", path.len()), text);
    };
    let data = json!({ "record": { "description": "Old work" }, "archive": { "subagents": [] } });
    entry("scenes", json!({ "name": "old", "data": data }), "plan/plan.md", "PLAN");
    entry("memories", json!({ "group": "global", "name": "flat" }), "rule.md", "FLAT");
    entry("memories", json!({ "group": "global", "name": "kit" }), "bundle/SKILL.md", "KIT");
    entry("prompts", json!({ "name": "terse" }), "preset/AGENTS.md", "TERSE");
    entry("quick-prompts", json!({ "name": "ask" }), "prompt/PROMPT.md", "ASK");
    entry("skills", json!({ "name": "knots" }), "knots/SKILL.md", "---\nname: knots\ndescription: Ties.\n---\nKNOTS");
    entry("subagents", json!({ "name": "../../escape" }), "persona.md", "NO");
    assert_eq!(room.ok("migrate.apply", json!({}))["problems"].as_array().unwrap().len(), 1);
    for id in lines(&room.ok("bin.list", json!({}))["items"], &["id"]) {
        room.ok("bin.restore", json!({ "id": id }));
    }
    assert_eq!(room.row_named("scene.list", "old")["description"], "Old work");
    assert_eq!(room.global_states("memory"), ["global/flat:on", "global/kit:on", "old/plan:on"]);
    assert_eq!(room.read("dsh/toolroom/prompts/terse/AGENTS.md"), "TERSE");
    assert_eq!(
        (room.global_states("quick-prompt"), room.global_states("skill")),
        (vec!["ask:on".into()], vec!["knots:on".into()])
    );
}

#[test]
fn skills_that_the_predecessor_served_stay_on_and_a_shadowed_copys_switch_is_ignored() {
    let room = unlocked_home();
    let skill = |folder: &str, name: &str| {
        room.write(&format!("{folder}/SKILL.md"), format!("---\nname: {name}\ndescription: D.\n---\nB"))
    };
    skill("home/.claude/skills/release-checklist", "release-checklist");
    skill("home/.claude/skills/sailing", "sailing");
    skill("home/.claude/skills/some-folder", "rowing");
    skill("extra/diving", "diving");
    edit(&room, "scope-intent.json", |intent| *intent = json!({ "mcp": { "Team_Wiki": "blocked" } }));
    edit(&room, "skills-state.json", |state| {
        *state = json!({
            "disabledSkills": { "claude": ["release-checklist", "some-folder"] },
            "customRoots": [{ "key": "custom-0123456789abcdef", "path": room.path("extra") }],
        });
    });
    room.ok("migrate.apply", json!({}));
    let skills = room.global_states("skill");
    assert_eq!(skills[..5], ["diving:on", "plain-english:on", "release-checklist:on", "rowing:off", "sailing:on"]);
    assert_eq!(room.row_named("mcp.list", "Team_Wiki")["reason"], "block");
}

#[test]
fn the_agents_own_notes_become_memories_and_only_current_ones_start_on() {
    let room = TestRoom::new();
    for (name, header) in [
        ("tabs", "auto_status: core"),
        ("maybe", "auto_status: candidate"),
        ("port", &format!("auto_workspace: {}", room.path("app").display())),
    ] {
        room.write(
            &format!("dsh/tool-management/evolution/notes/facts/{name}.md"),
            format!("---\n{header}\n---\nText"),
        );
    }
    room.ok("migrate.apply", json!({}));
    let own = format!("{}/port:on", kernel::layers::project::key(&room.path("app")));
    assert_eq!(room.global_states("memory"), [&*own, "global/maybe:off", "global/tabs:on"]);
    assert!(room.ok("memory.list", json!({}))["items"].as_array().unwrap().iter().all(|row| row["isLearned"] == true));
}

#[test]
fn a_linked_skill_of_the_smc_center_is_on() {
    let room = unlocked_home();
    room.link_folder("dsh/S-M-C/skills/tide-times", "dsh/skills/tide-times");
    room.ok("migrate.apply", json!({}));
    std::fs::remove_dir_all(room.path("dsh/S-M-C")).unwrap();
    assert!(room.global_states("skill").contains(&"tide-times:on".into()));
}

#[test]
fn a_sidecar_may_have_a_comment_and_a_trailing_comma() {
    let room = TestRoom::new();
    room.write("dsh/S-M-C/mcp.json", "// mine\n{\"servers\": [{\"name\": \"tides\", \"command\": \"x\"},]}");
    assert_eq!(room.ok("migrate.apply", json!({}))["problems"], json!([]));
    assert_eq!(room.global_states("mcp"), ["tides:on"]);
}

#[test]
#[cfg(unix)]
fn a_file_of_the_trash_that_cannot_be_read_is_named() {
    let room = TestRoom::new();
    let entry = "dsh/tool-management/trash/skills-trash/1";
    room.write(&format!("{entry}/metadata.json"), r#"{"name": "knots"}"#);
    room.write(&format!("{entry}/knots/SKILL.md"), "---\nname: knots\ndescription: Ties.\n---\nKNOTS");
    std::os::unix::fs::symlink("gone.md", room.path(&format!("{entry}/knots/hitches.md"))).unwrap();
    assert_mentions(&room.ok("migrate.apply", json!({}))["problems"], &["skills-trash", "hitches.md"]);
}
