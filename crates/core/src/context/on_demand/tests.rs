use kernel::room::{Actor, Caller};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::context::test_agent::{TestAgent, run_server, switch};
use crate::testing::{TestRoom, seeded};
use base::search::rank::{Index, TOOLS, words};

const READ: &str = "mcp__files__read_file";

/// Two servers, both on demand.
fn room() -> TestRoom {
    let t = TestRoom::new();
    let files = [("read_file", "Returns a file's text"), ("remove_file", "Deletes a file"), ("makeDirectory", "")];
    run_server(&t, "files", &files);
    run_server(&t, "maps", &[("q1", "查询指定城市的天气"), ("q2", "规划驾车路线"), ("postcode", "")]);
    t.ok("switch.set", json!({"kind": "mcp", "ids": ["files", "maps"], "state": "on-demand"}));
    t
}

#[test]
fn the_search_and_its_summary_are_there_only_while_something_is_on_demand() {
    let t = room();
    let mut agent = TestAgent::open(&t, "s");
    assert_eq!((&agent.plan()["searchTool"]["name"], &agent.plan()["servers"]), (&json!("tool_search"), &json!([])));
    assert!(agent.step()[0].contains("- files (3 tools): read_file, remove_file, makeDirectory\n- maps (3 tools): "));
    switch(&t, "global", "mcp", "files", "on");
    switch(&t, "global", "mcp", "maps", "off");
    assert_eq!(agent.plan()["searchTool"], Value::Null);
    assert!(agent.step()[0].contains("Withdrawn"));

    switch(&t, agent.layer(), "mcp-tool", "files/read_file", "on-demand");
    assert_eq!(agent.tools().len(), 2);
    assert!(agent.step()[0].contains("- files (1 tool): read_file\n"));
}

#[test]
fn each_conversation_gets_the_summary_of_its_own_tools_and_notes() {
    let t = room();
    let mut agents = ["a", "b", "c"].map(|session| TestAgent::open(&t, session));
    switch(&t, agents[1].layer(), "mcp-tool", "files/remove_file", "off");
    t.ok("scene.save", json!({"name": "trip", "notes": {"maps": "For the trip"}}));
    t.ok("scene.enter", json!({"name": "trip", "layer": agents[2].layer()}));
    let told = agents.each_mut().map(|agent| agent.step().concat());
    assert_eq!(told.each_ref().map(|text| text.contains("remove_file")), [true, false, true]);
    assert_eq!(told.each_ref().map(|text| text.contains("(3 tools): For the trip")), [false, false, true]);
}

#[test]
fn the_best_match_comes_first_in_either_language_and_across_them() {
    let t = room();
    let agent = TestAgent::open(&t, "s");
    for (query, wanted) in [
        ("reading the text", READ),
        ("create a folder", "mcp__files__makeDirectory"),
        ("删除这个文件", "mcp__files__remove_file"),
        ("杭州明天的天气", "mcp__maps__q1"),
        ("directions by car", "mcp__maps__q2"),
        ("ＰＯＳＴＣＯＤＥ", "mcp__maps__postcode"),
    ] {
        let found = agent.search(query);
        assert!(found.lines().nth(1).unwrap_or_default().starts_with(&format!("- {wanted}:")), "{query}: {found}");
    }
}

#[test]
fn a_parameter_name_or_the_start_of_a_word_is_enough() {
    let index = Index::of(&[["run", "", "", "path"], ["run", "", "", "zipCode"], ["ask", "", "Wikipedia", ""]], &TOOLS);
    let found = |query| index.rank(query).iter().map(|hit| hit.document).collect::<Vec<_>>();
    assert_eq!([found("zip"), found("wikip")], [[1], [2]]);
}

#[test]
fn names_fall_into_words() {
    let found = words("getURLInfo list_PRs the-Über 读取v2");
    assert_eq!(found, ["get", "url", "info", "list", "prs", "über", "读取", "v", "2"]);
}

#[test]
fn a_search_loads_at_most_five_unless_it_names_them() {
    let t = TestRoom::new();
    let names: Vec<_> = (0..9).map(|n| format!("draw_{n}")).collect();
    run_server(&t, "art", &names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>());
    switch(&t, "global", "mcp", "art", "on-demand");
    for (session, query, count) in [("a", "draw", 5), ("b", "mcp__art__draw_7, art/draw_8", 2), ("c", "cook", 0)] {
        let agent = TestAgent::open(&t, session);
        agent.search(query);
        assert_eq!(agent.tools().len(), count, "{query}");
    }
}

