use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{Skipped, Source, Transcript};
use crate::session::message::{Detail, Message, Part};
use crate::testing::seeded;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/transcripts").join(name)).unwrap()
}

fn cases() -> serde_json::Map<String, Value> {
    serde_json::from_slice(&fixture("expected.json")).unwrap()
}

fn try_read(bytes: impl AsRef<[u8]>) -> base::Result<Transcript> {
    Transcript::require(Source::Bytes(bytes.as_ref().into())).map(|mut all| all.remove(0))
}

fn read(bytes: impl AsRef<[u8]>) -> Transcript {
    try_read(bytes).unwrap()
}

fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn whole(transcript: &Transcript) -> Vec<Message> {
    transcript.messages(Detail::Reasoning).unwrap().map(Result::unwrap).collect()
}

fn texts(transcript: &Transcript) -> Vec<String> {
    transcript.preview(usize::MAX).unwrap().messages.into_iter().map(|message| message.text).collect()
}

fn said(role: &str, uuid: &str, parent: Option<&str>, text: &str) -> Value {
    json!({ "type": role, "uuid": uuid, "parentUuid": parent, "message": { "id": uuid, "content": text } })
}

#[test]
fn every_case_gives_its_expected_result() {
    for (name, expected) in cases() {
        let transcript = read(fixture(&name));
        assert_eq!(json!(transcript.format), expected["format"], "{name}");
        assert_eq!(transcript.user_turns(), expected["userTurns"], "{name}");
        let (text, everything) = (texts(&transcript).join("\n"), json!(whole(&transcript)).to_string());
        let mut from = 0;
        for wanted in expected["mustContain"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()) {
            assert_eq!(text.matches(wanted).count(), 1, "{name}: {wanted}");
            from += text[from..].find(wanted).expect("in order");
        }
        for unwanted in expected["mustNotContain"].as_array().unwrap().iter().map(|text| text.as_str().unwrap()) {
            assert!(!everything.contains(unwanted) && !transcript.title.contains(unwanted), "{name}: {unwanted}");
        }
    }
}

#[test]
fn a_transcript_reads_the_same_however_it_was_saved() {
    for name in cases().keys() {
        let clean = String::from_utf8(fixture(name)).unwrap();
        let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let gbk = encoding_rs::GBK.encode(&clean).0.into_owned();
        let packed = zstd::encode_all(clean.as_bytes(), 1).unwrap();
        let has_chinese = clean.contains(|c| c > '\u{4e00}');
        for bytes in [windows.into_bytes(), utf16, packed].into_iter().chain(has_chinese.then_some(gbk)) {
            assert_eq!(whole(&read(bytes)), whole(&read(&clean)), "{name}");
        }
    }
}

#[test]
fn a_split_reply_is_one_message_with_its_parallel_results() {
    let transcript = read(fixture("claude-split-meta-tools.jsonl"));
    assert_eq!((&*transcript.title, transcript.folder.as_deref()), ("Bean count", Some("/srv/demo/garden")));
    assert_eq!(transcript.skipped, Skipped { unreadable: 1, unknown: 0, repaired: 1 });
    assert_eq!(
        json!(whole(&transcript)[1].parts),
        json!([
            { "type": "reasoning", "text": "Two lists to count." },
            { "type": "text", "text": "I will open both lists." },
            { "type": "tool", "name": "Read", "arguments": "{\"file_path\":\"east.txt\"}", "result": "beans 14" },
            { "type": "tool", "name": "Read", "arguments": "{\"file_path\":\"west.txt\"}", "result": "beans 9 \u{fffd}" },
        ])
    );
}

#[test]
fn the_chain_survives_compaction_repeats_strange_lines_and_gaps() {
    let mut file = jsonl(&[
        said("user", "a", None, "one"),
        said("assistant", "b", Some("a"), "two"),
        json!({ "type": "attachment", "attachment": { "type": "queued_command", "prompt": "three" } }),
        json!({ "type": "queue-operation", "content": "three" }),
        json!({ "type": "hologram", "uuid": "c", "parentUuid": "b" }),
        json!({ "type": "system", "subtype": "compact_boundary", "uuid": "d", "logicalParentUuid": "c" }),
        json!({ "type": "user", "uuid": "e", "parentUuid": "d", "isCompactSummary": true, "message": { "content": "sum" } }),
        said("assistant", "b", Some("a"), "two"),
        said("user", "f", Some("e"), "what is <system-reminder>x</system-reminder>? \\ud83c 😀"),
    ]);
    file += "{\"uuid\":\"g\",\"mess\n";
    file += &jsonl(&[said("assistant", "h", Some("g"), "five")]);
    let transcript = read(file);
    let typed = "what is <system-reminder>x</system-reminder>? \\ud83c 😀";
    assert_eq!(texts(&transcript), ["one", "two", "three", typed, "five"]);
    assert_eq!(transcript.skipped, Skipped { unreadable: 1, unknown: 1, repaired: 0 });
}

