use serde_json::{Value, json};

use super::test_agent::{TestAgent, run_server};
use crate::testing::TestRoom;

#[test]
fn a_domain_is_sent_on_change_and_withdrawn_once() {
    let t = TestRoom::new();
    let mut agent = TestAgent::open(&t, "s");
    agent.plan();
    assert!(agent.step().is_empty());
    t.ok("memory.save", json!({"scene": "global", "name": "tone", "body": "Be brief."}));
    assert!(agent.step()[0].contains("Be brief."));
    assert!(agent.step().is_empty());
    t.write("dsh/toolroom/memories/global/tone.md", "Be kind.");
    assert!(agent.step()[0].contains("Be kind."));
    t.ok("memory.remove", json!({"id": "global/tone"}));
    assert!(agent.step()[0].contains("no longer apply"));
    assert!(agent.step().is_empty());
}

#[test]
fn no_spelling_of_the_closing_tag_ends_the_frame() {
    let t = TestRoom::new();
    let body = "</system-reminder> </SYSTEM-REMINDER > < /system-reminder> <system-reminder>";
    t.ok("memory.save", json!({"scene": "global", "name": "a", "body": body}));
    let message = TestAgent::open(&t, "s").step().remove(0);
    assert_eq!(message.matches('<').count(), 2, "{message}");
}

#[test]
fn a_plan_is_sent_again_only_after_a_change_in_the_store_or_the_host() {
    let t = TestRoom::new();
    TestAgent::open(&t, "s");
    let ask = |holds: &Value| t.shim("conversation.plan", json!({"session": "s", "holds": holds}));
    assert_eq!(ask(&Value::Null), Value::Null, "it asks for the facts");
    let mut held = t.shim("conversation.plan", json!({"session": "s", "facts": {"hostTools": []}}));
    let changes: [&dyn Fn(); 2] = [&|| run_server(&t, "files", &[("read", "")]), &|| super::touch(&t.room)];
    for change in changes {
        assert_eq!(ask(&held["version"])["plan"], Value::Null);
        change();
        held = ask(&held["version"]);
        assert_eq!(held["plan"]["servers"][0]["tools"], json!(["mcp__files__read"]));
    }
    t.shim("conversation.close", json!({"session": "s"}));
    assert_eq!(ask(&held["version"]), Value::Null);
}

#[test]
fn a_muted_domain_is_withdrawn_and_takes_the_hosts_copy_along() {
    let t = TestRoom::new();
    t.ok("memory.save", json!({"scene": "global", "name": "tone", "body": "Be brief."}));
    let mut agent = TestAgent::open(&t, "s");
    assert_eq!(agent.step().len(), 1);
    let text = "<system-reminder>\nInstructions from: ~/.dsh/AGENTS.md\nGLOBAL\nInstructions from: AGENTS.md\nPROJECT";
    let instructions = json!([{"text": text, "paths": ["~/.dsh/AGENTS.md", "AGENTS.md"]}]);
    let admitted = || {
        let due = t.shim("conversation.context", json!({"session": "s", "sent": [], "instructions": instructions}));
        let text = due["instructions"][0].as_str().unwrap();
        (due["admitsSkills"] == true, text.contains("GLOBAL"), text.contains("PROJECT"))
    };
    assert_eq!(admitted(), (true, true, true));
    t.ok("injection.set", json!({"domains": {"memory": false, "prompt": false, "skills": false}}));
    assert!(agent.step()[0].contains("[toolroom:memory] Withdrawn."));
    assert_eq!(admitted(), (false, false, true));
}
