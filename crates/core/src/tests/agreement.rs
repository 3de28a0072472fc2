//! Two ways to do one thing give one result.

use kernel::audience::{ToolFormat, note_format};
use serde_json::{Value, json};

use crate::testing::TestRoom;

fn names(room: &TestRoom, kind: &str) -> Vec<String> {
    let items = room.ok("switch.list", json!({ "kind": kind }))["items"].take();
    let mut names: Vec<String> = items.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().into()).collect();
    names.sort();
    names
}

fn markdown(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: A sample\n---\n{body}\n")
}

#[test]
fn a_renamed_prompt_takes_its_subfolders_along() {
    for (op, folder) in [("preset.save", "prompts"), ("quickPrompt.save", "quick-prompts")] {
        let room = TestRoom::new();
        room.ok(op, json!({ "name": "old", "body": "Text" }));
        room.write(&format!("dsh/toolroom/{folder}/old/deep/more.txt"), "More");
        room.ok(op, json!({ "name": "new", "from": "old" }));
        assert_eq!(room.read(&format!("dsh/toolroom/{folder}/new/deep/more.txt")), "More");
        assert!(!room.path(&format!("dsh/toolroom/{folder}/old")).exists());
    }
}

#[test]
fn personas_are_found_wherever_move_in_finds_them() {
    let mut room = TestRoom::new();
    room.write("elsewhere/agents/critic.md", markdown("critic", "Criticise"));
    room.write("dotfiles/planner.md", markdown("planner", "Plan"));
    room.link_folder("dotfiles", "elsewhere/agents/linked");
    room.write("codex/agents/tester.toml", "name = \"tester\"\ndescription = \"D\"\ndeveloper_instructions = \"Test\"");
    room.set_vars(&[("CLAUDE_CONFIG_DIR", "elsewhere"), ("CODEX_HOME", "codex")]);
    let listed = |op: &str, args: Value| {
        let items = room.ok(op, args)["items"].take();
        let mut names: Vec<_> = items.as_array().unwrap().iter().map(|it| it["name"].to_string()).collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(listed("persona.find", json!({})), r#""critic" "planner" "tester""#);
    assert_eq!(listed("persona.find", json!({})), listed("migrate.preview", json!({ "agents": true })));
    assert_eq!(listed("persona.find", json!({})), listed("import.plan", json!({ "kind": "persona" })));
}

#[test]
fn moving_in_does_not_shadow_a_skill_in_the_hosts_own_folder() {
    let room = TestRoom::new();
    room.write("dsh/skills/review-diff/SKILL.md", markdown("review-diff", "Mine"));
    room.write("home/.claude/skills/review-diff/SKILL.md", markdown("review-diff", "Theirs"));
    room.ok("migrate.apply", json!({ "agents": true }));
    let body = |name| room.ok("skill.get", json!({ "name": name }))["body"].as_str().unwrap().trim().to_owned();
    assert_eq!([body("review-diff"), body("review-diff-2")], ["Mine", "Theirs"]);
}

#[test]
fn namesakes_in_one_source_are_both_imported() {
    let room = TestRoom::new();
    for team in ["one", "two"] {
        room.write(&format!("repo/{team}/skills/lint/SKILL.md"), markdown("lint", team));
        room.write(&format!("repo/{team}/agents/critic.md"), markdown("critic", team));
    }
    room.ok("import.apply", json!({ "path": room.path("repo") }));
    assert_eq!([names(&room, "skill"), names(&room, "persona")], [["lint", "lint-2"], ["critic", "critic-2"]]);
}

#[test]
fn a_persona_whose_name_is_taken_can_be_numbered() {
    let room = TestRoom::new();
    room.ok("persona.save", json!({ "name": "critic", "body": "Mine" }));
    let source = json!({ "text": markdown("critic", "Theirs"), "kind": "persona", "numberTaken": true });
    assert_eq!(room.ok("import.apply", source)["items"][0]["savedAs"], "critic-2");
}

#[test]
fn an_empty_skill_is_a_problem_and_not_an_import() {
    let room = TestRoom::new();
    room.write("repo/blank/SKILL.md", "");
    for op in ["skill.import", "import.apply"] {
        let report = room.ok(op, json!({ "path": room.path("repo") }));
        assert_eq!([&report["items"], &report["problems"]].map(|list| list.as_array().unwrap().len()), [0, 1]);
    }
    assert!(!room.path("dsh/toolroom/skills/blank").exists());
}

#[test]
fn a_copy_of_a_memory_has_its_attachments() {
    let room = TestRoom::new();
    let attach = json!([{ "name": "map.txt", "base64": "TWFw" }]);
    room.ok("memory.save", json!({ "scene": "global", "name": "trip", "body": "One", "attach": attach }));
    room.ok("memory.save", json!({ "scene": "global", "name": "mine", "body": "Two", "copyOf": "global/trip" }));
    assert_eq!(room.read("dsh/toolroom/memories/global/mine/map.txt"), "Map");
    assert_eq!(room.read("dsh/toolroom/memories/global/trip/map.txt"), "Map");
}

#[test]
fn a_skill_that_only_its_chinese_folder_names_is_still_found_by_that_name() {
    for op in ["skill.import", "import.apply"] {
        let room = TestRoom::new();
        room.write("repo/周报助手/SKILL.md", "---\ndescription: Writes reports\n---\nText\n");
        room.ok(op, json!({ "path": room.path("repo") }));
        assert_eq!(room.ok("skill.list", json!({ "query": "周报" }))["total"], 1);
    }
}

#[test]
fn the_model_tools_cost_the_same_on_every_screen() {
    let totals = [ToolFormat::Messages, ToolFormat::ChatCompletions].map(|format| {
        let room = TestRoom::new();
        note_format(&room.room, format).unwrap();
        let total = |op: &str, field: &str, wanted: Value| -> u64 {
            let rows = room.ok(op, json!({}))["items"].take();
            let on = rows.as_array().unwrap().iter().filter(|row| row[field] == wanted);
            on.map(|row| row["tokens"].as_u64().unwrap()).sum()
        };
        let parts = room.ok("context.get", json!({}))["parts"].take();
        let part = parts.as_array().unwrap().iter().find(|part| part["part"] == "model-tools").unwrap();
        assert_eq!(part["tokens"], total("modelTool.list", "state", json!("on")), "{format:?}");
        assert_eq!(part["tokens"], total("modelTool.describe", "isDefault", json!(true)), "{format:?}");
        part["tokens"].as_u64().unwrap()
    });
    assert!(totals[0] < totals[1], "{totals:?}");
}
