//! Several scenes at once, and switches that tell the truth.

use proptest::prelude::*;

use crate::prelude::*;
use crate::testing::{TestRoom, User, seeded};

const ITEMS: [(&str, &str); 9] = [
    ("mcp", "db"),
    ("mcp", "web"),
    ("mcp-tool", "db/read"),
    ("mcp-tool", "db/drop"),
    ("skill", "own"),
    ("skill", "lent"),
    ("skill-source", "claude"),
    ("skill-source", "library"),
    ("persona", "critic"),
];
const SCENES: [&str; 4] = ["reading", "browsing", "quiet", "bare"];

fn furnished() -> TestRoom {
    let room = TestRoom::new();
    for (folder, name) in [("dsh/toolroom", "own"), ("home/.claude", "lent")] {
        room.write(&format!("{folder}/skills/{name}/SKILL.md"), format!("---\nname: {name}\ndescription: D\n---\nB"));
    }
    for name in ["db", "web"] {
        room.ok("mcp.save", json!({ "name": name, "command": name }));
    }
    room.remember_tools("db", &["drop", "read"]);
    room.ok("persona.save", json!({ "name": "critic", "body": "Judge" }));
    room.ok(
        "scene.save",
        json!({ "name": "reading", "mcp": [{ "name": "db", "tools": ["read"] }], "skills": ["lent"] }),
    );
    room.ok(
        "scene.save",
        json!({ "name": "browsing", "description": "Testing web pages", "mcp": ["web"], "personas": ["critic"] }),
    );
    room.ok("scene.save", json!({ "name": "quiet", "skills": [] }));
    room.ok("scene.save", json!({ "name": "bare", "mcp": [], "skills": ["own"], "personas": [] }));
    room
}

fn layers() -> [Value; 3] {
    [json!({ "session": "s", "workspace": "/w" }), json!({ "workspace": "/w" }), json!("global")]
}

fn on(room: &TestRoom, layer: &Value) -> BTreeSet<String> {
    let states =
        ["mcp", "mcp-tool", "skill", "persona", "memory"].iter().flat_map(|kind| room.states_of(kind, layer.clone()));
    states.filter_map(|line| Some(line.rsplit_once(':').filter(|(_, state)| *state != "off")?.0.to_owned())).collect()
}

fn attempt(room: &TestRoom, op: &str, args: Value) -> Result<Value> {
    room.room.call(op, args, &Caller::new(Actor::Script), None)
}

proptest! {
    #![proptest_config(seeded(12))]
    #[test]
    fn scenes_add_up_receipts_are_true_and_saving_edits_changes_nothing(
        steps in prop::collection::vec((0..10usize, 0..3usize, 0..ITEMS.len(), 0..4usize), 15..35),
    ) {
        let (room, layers) = (furnished(), layers());
        for (action, at, item, choice) in steps {
            let (layer, (kind, id), name) = (&layers[at], ITEMS[item], SCENES[choice]);
            let before = on(&room, layer);
            match action {
                0..=4 => {
                    let state = ["on", "off", "on", "inherit"][choice];
                    let outcome = attempt(&room, "switch.set", json!({ "layer": layer, "kind": kind, "ids": [id], "state": state }));
                    let is_on = !room.states_of(kind, layer.clone()).contains(&format!("{id}:off"));
                    match outcome {
                        Ok(receipt) => {
                            let words = receipt["summary"].as_str().unwrap().replace("inherited, and so ", "");
                            prop_assert!(words.starts_with(&format!("{id}: {}", if is_on { "on" } else { "off" })), "{}", words);
                            prop_assert!(state == "inherit" || is_on == (state == "on"));
                        }
                        Err(refusal) => prop_assert_eq!((refusal.code, on(&room, layer)), (Code::SwitchIdle, before)),
                    }
                }
                5 => drop(room.ok("scene.enter", json!({ "layer": layer, "name": name, "add": true }))),
                6 => drop(attempt(&room, "scene.leave", json!({ "layer": layer, "name": name }))),
                7 => {
                    // The model: what is on in two scenes is what is on in either alone.
                    let other = SCENES[item % 4];
                    let alone = [name, other].map(|name| {
                        room.ok("scene.enter", json!({ "layer": layer, "name": name }));
                        room.ok("scene.reset", json!({ "layer": layer }));
                        on(&room, layer)
                    });
                    room.ok("scene.enter", json!({ "layer": layer, "name": name, "also": [other] }));
                    let servers = |set: &BTreeSet<String>| Vec::from_iter(set.iter().filter(|id| !["own", "lent"].contains(&id.as_str())).cloned());
                    let both = on(&room, layer);
                    prop_assert!(both.is_superset(&(&alone[0] | &alone[1])), "{:?} from {:?}", both, alone);
                    prop_assert_eq!(servers(&both), servers(&(&alone[0] | &alone[1])));
                }
                _ => {
                    let scenes = room.ok("layer.get", json!({ "layer": layer }))["scenes"].take();
                    if let Some(name) = scenes.as_array().unwrap().iter().cycle().nth(choice) {
                        room.ok("scene.keep", json!({ "layer": layer, "name": name }));
                        prop_assert_eq!(on(&room, layer), before);
                    }
                }
            }
        }
    }
}

