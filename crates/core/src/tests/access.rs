use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

const TOKEN: &str = "correct horse";

fn guarded_room() -> TestRoom {
    let t = TestRoom::new();
    t.ok("access.set", json!({"token": TOKEN}));
    t
}

fn with_token(actor: Actor, token: &str) -> Caller {
    Caller { token: Some(token.into()), ..Caller::new(actor) }
}

/// The error's code, or "ok".
fn code(t: &TestRoom, caller: &Caller, op: &str, args: Value) -> String {
    t.room.call(op, args, caller, None).map_or_else(|error| error.code.to_string(), |_| "ok".into())
}

fn write(t: &TestRoom, caller: &Caller) -> String {
    code(t, caller, "scene.save", json!({"name": "work"}))
}

fn signed_in(t: &TestRoom) -> Caller {
    let pass = t.ok("access.signIn", json!({"token": TOKEN}))["pass"].as_str().map(String::from);
    Caller { pass, ..Caller::new(Actor::Panel) }
}

#[test]
fn http_writes_need_the_token_and_reads_do_not() {
    let t = guarded_room();
    for actor in [Actor::Panel, Actor::Menu, Actor::Script] {
        assert_eq!(write(&t, &Caller::new(actor)), "access.needed");
        assert_eq!(write(&t, &with_token(actor, "correct hors")), "access.wrong");
        assert_eq!(code(&t, &Caller::new(actor), "scene.list", json!({})), "ok");
        assert_eq!(code(&t, &Caller::new(actor), "persona.find", json!({})), "access.needed", "it reads others' files");
    }
    assert_eq!(write(&t, &with_token(Actor::Script, " correct horse\n")), "ok");
    assert_eq!(write(&t, &Caller::new(Actor::Cli)), "ok");
}

#[test]
fn no_operation_looks_at_a_path_without_the_token() {
    let t = guarded_room();
    let path = t.write("outside/chat.jsonl", "{}");
    let table = t.ok("ops.describe", json!({}));
    let takes = |op: &Value, name: &str| {
        let args = op["args"].as_str().unwrap();
        let fields = table["types"][args].as_str().unwrap_or(args).replace('?', "");
        fields.contains(&format!(" {name}: ")) || fields.contains(&format!("\n{name}: "))
    };
    let takes_a_path =
        |op: &&Value| op["internal"] == false && ["path", "paths", "folder"].iter().any(|it| takes(op, it));
    let ops: Vec<_> = table["ops"].as_array().unwrap().iter().filter(takes_a_path).collect();
    assert!(ops.len() > 15);
    for op in ops {
        let all = json!({"path": path, "paths": [path], "folder": path, "name": "x", "scene": "x", "ids": ["x"]});
        let args = all.as_object().unwrap().clone().into_iter().filter(|(name, _)| takes(op, name)).collect();
        let name = op["name"].as_str().unwrap();
        let code = code(&t, &Caller::new(Actor::Panel), name, Value::Object(args));
        // Its path only chooses among the skills that are listed.
        let expected = if name == "skill.get" { "skill.missing" } else { "access.needed" };
        assert_eq!(code, expected, "{name}");
    }
}

#[test]
fn only_a_hash_is_stored() {
    let t = guarded_room();
    for entry in walkdir::WalkDir::new(&t.room.home.data).into_iter().flatten().filter(|e| e.file_type().is_file()) {
        let bytes = std::fs::read(entry.path()).unwrap();
        assert!(memchr::memmem::find(&bytes, TOKEN.as_bytes()).is_none(), "{:?}", entry.path());
    }
}

#[test]
fn a_pass_lapses_with_the_host_and_with_the_token() {
    let mut t = guarded_room();
    let before_restart = signed_in(&t);
    assert_eq!(write(&t, &before_restart), "ok");
    t.reopen(|_| {});
    assert_eq!(write(&t, &before_restart), "access.needed");
    let browser = signed_in(&t);
    assert_eq!(code(&t, &browser, "access.set", json!({"token": "另一个足够长的令牌", "current": TOKEN})), "ok");
    assert_eq!(write(&t, &browser), "access.needed");
}

