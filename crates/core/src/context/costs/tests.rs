use serde_json::{Value, json};

use crate::context::test_agent::{TestAgent, run_server, switch};
use crate::testing::TestRoom;

/// Servers of two tools each: `big` costs about 2,000 tokens, `mid` 1,000 and `small` 400.
fn room() -> TestRoom {
    let t = TestRoom::new();
    for (name, tokens) in [("big", 2000), ("mid", 1000), ("small", 400)] {
        add_server(&t, name, tokens);
    }
    t
}

fn add_server(t: &TestRoom, name: &str, tokens: usize) {
    let description = "x".repeat(tokens * 10 / 6 - 120);
    run_server(t, name, &[("one", &description), ("two", &description)]);
}

fn used(t: &TestRoom, tool: &str, times: usize) {
    for _ in 0..times {
        t.shim("usage.record", json!({"session": "starter", "tool": tool, "name": "tides", "agent": "critic"}));
    }
}

fn view(t: &TestRoom, layer: impl Into<Value>) -> Value {
    t.ok("context.get", json!({"layer": layer.into()}))
}

fn item(view: &Value, id: &str) -> Value {
    view["items"].as_array().unwrap().iter().find(|item| item["id"] == id).unwrap().clone()
}

fn servers_on(agent: &TestAgent) -> Vec<String> {
    let mut servers: Vec<_> = agent.tools().iter().map(|tool| tool.split("__").nth(1).unwrap().to_owned()).collect();
    servers.dedup();
    servers
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

#[test]
fn chinese_costs_twice_as_much_for_each_character() {
    assert_eq!(["", "0123456789", "一二三四五六七八九十"].map(kernel::audience::tokens), [0, 3, 6]);
}

#[test]
fn the_view_gives_each_item_its_cost_and_its_layer_and_shows_the_exact_messages() {
    let t = room();
    t.ok("memory.save", json!({"scene": "global", "name": "tone", "body": "Be brief."}));
    t.write("dsh/skills/tides/SKILL.md", "---\nname: tides\ndescription: Tides\n---\nBody");
    let mut agent = TestAgent::open(&t, "s");
    switch(&t, agent.layer(), "mcp", "big", "on-demand");
    switch(&t, "global", "mcp-tool", "mid/two", "off");
    agent.search("big/one");

    let shown = view(&t, agent.layer());
    let [big, one, two, mid] = ["big", "big/one", "big/two", "mid"].map(|id| item(&shown, id));
    assert_eq!((&big["decidedIn"], &big["tokens"]), (&agent.layer(), &one["tokens"]));
    assert_eq!(number(&big["tokensWhenOn"]), 2 * number(&two["tokensWhenOn"]));
    assert_eq!((&one["isLoaded"], &two["isLoaded"], &two["tokens"]), (&json!(true), &json!(false), &json!(0)));
    assert_eq!(mid["bytes"], item(&shown, "mid/one")["bytes"]);
    assert_eq!(item(&shown, "tides")["bytes"], "- `tides`: Tides\n".len());
    assert!(number(&item(&shown, "global/tone")["tokens"]) > 0);

    let texts: Vec<_> = shown["messages"].as_array().unwrap().iter().map(|message| &message["text"]).collect();
    assert_eq!(json!(texts), json!(agent.step()));
    let parts: Vec<_> = shown["parts"].as_array().unwrap().iter().map(|part| &part["part"]).collect();
    assert_eq!(json!(parts), json!(["mcp", "on-demand", "skills", "memory", "model-tools"]));
    assert_eq!(t.ok("context.costs", json!({"kind": "mcp"}))["big"]["tokens"], big["tokensWhenOn"]);
}

#[test]
fn the_cost_of_a_scene_is_known_before_entering_it() {
    let t = room();
    t.ok("scene.save", json!({"name": "lean", "mcp": ["small"]}));
    t.ok("memory.save", json!({"scene": "lean", "name": "tone", "body": "Be brief."}));
    let before = t.ok("context.total", json!({"scene": "lean"}));
    assert!((2500..3000).contains(&(number(&before["now"]["tokens"]) - number(&before["inScene"]["tokens"]))));
    t.ok("scene.enter", json!({"name": "lean"}));
    assert_eq!(view(&t, "global")["total"], before["inScene"]);
    assert_eq!(t.err("context.total", json!({"scene": "nope"})).code, "scene.missing");
}

#[test]
fn uses_are_counted_for_tools_their_servers_skills_and_personas() {
    let t = room();
    t.write("dsh/skills/tides/SKILL.md", "---\nname: tides\ndescription: Tides\n---\nBody");
    t.ok("persona.save", json!({"name": "critic", "description": "Finds faults", "body": "Look."}));
    for (tool, times) in
        [("mcp__big__one", 2), ("mcp__big__two", 1), ("skill", 4), ("subagent_manager_run", 5), ("read", 1)]
    {
        used(&t, tool, times);
    }
    let shown = view(&t, "global");
    assert_eq!(
        ["big/one", "big", "mid", "tides", "critic"].map(|id| number(&item(&shown, id)["uses"])),
        [2, 3, 0, 4, 5]
    );
    let source = t.ok("context.costs", json!({"kind": "skill-source"}))["dsh"].take();
    assert_eq!((&source["tokens"], &source["uses"]), (&item(&shown, "tides")["tokens"], &json!(4)));

    t.ok("mcp.rename", json!({"name": "big", "to": "large"}));
    assert_eq!(["large/one", "large"].map(|id| number(&item(&view(&t, "global"), id)["uses"])), [2, 3]);
}

#[test]
fn advice_names_what_is_unused_and_is_followed_and_undone_in_one_step() {
    let t = room();
    used(&t, "mcp__big__one", 1);
    let advice = || view(&t, "global")["advice"][0]["text"].as_str().unwrap().to_owned();
    assert!(advice().starts_with("5 tools cost ~2,") && advice().ends_with("not been used so far."), "{}", advice());

    let age = "UPDATE uses SET day = day - 30; UPDATE uses_counted_since SET day = day - 30";
    t.room.cache(super::usage::TABLES, |sql| Ok(sql.execute_batch(age)?)).unwrap();
    used(&t, "mcp__mid__one", 1);
    assert!(
        advice().starts_with("5 tools cost ~2,") && advice().ends_with("were not used in 30 days."),
        "{}",
        advice()
    );

    let agent = TestAgent::open(&t, "s");
    t.ok("context.trim", json!({"kind": "tools"}));
    assert_eq!(agent.tools(), ["mcp__mid__one"]);
    assert_eq!(item(&view(&t, "global"), "big")["state"], "on-demand");
    assert_eq!(view(&t, "global")["advice"], json!([]));
    t.ok("history.undo", json!({}));
    assert_eq!(agent.tools().len(), 6);
}

#[test]
fn a_budget_moves_the_costliest_for_its_use_and_no_more() {
    for (busy, moved, left) in [("small", "big", ["mid", "small"]), ("big", "mid", ["big", "small"])] {
        let t = room();
        used(&t, &format!("mcp__{busy}__one"), 3);
        let receipt = t.ok("budget.set", json!({"tokens": 2500}));
        assert_eq!(receipt["summary"], format!("Set a budget of 2,500 tokens globally. It moved {moved} to on demand"));
        assert_eq!(servers_on(&TestAgent::open(&t, "s")), left);
        assert_eq!(view(&t, "global")["budget"]["moved"], json!([moved]));
        t.ok("history.undo", json!({}));
        assert_eq!(servers_on(&TestAgent::open(&t, "s")).len(), 3);
    }
}

#[test]
fn a_budget_acts_by_itself_and_does_not_fight_the_user() {
    let t = room();
    t.ok("budget.set", json!({"tokens": 4000}));
    add_server(&t, "huge", 3000);
    let agent = TestAgent::open(&t, "s");
    assert_eq!(servers_on(&agent), ["big", "mid", "small"]);
    assert_eq!(t.ok("history.list", json!({}))["items"][0]["summary"], "The budget moved huge to on demand globally");

    t.ok("history.undo", json!({}));
    assert_eq!(servers_on(&agent), ["huge", "small"], "the others make room for what was put back");
    t.ok("budget.set", json!({"tokens": 1000}));
    assert_eq!(servers_on(&agent), ["small"]);
}

#[test]
fn a_conversation_inherits_the_budget_each_time_that_it_enters_a_scene() {
    let t = room();
    switch(&t, "global", "mcp", "big", "off");
    t.ok("budget.set", json!({"tokens": 1500}));
    t.ok("scene.save", json!({"name": "heavy", "mcp": ["big", "small"]}));
    let agent = TestAgent::open(&t, "s");
    for _ in 0..2 {
        t.ok("scene.enter", json!({"name": "heavy", "layer": agent.layer()}));
        assert_eq!(servers_on(&agent), ["small"]);
        t.ok("scene.leave", json!({"layer": agent.layer()}));
        assert_eq!(servers_on(&agent), ["mid", "small"]);
    }
    t.ok("budget.set", json!({"layer": agent.layer(), "tokens": 9000}));
    t.ok("scene.enter", json!({"name": "heavy", "layer": agent.layer()}));
    assert_eq!(servers_on(&agent), ["big", "small"]);
}

#[test]
fn what_the_budget_moved_follows_a_rename_of_the_server_or_the_scene() {
    let t = room();
    t.ok("scene.save", json!({"name": "heavy", "mcp": ["big", "small"]}));
    t.ok("scene.enter", json!({"name": "heavy"}));
    t.ok("budget.set", json!({"tokens": 1500}));
    t.ok("scene.rename", json!({"name": "heavy", "to": "full"}));
    assert_eq!(view(&t, "global")["budget"]["moved"], json!(["big"]));
    t.ok("mcp.rename", json!({"name": "big", "to": "large"}));
    assert_eq!(view(&t, "global")["budget"]["moved"], json!(["large"]));
}

#[test]
fn a_lock_stops_the_budget_and_the_advice() {
    let t = room();
    let agent = TestAgent::open(&t, "s");
    t.ok("scene.save", json!({"name": "work"}));
    t.ok("scene.enter", json!({"name": "work", "layer": agent.layer()}));
    t.ok("layer.lock", json!({"layer": agent.layer()}));
    t.ok("budget.set", json!({"tokens": 0}));
    assert_eq!((servers_on(&agent).len(), servers_on(&TestAgent::open(&t, "other")).len()), (3, 0));
    assert_eq!(t.err("budget.set", json!({"layer": agent.layer(), "tokens": 1})).code, "layer.locked");
    assert_eq!(t.err("context.trim", json!({"layer": agent.layer(), "kind": "tools"})).code, "layer.locked");
    assert_eq!(t.ok("health.get", json!({}))["problems"], json!([]));
}

#[test]
fn a_budget_is_a_whole_number_or_null() {
    let t = TestRoom::new();
    for args in [json!({}), json!({"tokens": -1}), json!({"tokens": "8k"}), json!({"tokens": 1.5})] {
        assert_eq!(t.err("budget.set", args).code, "args.invalid");
    }
    t.ok("budget.set", json!({"tokens": 5}));
    t.ok("budget.set", json!({"tokens": null}));
    assert_eq!(view(&t, "global")["budget"]["tokens"], Value::Null);
}
