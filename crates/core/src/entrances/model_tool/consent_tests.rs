//! Only the user turns things on.

use std::collections::BTreeSet;

use kernel::guards::widening::{self, Gain};
use kernel::layers::Layer;
use kernel::names::LayerId;
use kernel::room::{Actor, Caller};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::kinds::skill::SKILL;
use crate::testing::{TestRoom, User, seeded};

const SESSIONS: [&str; 3] = ["a", "b", "c"];
const KINDS: [&str; 6] = ["mcp", "mcp-tool", "skill", "memory", "persona", "model-tool"];

fn a() -> Value {
    json!({"session": "a"})
}

fn switch(t: &TestRoom, layer: Value, kind: &str, id: &str, state: &str) {
    t.ok("switch.set", json!({"layer": layer, "kind": kind, "ids": [id], "state": state}));
}

/// Each kind has an item `one` and an item `two`, which is off everywhere. Conversation `a` is in scene `narrow`, which
/// allows one tool of server `one`; `b` has a workspace of its own, and `c` shares that of `a`.
fn room() -> TestRoom {
    let t = TestRoom::new();
    t.ok("modelToolSet.apply", json!({"name": "all"}));
    for name in ["one", "two"] {
        t.ok("mcp.save", json!({"name": name, "command": "x"}));
        t.ok("skill.save", json!({"name": name, "description": "D", "body": "B"}));
        t.ok("memory.save", json!({"scene": "global", "name": name, "body": "B"}));
        t.ok("persona.save", json!({"name": name, "body": "B", "toolsDeny": ["write"]}));
        t.ok("preset.save", json!({"name": name, "body": "B"}));
        t.remember_tools(name, &["query", "drop"]);
    }
    switch(&t, json!("global"), "persona", "one", "on");
    for (kind, id) in [("mcp", "two"), ("skill", "two"), ("memory", "global/two"), ("mcp-tool", "two/drop")] {
        switch(&t, json!("global"), kind, id, "off");
    }
    t.ok("scene.save", json!({"name": "narrow", "mcp": [{"name": "one", "tools": ["query"]}], "skills": []}));
    t.ok("scene.save", json!({"name": "wide", "mcp": ["one", "two"], "skills": ["two"], "personas": ["two"]}));
    t.ok("memory.save", json!({"scene": "wide", "name": "one", "body": "B"}));
    for (session, cwd) in [("a", "/w"), ("b", "/other"), ("c", "/w")] {
        t.shim("conversation.open", json!({"session": session, "cwd": cwd, "isSubagent": false, "isBlank": true}));
    }
    t.ok("scene.enter", json!({"name": "narrow", "layer": a()}));
    t
}

/// All that a conversation can reach, with what each server runs and each persona is denied.
fn reachable(t: &TestRoom, session: &str) -> BTreeSet<String> {
    let layer = json!({ "session": session });
    let mut reached = BTreeSet::new();
    for kind in KINDS {
        for row in t.ok("switch.list", json!({"layer": layer, "kind": kind}))["items"].as_array().unwrap() {
            let id = row["id"].as_str().unwrap();
            let scene = t.ok("layer.get", json!({ "layer": layer }))["scene"].clone();
            let is_in_effect = kind != "memory" || id.starts_with("global/") || scene == id.split('/').next().unwrap();
            if row["state"] != "off" && is_in_effect {
                reached.insert(format!("{kind} {id}"));
            }
        }
    }
    for server in t.ok("mcp.list", json!({}))["items"].as_array().unwrap() {
        reached.insert(format!("runs {}", server["definition"]["command"]));
    }
    for persona in t.ok("persona.list", json!({}))["items"].as_array().unwrap() {
        let persona = t.ok("persona.get", json!({"name": persona["name"]}));
        reached.extend((persona["toolsDeny"] != json!(["write"])).then(|| "a persona that writes".to_owned()));
    }
    reached
}

