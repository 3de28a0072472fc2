use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

fn here() -> Value {
    json!({"chat": "s1"})
}

fn furnished() -> TestRoom {
    let t = TestRoom::new();
    t.ok("scene.save", json!({"name": "Work", "description": "Day job"}));
    for name in ["files", "notes"] {
        t.ok("mcp.save", json!({"name": name, "command": "npx", "note": format!("Handles {name}")}));
    }
    for (root, name) in [("dsh", "pdf"), ("dsh", "review"), ("home/.agents", "slides")] {
        t.write(
            &format!("{root}/skills/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: About {name}\n---\nDo it."),
        );
    }
    t.ok("persona.save", json!({"name": "reviewer", "description": "Reads diffs", "body": "Review."}));
    t.ok("preset.save", json!({"name": "terse", "body": "Be brief."}));
    t.ok("quickPrompt.save", json!({"name": "review-diff", "body": "Review this diff."}));
    t.ok("memory.save", json!({"scene": "global", "name": "habits", "body": "I review code on Fridays. 周五评审。"}));
    t
}

fn column(page: &Value, list: &str, field: &str) -> Vec<String> {
    page[list].as_array().unwrap().iter().map(|row| row[field].as_str().unwrap().to_owned()).collect()
}

fn states(t: &TestRoom, kind: &str) -> Vec<String> {
    column(&t.ok("menu.list", json!({"layer": here(), "kind": kind})), "items", "state")
}

fn pick(t: &TestRoom, kind: &str, id: &str, on: bool) {
    t.ok("menu.pick", json!({"layer": here(), "kind": kind, "id": id, "on": on}));
}

fn typed(name: &str, input: &str) -> Value {
    json!({"session": "s1", "name": name, "input": input})
}

#[test]
fn a_scenes_memories_are_counted_and_listed_only_inside_it() {
    let t = furnished();
    t.ok("memory.save", json!({"scene": "Work", "name": "hours", "body": "Nine to five."}));
    let shown = || {
        let summary = column(&t.ok("menu.get", json!({"layer": here()})), "domains", "summary").remove(5);
        (summary, column(&t.ok("menu.list", json!({"layer": here(), "kind": "memory"})), "items", "id").join(" "))
    };
    assert_eq!(shown(), ("1 on / 0 off".into(), "global/habits".into()));
    pick(&t, "scene", "Work", true);
    assert_eq!(shown(), ("2 on / 0 off".into(), "global/habits Work/hours".into()));
}

#[test]
fn the_top_sums_up_each_domain_after_a_pick_in_each() {
    let t = furnished();
    pick(&t, "scene", "Work", true);
    pick(&t, "skill", "pdf", false);
    pick(&t, "mcp", "files", false);
    pick(&t, "persona", "reviewer", true);
    pick(&t, "preset", "terse", true);
    pick(&t, "memory", "global/habits", false);
    let summaries = |layer: Value| column(&t.ok("menu.get", json!({"layer": layer})), "domains", "summary");
    assert_eq!(
        summaries(here()),
        ["now: Work", "2 on / 1 off", "1 on / 1 off", "1 on / 0 off", "now: terse", "0 on / 1 off"]
    );
    assert_eq!(
        summaries(json!({"chat": "s2"})),
        ["now: none", "3 on / 0 off", "2 on / 0 off", "0 on / 1 off", "now: none", "1 on / 0 off"]
    );
}

#[test]
fn each_section_has_its_own_switch() {
    let t = furnished();
    t.ok("chat.set", json!({"toolsMenu": false, "chip": false}));
    let top = t.ok("menu.get", json!({}));
    assert_eq!(
        (top["domains"].clone(), column(&top, "quickPrompts", "body")),
        (json!([]), vec!["Review this diff.".into()])
    );
    assert_eq!(t.ok("chat.chip", json!({})), Value::Null);
    t.ok("chat.set", json!({"quickPrompts": false}));
    assert_eq!(t.ok("menu.get", json!({}))["quickPrompts"], json!([]));
}

