use serde_json::{Value, json};

use super::findings::{subcommands_in, version_in};
use crate::testing::TestRoom;

fn row(room: &TestRoom, name: &str) -> Value {
    let rows = room.ok("cli.list", json!({}));
    rows["items"].as_array().unwrap().iter().find(|row| row["name"] == name).cloned().unwrap_or_default()
}

fn announced(room: &TestRoom, session: &str) -> String {
    let caller = kernel::room::Caller::new(kernel::room::Actor::Shim);
    room.room
        .read(&caller, |view| super::context(&kernel::audience::Audience::load(view, session)?))
        .unwrap()
        .unwrap_or_default()
        .body
}

#[test]
fn help_is_read_in_the_forms_that_tools_print() {
    for (help, names) in [
        (
            "Usage: x\n\nCommands:\n  add     Adds\n          more words\n  rm, r   Removes\n\nOptions:\n  help  no",
            "add rm",
        ),
        ("Available Commands:\n  auth:login  In\n\nFlags:\n  -h", "auth:login"),
        ("CORE COMMANDS\n  auth:  In\n  pr:    Pull\n\nFLAGS\n  version x\nEXTRA COMMANDS\n  api:  A", "auth pr api"),
        (
            "These are common commands used in various situations:\n\nstart (see: x)\n   clone   C\n\nwork\n   add  A",
            "clone add",
        ),
        (
            "All commands:\n\n    access, adduser, audit, bugs,\n    ci, config, dedupe, diff",
            "access adduser audit bugs ci config dedupe diff",
        ),
        ("可用命令：\n  sync  同步", "sync"),
        ("Usage: x [options]\n  file   A file", ""),
    ] {
        assert_eq!(subcommands_in(help).join(" "), names, "{help}");
    }
    assert_eq!(version_in("gh version 2.63.0 (2024-11-27)").unwrap(), "2.63.0");
    assert_eq!(version_in("v1.2.0-rc.1.").unwrap(), "1.2.0-rc.1");
}

#[test]
fn a_tool_is_announced_only_where_it_is_on_and_only_if_it_is_there() {
    let room = TestRoom::new();
    room.ok("cli.save", json!({"name": "absent", "command": "no-such-program-here"}));
    assert_eq!((&row(&room, "git")["state"], &row(&room, "git")["installed"]), (&json!("off"), &json!(true)));
    room.ok("switch.set", json!({"layer": {"session": "a"}, "kind": "cli", "ids": ["git", "absent"], "state": "on"}));
    assert_eq!(announced(&room, "a"), "Command-line tools you can run here:\n- `git`: Version control");
    assert_eq!(announced(&room, "b"), "");
    assert_eq!(room.err("cli.probe", json!({"name": "absent"})).code, "cli.not-installed");
    room.ok("cli.remove", json!({"name": "absent"}));
    assert!(row(&room, "absent").is_null());
}

#[test]
fn a_command_line_or_a_key_is_not_stored() {
    let room = TestRoom::new();
    for command in ["git status", "a;b", "$(id)", "-rf", "../x", "/bin/sh -c x"] {
        assert_eq!(room.err("cli.save", json!({"name": "x", "command": command})).code, "args.invalid", "{command}");
    }
    let failure = room.err("cli.save", json!({"name": "x", "keyVariable": "sk-secret"}));
    assert!(!failure.message.en.contains("secret"));
    for (variable, state) in [("DSH_HOME", "present"), ("UNSET_KEY", "missing")] {
        room.ok("cli.save", json!({"name": "x", "keyVariable": variable}));
        assert_eq!(row(&room, "x")["apiKey"], state);
    }
}

#[test]
fn a_probe_of_real_git_finds_its_version_and_subcommands() {
    let room = TestRoom::new();
    room.ok("cli.probe", json!({"name": "git"}));
    let found = &row(&room, "git")["probe"];
    assert!(
        found["version"].as_str().unwrap().contains('.')
            && found["subcommands"].as_array().unwrap().contains(&json!("clone"))
    );
}

#[cfg(unix)]
mod scripts {
    use super::*;

    fn wrapping_skill(room: &TestRoom, command: &str) {
        let mark = format!("touch '{}'", room.path("ran").display());
        room.write("dsh/skills/news/SKILL.md", "---\nname: news\ndescription: x\n---\n");
        let run = format!(
            "#!/bin/sh\ndefaultCliCommandName=\"{command}\"\n{mark}\nprintf 'Commands:\\n  hot  H\\n  find  F\\n'\n"
        );
        room.write("dsh/skills/news/scripts/run-cli.sh", run);
        let state = json!({
            "cliExists": "true",
            "platform": {"cliPath": "/opt/news-cli"},
            "update": {"needUpdate": "true"},
            "apiKey": {"status": "error", "present": true, "error": "bad key sk-secret"},
        });
        room.write(
            "dsh/skills/news/scripts/cli-state.sh",
            format!("{mark}\necho 'Checking {{…}}'\necho '{state}'\nexit 3\n"),
        );
    }

    #[test]
    fn a_wrapped_tool_is_found_without_running_and_probed_on_request() {
        let room = TestRoom::new();
        wrapping_skill(&room, "news-cli");
        room.ok("switch.set", json!({"kind": "cli", "ids": ["news-cli"], "state": "on"}));
        assert_eq!(
            (&row(&room, "news-cli")["origin"], &row(&room, "news-cli")["installed"]),
            (&json!("skill"), &json!(false))
        );
        assert!(announced(&room, "a").ends_with("- `news-cli`: load the skill `news` first"));
        assert!(!room.path("ran").exists());

        let probed = room.ok("cli.probe", json!({"name": "news-cli"}));
        let facts =
            ["/installed", "/path", "/apiKey", "/probe/updateDue", "/probe/subcommands"].map(|at| probed.pointer(at));
        assert_eq!(json!(facts), json!([true, "/opt/news-cli", "invalid", true, ["hot", "find"]]));
        assert!(!probed.to_string().contains("sk-secret") && row(&room, "news-cli") == probed);

        room.ok("switch.set", json!({"kind": "skill", "ids": ["news"], "state": "off"}));
        assert_eq!(announced(&room, "a"), "");
    }

    #[test]
    fn a_skill_names_neither_a_command_line_nor_another_tools_row() {
        let room = TestRoom::new();
        wrapping_skill(&room, "x; touch y");
        assert_eq!(row(&room, "news")["command"], "news");
        wrapping_skill(&room, "git");
        assert_eq!(
            (&row(&room, "git")["origin"], &row(&room, "git@news")["origin"]),
            (&json!("well-known"), &json!("skill"))
        );
    }
}