#[test]
fn a_conversation_adds_to_its_projects_scene_and_can_have_none() {
    let (room, [chat, project, _]) = (furnished(), layers());
    let scenes = || room.ok("layer.get", json!({ "layer": chat }))["scenes"].take();
    room.ok("memory.save", json!({ "scene": "reading", "name": "note", "body": "Read" }));
    room.ok("scene.enter", json!({ "layer": project, "name": "reading" }));
    room.ok("scene.enter", json!({ "layer": chat, "name": "browsing", "add": true }));
    assert_eq!(Vec::from_iter(on(&room, &chat)), ["critic", "db", "db/read", "lent", "reading/note", "web"]);
    assert_eq!(
        (scenes(), room.err("scene.keep", json!({ "layer": chat })).code),
        (json!(["reading", "browsing"]), Code::SceneSeveral)
    );
    room.ok("scene.leave", json!({ "layer": chat }));
    assert_eq!(scenes(), json!(["reading"]));
    let run = |input: &str| {
        room.ok("command.run", json!({ "session": "s", "workspace": "/w", "name": "scene", "input": input }))
    };
    run("quiet，Browsing");
    assert_eq!(scenes(), json!(["quiet", "browsing"]));
    run("off");
    assert_eq!(scenes(), json!([]));
}

#[test]
fn ask_beats_on_among_scenes() {
    let room = furnished();
    for (name, state) in [("reading", "off"), ("quiet", "on")] {
        room.ok("scene.save", json!({ "name": name, "overrides": { "mcp-approval": { "db/read": state } } }));
    }
    room.ok("scene.enter", json!({ "name": "reading", "also": ["quiet"] }));
    assert!(room.global_states("mcp-approval").contains(&"db/read:off".into()));
}

#[test]
fn a_switch_in_an_inherited_scene_is_an_edit_unless_it_changes_nothing() {
    let (room, [chat, project, _]) = (furnished(), layers());
    let set = |kind: &str, id: &str, state: &str| {
        room.ok("switch.set", json!({ "layer": chat, "kind": kind, "ids": [id], "state": state }))
    };
    let edits = || room.ok("layer.get", json!({ "layer": chat }))["edits"].take();
    room.ok("scene.enter", json!({ "layer": project, "name": "quiet" }));
    assert_eq!(["off", "on", "off"].map(|state| (set("mcp", "web", state), edits()).1), [1, 0, 1].map(Value::from));
    assert!(
        room.ok("scene.leave", json!({ "layer": chat }))["summary"]
            .as_str()
            .unwrap()
            .ends_with("Dropped the edits to web")
    );
    room.ok("history.undo", json!({}));
    set("skill-source", "claude", "on");
    room.ok("scene.keep", json!({ "layer": chat }));
    assert_eq!(
        (edits(), Vec::from_iter(on(&room, &project))),
        (json!(0), ["db", "db/drop", "db/read", "lent"].map(String::from).into())
    );
}