fn any_call() -> impl Strategy<Value = (&'static str, Value)> {
    let (name, scene) = (select(&["one", "two"]), select(&["narrow", "wide"]));
    (name, scene, any::<bool>(), select(&["session", "session", "global"]), 0..17usize).prop_map(
        |(name, scene, on, scope, which)| {
            let (state, bin) = if on { ("on", "restore") } else { ("off", "trash") };
            let memory = format!("global/{name}");
            let calls = [
                ("mcp_manager_switch", json!({"server": name, "action": state, "scope": scope})),
                ("mcp_manager_switch", json!({"server": name, "action": state, "tool": ["drop"], "scope": scope})),
                ("mcp_manager_save", json!({"server": name, "command": "other"})),
                ("skill_manager_switch", json!({"name": name, "enabled": on, "scope": scope})),
                ("skill_manager_switch", json!({"source": "toolroom", "enabled": on, "scope": scope})),
                ("skill_manager_remove", json!({"action": bin, "id": name})),
                ("memory_manager_switch", json!({"memory": memory, "enabled": on, "scope": scope})),
                ("memory_manager_remove", json!({"action": bin, "id": memory})),
                ("subagent_manager_switch", json!({"name": name, "enabled": on, "scope": scope})),
                ("subagent_manager_save", json!({"name": name, "toolsDeny": []})),
                ("subagent_manager_remove", json!({"action": bin, "id": name})),
                ("scene_manager_switch", json!({"action": "enter", "scene": scene, "scope": scope})),
                ("scene_manager_switch", json!({"action": "exit", "scope": scope})),
                ("scene_manager_save", json!({"scene": scene, "mcp": {name: "*"}})),
                ("scene_manager_remove", json!({"action": bin, "id": scene})),
                (
                    "tool_manager_tools",
                    json!({"action": if on { "enable" } else { "disable" }, "tools": ["mcp_manager_list"]}),
                ),
                ("tool_manager_tools", json!({"action": "undo"})),
            ];
            calls[which].clone()
        },
    )
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn with_every_card_refused_no_conversation_gains_anything(
        calls in prop::collection::vec((select(&SESSIONS), any_call()), 12),
        is_locked: bool,
    ) {
        let t = room();
        for (op, args) in [("skill.remove", json!({"name": "one"})), ("memory.remove", json!({"id": "global/one"}))] {
            t.ok(op, args);
        }
        if is_locked {
            t.ok("scene.enter", json!({"name": "narrow", "layer": {"workspace": "/w"}}));
            t.ok("layer.lock", json!({"layer": {"workspace": "/w"}}));
        }
        let mut before = SESSIONS.map(|session| reachable(&t, session));
        for (session, (tool, args)) in calls {
            t.model(session, &User::answering("rejected"), tool, args.clone());
            let after = SESSIONS.map(|session| reachable(&t, session));
            for (was, is) in before.iter().zip(&after) {
                prop_assert!(is.is_subset(was), "{tool} {args} in {session} gave {:?}", is.difference(was));
            }
            before = after;
        }
    }
}

fn drop_on() -> Value {
    json!({"server": "one", "action": "on", "tool": ["drop"]})
}

#[test]
fn narrowing_is_free_and_a_card_names_what_would_come_on() {
    let (t, user) = (room(), User::answering("allowed-once"));
    let cards = |tool, args| t.model("a", &user, tool, args).1.concat();
    assert!(cards("mcp_manager_switch", drop_on()).ends_with("Comes on: MCP tool one/drop"));
    assert!(reachable(&t, "a").contains("mcp-tool one/drop"));
    assert_eq!(cards("mcp_manager_switch", json!({"server": "one", "action": "off"})), "");
    assert!(cards("tool_manager_tools", json!({"action": "undo"})).contains("Comes on: MCP server one"));
    assert!(cards("scene_manager_switch", json!({"action": "exit"})).contains("skill one"));
    assert_eq!(cards("scene_manager_switch", json!({"action": "enter", "scene": "narrow"})), "");
    t.ok("skill.remove", json!({"name": "one"}));
    assert!(cards("skill_manager_remove", json!({"action": "restore", "id": "one"})).contains("Comes on: skill one"));
}

#[test]
fn a_gain_is_found_in_the_one_layer_among_many_alike_that_has_it() {
    let (t, user) = (room(), User::answering("rejected"));
    for session in ["x", "y", "z"] {
        switch(&t, json!({ "session": session }), "skill", session, "off");
    }
    // Only y is in the scene.
    t.ok("scene.save", json!({"name": "muted", "mcp": [{"name": "two", "tools": []}]}));
    t.ok("scene.enter", json!({"name": "muted", "layer": {"session": "y"}}));
    let card = t.model("b", &user, "scene_manager_save", json!({"scene": "muted", "mcp": {"two": ["query"]}})).1;
    assert!(card.concat().contains("Comes on: MCP tool two/query · "), "{card:?}");

    // Without its own switch the skill follows its source, which is on only in z.
    switch(&t, json!("global"), "skill-source", "library", "off");
    switch(&t, json!({"session": "z"}), "skill-source", "library", "on");
    let gains = t.room.rehearse(&Caller::new(Actor::Script), |tx| {
        Layer::update(tx, &LayerId::Global, |it| it.switch(SKILL, "two", None))?;
        widening::anywhere(tx)
    });
    assert_eq!(gains.unwrap().gains, [Gain::Item(SKILL, "two".into())].into());
}

