use serde_json::{Value, json};

use super::Desk;

const CLAUDE: &str = include_str!("../../../fixtures/transcripts/claude-split-meta-tools.jsonl");
const CODEX: &str = include_str!("../../../fixtures/transcripts/codex-written-twice.jsonl");

fn try_import(desk: &Desk, content: impl AsRef<[u8]>) -> base::Result<Value> {
    let args = json!({ "paths": [desk.room.write("in/transcript", content)], "workspace": desk.workspace() });
    desk.call("session.import", args).map(|report| report["items"][0].clone())
}

fn import(desk: &Desk, content: impl AsRef<[u8]>) -> Value {
    try_import(desk, content).unwrap()["session"].clone()
}

fn export(desk: &Desk, session: &Value, format: &str, detail: &str) -> String {
    let exported = desk.ok("session.export", json!({ "ids": [session["id"]], "format": format, "detail": detail }));
    exported["files"][0]["text"].as_str().unwrap().to_owned()
}

fn own(parts: Value) -> String {
    let prompt = json!({ "role": "user", "parts": [{ "type": "text", "text": "go" }] });
    format!(
        "{}\n{prompt}\n{}\n",
        json!({ "type": "toolroom-transcript" }),
        json!({ "role": "assistant", "parts": parts })
    )
}

#[test]
fn importing_twice_adds_nothing_until_it_is_deleted() {
    let desk = Desk::new();
    let first = try_import(&desk, CLAUDE).unwrap();
    assert_eq!(first["skipped"], json!({ "unreadable": 1, "unknown": 0, "repaired": 1 }));
    let again = import(&desk, zstd::encode_all(CLAUDE.replace('\n', "\r\n").as_bytes(), 1).unwrap());
    assert_eq!((&again["id"], &again["isNew"], desk.logs()), (&first["session"]["id"], &json!(false), 1));

    desk.ok("session.archive", json!({ "ids": [again["id"]] }));
    desk.ok("session.delete", json!({ "ids": [again["id"]] }));
    assert_eq!((&import(&desk, CLAUDE)["isNew"], desk.logs()), (&json!(true), 1));
}

#[test]
fn a_conversation_that_was_listed_halfway_through_its_import_is_found_at_once() {
    let desk = Desk::new();
    desk.lists_meanwhile.set(true);
    let imported = import(&desk, "User: Quinces\nAI: Yes.");
    assert_eq!(desk.find("quinces"), [imported["id"].as_str().unwrap()]);
}

#[test]
fn one_bad_file_in_a_batch_costs_only_itself() {
    let desk = Desk::new();
    let paths =
        [("a", CODEX), ("b", "a note"), ("c", CODEX), ("d", CLAUDE)].map(|(name, text)| desk.room.write(name, text));
    let report = desk.ok("session.import", json!({ "paths": paths, "workspace": desk.workspace() }));
    assert_eq!(report["summary"], "Conversations imported: 2. Already there: 1. Not imported: 1");
    assert_eq!((&report["items"][1]["error"]["code"], desk.logs()), (&json!("transcript.unknown"), 2));

    let homeless = json!({ "paths": [desk.room.write("e", "User: a\nAI: b")] });
    assert_eq!(desk.call("session.import", homeless).unwrap_err().code, "session.workspace");
    desk.version.set(5);
    assert_eq!(try_import(&desk, "User: a\nAI: b").unwrap_err().code, "session.format");
}

#[test]
fn a_failed_import_leaves_no_half_conversation() {
    let desk = Desk::new();
    let long = "User: a\nAI: b\n".repeat(200);
    for failing in [("session.append", 1), ("session.close", 0), ("session.attach", 0)] {
        desk.failing.set(Some(failing));
        assert_eq!(
            (try_import(&desk, &long).unwrap_err().code.as_str(), desk.logs()),
            ("host.failed", 0),
            "{failing:?}"
        );
    }
    desk.failing.take();
    assert_eq!(import(&desk, &long)["isNew"], true);
}

#[test]
fn each_level_of_export_adds_to_the_last() {
    let desk = Desk::new();
    let session = import(&desk, CLAUDE);
    for format in ["markdown", "jsonl"] {
        let levels = ["text", "tools", "reasoning"].map(|detail| export(&desk, &session, format, detail));
        let holds = |needle: &str| levels.each_ref().map(|text| text.contains(needle));
        assert_eq!(holds("东边的菜畦多五株。"), [true, true, true]);
        assert_eq!((holds("east.txt"), holds("beans 14")), ([false, true, true], [false, true, true]));
        assert_eq!(holds("Two lists to count."), [false, false, true]);
    }
}

