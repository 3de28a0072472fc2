use kernel::prelude::{Actor, Call, Caller};
use serde_json::json;

use super::{config, names, row};
use crate::kinds::mcp::names::{host_tool_name, repair};
use crate::testing::TestRoom;

#[test]
fn every_field_reaches_the_host_and_an_omitted_one_keeps_its_value() {
    let t = TestRoom::new();
    let mut fields = json!({
        "transport": "stdio", "command": "srv", "args": ["a b", "", "\"c\""], "cwd": "work", "env": {"K": "v"},
        "toolCallTimeoutMs": 5, "failOnStartupError": true, "maxInstructionBytes": 9, "reconnect": {"maxAttempts": 2},
    });
    let mut save = fields.clone();
    save["name"] = "s".into();
    t.ok("mcp.save", save);
    t.ok("mcp.save", json!({"name": "s", "note": "hello", "cwd": "\"my work\""}));
    (fields["serverName"], fields["cwd"]) = ("s".into(), "my work".into());
    assert_eq!((config(&t, "s"), &row(&t, "s")["note"]), (fields, &json!("hello")));

    t.ok("mcp.save", json!({"name": "line", "command": "npx -y 'a b'"}));
    assert_eq!(config(&t, "line")["args"], json!(["-y", "a b"]));
}

#[test]
fn bad_definitions_are_refused() {
    let t = TestRoom::new();
    for (fields, code) in [
        (json!({"name": "s"}), "mcp.incomplete"),
        (json!({"name": " ", "command": "x"}), "name.invalid"),
        (json!({"name": "s", "url": "example.com/mcp"}), "mcp.invalid"),
        (json!({"name": "s", "url": "https://a.example", "headers": {"A": "x\r\nB: y"}}), "mcp.invalid"),
        (json!({"name": "s", "command": "x", "env": {"__jsExpr": "1"}}), "mcp.invalid"),
        (json!({"name": "s", "command": "x", "reconnect": {"initialDelayMs": 40000}}), "mcp.invalid"),
        (json!({"name": "s", "command": "x", "args": "--token PLANTED"}), "args.invalid"),
        (json!({"name": "s", "comand": "x"}), "args.invalid"),
    ] {
        let failure = t.err("mcp.save", fields);
        assert!(failure.code == code && !failure.message.en.contains("PLANTED"), "{failure:?}");
    }
    assert_eq!(names(&t, json!({})), json!([]));
}

#[test]
fn names_are_repaired_and_two_spellings_never_overwrite_each_other() {
    assert_eq!(
        [repair("Seed Catalogue"), repair("@acme/café.v2"), repair("ok_-")],
        ["Seed-Catalogue", "acme-cafe-v2", "ok_-"]
    );
    assert_ne!(repair("天气"), repair("地图"));
    assert_eq!(repair(&"x".repeat(40)).len(), 32);
    let t = TestRoom::new();
    assert_eq!(t.ok("mcp.save", json!({"name": "a b", "command": "x"}))["name"], "a-b");
    t.ok("mcp.save", json!({"name": "a b", "command": "y"}));
    assert_eq!(t.err("mcp.save", json!({"name": "a.b", "command": "z"})).code, "mcp.taken");
    assert_eq!((&config(&t, "a-b")["command"], &row(&t, "a-b")["title"]), (&json!("y"), &json!("a b")));
}

