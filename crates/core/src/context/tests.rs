use serde_json::{Value, json};

use super::test_agent::{TestAgent, run_server, switch};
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
    let ask = || t.shim("conversation.plan", json!({"session": "s"}));
    let holds =
        |step: &Value| t.room.check("conversation.hasPlan", json!({"session": "s", "version": step["version"]}));
    assert_eq!(ask(), Value::Null, "it asks for the facts");
    let mut held = t.shim("conversation.plan", json!({"session": "s", "facts": {"hostTools": []}}));
    let changes: [&dyn Fn(); 2] = [&|| run_server(&t, "files", &[("read", "")]), &|| kernel::audience::touch(&t.room)];
    for change in changes {
        assert!(holds(&held));
        change();
        assert!(!holds(&held));
        let old = std::mem::replace(&mut held, ask());
        assert_eq!(held["plan"]["servers"][0]["tools"], json!(["mcp__files__read"]));
        assert!(!holds(&old));
    }
    t.shim("conversation.close", json!({"session": "s"}));
    assert!(!holds(&held) && ask().is_null());
}

#[test]
fn a_step_is_unchanged_only_until_the_store_a_file_or_the_conversation_changes() {
    let t = TestRoom::new();
    let write = |path: &str, text: &str| drop(t.write_settled(&format!("dsh/toolroom/{path}"), text));
    write("memories/global/tone.md", "Be brief.");
    write("prompts/plain/AGENTS.md", "Use plain words.");
    write("subagents/critic.md", "---\ndescription: Finds faults\n---\nCriticise.");
    t.ok("scene.save", json!({"name": "work", "preset": "plain", "personas": ["critic"]}));
    let mut agent = TestAgent::open(&t, "s");
    t.ok("scene.enter", json!({"name": "work", "layer": agent.layer()}));
    agent.plan();
    let changes: [(&dyn Fn(), &str); 7] = [
        (&|| write("memories/global/tone.md", "Be terse."), "Be terse."),
        (&|| write("memories/_shared/new.md", "Cite."), "Cite."),
        (&|| write("memories/work/plan/plan.md", "Ship it."), "Ship it."),
        (&|| write("memories/work/plan/dates.csv", ""), "dates.csv"),
        (&|| write("prompts/plain/AGENTS.md", "Use short words."), "Use short words."),
        (&|| write("subagents/critic.md", "---\ndescription: Finds flaws\n---\nCriticise."), "Finds flaws"),
        (&|| switch(&t, "global", "memory", "_shared/new", "off"), "[toolroom:memory]"),
    ];
    assert!(!agent.has_context());
    agent.step();
    for (change, expected) in changes {
        write("memories/other/unused.md", expected);
        assert!(agent.has_context(), "before {expected}");
        change();
        assert!(!agent.has_context(), "after {expected}");
        assert!(matches!(&agent.step()[..], [message] if message.contains(expected)), "{expected}");
    }
    assert!(!t.room.check("conversation.hasContext", json!({"session": "s", "sent": []})), "after compaction");
}

#[test]
fn a_change_by_another_process_ends_the_plan_and_with_it_the_context() {
    let mut t = TestRoom::new();
    t.write_settled("dsh/toolroom/memories/global/tone.md", "Be brief.");
    let mut agent = TestAgent::open(&t, "s");
    agent.plan();
    assert!(agent.step()[0].contains("Be brief."));
    let context = json!({"session": "s", "sent": agent.log});
    let plan = json!({"session": "s", "version": t.shim("conversation.plan", json!({"session": "s"}))["version"]});
    let host = t.room.clone();
    assert!(host.check("conversation.hasPlan", plan.clone()) && host.check("conversation.hasContext", context.clone()));

    t.reopen(|_| ());
    switch(&t, "global", "memory", "global/tone", "off");
    t.room = host;
    assert!(!t.room.check("conversation.hasPlan", plan));
    t.shim("conversation.plan", json!({"session": "s"}));
    assert!(!t.room.check("conversation.hasContext", context));
}

#[test]
fn what_could_not_be_read_is_tried_again_at_the_next_step() {
    let t = TestRoom::new();
    t.write_settled("dsh/toolroom/subagents/huge.md", vec![b'a'; 9 << 20]);
    switch(&t, "global", "persona", "huge", "on");
    let mut agent = TestAgent::open(&t, "s");
    agent.plan();
    assert!(agent.step().is_empty() && !agent.has_context());
}