#[test]
fn reminders_are_dropped_from_prompts_and_results() {
    let reminder = "<system-reminder>be brief</system-reminder>";
    let call = json!([{ "type": "tool_use", "id": "t", "name": "Read", "input": {} }]);
    let result = json!([{ "type": "tool_result", "tool_use_id": "t", "content": format!("lines\n{reminder}") }]);
    let transcript = read(jsonl(&[
        said("user", "a", None, &format!("{reminder} read it {reminder}")),
        json!({ "type": "assistant", "uuid": "b", "parentUuid": "a", "message": { "content": call } }),
        json!({ "type": "user", "uuid": "c", "parentUuid": "b", "message": { "content": result } }),
    ]));
    assert_eq!(texts(&transcript), ["read it"]);
    assert_eq!(json!(whole(&transcript)[1].parts[0])["result"], "lines");
}

#[test]
fn parents_that_point_at_each_other_do_not_hang() {
    let file = jsonl(&[said("user", "a", Some("b"), "one"), said("assistant", "b", Some("a"), "two")]);
    assert_eq!(texts(&read(file)), ["one", "two"]);
}

#[test]
fn codex_keeps_repeated_prompts_and_drops_rolled_back_turns() {
    let event = |payload: Value| json!({ "type": "event_msg", "payload": payload });
    let item = |role: &str, text: &str| {
        let payload = json!({ "type": "message", "role": role, "content": [{ "type": "text", "text": text }] });
        json!({ "type": "response_item", "payload": payload })
    };
    let prompt = |text: &str| event(json!({ "type": "user_message", "message": text }));
    let copy = json!({ "type": "item_completed", "item": { "type": "UserMessage", "content": [{ "text": "again" }] } });
    let file = jsonl(&[
        item("user", "from before events"),
        item("assistant", "zero"),
        prompt("# Context from my IDE setup:\nopen tabs\n## My request for Codex:\nagain"),
        item("assistant", "one"),
        item("user", "again"),
        prompt("again"),
        event(copy),
        item("assistant", "two"),
        item("user", "<skill>injected</skill>"),
        item("assistant", "more"),
        prompt("<environment_context>early</environment_context>"),
        prompt("regretted"),
        item("assistant", "gone"),
        event(json!({ "type": "thread_rolled_back", "num_turns": 1 })),
    ]);
    assert_eq!(texts(&read(file)), ["from before events", "zero", "again", "one", "again", "two\n\nmore"]);

    let old = read(fixture("codex-2025-no-envelope.jsonl"));
    assert_eq!((old.folder.as_deref(), old.skipped), (Some("/srv/demo/library"), Skipped::default()));
    assert!(matches!(&whole(&old)[1].parts[..], [Part::Tool(tool)] if tool.name == "shell" && tool.result.is_some()));
}

#[test]
fn plain_text_is_split_where_a_speaker_is_named() {
    for text in [
        "User: hello\nAssistant: hi\n```\nUser: quoted\n```",
        "\x1b[1;32mUser:\x1b[0m hello\n\x1b[34mAssistant:\x1b[0m hi\n```\nUser: quoted\n```",
        "My chat\n\n用户：hello\n\n助手：hi\n```\nUser: quoted\n```\n",
        "user:\n<user_query>\nhello\n</user_query>\n\nassistant:\nhi\n```\nUser: quoted\n```",
        "# Chat\n## User\nhello\n## Assistant\nhi\n```\nUser: quoted\n```",
        "**Human:** hello\r**Claude**: hi\r```\rUser: quoted\r```",
    ] {
        assert_eq!(texts(&read(text)), ["hello", "hi\n```\nUser: quoted\n```"], "{text}");
    }
    assert_eq!(texts(&read("user:\nwho?\nassistant:\nuser: root")), ["who?", "user: root"]);
    assert_eq!(texts(&read("User: a\nAI: b\n```js\nopen\nUser: c")), ["a", "b\n```js\nopen", "c"]);
}

#[test]
fn what_is_no_transcript_is_named_as_such() {
    let persona = "---\nname: x\n---\nuser: hi\nassistant: hello";
    let readme = "# Tool\none\ntwo\nthree\nfour\nUser: hi\nAssistant: hello";
    for bytes in ["", "just a note", "{\"mcpServers\":{}}", "[1,2]\n[3]", "user: root\nport: 22", persona, readme] {
        assert_eq!(try_read(bytes).err().unwrap().code, "transcript.unknown", "{bytes}");
    }
    let child = json!({ "type": "session_meta", "payload": { "cwd": "/", "source": { "subagent": "review" } } });
    assert_eq!(try_read(jsonl(&[child])).err().unwrap().code, "transcript.subagent");
    assert_eq!(try_read(jsonl(&[said("assistant", "a", None, "hi")])).err().unwrap().code, "transcript.empty");
}

