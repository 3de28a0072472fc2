use serde_json::{Value, json};

use crate::testing::{TestRoom, User};

fn call_in(t: &TestRoom, session: &str, answer: &'static str, name: &str, args: Value) -> (String, Vec<String>) {
    t.model(session, &User::answering(answer), name, args)
}

fn call(t: &TestRoom, name: &str, args: Value) -> (String, Vec<String>) {
    call_in(t, "s", "allowed-once", name, args)
}

fn with_every_tool() -> TestRoom {
    let t = TestRoom::new();
    t.ok("modelToolSet.apply", json!({"name": "all"}));
    t
}

fn on(t: &TestRoom, layer: Value) -> Vec<Value> {
    let rows = t.ok("modelTool.list", json!({"layer": layer}))["items"].as_array().unwrap().clone();
    rows.into_iter().filter(|row| row["state"] == "on").map(|row| row["name"].clone()).collect()
}

#[test]
fn eight_of_the_28_are_on_by_default_within_4000_bytes() {
    let expected = "tool_manager_tools memory_manager_list memory_manager_search memory_manager_save mcp_manager_switch skill_manager_read \
                    subagent_manager_list subagent_manager_run";
    assert_eq!(on(&TestRoom::new(), json!("global")), expected.split_whitespace().collect::<Vec<_>>());
    let schemas = super::declared().into_iter().map(|tool| tool.0).collect::<Vec<_>>();
    let wrapped = |schema| json!({"type": "function", "function": schema});
    let sent: Vec<_> = schemas.iter().filter(|schema| expected.contains(schema.name)).map(wrapped).collect();
    let bytes = json!(sent).to_string().len();
    assert!(schemas.len() == 28 && bytes <= 4000, "{} tools, {bytes} bytes", schemas.len());
}

#[test]
fn a_hidden_tool_is_refused_until_the_user_lets_it_in_for_that_conversation() {
    let t = TestRoom::new();
    let enable = json!({"action": "enable", "tools": ["scene_manager_list"]});
    assert!(
        call(&t, "tool_manager_tools", json!({"action": "list", "query": "scene"}))
            .0
            .starts_with("- scene_manager_list")
    );
    assert!(call_in(&t, "s", "rejected", "tool_manager_tools", enable.clone()).0.starts_with("consent.refused"));
    assert!(call(&t, "scene_manager_list", json!({})).0.starts_with("tool.off"));
    assert_eq!(call(&t, "tool_manager_tools", enable).1.len(), 1);
    assert_eq!(call(&t, "scene_manager_list", json!({})).0, "No scenes.");
    assert!(call_in(&t, "other", "allowed-once", "scene_manager_list", json!({})).0.starts_with("tool.off"));
    assert_eq!(call(&t, "tool_manager_tools", json!({"action": "undo"})).1.len(), 0);
    assert!(call(&t, "scene_manager_list", json!({})).0.starts_with("tool.off"));
}

#[test]
fn a_mistake_is_explained_before_anyone_is_asked() {
    let t = with_every_tool();
    t.ok("scene.save", json!({"name": "writing"}));
    t.ok("persona.save", json!({"name": "off", "body": "Off"}));
    for (name, args, advice) in [
        ("scene_manager_switch", json!({"action": "go"}), "one of enter, exit"),
        ("scene_manager_switch", json!({"action": "enter"}), "`scene` is required"),
        ("scene_manager_switch", json!({"action": "enter", "scene": "writting"}), "Use one of: writing. To create it"),
        ("scene_manager_save", json!({"scene": "a", "scope": "session"}), "must be left out"),
        ("scene_manager_save", json!({"scene": "a", "mcp": {"db": 1}}), "array of tool names"),
        ("memory_manager_save", json!({"memory": "note"}), "give `body`"),
        (
            "memory_manager_save",
            json!({"memory": "global/note", "text": "x"}),
            "memory_manager_save(memory, description?",
        ),
        ("memory_manager_search", json!({"query": "x", "limit": 101}), "1 to 100"),
        ("memory_manager_list", json!({"offset": -1}), "whole number"),
        ("mcp_manager_save", json!({"server": "a", "command": "x", "env": "SECRET"}), "NAME=value"),
        ("subagent_manager_run", json!({"agent": "off", "task": " "}), "`task` is required"),
        ("subagent_manager_run", json!({"agent": "off", "task": "Go"}), "do the task yourself"),
        ("prompt_manager_remove", json!({"action": "purge"}), "one of trash, restore, list"),
        ("skill_manager_list", json!([]), "JSON object"),
    ] {
        let (reply, cards) = call(&t, name, args);
        assert!(reply.contains(advice) && cards.is_empty(), "{name}: {reply}");
    }
}