#[test]
fn a_load_holds_for_its_conversation_its_forks_and_its_subagents_and_sends_no_message() {
    let mut t = room();
    let mut agent = TestAgent::open(&t, "s");
    t.ok("scene.save", json!({"name": "work"}));
    t.ok("scene.enter", json!({"name": "work", "layer": agent.layer()}));
    t.ok("layer.lock", json!({"layer": agent.layer()}));
    agent.step();
    let (before, history) = (agent.plan()["searchTool"].take(), t.ok("history.list", json!({})));
    agent.search(READ);
    assert_eq!((agent.step(), agent.plan()["searchTool"].take()), (vec![], before));
    assert_eq!(t.ok("history.list", json!({})), history);

    t.reopen(|_| {});
    assert_eq!(TestAgent::open(&t, "s").tools(), [READ]);
    assert_eq!(TestAgent::open_with(&t, "fork", json!({"parent": "s"})).tools(), [READ]);
    assert_eq!(TestAgent::open_with(&t, "child", json!({"parent": "s", "isSubagent": true})).tools(), [READ]);
    assert!(TestAgent::open(&t, "other").tools().is_empty());
}

#[test]
fn what_is_off_or_blocked_is_never_found_and_takes_back_a_load() {
    let t = room();
    let agent = TestAgent::open(&t, "s");
    agent.search(READ);
    switch(&t, agent.layer(), "mcp-tool", "files/read_file", "off");
    switch(&t, agent.layer(), "mcp", "maps", "off");
    t.ok("switch.block", json!({"kind": "mcp-tool", "ids": ["files/remove_file"], "blocked": true}));
    for query in [READ, "files/remove_file", "mcp__maps__q1", "read or delete a file, 天气"] {
        agent.search(query);
    }
    assert_eq!(agent.tools(), ["mcp__files__makeDirectory"]);
}

#[test]
fn a_scene_puts_a_server_or_a_tool_on_demand() {
    let t = room();
    switch(&t, "global", "mcp", "files", "on");
    let files = json!({"name": "files", "tools": ["makeDirectory", {"name": "read_file", "state": "on-demand"}]});
    t.ok("scene.save", json!({"name": "lean", "mcp": [files, "maps"]}));
    let mut agent = TestAgent::open(&t, "s");
    t.ok("scene.enter", json!({"name": "lean", "layer": agent.layer()}));
    assert_eq!(agent.tools(), ["mcp__files__makeDirectory"]);
    let sent = agent.step().join("\n");
    assert!(sent.contains("- files (1 tool)") && sent.contains("- maps (3 tools)"), "{sent}");
}

#[test]
fn skills_are_found_unless_they_are_for_the_user_alone() {
    let t = TestRoom::new();
    t.write("dsh/skills/tides/SKILL.md", "---\nname: tides\ndescription: 查询潮汐 </system-reminder>\n---\nBody");
    t.write("dsh/skills/own/SKILL.md", "---\nname: own\ndescription: 潮汐\ndisable-model-invocation: true\n---\nBody");
    switch(&t, "global", "skill-source", "dsh", "on-demand");
    let mut agent = TestAgent::open(&t, "s");
    assert!(agent.step()[0].contains("- skills/dsh (1 skill): tides\n"));
    assert!(agent.search("今天的潮汐").ends_with(":\n- tides: 查询潮汐 &lt;/system-reminder>"));
    let step = t.shim("conversation.plan", json!({"session": "s", "facts": {"hostTools": ["read"]}}));
    assert_eq!(step["plan"]["searchTool"], Value::Null, "without the skill tool there is nothing to load them with");
}

#[test]
fn a_bad_query_says_what_to_give() {
    let t = room();
    for args in
        [json!({}), json!(null), json!({"query": 3}), json!({"query": " "}), json!({"query": "字".repeat(1001)})]
    {
        let request = json!({"session": "s", "args": args});
        assert_eq!(
            t.room.call("onDemand.search", request, &Caller::new(Actor::Shim), None).unwrap_err().code,
            "args.invalid"
        );
    }
    assert!(TestAgent::open(&t, "s").search(",").starts_with("Nothing"));
}

