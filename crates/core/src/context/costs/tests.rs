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
    let description = "word ".repeat(tokens / 2 - 50);
    run_server(t, name, &[("one", &description), ("two", &description)]);
}

fn used(t: &TestRoom, tool: &str, times: usize) {
    for _ in 0..times {
        t.shim(
            "usage.record",
            json!({"session": "starter", "tool": tool, "arguments": {"name": "tides", "agent": "critic"}}),
        );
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
    t.room.cache(crate::context::usage::TABLES, |sql| Ok(sql.execute_batch(age)?)).unwrap();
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
fn advice_that_is_followed_from_a_conversation_can_hold_for_later_ones() {
    let t = room();
    t.ok("context.trim", json!({"layer": TestAgent::open(&t, "s").layer(), "kind": "tools", "everywhere": true}));
    assert!(TestAgent::open(&t, "later").tools().is_empty());
}

#[test]
fn over_the_allowance_what_this_workspace_used_stays_whole_and_no_switch_is_written() {
    let t = room();
    used(&t, "mcp__mid__one", 1);
    assert_eq!(
        (TestAgent::open(&t, "a").tools().len(), TestAgent::open(&t, "a").plan()["searchTool"].take()),
        (6, Value::Null)
    );
    add_server(&t, "huge", 6000);
    let history = t.ok("history.list", json!({}));
    let mut agent = TestAgent::open(&t, "s");
    assert_eq!(
        (agent.tools(), agent.plan()["servers"].as_array().unwrap().len()),
        (vec!["mcp__mid__one".to_owned()], 1)
    );
    assert!(agent.step()[0].contains("- huge (2 tools): one, two\n- mid (1 tool): two\n"));
    assert!(TestAgent::open_with(&t, "elsewhere", json!({"cwd": t.path("other")})).tools().is_empty());
    let shown = view(&t, agent.layer());
    assert_eq!((&item(&shown, "huge")["state"], &item(&shown, "huge")["isDeferred"]), (&json!("on"), &json!(true)));
    assert!(number(&shown["saved"]) > 8000 && number(&shown["budget"]["spent"]) < 2000, "{}", shown["budget"]);
    assert_eq!(t.ok("history.list", json!({})), history);

    switch(&t, "global", "mcp", "huge", "always");
    assert_eq!(servers_on(&TestAgent::open(&t, "b")), ["big", "huge", "mid", "small"]);
    assert!(number(&view(&t, "global")["budget"]["onTop"]) > 5000);
    switch(&t, "global", "mcp", "huge", "on");
    t.ok("budget.set", json!({"tokens": "unlimited"}));
    assert_eq!(agent.tools().len(), 8);
}

#[test]
fn the_choice_is_fixed_at_the_first_request_and_outlasts_a_restart() {
    let mut t = room();
    let mut agent = TestAgent::open(&t, "s");
    let before = agent.tools();
    agent.step();
    add_server(&t, "huge", 6000);
    add_server(&t, "late", 400);
    used(&t, "mcp__late__one", 1);
    assert_eq!(agent.tools(), before);
    agent.step();
    t.reopen(|_| {});
    assert_eq!(TestAgent::open(&t, "s").tools(), before);
    assert_eq!(TestAgent::open_with(&t, "fork", json!({"parent": "s"})).tools(), before);
    assert_eq!(TestAgent::open(&t, "new").tools(), ["mcp__late__one"]);
}

#[test]
fn a_tool_that_is_switched_off_and_on_travels_as_its_server_does() {
    let t = room();
    switch(&t, "global", "mcp", "big", "on-demand");
    ["off", "on"].iter().for_each(|state| switch(&t, "global", "mcp-tool", "big/one", state));
    assert_eq!(servers_on(&TestAgent::open(&t, "s")), ["mid", "small"]);
    switch(&t, "global", "mcp-tool", "big/one", "always");
    assert_eq!(TestAgent::open(&t, "s").tools()[0], "mcp__big__one");
}

#[test]
fn a_budget_of_the_first_release_defers_nothing_new() {
    let t = room();
    (0..40).for_each(|n| {
        drop(t.write(
            &format!("dsh/skills/s{n}/SKILL.md"),
            format!("---\nname: s{n}\ndescription: {}\n---\n", "a b ".repeat(120)),
        ))
    });
    let store = |kind: &str, value: Value| {
        let caller = kernel::room::Caller::new(kernel::room::Actor::Shim);
        let call = kernel::prelude::Call::new(&t.room, &caller, kernel::ops::find("budget.set").unwrap());
        call.commit(|tx| tx.put_raw(kind, &kernel::prelude::LayerId::Global.key(), Some(value.clone()))).unwrap();
    };
    store("budget", json!({"tokens": 3500}));
    assert_eq!(TestAgent::open(&t, "a").plan()["searchTool"], Value::Null);
    store("budget", json!({"tokens": 1500}));
    store("budget-moves", json!({"big": null}));
    assert_eq!(TestAgent::open(&t, "b").plan()["searchTool"], Value::Null, "the user had put one back");
    add_server(&t, "new", 1000);
    assert_eq!(
        (servers_on(&TestAgent::open(&t, "c")), &item(&view(&t, "global"), "s0")["isDeferred"]),
        (vec!["big".to_owned()], &json!(false))
    );
    t.ok("mcp.rename", json!({"name": "big", "to": "large"}));
    assert_eq!(servers_on(&TestAgent::open(&t, "d")), ["large"]);
}

#[test]
fn a_lock_refuses_a_new_allowance_and_the_advice() {
    let t = room();
    let agent = TestAgent::open(&t, "s");
    t.ok("layer.lock", json!({"layer": agent.layer()}));
    assert_eq!(t.err("budget.set", json!({"layer": agent.layer(), "tokens": 1})).code, "layer.locked");
    assert_eq!(t.err("context.trim", json!({"layer": agent.layer(), "kind": "tools"})).code, "layer.locked");
}

#[test]
fn a_cache_miss_is_ours_only_after_a_change_of_ours() {
    let t = room();
    let mut agent = TestAgent::open(&t, "s");
    for (fresh, cached, state) in [(900, 0, "on"), (100, 900, "on"), (800, 0, "off"), (850, 0, "off")] {
        switch(&t, agent.layer(), "mcp", "small", state);
        agent.step();
        t.shim(
            "usage.request",
            json!({"session": "s", "inputTokens": fresh, "outputTokens": 5, "cacheReadTokens": cached}),
        );
    }
    let requests = view(&t, agent.layer())["requests"].take();
    let shown: Vec<_> = requests.as_array().unwrap().iter().map(|it| json!([it["input"], it["cause"]])).collect();
    assert_eq!(
        json!(shown),
        json!([[900, null], [1000, null], [800, "Tools removed: mcp__small__one, mcp__small__two"], [850, null]])
    );
}

#[test]
fn a_server_that_cannot_connect_costs_nothing() {
    let mut t = room();
    t.reopen(|_| {});
    t.shim("mcp.start", json!({"keys": [{"name": "big"}]}));
    let shown = view(&t, "global");
    assert!(item(&shown, "big")["tokens"] == 0 && number(&item(&shown, "mid")["tokens"]) > 0);
}

#[test]
fn a_budget_is_a_whole_number_or_null() {
    let t = TestRoom::new();
    for args in [json!({}), json!({"tokens": -1}), json!({"tokens": "8k"}), json!({"tokens": 1.5})] {
        assert_eq!(t.err("budget.set", args).code, "args.invalid");
    }
    t.ok("budget.set", json!({"tokens": 5}));
    t.ok("budget.set", json!({"tokens": null}));
    assert_eq!(view(&t, "global")["budget"]["tokens"], 8000);
}
