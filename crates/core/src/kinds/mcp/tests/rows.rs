use serde_json::{Value, json};

use super::{config, files_with, names, row};
use crate::kinds::mcp::MASK;
use crate::testing::TestRoom;

const HOME: &str = "dsh/cordis.patch.yml";
const PROFILE: &str = "dsh/profiles/web/cordis.patch.yml";
const ROWS: &str = "# mine
- insert:
    - id: wiki # keep
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: wiki
        transport: stdio
        command: wiki-mcp
        args: [--root, 'My Wiki', --token, PLANTED1]
        env:
          KEY: PLANTED2
          REF: !!js '`Bearer ${process.env.HOME}`'
    - id: code
      name: '@deepseek-ai/dsh-mcp-client'
      config: {serverName: code, transport: stdio, command: !!js dshHomePath('x'), env: {A: '${literal}'}}

- id: code
  disabled: true
";

fn with_rows() -> TestRoom {
    let t = TestRoom::new();
    t.write(HOME, ROWS);
    t.write(PROFILE, "# stock\n[]\n");
    t
}

#[test]
fn rows_are_listed_masked_and_a_disabled_one_is_off() {
    let t = with_rows();
    assert_eq!(
        [&row(&t, "wiki")["origin"], &row(&t, "wiki")["state"], &row(&t, "code")["state"]],
        ["home", "on", "off"]
    );
    assert_eq!(row(&t, "wiki")["definition"]["env"], json!({"KEY": MASK, "REF": "Bearer ${HOME}"}));
    t.ok("switch.set", json!({"kind": "mcp", "ids": ["wiki"], "state": "off"}));
    t.ok("mcp.save", json!({"name": "wiki", "note": "n"}));
    assert_eq!(t.read(HOME), ROWS);
}

#[test]
fn an_edit_changes_only_what_was_edited_and_undo_restores_every_byte() {
    let t = with_rows();
    for name in ["wiki", "code"] {
        let mut form = row(&t, name)["definition"].clone();
        form["name"] = name.into();
        t.ok("mcp.save", form);
    }
    assert_eq!(t.read(HOME), ROWS);
    t.ok("mcp.save", json!({"name": "wiki", "args": ["--root", "!!js evil()", "--token", MASK]}));
    t.ok("mcp.rename", json!({"name": "code", "to": "tools"}));
    t.ok("mcp.disableRow", json!({"name": "tools", "disabled": false}));
    let expected = ROWS.replace("'My Wiki'", "\"!!js evil()\"").replace("serverName: code", "serverName: \"tools\"");
    assert_eq!(t.read(HOME), expected.replace("disabled: true", "disabled: false"));
    assert_eq!(files_with(&t, "PLANTED"), ["cordis.patch.yml"]);
    for _ in 0..3 {
        t.ok("history.undo", json!({}));
    }
    assert_eq!(t.read(HOME), ROWS);
}

#[test]
fn a_row_moves_to_the_store_and_on_to_the_other_file() {
    let t = with_rows();
    let shown = row(&t, "wiki")["definition"].clone();
    t.ok("mcp.move", json!({"name": "wiki", "to": "store"}));
    assert_eq!(files_with(&t, "PLANTED"), ["secrets.json"]);
    assert_eq!(config(&t, "wiki")["env"]["REF"], format!("Bearer {}", t.path("home").display()));
    t.ok("mcp.move", json!({"name": "wiki", "to": "profile"}));
    assert!(t.read(PROFILE).starts_with("# stock\n- insert:\n    - id: \"mcp-server-wiki\"\n"), "{}", t.read(PROFILE));
    assert_eq!(row(&t, "wiki")["definition"]["args"], shown["args"]);
    assert_eq!(row(&t, "wiki")["definition"]["env"]["REF"], "Bearer ${HOME:-}");

    assert_eq!(t.err("mcp.move", json!({"name": "code", "to": "store"})).code, "mcp.patch-only");
    t.ok("mcp.move", json!({"name": "code", "to": "profile"}));
    let written = ROWS.lines().find(|line| line.contains("dshHomePath")).unwrap();
    assert!(t.read(PROFILE).contains(written), "{}", t.read(PROFILE));
    assert_eq!((t.read(HOME).trim(), &row(&t, "code")["rowDisabled"]), ("# mine\n[]", &json!(true)));
}

