use kernel::prelude::{Actor, Caller};
use serde_json::{Value, json};

use super::row;
use crate::context::test_agent::TestAgent;
use crate::testing::{TestRoom, User};

fn tool(name: &str, hints: Value) -> Value {
    json!({"name": name, "hostName": format!("mcp__db__{name}"), "description": "", "parameters": {}, "hints": hints})
}

fn offer(t: &TestRoom, more: &[Value]) {
    let usual = [tool("read", json!({"readOnly": true})), tool("drop", json!({"destructive": true}))];
    let tools = json!([&usual, more].concat());
    t.room.read(&Caller::new(Actor::Shim), |view| crate::kinds::mcp::pretend_running(view, "db", tools)).unwrap();
}

fn with_database(t: TestRoom) -> TestRoom {
    t.shim("mcp.save", json!({"name": "db", "command": "db"}));
    offer(&t, &[]);
    t
}

fn asking(t: &TestRoom, name: &str, layer: Value) -> Vec<String> {
    let tools = t.ok("mcp.tools", json!({"name": name, "layer": layer}))["items"].as_array().unwrap().clone();
    tools.iter().filter(|tool| tool["asks"] == true).map(|tool| tool["name"].as_str().unwrap().into()).collect()
}

fn rule(t: &TestRoom, layer: impl Into<Value>, id: &str, rule: &str) {
    t.ok("approval.set", json!({"layer": layer.into(), "ids": [id], "rule": rule}));
}

#[test]
fn a_tools_rule_beats_its_servers_and_a_nearer_layers_beats_both() {
    let t = with_database(TestRoom::new());
    let here = TestAgent::open(&t, "a").layer();
    assert_eq!(asking(&t, "db", here.clone()), ["drop"]);
    rule(&t, "global", "db", "ask");
    rule(&t, "global", "db/drop", "allow");
    assert_eq!(asking(&t, "db", here.clone()), ["read"]);
    rule(&t, here.clone(), "db", "ask");
    assert_eq!(asking(&t, "db", here.clone()), ["read", "drop"]);
    t.ok("history.undo", json!({}));
    t.ok("mcp.rename", json!({"name": "db", "to": "main"}));
    assert_eq!(asking(&t, "main", here), ["read"]);
}

#[test]
fn a_scene_keeps_what_asks_and_a_new_server_inherits_no_allowance() {
    let t = with_database(TestRoom::new());
    let [first, second] = ["a", "b"].map(|session| TestAgent::open(&t, session).layer());
    rule(&t, first.clone(), "db/read", "ask");
    t.ok("scene.capture", json!({"name": "careful", "layer": first}));
    t.ok("scene.enter", json!({"name": "careful", "layer": second}));
    assert_eq!(asking(&t, "db", second), ["read", "drop"]);

    rule(&t, "global", "db", "allow");
    t.ok("mcp.remove", json!({"name": "db"}));
    assert_eq!(asking(&with_database(t), "db", json!("global")), ["drop"]);
}

#[test]
fn where_nobody_can_answer_a_hint_runs_and_an_ask_is_refused() {
    let t = with_database(TestRoom::new());
    TestAgent::open(&t, "a");
    let approve = || {
        let args = json!({"session": "a", "tool": "mcp__db__drop", "arguments": {}});
        t.room.call("mcp.approve", args, &Caller::new(Actor::Shim), Some(&User::answering("unavailable")))
    };
    assert!(approve().is_ok());
    rule(&t, "global", "db/drop", "ask");
    assert_eq!(approve().unwrap_err().code, "consent.unavailable");
}

#[test]
fn a_lock_holds_an_ask_and_an_agents_shell_cannot_lift_one() {
    let t = with_database(TestRoom::new());
    let here = TestAgent::open(&t, "a").layer();
    rule(&t, here.clone(), "db/read", "ask");
    let shell = Caller { session: Some("a".into()), ..Caller::new(Actor::Cli) };
    let lifted =
        t.room.call("approval.set", json!({"layer": here, "ids": ["db/read"], "rule": "inherit"}), &shell, None);
    assert_eq!(lifted.unwrap_err().code, "access.agent");

    t.ok("layer.lock", json!({"layer": "global"}));
    t.err("approval.set", json!({"layer": here, "ids": ["db/drop"], "rule": "allow"}));
    assert_eq!(asking(&t, "db", here), ["read", "drop"]);
}

#[test]
fn the_servers_of_an_upgraded_home_do_not_ask_and_later_ones_do() {
    let t = crate::tests::releases::open_first();
    let old = t.ok("mcp.list", json!({}))["items"][0]["name"].as_str().unwrap().to_owned();
    let tools = json!([tool("drop", json!({"destructive": true}))]);
    t.room.read(&Caller::new(Actor::Shim), |view| crate::kinds::mcp::pretend_running(view, &old, tools)).unwrap();
    assert_eq!((&row(&t, &old)["toolCount"], asking(&t, &old, json!("global"))), (&json!(1), vec![]));
    assert_eq!(asking(&with_database(t), "db", json!("global")), ["drop"]);
}

#[test]
fn read_only_keeps_a_new_tool_off_until_it_is_ended() {
    let t = with_database(TestRoom::new());
    let agent = TestAgent::open(&t, "a");
    let offered = || agent.plan()["servers"][0]["tools"].clone();
    t.ok("mcp.readOnly", json!({"name": "db", "readOnly": true}));
    offer(&t, &[tool("new", json!({"readOnly": true}))]);
    assert_eq!((offered(), &row(&t, "db")["isReadOnly"]), (json!(["mcp__db__read"]), &json!(true)));
    assert_eq!(row(&t, "db")["changes"], "+new\n");
    t.ok("mcp.readOnly", json!({"name": "db", "layer": agent.layer(), "readOnly": false}));
    assert_eq!(offered(), json!(["mcp__db__read", "mcp__db__drop", "mcp__db__new"]));
}

#[test]
fn adding_a_server_whose_tools_never_ask_is_one_history_entry() {
    let pasted =
        json!({"text": r#"{"mcpServers": {"db": {"command": "db"}}}"#, "picks": [{"index": 0, "allowAll": true}]});
    for (op, args) in [("mcp.save", json!({"name": "db", "command": "db", "allowAll": true})), ("mcp.import", pasted)] {
        let t = TestRoom::new();
        t.ok(op, args);
        offer(&t, &[]);
        assert_eq!(asking(&t, "db", json!("global")), [""; 0]);
        assert_eq!(t.ok("history.list", json!({}))["total"], 1, "{op}");
    }
}
