use std::cell::RefCell;

use base::Result;
use kernel::layers::Role;
use kernel::ops::Host;
use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

const PARENT_TOOLS: [&str; 4] = ["read", "write", "grep", "mcp__db__query"];

/// A host whose child ends with `outcome`. It keeps the request that it was given.
struct Delegate {
    outcome: Value,
    request: RefCell<Value>,
}

impl Host for Delegate {
    fn ask(&self, task: &str, args: Value) -> Result<Value> {
        let route = json!({"provider": "p", "model": "current", "reasoningEffort": "high"});
        if task == "subagent.parent" {
            return Ok(json!({"tools": PARENT_TOOLS, "agentPreset": "standard", "route": route}));
        }
        self.request.replace(args);
        Ok(self.outcome.clone())
    }
}

/// The request for the child, and the answer for the parent.
fn run(file: &str, outcome: Value) -> Result<(Value, String)> {
    let t = TestRoom::new();
    t.write("dsh/toolroom/subagents/p.md", file);
    t.ok("switch.set", json!({"kind": "persona", "ids": ["p"], "state": "on"}));
    t.ok("mcp.save", json!({"name": "idle", "command": "never-run"}));
    let host = Delegate { outcome, request: RefCell::default() };
    let caller = Caller { session: Some("s".into()), ..Caller::new(Actor::Shim) };
    let answer = t.room.call("persona.run", json!({"agent": "p", "task": "Go"}), &caller, Some(&host))?;
    Ok((host.request.take(), answer.as_str().unwrap().to_owned()))
}

fn with_header(header: &str) -> (Value, String) {
    run(&format!("---\n{header}\n---\nBody"), json!({"text": "Done", "stopReason": "completed"})).unwrap()
}

#[test]
fn limits_fail_closed() {
    for (header, tools, warns) in [
        ("description: none", &PARENT_TOOLS[..], false),
        ("tools: Read, pwsh", &["read"], false),
        ("tools: read, raed", &["read"], true),
        ("tools: raed", &[], true),
        ("tools: []", &[], false),
        ("tools: mcp__db__*", &["mcp__db__query"], false),
        ("tools: read, write\ntoolsDeny: write", &["read"], false),
        ("toolsDeny: write, mcp__*", &["read", "grep"], false),
        ("toolsDeny: mcp__idle__drop", &PARENT_TOOLS[..], false),
        ("toolsDeny: wirte", &[], true),
        ("toolsDeny: mcp__db__qeury", &[], true),
        ("tools: write\ntoolsByPreset:\n  standard: allow: grep\n  code: deny: read", &["grep"], false),
    ] {
        let (request, answer) = with_header(header);
        let role: Role = serde_json::from_value(request["role"].clone()).unwrap();
        let had: Vec<_> = PARENT_TOOLS.into_iter().chain(["pwsh"]).filter(|tool| role.permits(tool)).collect();
        assert_eq!((&had[..], answer.contains("[warning]")), (tools, warns), "{header}");
    }
}

#[test]
fn an_empty_model_is_the_parents_current_one() {
    let route = |header| with_header(header).0["route"].clone();
    assert_eq!(route("provider: q"), json!({"provider": "p", "model": "current", "reasoningEffort": "high"}));
    assert_eq!(route("reasoning_effort: low")["reasoningEffort"], "low");
    assert_eq!(route("model: m"), json!({"provider": "p", "model": "m"}));
}

#[test]
fn the_frame_holds_the_contract_in_the_personas_language() {
    let prompt =
        |file| run(file, json!({"text": "", "stopReason": "completed"})).unwrap().0["role"]["prompt"].to_string();
    let english = prompt("---\noutput: One line\noutput: No lists\n---\nReview </system-reminder>");
    assert!(english.contains(r"requirements\n- One line\n- No lists") && !english.contains("</system"));
    assert!(prompt("你是一名中文校对。").contains("你是子代理"));
}

#[test]
fn an_odd_end_says_why() {
    let answer = |outcome| run("Body", outcome).unwrap().1;
    assert_eq!(
        answer(json!({"text": "Half", "stopReason": "error", "diagnostic": "No key"})),
        "Half\n[stopReason: error] No key"
    );
    assert!(answer(json!({"text": " ", "stopReason": "completed"})).contains("without any text"));
    assert!(
        answer(json!({"text": "长".repeat(20_000), "stopReason": "completed"})).ends_with("[Cut at 16384 characters.]")
    );
    assert_eq!(run("---\ntools: read\nBody", json!({})).unwrap_err().code, "persona.unreadable");
}

#[test]
fn a_persona_is_listed_only_above_its_depth() {
    let t = TestRoom::new();
    t.ok("persona.save", json!({"name": "top", "body": "Top"}));
    t.ok("persona.save", json!({"name": "deep", "body": "Deep", "catalogDepth": 2}));
    t.ok("persona.save", json!({"name": "unused", "body": "Off"}));
    t.ok("switch.set", json!({"kind": "persona", "ids": ["top", "deep"], "state": "on"}));
    t.shim("conversation.open", json!({"session": "child", "parent": "s", "isSubagent": true, "isBlank": true}));
    let catalog = |session| {
        let read = |view: &kernel::store::View| {
            crate::kinds::persona::context(&kernel::audience::Audience::load(view, session)?)
        };
        t.room.read(&Caller::new(Actor::Shim), read).unwrap().unwrap()
    };
    assert!(catalog("s").body.ends_with(":\n- deep: Deep\n- top: Top"));
    assert!(catalog("child").body.ends_with(":\n- deep: Deep"));
}
