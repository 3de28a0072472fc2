use base::Result;
use kernel::ops::Host;
use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

/// A host whose manager wants a restart for every change. Without a manager, a change that reaches it fails the test.
struct Loaded(Value);

impl Host for Loaded {
    fn ask(&self, task: &str, _: Value) -> Result<Value> {
        if task != "plugins.loaded" {
            assert_eq!(self.0["hasManager"], true, "{task}");
            return Ok(json!({"application": "restart-required", "cause": ""}));
        }
        Ok(self.0.clone())
    }
}

fn call(op: &str, args: Value) -> Result<Value> {
    call_on(false, op, args)
}

fn call_on(has_manager: bool, op: &str, args: Value) -> Result<Value> {
    let t = TestRoom::new();
    let manifest = json!({
        "dependencies": {"clock": "1", "later": "1", "lodash": "1", "dsh-toolroom": "1"},
        "dsh": {"profile": {"bundles": ["clock", "later", "dsh-toolroom"]}},
    });
    t.write("dsh/profiles/web/package.json", manifest.to_string());
    for name in ["clock", "later", "dsh-toolroom"] {
        let dir = format!("dsh/profiles/web/node_modules/{name}");
        t.write(
            &format!("{dir}/package.json"),
            "\u{feff}{\"version\": \"1.0.0\", \"dsh\": {\"bundle\": {\"patch\": \"p.yml\"}}}",
        );
        t.write(
            &format!("{dir}/p.yml"),
            format!("- id: tools\n  disabled: !!js a\n- insert: [{{id: {name}, name: {name}}}]"),
        );
    }
    t.write("dsh/cordis.patch.yml", "- insert:\n    - id: alarm\n      name: alarm\n");
    let entry = |id, package, provides: &[&str], needs: &[&str]| json!({"id": id, "package": package, "state": "running", "provides": provides, "needs": needs});
    let entries = [
        entry("tools", "@deepseek-ai/dsh-tools", &["tools"], &[]),
        entry("clock", "clock", &["time"], &[]),
        entry("alarm", "alarm", &[], &["time"]),
        entry("dsh-toolroom", "dsh-toolroom", &[], &[]),
    ];
    let loader = json!({"profileDir": t.path("dsh/profiles/web"), "hasManager": has_manager, "launcher": ["dsh"], "entries": entries});
    t.room.call(op, args, &Caller::new(Actor::Panel), Some(&Loaded(loader)))
}

#[test]
fn plugins_are_grouped_by_where_they_come_from() {
    let list = call("plugin.list", json!({})).unwrap();
    let rows = list["items"].as_array().unwrap().iter();
    let rows: Vec<_> =
        rows.map(|row| json!([row["id"], row["origin"], row["state"], row["readOnly"].is_null()])).collect();
    let expected = json!([
        ["clock", "bundle", "running", true],
        ["dsh-toolroom", "bundle", "running", false],
        ["later", "bundle", "needs-restart", false],
        ["alarm", "patch", "running", true],
        ["tools", "built-in", "running", false],
    ]);
    assert_eq!(json!(rows), expected);
}

#[test]
fn a_switch_that_would_break_the_host_is_refused_before_anything_is_written() {
    let code = |id: &str| call("plugin.switch", json!({"id": id, "on": false})).unwrap_err().code;
    assert_eq!(
        ["tools", "dsh-toolroom", "clock", "nope"].map(code),
        ["plugin.readOnly", "plugin.readOnly", "plugin.needed", "plugin.missing"]
    );
}

#[test]
fn only_a_package_name_reaches_the_package_manager() {
    let code = |package: &str| call("plugin.add", json!({"package": package})).unwrap_err().code;
    for given in ["", "--global", "a b", "a&calc", "a@>1", "../a", "a/b", "a.tgz", "github:a/b", "a@npm:b", "插件"] {
        assert_eq!(code(given), "args.invalid", "{given}");
    }
    assert_eq!(code(" clock@1.2.0-rc.1\n"), "plugin.exists");
}

#[test]
fn a_switch_that_takes_a_restart_says_so() {
    let receipt = call_on(true, "plugin.switch", json!({"id": "later", "on": false})).unwrap();
    assert_eq!(receipt["summary"], "Switched later off. This takes effect when DSH is restarted.");
}
