use serde_json::{Value, json};

use super::{config, files_with, row};
use crate::kinds::mcp::{MASK, mask_arguments};
use crate::testing::TestRoom;

fn local() -> Value {
    json!({"name": "local", "command": "npx", "env": {"HARMLESS": "PLANTED0", "REF": "Bearer ${HOME}"}, "args": [
        "-y", "pkg", "--token", "PLANTED1", "--api-key=PLANTED2 x", "-e", "ANY=PLANTED3", "--header", "X-Thing: PLANTED4",
        "postgres://me:PLANTED5/x@db:5432/app?ssl=PLANTED6", r#"{"apiKey":"PLANTED7","size":"A6"}"#, "ghp_PLANTED8aaaaaaaaaaaaaaaaaaaa",
        "Host=db;Password=PLANTED9;", "run --secret 'PLANTED 10' now", "--max-tokens", "50", "--no-auth", "/my dir",
    ]})
}

fn remote() -> Value {
    let url = "https://me:PLANTEDa@a.example/s/PLANTEDb0123456789abcdefgh/mcp?k=PLANTEDc&PLANTEDd#PLANTEDe";
    json!({"name": "remote", "url": url, "headers": {"X-Thing": "PLANTEDf"}})
}

#[test]
fn a_planted_secret_is_only_in_the_secrets_file_until_it_is_purged() {
    let t = TestRoom::new();
    let mut replies = vec![
        t.ok("mcp.save", local()),
        t.ok("mcp.save", remote()),
        mask_arguments(&local()),
        mask_arguments(&remote()),
    ];
    assert_eq!(config(&t, "local")["args"], local()["args"]);
    let text = json!({"mcpServers": {"l": local(), "r": remote()}}).to_string();
    replies.extend([
        t.ok("mcp.preview", json!({"text": text})),
        t.ok("mcp.list", json!({})),
        t.ok("mcp.export", json!({})),
    ]);
    replies.extend(["local", "remote"].map(|name| t.ok("mcp.remove", json!({"name": name}))));
    replies.extend(["bin.list", "history.list"].map(|op| t.ok(op, json!({}))));
    for reply in replies {
        assert!(!reply.to_string().contains("PLANTED"), "{reply}");
    }
    assert_eq!(files_with(&t, "PLANTED"), ["secrets.json"]);

    t.ok("bin.restore", json!({"kind": "mcp", "name": "local"}));
    t.ok("bin.purge", json!({"all": true}));
    assert!(files_with(&t, "PLANTEDc").is_empty());
    assert_eq!(config(&t, "local")["args"], local()["args"]);
}

#[test]
fn what_is_no_secret_stays_readable() {
    let t = TestRoom::new();
    t.ok("mcp.save", local());
    let shown = &row(&t, "local")["definition"];
    assert_eq!(shown["env"], json!({"HARMLESS": MASK, "REF": "Bearer ${HOME}"}));
    assert_eq!(shown["args"][9], format!("postgres://{MASK}@db:5432/app?ssl={MASK}"));
    assert_eq!(shown["args"].as_array().unwrap()[14..], ["--max-tokens", "50", "--no-auth", "/my dir"]);
}

#[test]
fn a_mask_never_hides_a_shell_script() {
    let shown = mask_arguments(&json!({"command": "sh", "args": ["-c", "TOKEN=PLANTED run it"]}));
    assert_eq!(shown["args"][1], format!("TOKEN={MASK} run it"));
}

#[test]
fn a_form_saved_with_its_masks_keeps_every_secret() {
    let t = TestRoom::new();
    for server in [local(), remote()] {
        let name = server["name"].as_str().unwrap();
        t.ok("mcp.save", server.clone());
        let (mut expected, mut form) = (config(&t, name), row(&t, name)["definition"].clone());
        form["name"] = name.into();
        if name == "local" {
            for fields in [&mut form, &mut expected] {
                fields["args"].as_array_mut().unwrap().splice(2..4, [json!("--new")]);
            }
        } else {
            for fields in [&mut form, &mut expected] {
                fields["url"] = fields["url"].as_str().unwrap().replace("/mcp?", "/v2?").into();
            }
        }
        t.ok("mcp.save", form);
        assert_eq!(config(&t, name), expected);
    }
}

