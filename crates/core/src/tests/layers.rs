use kernel::layers::{LayerRef, Reason, Resolver};
use kernel::names::State;
use kernel::room::{Actor, Caller};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::testing::{TestRoom, seeded};

const SERVERS: [&str; 3] = ["files", "notes", "web"];

/// Conversations `a` and `b` share workspace `/w`. Scene `coding` ticks `files`; `plain` leaves servers alone.
fn room() -> TestRoom {
    let t = TestRoom::new();
    for name in SERVERS {
        t.ok("mcp.save", json!({"name": name, "command": "x"}));
    }
    t.ok("scene.save", json!({"name": "coding", "mcp": ["files"]}));
    t.ok("scene.save", json!({"name": "plain"}));
    for session in ["a", "b"] {
        open(&t, json!({"session": session}));
    }
    t
}

fn open(t: &TestRoom, facts: Value) {
    let mut args = json!({"cwd": "/w", "isSubagent": false, "isBlank": true});
    args.as_object_mut().unwrap().extend(facts.as_object().unwrap().clone());
    t.shim("conversation.open", args);
}

fn resolver(t: &TestRoom, session: &str) -> Resolver {
    t.room.read(&Caller::new(Actor::Script), |view| Resolver::load(view, &LayerRef::chat(session))).unwrap()
}

fn servers(t: &TestRoom, session: &str) -> Value {
    t.ok("switch.list", json!({"layer": {"chat": session}, "kind": "mcp"}))["items"].clone()
}

/// The servers that are not off in a conversation.
fn on(t: &TestRoom, session: &str) -> Vec<String> {
    let rows = servers(t, session);
    let on = rows.as_array().unwrap().iter().filter(|row| row["state"] != "off");
    on.map(|row| row["id"].as_str().unwrap().to_owned()).collect()
}

fn switch(t: &TestRoom, layer: Value, kind: &str, id: &str, state: &str) {
    t.ok("switch.set", json!({"layer": layer, "kind": kind, "ids": [id], "state": state}));
}

fn a() -> Value {
    json!({"session": "a"})
}

#[test]
fn the_nearest_layer_wins_and_says_so() {
    let t = room();
    switch(&t, json!("global"), "mcp", "web", "off");
    switch(&t, json!({"workspace": "/w/"}), "mcp", "notes", "off");
    switch(&t, a(), "mcp", "web", "on");
    assert_eq!((on(&t, "a"), on(&t, "b")), (vec!["files".into(), "web".into()], vec!["files".to_owned()]));
    let rows = servers(&t, "a");
    assert_eq!((&rows[0]["reason"], &rows[2]["decidedIn"]), (&json!("default"), &a()));
    assert!(rows[1]["decidedIn"]["workspace"].is_string());
}

#[test]
fn an_absent_section_leaves_alone_and_an_empty_one_turns_all_off() {
    let t = room();
    t.ok("scene.enter", json!({"name": "plain", "layer": a()}));
    assert_eq!(on(&t, "a"), SERVERS);
    t.ok("scene.save", json!({"name": "plain", "mcp": []}));
    assert!(on(&t, "a").is_empty());
    t.ok("scene.save", json!({"name": "plain", "mcp": null}));
    assert_eq!(on(&t, "a"), SERVERS);
}

#[test]
fn a_tick_beats_an_outer_off_but_not_a_block_and_keeps_on_demand() {
    let t = room();
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    switch(&t, json!("global"), "mcp", "files", "off");
    assert_eq!(servers(&t, "a")[0]["state"], "on");
    switch(&t, json!("global"), "mcp", "files", "on-demand");
    assert_eq!(servers(&t, "a")[0]["state"], "on-demand");
    t.ok("switch.block", json!({"kind": "mcp", "ids": ["files"], "blocked": true}));
    assert_eq!(servers(&t, "a")[0]["reason"], "block");
    assert!(on(&t, "a").is_empty());
}

#[test]
fn ticking_a_server_unmutes_nothing_and_a_tool_list_is_exact() {
    let t = room();
    let tool = |id: &str| {
        let resolver = resolver(&t, "a");
        resolver
            .decide_part(crate::kinds::mcp::MCP_TOOL, &resolver.decide(crate::kinds::mcp::MCP, "files", State::On), id)
            .state
    };
    switch(&t, json!("global"), "mcp-tool", "files/write", "off");
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    assert_eq!((tool("files/read"), tool("files/write")), (State::On, State::Off));
    t.ok("scene.save", json!({"name": "coding", "mcp": [{"name": "files", "tools": ["write"]}]}));
    assert_eq!((tool("files/read"), tool("files/write")), (State::Off, State::On));
}

#[test]
fn a_skill_beats_its_source_only_from_a_nearer_tier() {
    let t = room();
    let skill = |session| resolver(&t, session).decide_from(crate::kinds::skill::SKILL, "tides", "dsh", State::On);
    switch(&t, json!("global"), "skill", "tides", "on");
    switch(&t, json!("global"), "skill-source", "dsh", "off");
    switch(&t, a(), "skill", "tides", "on");
    assert_eq!((skill("a").state, skill("b").state, skill("b").via_parent), (State::On, State::Off, true));
    t.ok("switch.block", json!({"kind": "skill-source", "ids": ["dsh"], "blocked": true}));
    assert_eq!(skill("a").reason, Reason::Block);
}