#[test]
fn full_access_still_asks_about_servers_and_limits_unless_that_is_waived() {
    let (t, user) = (room(), User::with_full_access("rejected"));
    for (tool, args) in [
        ("mcp_manager_switch", drop_on()),
        ("mcp_manager_save", json!({"server": "two", "command": "other"})),
        ("subagent_manager_save", json!({"name": "one", "toolsDeny": []})),
    ] {
        let (reply, cards) = t.model("a", &user, tool, args);
        assert!(reply.starts_with("consent.refused") && cards.len() == 1, "{tool}: {reply}");
    }
    assert!(t.model("a", &user, "skill_manager_switch", json!({"name": "one", "enabled": true})).1.is_empty());
    let unanswered = t.model("a", &User::with_full_access("unavailable"), "mcp_manager_switch", drop_on()).0;
    assert!(unanswered.starts_with("consent.unavailable"));
    t.ok("settings.set", json!({"confirmUnderFullAccess": false}));
    assert!(t.model("a", &user, "mcp_manager_switch", drop_on()).1.is_empty());
    assert!(reachable(&t, "a").is_superset(&["mcp-tool one/drop".into(), "skill one".into()].into()));
}

#[test]
fn a_lock_binds_the_layers_under_it_and_their_wider_switches_lie_dormant() {
    let (t, workspace) = (room(), json!({"workspace": "/w"}));
    let c = json!({"session": "c"});
    switch(&t, c.clone(), "mcp", "two", "on");
    t.ok("scene.enter", json!({"name": "narrow", "layer": workspace}));
    t.ok("layer.lock", json!({ "layer": workspace }));
    assert!(!reachable(&t, "c").contains("mcp two"));
    let locked_in = |session| t.ok("layer.get", json!({"layer": {"session": session}}))["lockedIn"].clone();
    assert!(locked_in("c")["workspace"].is_string() && locked_in("b").is_null());

    let (reply, cards) = t.model("a", &User::answering("allowed-once"), "mcp_manager_switch", drop_on());
    assert!(reply.contains("lock") && cards.is_empty(), "{reply}");
    let widen = json!({"layer": a(), "kind": "mcp-tool", "ids": ["one/drop"], "state": "on"});
    assert_eq!(t.err("switch.set", widen).code, "layer.locked");
    t.ok("scene.enter", json!({"name": "wide", "layer": a()}));
    assert!(reachable(&t, "a").is_subset(&reachable(&t, "c")));
    switch(&t, a(), "mcp", "one", "off");
    assert!(!reachable(&t, "a").contains("mcp one"));

    t.ok("layer.unlock", json!({ "layer": workspace }));
    assert!(reachable(&t, "c").contains("mcp two"));
}

#[test]
fn an_agents_shell_may_narrow_its_conversation_but_not_widen_it() {
    let t = room();
    let shell = Caller { session: Some("a".into()), ..Caller::new(Actor::Cli) };
    let set = |layer: Value, id: &str, state: &str| {
        let args = json!({"layer": layer, "kind": "mcp", "ids": [id], "state": state});
        t.room.call("switch.set", args, &shell, None)
    };
    let refusal = set(a(), "two", "on").unwrap_err();
    assert!(refusal.code == "access.agent" && refusal.message.en.contains("mcp_manager_switch"));
    let left = t.room.call("scene.leave", json!({ "layer": a() }), &shell, None).unwrap_err();
    assert!(left.message.en.contains("scene_manager_switch"));
    set(json!({"session": "b"}), "two", "on").unwrap();
    set(a(), "one", "off").unwrap();
    assert_eq!(t.room.call("history.undo", json!({}), &shell, None).unwrap_err().code, "access.agent");
    assert!(!reachable(&t, "a").iter().any(|item| item.starts_with("mcp ")));
}
