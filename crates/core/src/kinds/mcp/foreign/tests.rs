use std::path::Path;

use base::text::decode;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::parse;
use crate::kinds::mcp::{Draft, Transport};

fn fixture(name: &str) -> String {
    decode(&std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/mcp").join(name)).unwrap())
}

fn summary(text: &str) -> Value {
    let parsed = parse(text);
    assert_eq!(parsed.problems, [], "{text}");
    let kept = ["name", "transport", "command", "args", "url", "envKeys", "headerKeys"];
    let server = |draft: &Draft| {
        let preview = serde_json::to_value(draft.preview()).unwrap();
        preview
            .as_object()
            .unwrap()
            .clone()
            .into_iter()
            .filter(|(key, _)| kept.contains(&key.as_str()))
            .collect::<Value>()
    };
    parsed.servers.iter().map(server).collect()
}

#[track_caller]
fn only(text: &str) -> Draft {
    let mut parsed = parse(text);
    assert_eq!((parsed.servers.len(), &parsed.problems), (1, &vec![]), "{text}");
    parsed.servers.remove(0)
}

#[test]
fn every_case_gives_its_expected_result_however_it_is_pasted() {
    let cases: serde_json::Map<String, Value> = serde_json::from_str(&fixture("expected.json")).unwrap();
    for (name, expected) in cases {
        let text = fixture(&name);
        if let Some(words) = expected["error"].as_str() {
            let problem = &parse(&text).problems[0].en;
            assert!(problem.contains(words) && problem.contains("backslash"), "{problem}");
            continue;
        }
        let spellings = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            format!("Add this to your settings:\n\n```json\n{text}\n```\n\nThen restart."),
            format!("\n\n{}\n```", text.replace("\n  ", "\n\t")),
            text,
        ];
        for spelling in spellings {
            let by_name = |servers: &Value| {
                servers.as_array().unwrap().iter().map(|one| (one["name"].to_string(), one.clone())).collect::<Value>()
            };
            assert_eq!(by_name(&summary(&spelling)), by_name(&expected["servers"]), "{name}: {spelling}");
        }
    }
}