#[test]
fn a_switch_goes_to_the_current_layer_and_asks_if_it_widens_or_is_global() {
    let t = with_every_tool();
    t.ok("persona.save", json!({"name": "p", "body": "P"}));
    let state = |layer: Value| t.ok("persona.list", json!({"layer": layer}))["items"][0]["state"].clone();
    let (reply, cards) = call(&t, "subagent_manager_switch", json!({"name": "p", "enabled": "true"}));
    assert!(reply.contains("for this conversation") && cards[0].ends_with("Comes on: subagent p"), "{reply} {cards:?}");
    assert_eq!([state(json!({"session": "s"})), state(json!("global"))], ["on", "off"]);
    let (reply, cards) = call(&t, "subagent_manager_switch", json!({"name": "p", "enabled": false, "scope": "global"}));
    assert!(reply.contains("still holds here") && cards == ["Turn off subagent p everywhere"], "{reply}");

    t.ok("settings.set", json!({"scope": "global"}));
    assert_eq!(
        call(&t, "subagent_manager_switch", json!({"name": "p", "enabled": true})).1,
        ["Turn on subagent p everywhere · Comes on: subagent p"]
    );
    t.ok("switch.block", json!({"kind": "persona", "ids": ["p"], "blocked": true}));
    assert!(call(&t, "subagent_manager_switch", json!({"name": "p", "enabled": true})).0.starts_with("switch.blocked"));
}

#[test]
fn a_lock_binds_the_model() {
    let t = with_every_tool();
    t.ok("scene.save", json!({"name": "work"}));
    t.ok("scene.enter", json!({"name": "work", "layer": {"session": "s"}}));
    t.ok("layer.lock", json!({"layer": {"session": "s"}}));
    for (name, args) in [
        ("scene_manager_switch", json!({"action": "exit"})),
        ("tool_manager_tools", json!({"action": "disable", "tools": "mcp_manager_list"})),
    ] {
        let (reply, cards) = call(&t, name, args);
        assert!(reply.contains("Only the user can unlock") && cards.is_empty(), "{reply}");
    }
}

#[test]
fn settings_waive_two_cards_and_a_subagent_gets_none() {
    let t = with_every_tool();
    t.ok("persona.save", json!({"name": "p", "body": "P"}));
    t.shim("conversation.open", json!({"session": "child", "parent": "s", "isSubagent": true, "isBlank": true}));
    let save = json!({"memory": "global/a", "body": "A"});
    for (name, args) in
        [("memory_manager_save", save.clone()), ("subagent_manager_switch", json!({"name": "p", "enabled": true}))]
    {
        let (reply, cards) = call_in(&t, "child", "full-access", name, args);
        assert!(reply.starts_with("consent.unavailable") && cards.is_empty(), "{reply}");
    }
    assert!(call_in(&t, "child", "full-access", "memory_manager_list", json!({})).0.starts_with("tool.off"));
    assert!(call_in(&t, "s", "unavailable", "memory_manager_save", save.clone()).0.starts_with("consent.unavailable"));
    assert_eq!(t.ok("memory.list", json!({}))["total"], 0);
    t.ok("settings.set", json!({"confirmMemorySaves": false}));
    assert_eq!(call_in(&t, "s", "rejected", "memory_manager_save", save).1.len(), 0);
    assert_eq!(t.ok("memory.list", json!({}))["total"], 1);
}