#[test]
fn placeholders_resolve_at_each_start() {
    let t = TestRoom::new();
    let (home, workspace) = (t.path("home"), t.path("ws"));
    t.write("ws/.env", "# x\r\nexport A=\"1 # 2\"\r\nB=from-file # c\r\n");
    let args = ["${HOME}", "${env:NOPE:-d}", "{env:HOME}", "${workspaceFolder}", "$${HOME}", "${1} $x"];
    t.ok("mcp.save", json!({"name": "s", "command": "x", "args": args, "envFile": ".env", "env": {"B": "own"}}));
    let started = super::config_in(&t, "s", Some(workspace.as_ref()));
    assert_eq!(started["args"], json!([home, "d", home, workspace, "${HOME}", "${1} $x"]));
    assert_eq!(started["env"], json!({"A": "1 # 2", "B": "own"}));

    t.ok("mcp.save", json!({"name": "unset", "command": "x", "env": {"K": "${NOPE}"}}));
    assert_eq!(t.ok("mcp.test", json!({"name": "unset"}))["connected"], false);
    assert!(row(&t, "unset")["problem"].as_str().unwrap().contains("NOPE is not set"));
}

#[test]
fn only_a_patch_file_needs_the_bridge_and_a_login_becomes_a_header() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "old", "url": "https://a.example/sse", "headers": {"X-Key": "k k"}}));
    let direct = config(&t, "old");
    assert_eq!(
        direct,
        json!({"serverName": "old", "transport": "sse", "url": "https://a.example/sse", "headers": {"X-Key": "k k"}})
    );
    t.ok("mcp.move", json!({"name": "old", "to": "home"}));
    let bridged = config(&t, "old");
    assert_eq!(
        bridged["args"].as_array().unwrap()[2..],
        ["https://a.example/sse", "--transport", "sse-only", "--header", "X-Key:${MCP_HEADER_0}"]
    );
    assert_eq!((&bridged["command"], &bridged["env"]), (&json!("npx"), &json!({"MCP_HEADER_0": "k k"})));
    t.ok("mcp.move", json!({"name": "old", "to": "store"}));
    assert_eq!(config(&t, "old"), direct);
    let args = ["mcp-remote", "https://a.example/mcp", "--header", "Authorization:${AUTH}"];
    t.ok("mcp.save", json!({"name": "readme", "command": "npx", "args": args, "env": {"AUTH": "Bearer k"}}));
    assert_eq!(config(&t, "readme")["headers"], json!({"Authorization": "Bearer k"}));
    t.ok("mcp.save", json!({"name": "login", "url": "https://me:p%40ss@a.example/mcp"}));
    assert_eq!(
        (&config(&t, "login")["url"], &config(&t, "login")["headers"]),
        (&json!("https://a.example/mcp"), &json!({"Authorization": "Basic bWU6cEBzcw=="}))
    );
    t.ok("mcp.save", json!({"name": "login", "oauth": true}));
    t.ok("mcp.move", json!({"name": "login", "to": "home"}));
    assert_eq!(config(&t, "login")["args"][4], "http-only");
}

#[test]
fn a_rename_takes_scenes_mutes_notes_and_seen_tools_along() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "a", "command": "x", "note": "n"}));
    let long = "files.read-a-very-long-name-that-the-host-has-to-shorten-somehow";
    let caller = Caller::new(Actor::Script);
    t.room.read(&caller, |view| crate::kinds::mcp::remember_tools(view, "a", vec![(long.into(), "d".into())])).unwrap();
    t.ok("switch.set", json!({"kind": "mcp-tool", "ids": [format!("a/{long}")], "state": "off"}));
    t.ok("scene.save", json!({"name": "work", "mcp": ["a"]}));
    t.ok("mcp.rename", json!({"name": "a", "to": "b"}));
    t.ok("scene.enter", json!({"name": "work"}));
    let (server, tool) = (row(&t, "b"), &t.ok("mcp.tools", json!({"name": "b"}))["items"][0]);
    assert_eq!(
        [&server["state"], &server["note"], &tool["state"], &tool["hostName"]],
        ["on", "n", "off", &host_tool_name("b", long)]
    );
}