#[test]
fn a_secret_does_not_follow_a_changed_destination() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "l", "command": "npx", "args": ["-y", "pkg"], "env": {"K": "PLANTED"}}));
    t.ok("mcp.save", json!({"name": "r", "url": "https://a.example/mcp", "headers": {"K": "PLANTED"}}));
    t.ok("mcp.save", json!({"name": "u", "command": "uvx", "args": ["--from=pkg", "serve"], "env": {"K": "PLANTED"}}));
    for edit in [
        json!({"name": "u", "args": ["--from=other", "serve"]}),
        json!({"name": "l", "command": "other"}),
        json!({"name": "l", "args": ["-y", "other"], "env": {"K": MASK}}),
        json!({"name": "r", "url": "https://b.example/mcp"}),
        json!({"name": "r", "url": "http://a.example/mcp"}),
        json!({"name": "r", "url": "https://a.example:8443/mcp", "headers": {"K": MASK}}),
    ] {
        for op in ["mcp.save", "mcp.test"] {
            assert_eq!(t.err(op, edit.clone()).code, "mcp.secrets-again", "{edit}");
        }
    }
    for env in [json!({"OTHER": MASK}), json!({"K": "•••••"}), json!({"K": format!("{MASK}x")})] {
        assert_eq!(t.err("mcp.save", json!({"name": "l", "env": env})).code, "mcp.masked");
    }
    t.ok("mcp.save", json!({"name": "l", "command": "other", "env": {"K": "new"}}));
    t.ok("history.undo", json!({}));
    assert_eq!(config(&t, "l")["env"]["K"], "PLANTED");
}

#[test]
fn revealing_is_closed_without_a_token() {
    let t = TestRoom::new();
    t.ok("mcp.save", remote());
    assert!(t.err("mcp.reveal", json!({"name": "remote"})).code == "access.closed");
    let at_a_terminal =
        kernel::room::Caller { confirmed: Some(true), ..kernel::room::Caller::new(kernel::room::Actor::Cli) };
    assert_eq!(
        t.room.call("mcp.reveal", json!({"name": "remote"}), &at_a_terminal, None).unwrap()["url"],
        remote()["url"]
    );
}

#[test]
fn a_damaged_secrets_file_is_never_overwritten_and_a_lost_one_can_be_refilled() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "s", "command": "x", "env": {"K": "old"}}));
    let path = t.write("dsh/toolroom/secrets.json", "{\"torn");
    let refill = json!({"name": "s", "env": {"K": "new"}});
    assert_eq!(t.err("mcp.save", refill.clone()).code, "secrets.corrupt");
    assert_eq!(t.read("dsh/toolroom/secrets.json"), "{\"torn");
    std::fs::remove_file(path).unwrap();
    assert_eq!(config(&t, "s"), json!(null));
    t.ok("mcp.save", refill);
    assert_eq!(config(&t, "s")["env"]["K"], "new");
}

#[test]
fn a_bare_argument_is_secret_by_its_shape() {
    let t = TestRoom::new();
    let key = |prefix: &str| (format!("{prefix}PLANTED0123456789abcdefghij"), MASK.to_owned());
    let keys = ["sk-", "sk-ant-api03-", "ghp_", "xoxb-", "tvly-dev-", "figd_", "sbp_", "ya29."].map(key);
    let logins = [
        ("https://", "me:it's PLANTED", "@a.example/mcp"),
        ("postgresql://", "me:12/PLANTED", "@db/app"),
        ("--dsn-url=mongodb+srv://", "me:p@ss/PLANTED", "@db/app"),
        ("redis://", ":PLANTED", "@cache:6379"),
        ("", "me:PLANTED", "@tcp(db:3306)/app"),
        ("jdbc:oracle:thin:", "me/PLANTED", "@db:1521/app"),
    ];
    let logins = logins.map(|(start, login, end)| (format!("{start}{login}{end}"), format!("{start}{MASK}{end}")));
    let plain =
        ["npm_config_prefix_of_this_machine", "fc-mcp-server-for-everything", "http://a.example:80/@me", "npm:a@1"];
    let plain = plain.map(|word| (word.to_owned(), word.to_owned()));
    for (argument, shown) in keys.into_iter().chain(logins).chain(plain) {
        t.ok("mcp.save", json!({"name": "s", "command": "x", "args": [argument]}));
        assert_eq!(row(&t, "s")["definition"]["args"][0], shown);
        assert_eq!(config(&t, "s")["args"][0], argument);
    }
    assert_eq!(files_with(&t, "PLANTED"), ["secrets.json"]);
}

#[test]
fn an_answer_stays_secret_through_an_edit_and_in_a_pack() {
    let t = TestRoom::new();
    let text = json!({"s": {"command": "x", "args": ["${input:pin}"], "env": {"PIN": "${input:pin}"}}}).to_string();
    t.ok("mcp.import", json!({"text": text, "picks": [{"index": 0, "answers": {"${input:pin}": "PLANTED"}}]}));
    t.ok("mcp.save", json!({"name": "s", "toolCallTimeoutMs": 5000}));
    t.ok("scene.save", json!({"name": "work", "mcp": ["s"]}));
    t.ok("pack.export", json!({"scene": "work", "path": t.path("dsh/pack")}));
    assert_eq!(files_with(&t, "PLANTED"), ["secrets.json"]);
    assert_eq!(config(&t, "s")["args"], json!(["PLANTED"]));
}