#[test]
fn a_move_into_a_patch_file_names_the_variables_that_the_row_will_lack() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "s", "command": "x", "env": {"A": "${STORED_KEY}", "B": "${HOME}"}}));
    assert_eq!(
        t.ok("mcp.move", json!({"name": "s", "to": "home"}))["summary"],
        "Moved server \"s\" to the home patch file. \"s\" needs STORED_KEY in DSH's environment, as a row cannot read \
         DSH's stored credentials."
    );
}

#[test]
fn a_deleted_row_comes_back_from_the_bin_with_its_secrets() {
    let t = with_rows();
    t.ok("mcp.remove", json!({"name": "wiki"}));
    assert_eq!(names(&t, json!({})), json!(["code"]));
    t.ok("bin.restore", json!({"kind": "mcp", "name": "wiki"}));
    assert_eq!(config(&t, "wiki")["env"]["KEY"], "PLANTED2");
}

#[test]
fn a_change_that_the_host_rejects_is_rolled_back_whole() {
    struct Rejecting;
    impl kernel::ops::Host for Rejecting {
        fn ask(&self, _: &str, _: Value) -> base::Result<Value> {
            Ok("rejected".into())
        }
    }
    let t = with_rows();
    t.ok("mcp.save", json!({"name": "s", "command": "x"}));
    let failure = t.room.call(
        "mcp.move",
        json!({"name": "s", "to": "home"}),
        &kernel::room::Caller::new(kernel::room::Actor::Panel),
        Some(&Rejecting),
    );
    assert_eq!(failure.unwrap_err().code, "patch.rejected");
    assert_eq!((t.read(HOME).as_str(), &row(&t, "s")["origin"]), (ROWS, &json!("store")));
}

#[test]
fn five_backups_are_kept_and_one_replaces_a_broken_file() {
    let t = with_rows();
    for ms in 1..=7 {
        t.ok("mcp.save", json!({"name": "wiki", "toolCallTimeoutMs": ms}));
    }
    let backups = t.ok("patch.backups", json!({}));
    assert_eq!(backups["total"], 5);
    #[cfg(unix)]
    for file in std::fs::read_dir(t.path("dsh/toolroom/patch-backups/home")).unwrap() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.unwrap().metadata().unwrap()) & 0o777, 0o600);
    }
    let before_the_last = t.read(HOME).replace("Ms: 7", "Ms: 6");
    t.write(HOME, "- a: [PLANTED3\n");
    t.ok("mcp.save", json!({"name": "stored", "command": "x"}));
    assert_eq!(t.ok("mcp.list", json!({}))["problems"][0]["code"], "patch.syntax");
    assert_eq!(t.err("mcp.move", json!({"name": "stored", "to": "home"})).code, "patch.syntax");
    t.ok("bin.purge", json!({"all": true}));
    t.ok("patch.restore", json!({"id": backups["items"][0]["id"]}));
    assert_eq!((t.read(HOME), files_with(&t, "PLANTED")), (before_the_last, vec!["cordis.patch.yml".into()]));
    t.ok("patch.clean", json!({}));
    assert_eq!(t.ok("patch.backups", json!({}))["total"], 0);
}