#[test]
fn the_card_shows_the_whole_command_and_no_secret() {
    let t = with_every_tool();
    let args = json!({"server": "db", "command": "npx", "args": "-y db --token hunter22 \"a\u{202e} b\"", "env": "PASS=hunter33\nB=${B}"});
    let (reply, cards) = call(&t, "mcp_manager_save", args);
    let expected = r#"npx -y db --token •••••• "a\u{202e} b" · env: {"B":"${B}","PASS":"••••••"}"#;
    assert_eq!(cards, [format!("Save an MCP server · Comes on: MCP server db · name: \"db\" · {expected}")], "{reply}");
    let (second, cards) =
        call(&t, "mcp_manager_save", json!({"server": "db", "args": "other", "env": "PASS=hunter44"}));
    assert!(cards.concat().contains("npx other · env:"), "{second} {cards:?}");
    let listed = call(&t, "mcp_manager_list", json!({"all": true, "tools": true})).0;
    assert!(listed.starts_with("- db: on") && !format!("{reply}{listed}{cards:?}").contains("hunter"));
}

#[test]
fn an_imported_server_shows_its_command_before_it_first_runs() {
    let t = with_every_tool();
    t.ok(
        "mcp.import",
        json!({"text": r#"{"mcpServers": {"new": {"command": "never-seen", "args": ["x"], "disabled": true}}}"#}),
    );
    t.ok("scene.save", json!({"name": "work", "mcp": ["new"]}));
    t.ok("scene.save", json!({"name": "single", "overrides": {"mcp": {"new": "on"}}}));
    assert!(call(&t, "mcp_manager_switch", json!({"server": "new", "action": "restart"})).0.starts_with("mcp.off"));
    for (name, args) in [
        ("mcp_manager_switch", json!({"server": "new", "action": "on"})),
        ("scene_manager_switch", json!({"action": "enter", "scene": "work"})),
        ("scene_manager_switch", json!({"action": "enter", "scene": "single"})),
        ("scene_manager_save", json!({"scene": "other", "mcp": {"new": "*"}})),
    ] {
        let (_, cards) = call_in(&t, "s", "rejected", name, args);
        assert!(cards.concat().ends_with("never-seen x"), "{cards:?}");
    }
}

#[test]
fn what_is_off_or_in_another_scene_cannot_be_read() {
    let t = with_every_tool();
    t.ok("scene.save", json!({"name": "other"}));
    for (scene, name) in [("global", "on"), ("global", "off"), ("other", "far")] {
        t.ok("memory.save", json!({"scene": scene, "name": name, "body": format!("TEXT-{name}")}));
    }
    t.ok("skill.save", json!({"name": "hidden", "description": "TEXT-off", "body": "TEXT-off"}));
    t.ok("preset.save", json!({"name": "p", "body": "P", "description": "TEXT-off"}));
    t.ok("switch.set", json!({"kind": "memory", "ids": ["global/off"], "state": "off"}));
    t.ok("switch.set", json!({"kind": "skill", "ids": ["hidden"], "state": "off"}));
    let seen = [
        ("memory_manager_list", json!({"all": true})),
        ("memory_manager_search", json!({"query": "text"})),
        ("memory_manager_read", json!({"memory": "global/off"})),
        ("memory_manager_read", json!({"memory": "other/far"})),
        ("skill_manager_list", json!({"all": true})),
        ("skill_manager_read", json!({"name": "hidden"})),
        ("prompt_manager_list", json!({})),
    ]
    .map(|(name, args)| call(&t, name, args).0)
    .concat();
    assert!(seen.contains("TEXT-on") && !seen.contains("TEXT-off") && !seen.contains("TEXT-far"), "{seen}");
}

#[test]
fn a_long_list_comes_in_pages() {
    let t = with_every_tool();
    (0..60).for_each(|n| drop(t.write(&format!("dsh/toolroom/memories/global/m{n:02}.md"), "Text")));
    let page = |offset| call(&t, "memory_manager_list", json!({"offset": offset})).0;
    assert!(page(0).ends_with("m49: Text\n10 more: call again with offset 50."));
    assert_eq!((page(50).lines().count(), page(99).as_str()), (10, "There are only 60. Use a smaller offset."));
}

#[test]
fn a_saved_set_applies_to_one_layer_and_a_scene_can_take_it() {
    let t = with_every_tool();
    t.ok("modelToolSet.save", json!({"name": "lean", "tools": ["scene_manager_list"]}));
    assert_eq!(t.err("modelToolSet.save", json!({"name": "bad", "tools": ["nope"]})).code, "args.invalid");
    assert_eq!(t.err("modelToolSet.save", json!({"name": "Lean", "tools": []})).code, "name.clash");
    t.ok("modelToolSet.apply", json!({"name": "lean", "layer": {"session": "a"}}));
    call(&t, "scene_manager_save", json!({"scene": "work", "toolTablePreset": "lean"}));
    t.ok("scene.enter", json!({"name": "work", "layer": {"session": "b"}}));
    for session in ["a", "b"] {
        assert_eq!(on(&t, json!({"session": session})), ["scene_manager_list"]);
    }
    assert_eq!(on(&t, json!("global")).len(), 28);
}

#[test]
fn a_set_applied_in_an_inherited_scene_is_an_edit_that_a_reset_takes_back() {
    let (t, layer) = (with_every_tool(), json!({"session": "a"}));
    t.ok("switch.set", json!({"layer": layer, "kind": "model-tool", "ids": ["scene_manager_save"], "state": "off"}));
    let before = on(&t, layer.clone());
    t.ok("scene.save", json!({"name": "work"}));
    t.ok("scene.enter", json!({"name": "work"}));
    t.ok("modelToolSet.apply", json!({"name": "all", "layer": layer}));
    assert_eq!(on(&t, layer.clone()).len(), before.len() + 1);
    t.ok("scene.reset", json!({"layer": layer}));
    assert_eq!(on(&t, layer), before);
}

#[test]
fn a_search_shows_the_place_that_matched() {
    let t = with_every_tool();
    t.ok("memory.save", json!({"scene": "global", "name": "a", "description": "Ports", "body": "The API is on 4810."}));
    let (found, today) = (
        call(&t, "memory_manager_search", json!({"query": "4810"})).0,
        crate::remembering::recall::day(jiff::Timestamp::now().as_millisecond()),
    );
    assert_eq!(found.lines().nth(1).unwrap(), format!("- global/a (memory, {today}): \"The API is on 4810.\""));
}

#[test]
fn a_global_preset_is_stopped_unasked_only_by_the_conversation_that_applied_it() {
    let t = with_every_tool();
    t.ok("preset.save", json!({"name": "rules", "body": "Rules"}));
    let stop = |session| {
        call_in(&t, session, "rejected", "prompt_manager_apply", json!({"apply": false, "scope": "global"})).1
    };
    t.ok("preset.apply", json!({"name": "rules"}));
    assert_eq!(
        (stop("s"), t.read("dsh/AGENTS.md")),
        (vec!["Stop using the prompt preset everywhere".into()], "Rules".into())
    );
    t.ok("preset.unapply", json!({}));
    call(&t, "prompt_manager_apply", json!({"id": "rules", "scope": "global"}));
    assert_eq!((stop("other").len(), stop("s").len(), t.path("dsh/AGENTS.md").exists()), (1, 0, false));
}

#[test]
fn a_skill_that_its_source_keeps_off_is_not_reported_as_on() {
    let t = with_every_tool();
    t.write("dsh/skills/tides/SKILL.md", "---\nname: tides\ndescription: Tides\n---\nBody");
    let turn_on = || call(&t, "skill_manager_switch", json!({"name": "tides", "enabled": true})).0;
    call(&t, "skill_manager_switch", json!({"source": "dsh", "enabled": false}));
    assert!(turn_on().starts_with("switch.idle"));
    t.ok("switch.block", json!({"kind": "skill-source", "ids": ["dsh"], "blocked": true}));
    assert!(turn_on().starts_with("switch.blocked"));
}
