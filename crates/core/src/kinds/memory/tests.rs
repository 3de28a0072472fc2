use base::archive::{self, File};
use base64::prelude::*;
use kernel::audience::Audience;
use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

const DIR: &str = "dsh/toolroom/memories";

fn save(t: &TestRoom, id: &str, body: &str) {
    let (scene, name) = id.split_once('/').unwrap();
    t.ok("memory.save", json!({"scene": scene, "name": name, "body": body}));
}

fn by_hand(t: &TestRoom, path: &str, content: impl AsRef<[u8]>) {
    t.write(&format!("{DIR}/{path}"), content);
}

fn ids(t: &TestRoom, filter: Value) -> Vec<String> {
    let rows = t.ok("memory.list", filter)["items"].take();
    rows.as_array().unwrap().iter().map(|row| row["id"].as_str().unwrap().to_owned()).collect()
}

/// What conversation `s` would be sent.
fn message(t: &TestRoom) -> String {
    let text = t.room.read(&Caller::new(Actor::Shim), |view| super::context(&Audience::load(view, "s")?));
    text.unwrap().unwrap_or_default().body
}

fn upload(name: &str, bytes: impl AsRef<[u8]>) -> Value {
    json!({"name": name, "base64": BASE64_STANDARD.encode(bytes)})
}

fn zip(files: &[(&str, &str)]) -> Value {
    let files: Vec<_> = files.iter().map(|(path, text)| File::new(*path, *text)).collect();
    upload("some.zip", archive::zip(&files).unwrap())
}

#[test]
fn shared_memories_come_first_then_those_of_the_nearest_scene_alone() {
    let t = TestRoom::new();
    for id in ["写作/术语表", "coding/style", "_shared/footer", "global/tone"] {
        by_hand(&t, &format!("{id}.md"), "text");
    }
    t.ok("scene.enter", json!({"name": "coding"}));
    t.ok("scene.enter", json!({"name": "写作", "layer": {"session": "s"}}));
    let expected =
        "The user's saved memories:\n\n## global/tone\ntext\n\n## _shared/footer\ntext\n\n## 写作/术语表\ntext";
    assert_eq!(message(&t), expected);
    t.ok("switch.set", json!({"layer": {"session": "s"}, "kind": "memory", "ids": ["_shared/footer"], "state": "off"}));
    assert!(!message(&t).contains("footer"));
}

#[test]
fn utf16_without_a_mark_is_named_and_never_sent() {
    let t = TestRoom::new();
    by_hand(&t, "global/a.md", "Be brief.".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    by_hand(&t, "global/b.md", "Be kind.");
    assert_eq!(t.ok("memory.list", json!({}))["problems"][0]["code"], "file.not-text");
    assert!(!message(&t).contains("global/a") && message(&t).contains("Be kind."));
}

#[test]
fn a_memory_reads_the_same_however_it_was_saved() {
    let t = TestRoom::new();
    for clean in [
        "---\ndescription: 固定译名\ntags: [术语]\n---\n会话是一次完整的对话。\n",
        "简洁\n",
        "用中文回答",
        "不要用 emoji",
    ] {
        let look = |bytes: &[u8]| {
            by_hand(&t, "global/a.md", bytes);
            (t.ok("memory.get", json!({"id": "global/a"})), message(&t))
        };
        let crlf = clean.replace('\n', "\r\n");
        let marked = format!("\u{feff}{crlf}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let gbk = encoding_rs::GBK.encode(&crlf).0.into_owned();
        let old_mac = clean.replace('\n', "\r").into_bytes();
        for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), gbk, old_mac] {
            assert_eq!(look(&bytes), look(clean.as_bytes()));
        }
    }
}

#[test]
fn bad_names_are_refused_and_write_nothing() {
    let t = TestRoom::new();
    save(&t, "Work/café", "a");
    for (scene, name, code) in [
        ("Work", "a/b", "name.invalid"),
        ("Work", "..", "name.invalid"),
        ("Work", "NUL", "name.invalid"),
        ("..", "a", "name.invalid"),
        ("a\\b", "a", "name.invalid"),
        ("Work/x", "a", "name.invalid"),
        ("", "a", "name.invalid"),
        ("Work", "CAFÉ", "name.clash"),
        ("Work", "cafe\u{301}", "name.clash"),
        ("work", "a", "name.clash"),
        ("Global", "a", "name.reserved"),
    ] {
        assert_eq!(
            t.err("memory.save", json!({"scene": scene, "name": name, "body": "x"})).code,
            code,
            "{scene}/{name}"
        );
    }
    t.write("dsh/toolroom/outside.md", "not a memory");
    assert_eq!(t.err("memory.get", json!({"id": "../outside"})).code, "memory.missing");
    let long = "x".repeat(256 * 1024 + 1);
    assert_eq!(t.err("memory.save", json!({"scene": "Work", "name": "b", "body": long})).code, "limit.exceeded");
    assert_eq!(ids(&t, json!({})), ["Work/café"]);
}