#[test]
fn nothing_is_written_that_would_stop_the_boot_or_lose_bytes() {
    let t = with_rows();
    t.ok("mcp.move", json!({"name": "code", "to": "profile"}));
    let oldest = t.ok("patch.backups", json!({}))["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|b| b["level"] == "home")
        .unwrap()
        .clone();
    assert_eq!(t.err("patch.restore", json!({"id": oldest["id"]})).code, "patch.duplicate");
    t.write(HOME, [ROWS.as_bytes(), b"# \xd6\xd0\xce\xc4\n"].concat());
    assert_eq!(t.err("mcp.save", json!({"name": "wiki", "cwd": "y"})).code, "patch.encoding");
    t.write(HOME, ROWS.replace("serverName: wiki", ""));
    assert!(
        t.ok("mcp.list", json!({}))["problems"][0]["message"].as_str().unwrap().contains("line 3: this server has no")
    );
    t.write(HOME, "# only a comment\n");
    assert_eq!(t.ok("mcp.list", json!({}))["problems"][0]["code"], "patch.empty");
}

#[test]
fn a_bundle_row_is_read_only_and_a_lock_covers_rows() {
    let t = with_rows();
    let bundled = json!({"serverName": "b", "transport": "stdio", "command": "x"});
    t.shim("mcp.hostRows", json!({"rows": [{"id": "b", "name": "b", "disabled": false, "config": bundled}]}));
    assert_eq!(t.err("mcp.save", json!({"name": "b", "cwd": "y"})).code, "mcp.read-only");
    assert_eq!(t.err("mcp.remove", json!({"name": "b"})).code, "mcp.read-only");
    t.ok("layer.lock", json!({"layer": {"session": "s"}}));
    assert_eq!(t.err("mcp.save", json!({"name": "wiki", "cwd": "y"})).code, "layer.locked");
}

#[test]
fn while_a_patch_file_has_an_error_its_rows_are_not_taken_for_a_plugins() {
    let t = with_rows();
    let loaded = json!({"serverName": "wiki", "transport": "stdio", "command": "wiki-mcp"});
    t.shim("mcp.hostRows", json!({"rows": [{"id": "wiki", "name": "wiki", "disabled": false, "config": loaded}]}));
    t.write(HOME, "- insert: [\n");
    assert_eq!((&row(&t, "wiki")["origin"], &row(&t, "wiki")["isWritable"]), (&json!("unread"), &json!(false)));
    let cause = t.ok("mcp.list", json!({}))["problems"][0]["code"].clone();
    assert_eq!(json!(t.err("mcp.save", json!({"name": "wiki", "cwd": "y"})).code), cause);
    assert_eq!(json!(t.err("mcp.remove", json!({"name": "wiki"})).code), cause);
    let notes = t.ok("snapshot.export", json!({}))["notes"].to_string();
    assert!(notes.contains("servers in patch files are not included") && notes.contains("cordis.patch.yml"), "{notes}");
}

#[test]
fn the_home_folder_moves_out_and_back() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "s", "command": "x", "args": ["--root=${userHome}/notes"]}));
    for to in ["home", "store"] {
        t.ok("mcp.move", json!({"name": "s", "to": to}));
    }
    assert_eq!(row(&t, "s")["definition"]["args"], json!(["--root=${userHome}/notes"]));
}

#[test]
fn a_backup_of_only_comments_is_restored_as_a_file_that_boots() {
    let t = TestRoom::new();
    t.write(HOME, "# - insert: [{id: old}]\n");
    t.ok("mcp.save", json!({"name": "s", "command": "x"}));
    t.ok("mcp.move", json!({"name": "s", "to": "home"}));
    t.ok("patch.restore", json!({"id": t.ok("patch.backups", json!({}))["items"][0]["id"]}));
    assert_eq!(t.read(HOME), "# - insert: [{id: old}]\n\n[]\n");
}