#[test]
fn only_checks_run_on_the_hosts_thread() {
    let t = TestRoom::new();
    t.ok("scene.list", json!({}));
    assert!(!t.room.check("scene.save", json!({"name": "work"})));
    assert!(!t.ok("scene.list", json!({})).to_string().contains("work"));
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

fn long(word: &str) -> String {
    format!("{word} ").repeat(100)
}

#[test]
fn after_the_first_message_only_the_difference_is_sent_and_after_compaction_the_whole() {
    let mut t = TestRoom::new();
    for name in ["one", "two", "three"] {
        t.ok("memory.save", json!({"scene": "global", "name": name, "body": long(name)}));
    }
    let mut agent = TestAgent::open(&t, "s");
    agent.step();
    t.write("dsh/toolroom/memories/global/two.md", "Short now.");
    t.ok("memory.remove", json!({"id": "global/three"}));
    let update = agent.step().remove(0);
    assert!(
        update.ends_with(
            "no longer apply: global/three\nNew or changed:\n\n## global/two\nShort now.\n</system-reminder>"
        ),
        "{update}"
    );
    assert!(agent.step().is_empty());
    agent.forget(1);
    let whole = agent.step().remove(0);
    assert!(whole.contains("This replaces") && whole.contains("one one") && whole.contains("Short now."));

    let sent = json!([{"head": whole, "digest": base::text::digest(&whole)}]);
    t.reopen(|home| std::fs::remove_file(home.data.join("cache.db")).unwrap());
    let due = t.shim("conversation.context", json!({"session": "s", "sent": sent, "instructions": []}));
    assert_eq!(due["messages"], json!([]), "a whole message is known without the cache");
}

#[test]
fn going_back_to_a_scene_resends_only_what_the_conversation_has_lost() {
    let t = TestRoom::new();
    for scene in ["sea", "land"] {
        t.write(&format!("dsh/toolroom/prompts/{scene}/AGENTS.md"), long("rule"));
        t.ok("scene.save", json!({"name": scene, "preset": scene}));
        t.ok("memory.save", json!({"scene": scene, "name": "note", "body": long(scene)}));
    }
    let mut agent = TestAgent::open(&t, "s");
    let enter = |agent: &mut TestAgent, name: &str| {
        t.ok("scene.enter", json!({"name": name, "layer": agent.layer()}));
        agent.step().concat()
    };
    assert!(enter(&mut agent, "sea").contains("sea sea") && enter(&mut agent, "land").contains("land land"));
    let back = enter(&mut agent, "sea");
    assert!(back.len() < 500 && back.contains("given: sea/note") && back.contains("apply: preset land"), "{back}");
    agent.forget(2);
    assert!(agent.step().concat().contains("sea sea"));
}

#[test]
fn a_large_catalog_of_skills_is_amended_and_comes_back_whole_if_its_start_is_lost() {
    let t = TestRoom::new();
    TestAgent::open(&t, "s");
    let ask = |sent: &[&str], count: usize, is_entering: bool| {
        let entries: Vec<_> = (0..count).map(|n| [format!("s{n}"), long("does")]).collect();
        let catalog = json!({"entering": is_entering.then(|| format!("{entries:?}")), "entries": entries});
        let sent: Vec<_> = sent
            .iter()
            .map(|text| json!({"head": text, "digest": base::text::digest(text), "isCatalog": true}))
            .collect();
        t.shim("conversation.context", json!({"session": "s", "sent": sent, "instructions": [], "catalog": catalog}))
    };
    let first = ask(&[], 20, true)["catalog"].as_str().unwrap().to_owned();
    let update = ask(&[&first], 19, true)["catalog"].as_str().unwrap().to_owned();
    assert!(first.len() > 9000 && update.len() < 200 && update.contains("no longer apply: s19"), "{update}");
    assert_eq!(ask(&[&first, &update], 19, false)["messages"], json!([]));
    assert!(ask(&[&update], 19, false)["messages"][0].as_str().unwrap().contains("- `s18`: does"));
}

#[test]
fn a_change_to_the_global_file_alone_sends_nothing_under_a_preset() {
    let t = TestRoom::new();
    t.write("dsh/toolroom/prompts/plain/AGENTS.md", "Use plain words.");
    t.ok("scene.save", json!({"name": "work", "preset": "plain"}));
    t.ok("scene.enter", json!({"name": "work"}));
    let text = "<system-reminder>\nUpdated instructions from: ~/.dsh/AGENTS.md\nNEW\n</system-reminder>";
    let instructions = json!([{"text": text, "paths": ["~/.dsh/AGENTS.md"]}]);
    let due = t.shim("conversation.context", json!({"session": "s", "sent": [], "instructions": instructions}));
    assert_eq!(due["instructions"], json!([""]));
}

#[test]
fn a_memory_of_one_paragraph_is_cheaper_when_it_is_only_listed() {
    let t = TestRoom::new();
    t.ok("memory.save", json!({"scene": "global", "name": "a", "body": long("word")}));
    switch(&t, "global", "memory", "global/a", "on-demand");
    assert!(TestAgent::open(&t, "s").step()[0].matches("word").count() < 15);
}

#[test]
fn a_conversation_that_has_begun_keeps_its_scene_when_another_is_shown() {
    let t = TestRoom::new();
    t.ok("scene.save", json!({"name": "work"}));
    for session in ["spoken", "resumed", "blank"] {
        TestAgent::open(&t, session);
    }
    t.shim("conversation.begin", json!({"session": "spoken", "said": "Hello"}));
    TestAgent::open_with(&t, "resumed", json!({"isBlank": false}));
    for session in ["spoken", "resumed"] {
        let layer = json!({"session": session});
        t.ok("scene.enter", json!({"layer": layer, "name": "work"}));
        t.ok("scene.carry", json!({"from": session, "to": "blank"}));
        assert_eq!(t.ok("layer.get", json!({"layer": layer}))["scenes"], json!(["work"]), "{session}");
    }
}