#[test]
fn an_edit_keeps_unknown_keys_and_omitted_fields() {
    let t = TestRoom::new();
    by_hand(&t, "global/a.md", "---\n# why\nowner: ops\ntags: x，y\n---\nBody");
    assert_eq!(t.ok("memory.get", json!({"id": "global/a"}))["tags"], json!(["x", "y"]));
    t.ok("memory.save", json!({"scene": "global", "name": "a", "description": "Use: always", "tags": []}));
    assert_eq!(
        t.read(&format!("{DIR}/global/a.md")),
        "---\n# why\nowner: ops\ndescription: \"Use: always\"\n---\nBody"
    );
}

#[test]
fn saving_over_a_changed_file_or_a_taken_name_is_refused() {
    let t = TestRoom::new();
    save(&t, "global/a", "first");
    let version = t.ok("memory.get", json!({"id": "global/a"}))["version"].clone();
    by_hand(&t, "global/a.md", "typed by hand");
    let mine = |extra: (&str, Value)| json!({"scene": "global", "name": "a", "body": "mine", extra.0: extra.1});
    assert_eq!(t.err("memory.save", mine(("version", version))).code, "memory.conflict");
    assert_eq!(t.err("memory.save", mine(("isNew", true.into()))).code, "memory.exists");
    assert_eq!(t.read(&format!("{DIR}/global/a.md")), "typed by hand");
    t.ok("memory.save", mine(("version", t.ok("memory.get", json!({"id": "global/a"}))["version"].clone())));
    t.ok("history.undo", json!({}));
    assert_eq!(t.read(&format!("{DIR}/global/a.md")), "typed by hand");
}

#[test]
fn a_bundle_moves_whole_with_its_switch_and_sends_only_the_names_of_its_attachments() {
    let t = TestRoom::new();
    save(&t, "coding/build", "Run make.");
    t.ok("memory.save", json!({"scene": "coding", "name": "build", "attach": [upload("ports.csv", "api,4810")]}));
    t.ok(
        "switch.set",
        json!({"layer": {"session": "other"}, "kind": "memory", "ids": ["coding/build"], "state": "off"}),
    );
    t.ok("memory.save", json!({"from": "coding/build", "scene": "global", "name": "构建"}));
    assert_eq!(t.read(&format!("{DIR}/global/构建/构建.md")), "Run make.");
    assert_eq!(t.read(&format!("{DIR}/global/构建/ports.csv")), "api,4810");
    assert!(!t.path(&format!("{DIR}/coding")).exists());
    assert_eq!(t.ok("memory.list", json!({"layer": {"session": "other"}}))["items"][0]["state"], "off");
    assert!(message(&t).ends_with(": ports.csv") && !message(&t).contains("4810"));

    let again = json!({"scene": "global", "name": "构建", "attach": [upload("PORTS.csv", "")]});
    assert_eq!(t.err("memory.save", again).code, "memory.exists");
    t.ok("memory.save", json!({"scene": "global", "name": "构建", "detach": ["ports.csv"]}));
    assert!(message(&t).ends_with("Run make."));
}

#[test]
fn subfolders_and_old_bundles_are_read_and_a_hidden_twin_is_named() {
    let t = TestRoom::new();
    for path in ["a/a.md", "a/deep/er/b.MD", "a/old/SKILL.md", "a/old/extra.md", "a/old.md", "a/.draft.md", "a/c.txt"] {
        by_hand(&t, path, path);
    }
    assert_eq!(ids(&t, json!({})), ["a/a", "a/deep/er/b", "a/old"]);
    assert_eq!(t.ok("memory.list", json!({}))["problems"][0]["code"], "memory.shadowed");
    t.ok("memory.save", json!({"scene": "a", "name": "deep/er/b", "body": "new"}));
    assert_eq!(t.read(&format!("{DIR}/a/deep/er/b.MD")), "new");
    let swallowing = json!({"scene": "a", "name": "deep", "attach": [upload("x", "")]});
    assert_eq!(t.err("memory.save", swallowing).code, "memory.exists");
}