#[test]
fn a_preview_stops_at_its_limit_and_says_so() {
    let preview = read(fixture("codex-written-twice.jsonl")).preview(60).unwrap();
    assert_eq!((preview.is_cut, preview.user_turns, preview.messages.len()), (true, 3, 2));
    assert!(preview.messages[1].text.ends_with("more characters were cut]"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn damage_never_panics(case in 0..7usize, hits in prop::collection::vec((any::<usize>(), any::<u8>()), 1..6)) {
        let mut bytes = fixture(cases().keys().nth(case).unwrap());
        for (at, byte) in hits {
            let at = at % bytes.len();
            bytes[at] = byte;
        }
        if let Ok(transcript) = try_read(bytes) {
            prop_assert!(!whole(&transcript).is_empty());
        }
    }
}

#[test]
fn web_exports_and_other_agents_files_give_what_was_said() {
    use serde_json::json;
    let tree = |first: serde_json::Value, dead: serde_json::Value, last: serde_json::Value| {
        json!({ "root": { "children": ["1"] }, "1": { "parent": "root", "children": ["2", "3"], "message": first },
                "2": { "parent": "1", "children": [], "message": dead }, "3": { "parent": "1", "children": [], "message": last } })
    };
    let fragment = |kind: &str, text: &str| json!({ "fragments": [{ "type": "THINK", "content": "" }, { "type": kind, "content": text }] });
    let authored = |role: &str, text: &str| json!({ "author": { "role": role }, "content": { "content_type": "text", "parts": [text] } });
    let deepseek = json!({ "mapping": tree(fragment("REQUEST", "水？"), fragment("RESPONSE", "No"), fragment("RESPONSE", "Twice")) });
    let chatgpt = json!({ "current_node": "2", "mapping": tree(authored("user", "水？"), authored("assistant", "Twice"), authored("assistant", "No")) });
    let said = [
        json!({ "id": "1", "type": "user", "content": [{ "text": "水？" }] }),
        json!({ "id": "2", "type": "gemini", "content": "Twice" }),
    ];
    let appended = [
        json!({ "projectHash": "h" }),
        said[0].clone(),
        json!({ "id": "9", "type": "gemini", "content": "No" }),
        json!({ "$rewindTo": "9" }),
        said[1].clone(),
    ];
    let part =
        |role: &str, text: &str| json!({ "info": { "role": role }, "parts": [{ "type": "text", "text": text }] });
    for (text, count) in [
        (json!([deepseek, deepseek]).to_string(), 2),
        (format!("\u{feff}{:#}", json!([chatgpt])), 1),
        (json!({ "projectHash": "h", "messages": said }).to_string(), 1),
        (appended.map(|line| line.to_string()).join("\n"), 1),
        (json!({ "info": { "title": "T" }, "messages": [part("user", "水？"), part("assistant", "Twice")] }).to_string(), 1),
        ("# T\n\n**Session ID:** s\n**Created:** c\n**Updated:** u\n\n---\n\n## User\n\n水？\n\n---\n\n## Assistant (Build · m · 2s)\n\nTwice\n".into(), 1),
    ] {
        let all = Transcript::require(Source::Bytes(text.as_bytes().into())).expect(&text);
        let spoken: Vec<_> = all[0].preview(1000).unwrap().messages.into_iter().map(|message| message.text).collect();
        assert_eq!((all.len(), spoken), (count, vec!["水？".to_owned(), "Twice".to_owned()]), "{text}");
    }
    let refusal = Transcript::require(Source::Bytes(b"SQLite format 3\0 ItemTable"[..].into())).err().unwrap();
    assert!(refusal.message.en.contains("state.vscdb"));
}

#[test]
fn replies_that_all_hang_on_their_prompt_are_all_kept() {
    let text = r#"{"type": "user", "uuid": "u", "message": {"content": "Which?"}}
{"type": "assistant", "uuid": "a", "parentUuid": "u", "message": {"id": "1", "content": [{"type": "text", "text": "Reading."}, {"type": "tool_use", "id": "c", "name": "read"}]}}
{"type": "user", "uuid": "r", "parentUuid": "a", "message": {"content": [{"type": "tool_result", "tool_use_id": "c", "content": "East"}]}}
{"type": "assistant", "uuid": "b", "parentUuid": "u", "message": {"id": "2", "content": "The east one."}}"#;
    assert_eq!(Transcript::require(Source::Bytes(text.as_bytes().into())).unwrap()[0].message_count(), 3);
}