#[test]
fn a_purge_takes_the_tools_last_seen_along() {
    let t = TestRoom::new();
    let save = || t.ok("mcp.save", json!({"name": "a", "command": "x"}));
    let seen = || t.ok("mcp.tools", json!({"name": "a"}))["total"].clone();
    save();
    let caller = Caller::new(Actor::Script);
    t.room
        .read(&caller, |view| crate::kinds::mcp::remember_tools(view, "a", vec![("read".into(), "d".into())]))
        .unwrap();
    assert_eq!(seen(), 1);
    t.ok("mcp.remove", json!({"name": "a"}));
    t.ok("bin.purge", json!({"all": true}));
    save();
    assert_eq!(seen(), 0);
}

#[test]
fn the_archive_keeps_a_server_whole_and_off() {
    let t = TestRoom::new();
    for name in ["a", "b"] {
        t.ok("mcp.save", json!({"name": name, "command": "x", "env": {"K": "v"}}));
    }
    t.ok("mcp.archive", json!({"names": ["a", "b"], "archived": true}));
    t.ok("switch.set", json!({"kind": "mcp", "ids": ["a"], "state": "on"}));
    assert_eq!((names(&t, json!({})), names(&t, json!({"archived": true}))), (json!([]), json!(["a", "b"])));
    let planned = || crate::context::test_agent::TestAgent::open(&t, "s").plan()["servers"].as_array().unwrap().len();
    assert_eq!(planned(), 0);
    t.ok("mcp.archive", json!({"archived": false}));
    assert_eq!(planned(), 2);
    assert_eq!(config(&t, "b")["env"]["K"], "v");
}

#[test]
fn an_export_imports_elsewhere_and_existing_names_are_skipped() {
    let (from, to) = (TestRoom::new(), TestRoom::new());
    from.ok("mcp.save", json!({"name": "a", "command": "x", "args": ["b c"], "note": "n", "toolCallTimeoutMs": 7}));
    from.ok("mcp.save", json!({"name": "b", "transport": "http", "url": "https://b.example/sse?key=PLANTED"}));
    from.ok("mcp.save", json!({"name": "c", "command": "x"}));
    to.ok("mcp.save", json!({"name": "c", "command": "mine"}));
    let outcome = to.ok("mcp.import", json!({"text": from.ok("mcp.export", json!({})).to_string()}));
    assert_eq!((&outcome["added"], &outcome["skipped"]), (&json!(["a", "b"]), &json!(["c"])));
    assert_eq!(
        (config(&to, "a"), &row(&to, "a")["note"], &row(&to, "a")["state"]),
        (config(&from, "a"), &json!("n"), &json!("off"))
    );
    assert_eq!(row(&to, "b")["definition"]["url"], "https://b.example/sse?key=${input:url.key}");
    assert_eq!((config(&to, "b"), &config(&to, "c")["command"]), (json!(null), &json!("mine")));
}

#[test]
fn a_file_imports_in_any_encoding() {
    use base64::Engine;
    let text = "\u{feff}{\"s\": {\"command\": \"x\", \"args\": [\"D:/演示\"]}}";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let t = TestRoom::new();
    t.ok("mcp.import", json!({"base64": base64::engine::general_purpose::STANDARD.encode(utf16)}));
    assert_eq!(config(&t, "s")["args"][0], "D:/演示");
}

#[test]
fn a_lock_covers_notes_and_the_archive() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "a", "command": "x"}));
    t.ok("layer.lock", json!({"layer": {"session": "s"}}));
    assert_eq!(t.err("mcp.save", json!({"name": "a", "note": "n"})).code, "layer.locked");
    assert_eq!(t.err("mcp.archive", json!({"names": ["a"], "archived": true})).code, "layer.locked");
}