#[test]
fn what_does_not_fit_is_skipped_whole_and_listed_to_both() {
    let t = TestRoom::new();
    for (name, size) in [("a", 100_000), ("b", 40_000), ("c", 10)] {
        by_hand(&t, &format!("global/{name}.md"), name.to_uppercase().repeat(size));
    }
    let budget = t.ok("memory.list", json!({}))["budget"].take();
    assert_eq!((&budget["limit"], &budget["skipped"]), (&json!(131_072), &json!(["global/b"])));
    let sent = message(&t);
    assert!(sent.contains("CCC") && !sent.contains("BBB") && sent.contains("budget is used up: global/b"));
    t.ok("memory.order", json!({"id": "global/b", "before": "global/a"}));
    assert_eq!(t.ok("memory.list", json!({}))["budget"]["skipped"], json!(["global/a"]));
    t.ok("settings.set", json!({"memoryBudgetBytes": 200_000}));
    assert!(!message(&t).contains("budget"));
}

#[test]
fn listed_only_sends_the_description_and_a_way_to_read_the_rest() {
    let t = TestRoom::new();
    t.ok("memory.save", json!({"scene": "global", "name": "a", "description": "Release steps", "body": "LONG-TEXT"}));
    t.ok("switch.set", json!({"kind": "memory", "ids": ["global/a"], "state": "on-demand"}));
    t.ok("switch.set", json!({"kind": "model-tool", "ids": ["memory_manager_read"], "state": "off"}));
    assert!(message(&t).contains("memory_manager_search finds"));
    t.ok("switch.set", json!({"kind": "model-tool", "ids": ["memory_manager_search"], "state": "off"}));
    let sent = message(&t);
    assert!(sent.contains("- global/a: Release steps") && !sent.contains("LONG-TEXT"));
    assert!(
        sent.contains(&t.room.home.data.join("memories").display().to_string())
            && !sent.contains("memory_manager_read")
    );
}

#[test]
fn any_order_can_be_reached() {
    let t = TestRoom::new();
    let mut expected: Vec<_> = ["a", "b", "c", "d"].map(|name| format!("global/{name}")).into();
    expected.iter().for_each(|id| by_hand(&t, &format!("{id}.md"), "x"));
    for (from, to) in [(3, 2), (0, 3), (2, 0), (3, 1), (3, 1), (3, 1), (3, 1), (3, 1), (1, 2), (3, 3)] {
        let id = expected.remove(from);
        t.ok("memory.order", json!({"id": id, "before": expected.get(to)}));
        expected.insert(to, id);
        assert_eq!(ids(&t, json!({})), expected);
    }
}

#[test]
fn search_reads_the_whole_text_in_any_script() {
    let t = TestRoom::new();
    by_hand(&t, "global/a.md", "---\ntags: [style]\n---\n# Terms\n\n“Heron”一律译作“苍鹭”。");
    by_hand(&t, "global/b.md", "Deploy on Fridays never");
    for (query, found) in
        [("鹭", "global/a"), ("苍鹭", "global/a"), ("STYLE", "global/a"), ("never friday", "global/b")]
    {
        assert_eq!(ids(&t, json!({"query": query})), [found], "{query}");
    }
    assert!(ids(&t, json!({"query": "鹭苍"})).is_empty());
    assert_eq!(ids(&t, json!({"tag": "style"})), ["global/a"]);
    assert_eq!(t.ok("search", json!({"query": "style", "kinds": ["memory"]}))["items"][0]["id"], "global/a");
}

#[test]
fn an_export_imports_elsewhere_as_the_same_files_and_never_overwrites() {
    let (t, other) = (TestRoom::new(), TestRoom::new());
    let paths = ["写作/术语表.md", "coding/build/build.md", "coding/build/data/ports.csv", "global/tone.md"];
    paths.iter().chain(&["global/private.md"]).for_each(|path| by_hand(&t, path, path));
    let exported = t.ok("memory.export", json!({"ids": ["写作/术语表", "coding/build", "global/tone"]}));
    by_hand(&other, "global/Tone.md", "mine");
    let report = other.ok("memory.import", json!({"files": [exported]}));
    assert_eq!(
        (&report["imported"], &report["skipped"]),
        (&json!(["coding/build", "写作/术语表"]), &json!(["global/tone"]))
    );
    paths[..3].iter().for_each(|path| assert_eq!(other.read(&format!("{DIR}/{path}")), *path));
    assert_eq!(other.read(&format!("{DIR}/global/Tone.md")), "mine");
    assert_eq!(other.ok("memory.import", json!({"files": [exported]}))["imported"], json!([]));
    other.ok("history.undo", json!({}));
    assert_eq!(
        (ids(&other, json!({})), other.ok("scene.list", json!({}))["total"].take()),
        (vec!["global/Tone".into()], 0.into())
    );
}