#[test]
fn a_first_message_suggests_a_scene_and_a_deleted_conversation_frees_it() {
    let room = furnished();
    let begin = |session: &str, said: &str| {
        room.shim("conversation.open", json!({ "session": session, "isSubagent": false, "isBlank": true }));
        room.shim("conversation.begin", json!({ "session": session, "said": said }));
        let chip = room.ok("chat.chip", json!({ "layer": { "session": session } }));
        (chip["suggestion"].clone(), chip["scene"].clone())
    };
    assert_eq!(
        [begin("a", "Please test this web page"), begin("b", "What is the web?")],
        [(json!("browsing"), Value::Null), (Value::Null, Value::Null)]
    );

    let log = room.write("dsh/sessions/project/a/session.jsonl", "");
    for (session, name) in [("a", "browsing"), ("b", "bare")] {
        room.ok("scene.enter", json!({ "layer": { "session": session }, "name": name }));
    }
    room.shim("conversation.sweep", json!({}));
    assert_eq!(room.err("scene.remove", json!({ "name": "browsing" })).code, Code::SceneInUse);
    std::fs::remove_dir_all(log.parent().unwrap()).unwrap();
    room.ok("scene.remove", json!({ "name": "browsing" }));
    assert_eq!(room.err("scene.remove", json!({ "name": "bare" })).code, Code::SceneInUse, "it was never seen on disk");
    room.ok("scene.remove", json!({ "name": "bare", "vacate": true }));
    room.ok("history.undo", json!({}));
    assert_eq!(room.ok("layer.get", json!({ "layer": { "session": "b" } }))["scene"], "bare");
}

#[test]
fn equipment_holds_once_confirmed_and_blocks_and_locks_still_bind() {
    let (room, child) = (furnished(), json!({ "session": "child" }));
    room.write("dsh/toolroom/subagents/critic.md", "---\nmcpServers:\n  - db\nskills: lent\n---\nJudge");
    room.ok("scene.enter", json!({ "name": "browsing" }));
    room.ok("switch.set", json!({ "kind": "mcp-tool", "ids": ["db/drop"], "state": "off" }));
    room.shim("conversation.open", json!({ "session": "s", "isSubagent": false, "isBlank": true }));
    let role =
        json!({ "persona": "critic", "prompt": "", "deny": [], "equipment": { "mcp": ["db"], "skill": ["lent"] } });
    room.shim(
        "conversation.open",
        json!({ "session": "child", "parent": "s", "isSubagent": true, "isBlank": true, "role": role }),
    );
    let extra = || Vec::from_iter(&on(&room, &child) - &on(&room, &json!({ "session": "s" })));
    assert_eq!(extra(), [""; 0]);

    let (_, cards) = room.model(
        "s",
        &User::with_full_access("rejected"),
        "subagent_manager_save",
        json!({ "name": "critic", "body": "New" }),
    );
    assert_eq!((cards.len(), extra().len()), (0, 0), "saving its text confirms nothing");
    room.ok(
        "persona.confirm",
        json!({ "name": "critic", "equipment": room.row_named("persona.list", "critic")["equipment"] }),
    );
    assert_eq!(extra(), ["db", "db/read", "lent"]);
    room.ok("switch.block", json!({ "kind": "skill", "ids": ["lent"], "blocked": true }));
    assert_eq!(extra(), ["db", "db/read"]);
    room.ok("layer.lock", json!({ "layer": { "session": "s" } }));
    assert_eq!(extra(), [""; 0]);
    room.ok("layer.unlock", json!({ "layer": { "session": "s" } }));
    room.ok("mcp.rename", json!({ "name": "db", "to": "store" }));
    let row = room.row_named("persona.list", "critic");
    assert_eq!((&row["equipment"]["mcp"], &row["unconfirmed"]), (&json!(["store"]), &json!([])));
    assert_eq!(extra(), ["store", "store/read"]);
    room.ok("persona.save", json!({ "name": "judge", "from": "critic" }));
    assert_eq!(extra(), ["store", "store/read"]);
    room.ok("history.undo", json!({}));
    assert_eq!(extra(), ["store", "store/read"]);
}

#[test]
fn a_scene_picked_before_the_workspace_moves_to_the_blank_conversation_that_replaces_it() {
    let room = furnished();
    for (session, is_blank) in [("first", true), ("second", true), ("begun", false)] {
        room.shim("conversation.open", json!({ "session": session, "isSubagent": false, "isBlank": is_blank }));
    }
    let scenes_after_carrying_to = |to: &str| {
        room.ok("scene.carry", json!({ "from": "first", "to": to }));
        ["first", to].map(|session| room.ok("layer.get", json!({ "layer": { "session": session } }))["scenes"].take())
    };
    room.ok("scene.enter", json!({ "layer": { "session": "first" }, "name": "reading" }));
    assert_eq!(scenes_after_carrying_to("begun"), [json!(["reading"]), json!([])]);
    assert_eq!(scenes_after_carrying_to("second"), [json!([]), json!(["reading"])]);
}