#[test]
fn one_server_reads_the_same_in_every_form() {
    let entry = r#"{"command": "npx", "args": ["-y", "a b"], "env": {"N": 1}}"#;
    let expected = only(&format!(r#"{{"mcpServers": {{"s": {entry}}}}}"#));
    assert_eq!((&expected.definition.args[1], &expected.definition.env["N"]), (&"a b".into(), &"1".into()));
    for text in [
        format!(r#""mcpServers": {{"s": {entry}}}"#),
        format!(r#"{{"mcpServers": {{"s": {entry}}}}},"#),
        format!("/* x */ \"s\": {entry}, // y"),
        format!("{{\n\u{a0}\u{a0}\"s\": {entry}\n}}"),
        format!("settings.json\n{{\"mcp\": {{\"servers\": {{\"s\": {entry}}}}}}}"),
        format!("claude mcp add-json -s user s '{entry}'"),
        "mcpServers: { s: { command: 'npx', args: ['-y', 'a b'], env: { N: '1' } } }".into(),
        "mcpServers:\n  s:\n    command: npx\n    args:\n      - -y\n      - a b\n    env:\n      N: 1\n".into(),
        r#"{"mcp": {"servers": {"s": {"type": "local", "command": ["npx", "-y", "a b"], "environment": {"N": "1"}}}}}"#.into(),
        r#"{"s": {"command": "npx -y 'a b'", "env": {"N": "1"}}}"#.into(),
        r#"{"s": {"transport": {"type": "stdio", "command": "npx", "args": ["-y", "a b"], "env": {"N": "1"}}}}"#.into(),
        r#"{"servers": [{"name": "s", "transport": "stdio", "enabled": true, "command": "npx", "args": ["-y", "a b"], "env": {"N": "1"}, "cwd": ""}]}"#.into(),
        r#"{"exportedAt": "x", "rows": [{"id": "mcp-s", "serverName": "s", "command": "npx", "args": ["-y", "a b"], "env": {"N": "1"}}]}"#.into(),
        r#"[{"id": "mcp-s", "serverName": "s", "disabled": false, "command": "npx", "args": ["-y", "a b"], "env": {"N": "1"}}]"#.into(),
        "[mcp_servers.\"s\"]\ncommand = 'npx'\nargs = ['-y', 'a b']\nenv = { N = 1 }".into(),
        "# mine\n- insert:\n  - id: x\n    name: '@deepseek-ai/dsh-mcp-client'\n    config: {serverName: s, transport: stdio, command: npx, args: [-y, a b], env: {N: '1'}}".into(),
        "$ claude mcp add s -e N=1 -- npx -y 'a b' # done".into(),
        "claude mcp add -e N=1 s npx -y \"a b\" -s user".into(),
        "claude mcp add --transport=stdio `\n  --env=N=1 s `\n  -- npx -y a\\ b".into(),
        "claude mcp add s npx -y 'a b' -e N=1".into(),
"claude\u{a0}mcp add s -e N=1 -- npx -y 'a\u{a0}b'".into(),
"[mcp_servers.s]\ncommand\u{a0}= 'npx'\nargs = ['-y', 'a b']\nenv.N = 1".into(),
"claude mcp add s –e N=1 —transport stdio — npx –y 'a b'".into(),
        "[ mcp_servers.s ]\ncommand = \"npx -y 'a b'\"\nargs = []\nenv.N = 1".into(),
        "s:\n\u{a0} command:\u{a0}npx\n\u{a0} args:\n\u{a0} -\u{a0}-y\n\u{a0} - a b\n\u{a0} env:\u{a0}{N: 1}".into(),
        "codex mcp add s --env N=1 -- npx -y \"a b\"".into(),
    ] {
        assert_eq!(only(&text), expected, "{text}");
    }
}

#[test]
fn command_lines_keep_windows_paths_and_take_headers() {
    let windows =
        only(r#"claude mcp add maps -- "C:\Program Files\node.exe" D:\new\maps.js "E:\data\" \\nas\share"#).definition;
    assert_eq!(windows.command, r"C:\Program Files\node.exe");
    assert_eq!(windows.args, [r"D:\new\maps.js", r"E:\data\", r"\\nas\share"]);

    let several = "claude mcp add -t http a https://a.example/sse -H 'X-Key: k: v'\n# next\nclaude mcp add b https://b.example/sse";
    let [a, b] = &parse(several).servers[..] else { panic!() };
    assert_eq!((a.definition.transport, b.definition.transport), (Transport::StreamableHttp, Transport::Sse));
    assert_eq!(a.definition.headers["X-Key"], "k: v");
    assert_eq!(only("claude mcp add d docker run -e KEY img").definition.args, ["run", "-e", "KEY", "img"]);
}

#[test]
fn a_line_may_hold_two_commands_several_headers_and_lists_of_tools() {
    let text = "claude mcp add a https://a.example -H 'A: 1' 'B: 2'; gemini mcp add --include-tools r,w b x";
    let [a, b] = &parse(text).servers[..] else { panic!() };
    assert_eq!(json!(a.definition.headers), json!({"A": "1", "B": "2"}));
    assert_eq!(
        (b.name.as_str(), json!(b.tools)),
        ("b", json!({kernel::layers::EVERYTHING: "off", "r": "on", "w": "on"}))
    );
    assert_eq!(only("npx.cmd -y pkg").definition.command, "npx.cmd");
}

#[test]
fn a_nameless_server_gets_a_guess() {
    for (text, guess) in [
        (r#"{"command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory@latest"]}"#, "memory"),
        ("KEY=1 uvx mcp-server-time", "time"),
        ("https://mcp.tides.example/mcp?key=1", "tides"),
    ] {
        assert_eq!((only(text).name.as_str(), only(text).host_name().as_str()), ("", guess));
    }
}

#[test]
fn switches_and_settings_come_along() {
    let codex = only(
        "[mcp_servers.a]\nurl = 'https://a.example/sse'\nenabled = false\ndisabled_tools = ['x']\ntool_timeout_sec = 1.5\nenv_http_headers = { K = 'V' }",
    );
    assert_eq!((codex.disabled, json!(codex.tools)), (true, json!({"x": "off"})));
    assert_eq!((codex.definition.tool_call_timeout_ms, codex.definition.headers["K"].as_str()), (Some(1500), "${V}"));
    assert_eq!(codex.definition.transport, Transport::StreamableHttp);
    let rows = "- insert: [{id: x, name: '@deepseek-ai/dsh-mcp-client', config: {serverName: s, transport: stdio, command: !!js process.env.BIN}}]\n- {id: x, name: '@deepseek-ai/dsh-mcp-client', disabled: true}";
    assert_eq!((only(rows).disabled, only(rows).definition.command.as_str()), (true, "${BIN}"));
}

#[test]
fn yaml_keeps_the_digits_as_typed_and_merges_shared_keys() {
    let text = "base: &base {command: npx, timeout: '30', disabled: yes, args: [old]}\n\
                mcpServers:\n  s:\n    <<: *base\n    args: [3.10, 0042]\n    env: {ID: 12345678901234567890123}";
    let Draft { definition, disabled, .. } = only(text);
    assert_eq!((definition.command.as_str(), definition.tool_call_timeout_ms, disabled), ("npx", Some(30_000), true));
    assert_eq!((json!(definition.args), &*definition.env["ID"]), (json!(["3.10", "0042"]), "12345678901234567890123"));
}

#[test]
fn a_code_block_inside_a_value_does_not_hide_the_servers() {
    let text = "developer_instructions = '''\nRun:\n```\nnode test.js\n```\n'''\n[mcp_servers.s]\ncommand = 'x'";
    assert_eq!(only(text).name, "s");
}

#[test]
fn a_bad_entry_is_named_with_its_line_and_the_others_are_kept() {
    let json = "```\n{\"mcpServers\": {\n\"good\": {\"command\": \"a\"},\n\"empty\": {},\n\"odd\": {\"type\": \"ws\", \"url\": \"ws://x\"},\n\"env\": {\"command\": \"a\", \"env\": {\"K\": [\"PLANTED\"]}}}}\n```";
    let toml = "\n[mcp_servers.good]\ncommand = 'a'\n[mcp_servers.empty]\n[mcp_servers.odd]\nurl = 'PLANTED'";
    for (text, bad) in [(json, &["empty", "odd", "env"][..]), (toml, &["empty", "odd"])] {
        let parsed = parse(text);
        assert_eq!((parsed.servers.len(), parsed.problems.len()), (1, bad.len()), "{parsed:?}");
        for ((problem, name), line) in parsed.problems.iter().zip(bad).zip(4..) {
            assert!(
                problem.en.starts_with(&format!("At line {line}: \"{name}\"")) && !problem.en.contains("PLANTED"),
                "{problem}"
            );
        }
    }
}

#[test]
fn broken_text_says_what_to_change() {
    for (text, words) in [
        ("{\n\"a\": {\"command\": \"C:\\x86\\a\"}}", "line 2: a backslash"),
        ("{\n\"a\"： {\"command\": \"x\"}}", "line 2: JSON needs plain"),
        ("{\"a\": {\"command\": \"x\"},\n...\n}", "line 2: remove"),
        ("\"a\": {\"args\": []}", "line 1: \"a\" needs a command"),
        ("claude mcp add a -- x 'y", "line 1: a quote"),
    ] {
        assert!(parse(text).problems[0].en.contains(words), "{:?}", parse(text));
    }
}

#[test]
fn a_configuration_without_servers_is_no_problem() {
    for text in [
        "",
        "{}",
        r#"{"theme": "dark", "mcp": {"allowed": []}}"#,
        "model = 'x'\n[tui]\na = 1",
        r#"{"name": "a package", "bugs": {"url": "https://a.example"}}"#,
        "Some words.",
    ] {
        assert_eq!(summary(text), json!([]));
    }
}

#[test]
fn placeholders_are_asked_for_and_answers_take_their_place() {
    let mut draft = only(
        r#"{"inputs": [{"id": "k", "description": "The key"}], "servers": {"s": {"command": "x",
            "args": ["${input:k}", "/path/to/dir"], "env": {"A": "<YOUR_TOKEN>", "B": "<YOUR_TOKEN>", "C": "••••••", "D": "$D"}}}}"#,
    );
    let asks = draft.asks();
    let labels: Vec<_> = asks.iter().map(|ask| (ask.label.as_str(), ask.required)).collect();
    assert_eq!(
        labels,
        [("The key", true), ("/path/to/dir", false), ("A", false), ("B", false), ("env.C", true), ("D", false)]
    );
    draft.answer(
        &asks
            .iter()
            .zip(["answer-1", "/srv", "a", "b", "c", ""])
            .map(|(ask, value)| (ask.key.clone(), value.into()))
            .collect(),
    );
    assert_eq!(draft.definition.args, ["answer-1", "/srv"]);
    assert_eq!(json!(draft.definition.env), json!({"A": "a", "B": "b", "C": "c", "D": "${D}"}));
    assert_eq!(draft.preview().args.unwrap(), ["••••••", "/srv"]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn no_damage_to_a_case_panics(case in 0..4usize, at in 0..400usize, cut in 0..30usize, junk in "[\"'\\\\{}\\[\\]:$#=`@“会\n -]{0,4}") {
        let name = ["cursor-untyped.json", "codex-config.toml", "paste-claude-mcp-add.txt", "paste-entry-without-braces.txt"][case];
        let text: Vec<_> = fixture(name).chars().collect();
        let at = at % text.len();
        let damaged: String = text[..at].iter().copied().chain(junk.chars()).chain(text.iter().copied().skip(at + cut)).collect();
        for draft in parse(&damaged).servers {
            prop_assert!(draft.preview().host_name.len() <= 32);
        }
    }
}

#[test]
fn links_listings_and_other_spellings_give_the_server_that_they_describe() {
    let escaped =
        "%7B%22name%22%3A%22beds%22%2C%22command%22%3A%22npx%22%2C%22args%22%3A%5B%22-y%22%2C%22beds%401.0.0%22%5D%7D";
    let encoded = "eyJjb21tYW5kIjoibnB4IC15IGJlZHNAMS4wLjAifQ";
    for text in [
        format!("https://cursor.com/en/install-mcp?name=beds&config={encoded}%3D%3D"),
        format!("[![Add](https://cursor.com/a.svg)](cursor://anysphere.cursor-deeplink/mcp/install?name=beds&config={encoded})"),
        format!("vscode:mcp/install?{escaped}"),
        format!("https://insiders.vscode.dev/redirect?url=vscode%3Amcp%2Finstall%3F{}", escaped.replace('%', "%25")),
        format!("<a href=\"https://vscode.dev/redirect/mcp/install?name=beds&amp;config={escaped}\">"),
        "goose://extension?cmd=npx&arg=-y&arg=beds%401.0.0&id=beds&name=Beds".into(),
        r#"kiro-cli mcp add --name beds --command npx --args "[\"-y\",\"beds@1.0.0\"]" --scope global"#.into(),
        "claude mcp add beds -e KEY=$(grep KEY .env | cut -d= -f2) -- npx -y beds@1.0.0".into(),
        r#"{"name": "com.example/beds", "packages": [{"registryType": "npm", "identifier": "beds", "version": "1.0.0"}]}"#.into(),
    ] {
        let parsed = parse(&text);
        let found = Vec::from_iter(parsed.servers.iter().map(|it| format!("{} {} {}", it.name, it.definition.command, it.definition.args.join(" "))));
        assert_eq!(found, ["beds npx -y beds@1.0.0"], "{text}: {:?}", parsed.problems);
        assert_eq!(parsed.servers[0].asks().iter().any(|ask| ask.label == "KEY"), text.contains("KEY"));
    }
    assert!(parse("https://cursor.com/install-mcp?name=beds&config=AAAA").servers.is_empty());
}

#[test]
fn dummy_values_are_asked_for_and_real_ones_are_not() {
    let asks = |value: &str| {
        let entry =
            serde_json::json!({ "url": "https://example.com/mcp", "requestInit": { "headers": { "X-Key": value } } });
        parse(&entry.to_string()).servers[0].asks().len()
    };
    for dummy in [
        "Bearer YOUR_GITHUB_PAT",
        "您的ak",
        "ak=你的密钥",
        "sk-xxxx",
        "ghp_****",
        "api_key_here",
        "在官网申请的key",
        "sk-...",
    ] {
        assert_eq!(asks(dummy), 1, "{dummy}");
    }
    for real in ["Bearer ghp_8f3kxxQ1", "yourself", "北京", "sphere"] {
        assert_eq!(asks(real), 0, "{real}");
    }
}