#[test]
fn a_file_that_the_host_cannot_decode_is_a_problem() {
    let t = TestRoom::new();
    t.write(HOME, format!("\u{feff}{ROWS}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(t.ok("mcp.list", json!({}))["problems"][0]["code"], "patch.encoding");
}

#[test]
fn a_value_that_the_host_refuses_is_named() {
    let t = with_rows();
    assert_eq!(t.ok("mcp.list", json!({}))["problems"], json!([]));
    for (sound, typed, key) in [
        ("serverName: wiki", "serverName: My Wiki", "serverName"),
        ("transport: stdio\n", "transport: http\n", "transport"),
        ("command: wiki-mcp", "url: https://a.example", "command"),
        ("--root", "8080", "args"),
        ("KEY: PLANTED2", "PORT: 8080", "env"),
        ("command: wiki-mcp", "command: x\n        toolCallTimeoutMs: '5000'", "toolCallTimeoutMs"),
    ] {
        t.write(HOME, ROWS.replace(sound, typed));
        let message = t.ok("mcp.list", json!({}))["problems"][0]["message"].to_string();
        assert!(message.contains("line 3") && message.contains(&format!("Its {key} must")), "{typed}: {message}");
    }
}

#[test]
fn a_server_that_moves_out_starts_as_it_did() {
    let t = TestRoom::new();
    t.ok("mcp.save", json!({"name": "local", "command": "~/bin/x", "cwd": "~"}));
    t.ok("mcp.save", json!({"name": "web", "url": "https://me:pw@a.example/mcp"}));
    t.ok("mcp.save", json!({"name": "stays", "url": "https://me:${PW}@a.example/mcp"}));
    for name in ["local", "web"] {
        t.ok("mcp.move", json!({"name": name, "to": "home"}));
    }
    let (local, web) = (t.server_in_clear("local"), t.server_in_clear("web"));
    assert_eq!([local.command, local.cwd], ["${userHome}/bin/x", "${userHome}"]);
    assert_eq!([&web.url, &web.headers["Authorization"]], ["https://a.example/mcp", "Basic bWU6cHc="]);
    assert_eq!(t.err("mcp.move", json!({"name": "stays", "to": "home"})).code, "mcp.store-only");
}

#[test]
fn a_row_that_would_stop_the_boot_is_not_enabled() {
    let (t, rows) = (TestRoom::new(), ROWS.replace("A: '${literal}'", "PORT: 8080"));
    t.write(HOME, &rows);
    assert_eq!(t.err("mcp.disableRow", json!({"name": "code", "disabled": false})).code, "patch.invalid");
    assert_eq!(t.read(HOME), rows);
}

#[test]
fn comments_stay_with_what_they_are_about() {
    let rows = "# mine

# about wiki
- insert:
    - id: wiki
      name: '@deepseek-ai/dsh-mcp-client'
      disabled: true # for now
      config:
        serverName: wiki
        transport: stdio
        command: wiki-mcp
        args:
          - --fast # quick
          - --safe # careful
        env:
          LOG_LEVEL: info # chatty
";
    let t = with_rows();
    t.write(HOME, rows);
    t.ok("mcp.save", json!({"name": "wiki", "args": ["--new", "--safe"], "env": {"LOG": "info"}}));
    t.ok("mcp.save", json!({"name": "wiki", "args": ["--safe", "--last"]}));
    t.ok("mcp.disableRow", json!({"name": "wiki", "disabled": false}));
    t.ok("mcp.move", json!({"name": "wiki", "to": "profile"}));
    let moved = t.read(PROFILE);
    for kept in ["# about wiki\n- insert:", "# for now", "- --safe # careful", "LOG: info # chatty"] {
        assert!(moved.contains(kept), "{kept} in {moved}");
    }
    assert!(t.read(HOME).starts_with("# mine") && !t.read(HOME).contains("wiki"));
}

#[test]
fn a_fallback_without_brackets_is_not_misread() {
    let shown = |expression: &str| {
        let t = TestRoom::new();
        t.write(HOME, ROWS.replace("command: wiki-mcp", &format!("command: !!js '{expression}'")));
        row(&t, "wiki")["definition"]["command"].as_str().unwrap().to_owned()
    };
    assert_eq!(shown(r#"(process.env.BIN || "wiki") + "-mcp""#), "${BIN:-wiki}-mcp");
    assert_eq!(shown(r#"process.env.BIN || "wiki""#), "${BIN:-wiki}");
    assert!(shown(r#"process.env.BIN || "wiki" + "-mcp""#).starts_with("!!js"));
}

#[test]
fn a_rows_text_never_becomes_a_placeholder() {
    use crate::kinds::mcp::placeholder::{Piece, escape, pieces};
    for text in ["{env:HOME}", "a{file:b}c", "${env:HOME}", "$${HOME}", "${{}", "$ {env:A}${B}{{env:C}}"] {
        let escaped = escape(text);
        let literal = |piece| if let Piece::Literal(part) = piece { part } else { "a placeholder" };
        assert_eq!(String::from_iter(pieces(&escaped).into_iter().map(literal)), text);
    }
}