#[test]
fn a_rename_neither_dismisses_a_change_of_tools_nor_brings_a_dismissed_one_back() {
    use crate::kinds::mcp::{catalog, seen};
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "old", "command": "run"}));
    t.remember_tools("old", &["read", "write"]);
    let shown = t.room.read(&Caller::new(Actor::Script), |view| catalog::get(view, "old")).unwrap().shown;
    let mut offer = seen::get(&t.room, "old", &shown).unwrap().unwrap();
    offer.tools = offer.tools[..1].to_vec().into();
    seen::put(&t.room, "old", &shown, &offer).unwrap();

    t.ok("mcp.rename", json!({"name": "old", "to": "new"}));
    assert_eq!(row(&t, "new")["changes"], "-write\n");
    t.ok("mcp.dismissChanges", json!({"name": "new"}));
    t.ok("mcp.rename", json!({"name": "new", "to": "old"}));
    assert_eq!(row(&t, "old")["changes"], json!(null));
}

#[test]
fn a_rename_and_its_undo_keep_what_a_conversation_has_loaded() {
    use crate::context::test_agent::{TestAgent, run_server, switch};
    let t = TestRoom::new();
    run_server(&t, "files", &[("read", ""), ("write", ""), ("remove", "")]);
    switch(&t, "global", "mcp", "files", "on-demand");
    let agent = TestAgent::open(&t, "s");
    agent.search("mcp__files__read");
    t.ok("mcp.rename", json!({"name": "files", "to": "disk"}));
    assert_eq!(agent.tools(), ["mcp__disk__read"]);
    agent.search("mcp__disk__write");
    t.ok("history.undo", json!({}));
    assert_eq!(agent.tools(), ["mcp__files__read"]);
}

#[test]
fn a_pasted_list_of_allowed_tools_keeps_the_others_off() {
    let t = TestRoom::new();
    let text = "[mcp_servers.s]\ncommand = 's'\nenabled_tools = ['read', 'wipe']\ndisabled_tools = ['wipe']";
    t.ok("mcp.import", json!({"text": text, "picks": [{"index": 0}]}));
    crate::context::test_agent::run_server(&t, "s", &[("read", ""), ("wipe", ""), ("write", "")]);
    assert_eq!(t.global_states("mcp-tool"), ["s/read:on", "s/wipe:off", "s/write:off"]);
}

#[test]
fn a_refused_rename_and_a_preview_leave_the_log_alone() {
    use crate::kinds::mcp::client::log::{self, Log};
    use crate::kinds::mcp::saving::{Edited, create};
    let t = TestRoom::new();
    let lines = |name: &str| log::saved(&t.room, name).unwrap().items.len();
    t.ok("mcp.save", json!({"name": "a", "command": "x"}));
    let log = Log::new("a", &[]);
    log.say(b"ready");
    log.save(&t.room);
    t.ok("mcp.rename", json!({"name": "a", "to": "b"}));
    assert_eq!([lines("a"), lines("b")], [0, 1]);

    let edited = Edited { definition: Default::default(), known: Vec::new() };
    t.room.rehearse(&Caller::new(Actor::Script), |tx| create(tx, "b", "b", &edited)).unwrap();
    t.ok("layer.lock", json!({"layer": {"session": "s"}}));
    assert_eq!(t.err("mcp.rename", json!({"name": "b", "to": "c"})).code, "layer.locked");
    assert_eq!([lines("b"), lines("c")], [1, 0]);
}

#[test]
fn the_check_up_reads_the_env_file_of_a_projects_server_in_that_project() {
    let t = TestRoom::new();
    t.write("ws/own.env", "A=1");
    t.ok("mcp.save", json!({"name": "s", "command": std::env::current_exe().unwrap(), "envFile": "own.env"}));
    let tie = kernel::layers::Tie { project: Some(base::disk::real_path(&t.path("ws"))), member: None };
    let caller = Caller::new(Actor::Cli);
    let call = Call::new(&t.room, &caller, kernel::ops::find("mcp.save").unwrap());
    call.commit(|tx| tie.store(tx, crate::kinds::mcp::MCP, "s")).unwrap();
    let problems = call.read(crate::kinds::mcp::problems).unwrap();
    assert!(problems.is_empty(), "{problems:?}");
}