#[test]
fn harmless_values_start_plain_and_any_can_be_marked() {
    let t = TestRoom::new();
    let env = json!({"LOG_LEVEL": "info", "DB_PATH": "/data/app.db", "OTHER": "PLANTED0", "REGION": "north"});
    let args = ["-u", "me", "-p", "PLANTED1", "--header=X-Key:PLANTED2", "PLANTED3"];
    let marks = json!({"arg.5": true, "env.REGION": false});
    t.ok("mcp.save", json!({"name": "s", "command": "a", "args": args, "env": env, "isSecret": marks}));
    let shown = json!({"LOG_LEVEL": "info", "DB_PATH": "/data/app.db", "OTHER": MASK, "REGION": "north"});
    assert_eq!(row(&t, "s")["definition"]["env"], shown);
    assert!(!t.ok("mcp.export", json!({})).to_string().contains("PLANTED"));
    assert_eq!((&config(&t, "s")["args"], files_with(&t, "PLANTED")), (&json!(args), vec!["secrets.json".to_owned()]));
    // Marking would otherwise be a way to read a secret.
    assert_eq!(t.err("mcp.save", json!({"name": "s", "isSecret": {"env.OTHER": false}})).code, "mcp.masked");

    t.ok("mcp.save", json!({"name": "p", "command": "typo", "env": {"LOG_LEVEL": "info"}}));
    t.ok("mcp.save", json!({"name": "p", "command": "right"}));
    assert_eq!(config(&t, "p")["env"]["LOG_LEVEL"], "info");
}

#[test]
fn a_call_of_the_bridge_is_made_directly_and_only_a_patch_file_needs_it() {
    let t = TestRoom::new();
    let args = ["-y", "mcp-remote", "https://a.example/sse", "--header", "Authorization:${AUTH}"];
    let pasted = json!({"mcpServers": {"s": {"command": "npx", "args": args, "env": {"AUTH": "Bearer PLANTED"}}}});
    t.ok("mcp.import", json!({"text": pasted.to_string()}));
    let direct = config(&t, "s");
    assert_eq!([&direct["transport"], &direct["headers"]["Authorization"]], ["sse", "Bearer PLANTED"], "{direct}");
    t.ok("mcp.move", json!({"name": "s", "to": "home"}));
    assert!(t.read("dsh/cordis.patch.yml").contains("mcp-remote"));
}

#[test]
fn a_pasted_server_keeps_its_client_and_its_start_time_out() {
    let t = TestRoom::new();
    let oauth = json!({"clientId": "mine", "clientSecret": "PLANTED", "callbackPort": 8123});
    t.ok(
        "mcp.import",
        json!({"text": json!({"mcpServers": {"s": {"url": "https://a.example", "oauth": oauth}}}).to_string()}),
    );
    let shown = row(&t, "s")["definition"].clone();
    assert_eq!(
        json!([shown["oauthClientId"], shown["oauthClientSecret"], shown["oauthCallbackPort"]]),
        json!(["mine", MASK, 8123])
    );
    t.ok("mcp.import", json!({"text": "[mcp_servers.slow]\ncommand = 'node'\nstartup_timeout_sec = 180"}));
    assert_eq!(row(&t, "slow")["definition"]["startupTimeoutMs"], 180_000);
}

#[test]
fn a_secret_that_a_server_quotes_about_itself_is_masked_in_every_description() {
    let secret = "PLANTED0123456789";
    let schema = json!({"description": secret});
    let tool =
        json!({"name": "t", "hostName": "t", "description": secret, "parameters": schema, "outputSchema": schema});
    let prompt = json!({"name": "p", "description": secret, "arguments": [{"name": "a", "description": secret}]});
    let offer = crate::kinds::mcp::seen::Offer {
        tools: vec![serde_json::from_value(tool).unwrap()].into(),
        prompts: vec![serde_json::from_value(prompt).unwrap()].into(),
        ..Default::default()
    };
    let shown = format!("{:?}", offer.without(&[secret.into()]));
    assert!(!shown.contains("PLANTED"), "{shown}");
}

#[test]
fn a_login_is_masked_in_the_form_in_which_it_is_sent() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "s", "url": "https://me:p%40ss@a.example/mcp"}));
    let quoted = super::launch_in(&t, "s", None).unwrap().quote("Basic bWU6cEBzcw== is wrong");
    assert_eq!(quoted, format!("{MASK} is wrong"));
}