#[test]
fn a_skill_is_on_demand_with_its_source_unless_it_has_a_state_of_its_own() {
    let t = room();
    let state = |name| resolver(&t, "a").decide_from(crate::kinds::skill::SKILL, name, "dsh", State::On).state;
    switch(&t, json!("global"), "skill-source", "dsh", "on-demand");
    switch(&t, json!("global"), "skill", "tides", "on");
    assert_eq!((state("tides"), state("maps")), (State::On, State::OnDemand));
    t.ok("scene.save", json!({"name": "plain", "skills": ["maps"]}));
    t.ok("scene.enter", json!({"name": "plain", "layer": a()}));
    assert_eq!((state("tides"), state("maps")), (State::Off, State::OnDemand));
}

#[test]
fn leaving_an_inherited_scene_skips_it_here_alone() {
    let t = room();
    t.ok("scene.enter", json!({"name": "coding"}));
    t.ok("scene.leave", json!({"layer": a()}));
    assert_eq!((on(&t, "a").len(), on(&t, "b").len()), (3, 1));
    t.ok("scene.follow", json!({"layer": a()}));
    assert_eq!(on(&t, "a"), ["files"]);
}

#[test]
fn a_pin_ignores_outer_changes_and_later_items() {
    let t = room();
    switch(&t, json!("global"), "mcp", "web", "off");
    t.ok("layer.pin", json!({"layer": a(), "pinned": true}));
    switch(&t, json!("global"), "mcp", "web", "on");
    t.ok("mcp.save", json!({"name": "later", "command": "x"}));
    t.ok("scene.enter", json!({"name": "coding"}));
    assert_eq!(on(&t, "a"), ["files", "notes"]);
    t.ok("layer.pin", json!({"layer": a(), "pinned": false}));
    assert_eq!(on(&t, "a"), ["files"]);
}

#[test]
fn new_conversations_are_pinned_at_their_first_message_if_the_setting_says_so() {
    let t = room();
    t.ok("settings.set", json!({"pinNewConversations": true}));
    open(&t, json!({"session": "c"}));
    open(&t, json!({"session": "blank"}));
    t.shim("conversation.begin", json!({"session": "c", "said": ""}));
    switch(&t, json!("global"), "mcp", "web", "off");
    assert_eq!((on(&t, "a").len(), on(&t, "blank").len(), on(&t, "c").len()), (2, 2, 3));
}

#[test]
fn layers_below_the_scope_lie_dormant_and_come_back() {
    let t = room();
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    t.ok("settings.set", json!({"scope": "global"}));
    assert_eq!(on(&t, "a"), SERVERS);
    assert_eq!(t.ok("scene.leave", json!({"layer": {"chat": "a"}}))["layer"], "global");
    t.ok("settings.set", json!({"scope": "conversation"}));
    assert_eq!(on(&t, "a"), ["files"]);
}

#[test]
fn a_subagent_follows_its_parent_and_a_fork_takes_a_copy() {
    let t = room();
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    open(&t, json!({"session": "child", "parent": "a", "isSubagent": true}));
    open(&t, json!({"session": "fork", "parent": "a"}));
    assert_eq!(on(&t, "child"), ["files"]);
    t.ok("scene.leave", json!({"layer": a()}));
    assert_eq!((on(&t, "child").len(), on(&t, "fork").len()), (3, 1));
}

#[test]
fn a_mistyped_layer_is_refused_rather_than_taken_for_global() {
    let t = room();
    for layer in [json!({}), json!({"sesion": "a"}), json!({"session": ""}), json!("a"), json!({"session": 1})] {
        assert_eq!(t.err("scene.enter", json!({"name": "coding", "layer": layer})).code, "args.invalid");
    }
}

/// Whether a switch set for the workspace at one path holds in a conversation that was opened at another.
fn is_one_workspace(t: &TestRoom, switched: &str, opened: &str) -> bool {
    let session = uuid::Uuid::new_v4().to_string();
    open(t, json!({"session": session, "cwd": opened}));
    switch(t, json!({"workspace": switched}), "mcp", "web", "off");
    let holds = on(t, &session) == ["files", "notes"];
    switch(t, json!({"workspace": switched}), "mcp", "web", "on");
    holds
}

#[test]
fn a_linked_workspace_is_the_folder_that_it_leads_to() {
    let t = room();
    t.write("real/a.txt", "");
    t.link_folder("real", "shortcut");
    assert!(is_one_workspace(&t, t.path("real").to_str().unwrap(), t.path("shortcut").to_str().unwrap()));
}