#[test]
fn skills_come_by_source_under_a_row_that_switches_the_source() {
    let t = furnished();
    let list = |query: &str| t.ok("menu.list", json!({"layer": here(), "kind": "skill", "query": query}));
    assert_eq!(column(&list(""), "items", "kind"), ["skill-source", "skill", "skill", "skill-source", "skill"]);
    assert_eq!(column(&list("LID"), "items", "id"), ["slides"]);
    pick(&t, "skill-source", &column(&list(""), "items", "id")[0], false);
    assert_eq!(states(&t, "skill"), ["off", "off", "off", "on", "on"]);
}

#[test]
fn a_large_source_leaves_room_for_the_others() {
    let t = furnished();
    for n in 0..210 {
        t.write(&format!("dsh/skills/a{n}.md"), format!("---\nname: a{n}\ndescription: x\n---\n"));
    }
    let list = t.ok("menu.list", json!({"kind": "skill"}));
    let ids = column(&list, "items", "id");
    assert_eq!((&list["total"], ids.len(), ids.last().unwrap().as_str()), (&json!(213), 103, "slides"));
}

#[test]
fn two_picks_lead_back_to_on_demand_and_a_block_says_why() {
    let t = furnished();
    t.ok("switch.set", json!({"kind": "mcp", "ids": ["files"], "state": "on-demand"}));
    t.ok("switch.block", json!({"kind": "mcp", "ids": ["notes"], "blocked": true}));
    pick(&t, "mcp", "files", false);
    pick(&t, "mcp", "files", true);
    assert_eq!(states(&t, "mcp"), ["on-demand", "off"]);
    assert_eq!(
        t.err("menu.pick", json!({"layer": here(), "kind": "mcp", "id": "notes", "on": true})).code,
        "switch.blocked"
    );
}

#[test]
fn the_scene_command_takes_a_name_as_people_type_it() {
    let t = furnished();
    for input in [" work ", "\"Work\"", "“WORK”"] {
        t.ok("command.run", typed("scene", input));
        assert_eq!(t.ok("command.run", typed("scene", "")), "● Work  Day job");
        t.ok("command.run", typed("scene", "off"));
        assert_eq!(states(&t, "scene"), ["off"]);
    }
    assert_eq!(t.err("command.run", typed("scene", "Wrok")).message.en, "Nothing is named \"Wrok\". Try: Work");
}

#[test]
fn the_skill_commands_start_off_and_delete_nothing() {
    let t = furnished();
    assert_eq!(t.err("command.run", typed("skill-list", "")).code, "command.off");
    t.ok("chat.set", json!({"skillCommands": true}));
    t.ok("command.run", typed("skill-remove", "pdf"));
    assert_eq!(t.ok("command.run", typed("skill-list", "")), "● review  About review\n● slides  About slides");
    assert_eq!(t.ok("command.run", typed("skill-search", "pdf")), "○ pdf  About pdf");
    t.ok("command.run", typed("skill-introduce", "pdf"));
    assert!(t.ok("command.run", typed("skill-browse", "")).as_str().unwrap().starts_with("● pdf"));
}

#[test]
fn a_typed_command_waits_for_the_token() {
    let t = furnished();
    t.ok("access.set", json!({"token": "open sesame"}));
    assert_eq!(t.err("command.run", typed("scene", "Work")).code, "access.needed");
    assert_eq!(t.err("command.resume", json!({"session": "s1"})).code, "access.needed");
    assert_eq!(states(&t, "scene"), ["off"]);
    let browser = Caller { token: Some("open sesame".into()), ..Caller::new(Actor::Menu) };
    let resume = || t.room.call("command.resume", json!({"session": "s1"}), &browser, None).unwrap();
    assert!(resume().is_string());
    assert_eq!((states(&t, "scene"), resume()), (vec!["on".into()], Value::Null));
}

#[test]
fn one_query_reaches_every_domain() {
    let t = furnished();
    let found = t.ok("find", json!({"query": "review"}));
    assert_eq!(found["problems"], json!([]));
    assert_eq!(column(&found, "items", "tab"), ["skills", "subagents", "prompts", "memories"]);
    assert_eq!(column(&found, "items", "title"), ["review", "reviewer", "review-diff", "habits"]);
    assert_eq!(column(&t.ok("find", json!({"query": "评审"})), "items", "title"), ["habits"]);
    assert_eq!(column(&t.ok("find", json!({"query": "handles"})), "items", "title"), ["files", "notes"]);
}