#[test]
fn changing_switching_off_and_deleting_ask_for_the_current_token() {
    let changes = [
        ("access.set", json!({"token": "something else"})),
        ("access.switch", json!({"on": false})),
        ("access.remove", json!({})),
    ];
    for ((op, mut args), state) in changes.into_iter().zip(["on", "off", "none"]) {
        let t = guarded_room();
        let browser = signed_in(&t);
        assert_eq!(code(&t, &browser, op, args.clone()), "access.current");
        args["current"] = json!("a wrong guess");
        assert_eq!(code(&t, &browser, op, args.clone()), "access.wrong");
        args["current"] = json!(TOKEN);
        assert_eq!(code(&t, &browser, op, args), "ok");
        assert_eq!(t.ok("access.get", json!({}))["state"], state);
        assert_eq!(write(&t, &Caller::new(Actor::Script)) == "ok", state != "on");
    }
}

#[test]
fn undo_never_takes_the_token_away() {
    let t = guarded_room();
    code(&t, &Caller::new(Actor::Cli), "history.undo", json!({}));
    assert_eq!(t.ok("access.get", json!({}))["state"], "on");
}

#[test]
fn sensitive_operations_refuse_a_model_and_an_unattended_cli() {
    let t = TestRoom::new();
    let set = |caller: &Caller| code(&t, caller, "access.set", json!({"token": TOKEN}));
    let at_terminal = Caller { confirmed: Some(true), ..Caller::new(Actor::Cli) };
    assert_eq!(set(&Caller::new(Actor::Model)), "access.forbidden");
    assert_eq!(set(&with_token(Actor::Cli, "made up by the agent")), "access.confirm");
    assert_eq!(set(&at_terminal), "ok");
    assert_eq!(set(&with_token(Actor::Cli, "made up by the agent")), "access.wrong");
    assert_eq!(set(&with_token(Actor::Cli, TOKEN)), "ok");
    assert_eq!(code(&t, &at_terminal, "access.remove", json!({})), "ok");
}

#[test]
fn a_supplied_token_outranks_the_stored_one_for_as_long_as_it_is_supplied() {
    let mut t = guarded_room();
    t.shim("host.start", json!({"token": "from the config", "tokenSource": "config"}));
    assert_eq!(t.ok("access.get", json!({})), json!({"state": "on", "source": "config"}));
    assert_eq!(write(&t, &with_token(Actor::Script, TOKEN)), "access.wrong");
    assert_eq!(write(&t, &with_token(Actor::Script, "from the config")), "ok");
    t.reopen(|_| {});
    assert_eq!(code(&t, &with_token(Actor::Cli, "from the config"), "access.remove", json!({})), "access.supplied");
    t.shim("host.start", json!({}));
    assert_eq!(code(&t, &with_token(Actor::Cli, "from the config"), "access.remove", json!({})), "access.wrong");
    assert_eq!(write(&t, &with_token(Actor::Script, TOKEN)), "ok");
}

#[test]
fn a_damaged_token_file_refuses_writes() {
    let t = guarded_room();
    for damaged in ["", "{\"stored\": 3}", "{\"stred\": {}}"] {
        t.write("dsh/toolroom/access.json", damaged);
        assert_eq!(write(&t, &Caller::new(Actor::Script)), "access.corrupt");
    }
}

#[test]
fn guessing_is_cut_off_and_a_signed_in_browser_goes_on() {
    let t = guarded_room();
    let browser = signed_in(&t);
    let codes: Vec<_> = (0..31).map(|n| write(&t, &with_token(Actor::Script, &format!("guess {n}")))).collect();
    assert_eq!(codes[29..], ["access.wrong", "access.throttled"]);
    assert_eq!(write(&t, &browser), "ok");
}

#[test]
fn a_token_that_is_short_or_has_two_lines_is_refused() {
    let t = TestRoom::new();
    for token in ["short", "        ", "first line\nsecond line"] {
        assert_eq!(t.err("access.set", json!({"token": token})).code, "args.invalid");
    }
}