#[cfg(windows)]
#[test]
fn a_workspace_is_the_same_in_any_case_and_with_either_separator() {
    let t = room();
    t.write("Über 项目/App/a.txt", "");
    // The system spells a folder that exists, but not one on a drive that is unplugged.
    for folder in [t.path(r"Über 项目\App").to_str().unwrap(), r"Q:\Über 项目\App"] {
        let (lower, upper, slashed) = (folder.to_lowercase(), folder.to_uppercase(), folder.replace('\\', "/"));
        for spelling in [lower, upper, slashed, format!(r"{folder}\"), format!(r"\\?\{folder}")] {
            assert!(is_one_workspace(&t, folder, &spelling) && is_one_workspace(&t, &spelling, folder), "{spelling}");
        }
    }
    assert!(!is_one_workspace(&t, r"Q:\App", r"R:\App"));
}

#[cfg(unix)]
#[test]
fn workspaces_that_differ_in_case_are_two() {
    assert!(!is_one_workspace(&room(), "/srv/App", "/srv/app"));
}

#[test]
fn a_conversation_without_a_folder_follows_the_global_layer_when_the_scope_is_workspace() {
    let t = room();
    open(&t, json!({"session": "nowhere", "cwd": null}));
    t.ok("settings.set", json!({"scope": "workspace"}));
    t.ok("scene.enter", json!({"name": "coding"}));
    assert_eq!(on(&t, "nowhere"), ["files"]);
    assert_eq!(t.err("scene.leave", json!({"layer": {"chat": "unseen"}})).code, "layer.unknown");
}

#[test]
fn a_fork_of_a_subagent_has_the_scene_and_the_budget_that_the_subagent_had() {
    let t = room();
    t.ok("scene.enter", json!({"name": "coding", "layer": a()}));
    t.ok("budget.set", json!({"layer": a(), "tokens": 900}));
    open(&t, json!({"session": "child", "parent": "a", "isSubagent": true}));
    open(&t, json!({"session": "fork", "parent": "child"}));
    assert_eq!(on(&t, "fork"), ["files"]);
    assert_eq!(t.ok("context.get", json!({"layer": {"session": "fork"}}))["budget"]["tokens"], 900);
}

/// A random operation, as its name and its arguments without the layer.
fn change() -> impl Strategy<Value = (&'static str, Value)> {
    prop_oneof![
        4 => a_switch(),
        2 => prop::sample::select(vec!["coding", "plain"]).prop_map(|name| ("scene.enter", json!({"name": name}))),
        1 => Just(("scene.leave", json!({}))),
        1 => any::<bool>().prop_map(|pinned| ("layer.pin", json!({"pinned": pinned}))),
    ]
}

fn a_switch() -> impl Strategy<Value = (&'static str, Value)> {
    let state = prop::sample::select(vec!["on", "off", "on-demand", "inherit"]);
    (prop::sample::select(SERVERS.to_vec()), state)
        .prop_map(|(id, state)| ("switch.set", json!({"kind": "mcp", "ids": [id], "state": state})))
}

fn any_layer() -> impl Strategy<Value = Value> {
    prop::sample::select(vec![json!("global"), json!({"workspace": "/w"}), a(), json!({"session": "b"})])
}

fn apply(t: &TestRoom, layer: &Value, (op, mut args): (&str, Value)) {
    args["layer"] = layer.clone();
    t.ok(op, args);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn enter_then_leave_is_the_identity(
        history in prop::collection::vec((any_layer(), change()), 0..12),
        layer in any_layer(),
        edits in prop::collection::vec(a_switch(), 0..4),
    ) {
        let t = room();
        history.into_iter().for_each(|(layer, change)| apply(&t, &layer, change));
        apply(&t, &layer, ("scene.enter", json!({"name": "plain"})));
        apply(&t, &layer, ("scene.leave", json!({})));
        let look = || (servers(&t, "a"), servers(&t, "b"), t.ok("layer.get", json!({"layer": layer})));
        let before = look();
        apply(&t, &layer, ("scene.enter", json!({"name": "coding"})));
        edits.into_iter().for_each(|edit| apply(&t, &layer, edit));
        apply(&t, &layer, ("scene.leave", json!({})));
        prop_assert_eq!(look(), before);
    }

    #[test]
    fn no_write_to_one_conversation_changes_another(
        history in prop::collection::vec((any_layer(), change()), 0..12),
        writes in prop::collection::vec(change(), 1..8),
    ) {
        let t = room();
        history.into_iter().for_each(|(layer, change)| apply(&t, &layer, change));
        let before = servers(&t, "b");
        for write in writes {
            apply(&t, &a(), write);
            prop_assert_eq!(&servers(&t, "b"), &before);
        }
    }

    #[test]
    fn pinning_changes_no_state(history in prop::collection::vec((any_layer(), change()), 0..12), layer in any_layer()) {
        let t = room();
        history.into_iter().for_each(|(layer, change)| apply(&t, &layer, change));
        let states = || servers(&t, "a").as_array().unwrap().iter().map(|row| row["state"].clone()).collect::<Vec<_>>();
        let before = states();
        apply(&t, &layer, ("layer.pin", json!({"pinned": true})));
        prop_assert_eq!(states(), before);
    }
}