#[test]
fn an_import_takes_what_it_can_and_names_the_rest() {
    let t = TestRoom::new();
    let files = [
        upload("笔记.md", encoding_rs::GBK.encode("会话是一次完整的对话。").0),
        upload("photo.png", "x"),
        upload("binary.md", [0, 1, 2, 0]),
        upload("broken.zip", "no zip"),
        zip(&[("backup/global/a.md", "a"), ("backup/new/b.md", "b")]),
        zip(&[("loose.md", "c"), ("Global/d.md", "d")]),
    ];
    let report = t.ok("memory.import", json!({"files": files, "scene": "notes"}));
    assert_eq!(ids(&t, json!({})), ["global/a", "new/b", "notes/loose", "notes/笔记"]);
    assert_eq!(report["problems"].as_array().unwrap().len(), 4, "{report}");
    assert_eq!(t.read(&format!("{DIR}/notes/笔记.md")), "会话是一次完整的对话。");
    assert_eq!(t.err("memory.import", json!({})).code, "memory.none-found");
}

#[test]
fn a_header_reads_and_edits_the_same_however_it_was_typed() {
    let t = TestRoom::new();
    let look = || {
        let memory = t.ok("memory.get", json!({"id": "global/a"}));
        json!([memory["description"], memory["tags"], memory["body"]])
    };
    for header in [
        "---\ndescription: \"Bug #12\"\ntags: [构建, ci]",
        "\n\n---\ndescription: Bug #12\ntags: #构建 #ci",
        "---\nDescription : Bug #12\nTAGS:\n  - 构建\n  - ci",
        "---\ndescription：Bug #12\ntags：[构建，ci]",
        "---\ndescription:Bug #12\ntags:[构建,ci] # why",
        "---\ndescription:\u{a0}Bug #12\ntags:\u{a0}[构建,\u{a0}ci]",
    ] {
        by_hand(&t, "global/a.md", format!("{header}\n---\nBody"));
        assert_eq!(look(), json!(["Bug #12", ["构建", "ci"], "Body"]), "{header}");
        t.ok("memory.save", json!({"scene": "global", "name": "a", "description": ""}));
        assert_eq!(look(), json!(["", ["构建", "ci"], "Body"]), "{header}");
    }
    for body in ["\n---\ntags: x\n---\nText", "---\ntags：x\n---\nText", "--- Order: first\n---\nText"] {
        t.ok("memory.save", json!({"scene": "global", "name": "a", "tags": [], "body": body}));
        assert_eq!(look(), json!(["", [], body]));
    }
}

#[test]
fn a_whole_file_brings_its_header_and_one_without_keeps_the_present_one() {
    let t = TestRoom::new();
    let args = |markdown: &str| json!({"scene": "global", "name": "a", "markdown": markdown});
    by_hand(&t, "global/a.md", "---\ntags: [old]\n---\nOld");
    t.ok("memory.save", args("---\r\norder: 5\r\n---\r\nNew"));
    assert_eq!(t.read(&format!("{DIR}/global/a.md")), "---\norder: 5\n---\nNew");
    t.ok("memory.save", args("Newer"));
    assert_eq!(t.err("memory.save", args("N\0e\0w\0")).code, "memory.not-text");
    assert_eq!(t.read(&format!("{DIR}/global/a.md")), "---\norder: 5\n---\nNewer");
}

#[test]
fn an_attachment_replaces_only_one_that_is_removed_for_it() {
    let t = TestRoom::new();
    save(&t, "global/a", "Text");
    by_hand(&t, "global/a/data.csv", "mine");
    let mut args = json!({"scene": "global", "name": "a", "attach": [upload("data.csv", "new")]});
    assert_eq!(t.err("memory.save", args.clone()).code, "memory.exists");
    t.ok("memory.save", json!({"scene": "global", "name": "a", "attach": [upload("other.csv", "")]}));
    args["detach"] = json!(["data.csv"]);
    t.ok("memory.save", args);
    assert_eq!(t.read(&format!("{DIR}/global/a/data.csv")), "new");
}

#[test]
fn an_imported_bundle_that_is_named_like_a_scene_stays_a_bundle() {
    let t = TestRoom::new();
    t.ok("scene.save", json!({"name": "release"}));
    t.ok(
        "memory.import",
        json!({"files": [zip(&[("ops/release/release.md", "Steps"), ("ops/release/hosts.csv", "a")])]}),
    );
    assert_eq!(t.ok("memory.get", json!({"id": "ops/release"}))["attachments"], json!(["hosts.csv"]));
}

#[test]
fn a_path_may_be_pasted_with_its_quotes() {
    let t = TestRoom::new();
    t.write("home/my notes/tone.md", "Be brief.");
    t.ok("memory.import", json!({"path": " \"~/my notes/tone.md\" ", "scene": "global"}));
    assert_eq!(t.read("dsh/toolroom/memories/global/tone.md"), "Be brief.");
}