#[test]
fn our_jsonl_imports_back_the_same_in_both_log_formats() {
    for version in [0, 4] {
        let desk = Desk::new();
        desk.version.set(version);
        let exported = export(&desk, &import(&desk, CLAUDE), "jsonl", "reasoning");
        let back = export(&desk, &import(&desk, &exported), "jsonl", "reasoning");
        assert_eq!(back.split_once("\"title\"").unwrap().1, exported.split_once("\"title\"").unwrap().1);
        assert!(back.contains("beans 14") && desk.logs() == 2);
    }
}

#[test]
fn whatever_is_cut_or_missing_says_so() {
    let desk = Desk::new();
    let result = format!("````\n{}", "长".repeat(400_000));
    let tool = json!({ "type": "tool", "name": "a.b c", "arguments": "free text", "result": result });
    let session = import(&desk, own(json!([{ "type": "text", "text": "```js\nopen" }, tool])));
    assert_eq!(session["cuts"], 1);
    let jsonl = export(&desk, &session, "jsonl", "tools");
    assert!(jsonl.contains(r#""name":"a_b_c","arguments":"{\"input\":\"free text\"}""#));
    assert!(jsonl.contains("50477 more characters were cut"));

    let id = session["id"].as_str().unwrap();
    let image = json!({ "type": "image", "attachment": { "name": "<b>.png" } });
    desk.append(
        id,
        &[json!({ "type": "user/message", "data": { "source": { "kind": "user" }, "content": [image] } }), json!(7)],
    );
    let markdown = export(&desk, &session, "markdown", "tools");
    for said in
        ["open\n```\n", "`````\n````\n长", "were cut]\n`````", "**Attachment:** \\<b>.png", "Damaged places: 1."]
    {
        assert!(markdown.contains(said), "{said}");
    }
}

#[test]
fn exported_files_get_safe_names_and_replace_nothing() {
    let desk = Desk::new();
    desk.start("a", Value::Null, "../a:b?");
    desk.start("b", Value::Null, "../a:b?");
    let mine = desk.room.write("work/1970-01-01 .. a b.md", "mine");
    let written = desk.ok("session.exportTo", json!({ "ids": ["a", "b"], "folder": desk.workspace() }));
    assert_eq!(written["paths"], json!([2, 3].map(|n| desk.workspace().join(format!("1970-01-01 .. a b ({n}).md")))));
    assert_eq!(std::fs::read_to_string(mine).unwrap(), "mine");
    desk.ok("session.exportTo", json!({ "ids": ["a"], "folder": desk.workspace().join("not/there") }));
    assert!(desk.workspace().join("not/there/1970-01-01 .. a b.md").is_file());
    let zip: base::archive::Upload =
        serde_json::from_value(desk.room.ok("session.export", json!({ "ids": ["a", "b"], "zip": true }))["zip"].take())
            .unwrap();
    assert_eq!(zip.read().unwrap().files.len(), 2);
}

#[test]
fn the_usual_folders_are_searched() {
    let desk = Desk::new();
    let claude = desk.room.write("home/.claude/projects/-srv/one.jsonl", CLAUDE);
    desk.room.write("home/.claude/projects/-srv/one/subagents/agent-1.jsonl", CLAUDE);
    desk.room.write("home/.claude/projects/-srv/memory/note.md", "User: a\nAI: b");
    desk.room
        .write("home/.codex/sessions/2026/03/02/rollout-1.jsonl.zst", zstd::encode_all(CODEX.as_bytes(), 1).unwrap());
    desk.room.write("home/.cursor/projects/p/agent-transcripts/old.txt", "user:\nhi\nassistant:\nhello");
    desk.ok("session.import", json!({ "paths": [claude], "workspace": desk.workspace() }));

    let found = desk.room.ok("session.discover", Value::Null);
    let row = |item: &Value| format!("{} {} {}", item["format"], item["title"], item["isImported"]).replace('"', "");
    let mut rows: Vec<_> = found["items"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    assert_eq!(rows, ["claude-code Bean count true", "codex Name one overdue book. false", "text hi false"]);
    let note = format!("\"{}\"", desk.room.path("work/README").display());
    assert_eq!(desk.room.err("session.discover", json!({ "path": note })).code, "transcript.unknown");
}

#[test]
fn an_upload_is_put_together_and_can_name_no_other_file() {
    let desk = Desk::new();
    let piece = |text: &str| json!(base::archive::Download::new("t", text.as_bytes()));
    let upload = desk.room.ok("session.upload", json!({ "piece": piece("User: a\n") }));
    desk.room.ok("session.upload", json!({ "id": upload["id"], "piece": piece("AI: b") }));
    assert_eq!(desk.room.ok("session.previewImport", json!({ "path": upload["path"] }))["messages"][1]["text"], "b");
    assert_eq!(desk.room.err("session.dropUploads", json!({ "ids": ["../state.db"] })).code, "args.invalid");
    desk.room.ok("session.dropUploads", json!({ "ids": [upload["id"]] }));
    assert!(!std::path::Path::new(upload["path"].as_str().unwrap()).exists());
}