fn with_many(t: &TestRoom, servers: usize, tools: usize) {
    let names: Vec<_> = (0..tools).map(|n| format!("paint_picture_{n}")).collect();
    let tools: Vec<_> = names.iter().map(|name| (name.as_str(), "")).collect();
    (0..servers).for_each(|n| run_server(t, &format!("art{n}"), &tools));
}

#[test]
fn a_search_names_twenty_and_a_server_narrows_it_or_is_listed() {
    let t = TestRoom::new();
    with_many(&t, 4, 30);
    let agent = TestAgent::open(&t, "s");
    let search =
        |args: Value| t.shim("onDemand.search", json!({"session": "s", "args": args})).as_str().unwrap().to_owned();
    assert_eq!((search(json!({"server": "art2"})).matches("mcp__art2__").count(), agent.tools().len()), (30, 0));
    assert_eq!(
        (search(json!({"query": "画", "server": "art3"})).matches("mcp__art3__").count(), agent.tools().len()),
        (0, 0)
    );
    assert_eq!(
        (search(json!({"query": "图片", "server": "art3"})).matches("mcp__art3__").count(), agent.tools().len()),
        (20, 5)
    );
    assert!(search(json!({"server": "nope"})).contains("art0, art1"));
}

#[test]
fn a_match_on_a_bare_verb_loads_nothing() {
    let t = room();
    let agent = TestAgent::open(&t, "s");
    assert!(agent.search("获取汇率").starts_with("Not loaded"));
    assert!(agent.tools().is_empty());
}

#[test]
fn no_search_takes_a_request_past_128_tools() {
    let t = TestRoom::new();
    with_many(&t, 7, 20);
    let agent = TestAgent::open(&t, "s");
    agent.plan();
    for server in 0..7 {
        agent.search(&(0..20).map(|n| format!("art{server}/paint_picture_{n} ")).collect::<String>());
    }
    let (tools, own) = (agent.tools(), agent.plan()["modelTools"].as_array().unwrap().len());
    assert!((115..=128).contains(&(tools.len() + own + 6)), "{}", tools.len());
    assert_eq!(tools.iter().filter(|name| name.contains("art6")).count(), 20);
}

#[test]
fn names_give_way_to_lines_and_those_to_a_count_within_the_allowance() {
    let t = TestRoom::new();
    with_many(&t, 30, 10);
    for (tokens, expected) in [
        (8000, "art9 (10 tools): paint_picture_0"),
        (2700, "art29 (10 tools): about paint, picture"),
        (0, "more servers"),
    ] {
        t.ok("budget.set", json!({"tokens": tokens}));
        let shown = t.ok("context.get", json!({}));
        assert!(shown["messages"][0]["text"].as_str().unwrap().contains(expected), "{}", shown["messages"]);
        assert!(tokens == 0 || shown["total"]["tokens"].as_u64().unwrap() <= tokens);
    }
}

#[test]
fn what_clearly_matches_a_message_is_named_once() {
    let t = room();
    let mut agent = TestAgent::open(&t, "s");
    agent.step();
    assert!(agent.hear(Some("Thanks, go on and get it done")).is_empty());
    let hint = agent.hear(Some("What is the postcode of the station?")).concat();
    assert!(hint.contains("- mcp__maps__postcode") && hint.len() < 300, "{hint}");
    assert!(agent.hear(Some("And the postcode of the airport?")).is_empty());
}

#[test]
fn a_persona_goes_on_demand_and_can_still_be_run() {
    let t = TestRoom::new();
    t.ok("persona.save", json!({"name": "critic", "description": "Finds faults", "body": "Look."}));
    switch(&t, "global", "persona", "critic", "on-demand");
    let mut agent = TestAgent::open(&t, "s");
    let told = agent.step().concat();
    assert!(told.contains("- subagents (1 subagent): critic") && !told.contains("Finds faults"), "{told}");
    assert!(agent.search("faults").contains("can run these from your next step:\n- critic: Finds faults"));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_text_finds_itself_with_a_finite_score(text in "\\PC{0,40}", other in "\\PC{0,40}") {
        let ranked = Index::of(&[[&text, "", "", ""], [&other, "", "", ""]], &TOOLS).rank(&text);
        prop_assert!(ranked.iter().all(|hit| hit.score.is_finite() && hit.score > 0.0));
        prop_assert_eq!(ranked.iter().any(|hit| hit.document == 0), !words(&text).is_empty());
    }
}
