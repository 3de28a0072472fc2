use base::{Result, disk};
use kernel::items::bin::{self, BinEntry};
use kernel::ops::Call;
use kernel::room::{Actor, Caller};
use kernel::store::{blobs, journal};
use serde_json::{Value, json};

use crate::scene::tests::{a, on, room, switch};
use crate::testing::{TestRoom, User};

fn database(t: &TestRoom) -> rusqlite::Connection {
    rusqlite::Connection::open(t.path("dsh/toolroom/state.db")).unwrap()
}

fn commit<T>(t: &TestRoom, work: impl FnOnce(&mut kernel::store::Tx) -> Result<T>) -> T {
    Call::new(&t.room, &Caller::new(Actor::Script), kernel::ops::find("scene.save").unwrap()).commit(work).unwrap()
}

fn latest(t: &TestRoom) -> Value {
    t.ok("history.list", json!({"limit": 1}))["items"][0].take()
}

fn undo_args(entry: &Value) -> Value {
    json!({"id": entry["id"]})
}

fn save(t: &TestRoom, name: &str, body: &str) {
    t.ok("memory.save", json!({"scene": "global", "name": name, "body": body}));
}

/// The files under the DSH home that hold this text.
fn holders(t: &TestRoom, text: &str) -> Vec<std::path::PathBuf> {
    let holds = |path: &std::path::PathBuf| {
        std::fs::read(path).is_ok_and(|bytes| memchr::memmem::find(&bytes, text.as_bytes()).is_some())
    };
    bin::files_under(&t.path("dsh")).unwrap().into_iter().filter(holds).collect()
}

#[test]
fn the_list_says_what_where_and_by_whom_and_a_model_undoes_only_its_own() {
    let t = room();
    let model = |session: &str| Caller { session: Some(session.into()), ..Caller::new(Actor::Model) };
    let args = json!({"layer": a(), "kind": "mcp", "ids": ["files"], "state": "off"});
    t.room.call("switch.set", args, &model("a"), None).unwrap();
    let entry = latest(&t);
    assert_eq!((&entry["actor"], &entry["layer"], &entry["canUndo"]), (&json!("model"), &a(), &json!(true)));
    save(&t, "later", "by the user");
    assert_eq!(t.room.call("history.undo", undo_args(&entry), &model("b"), None).unwrap_err().code, "undo.nothing");
    t.model("a", &User::answering("allowed-once"), "tool_manager_tools", json!({"action": "undo"}));
    assert_eq!(on(&t, a()), ["files", "global/later", "global/tone", "coding/style"]);
    assert_eq!(t.room.call("bin.purge", json!({"all": true}), &model("a"), None).unwrap_err().code, "bin.user-only");
}

#[test]
fn an_earlier_change_is_undone_alone_unless_its_own_target_changed() {
    let t = room();
    let mut entries = Vec::new();
    for (op, args) in [
        ("switch.set", json!({"kind": "mcp", "ids": ["web"], "state": "off"})),
        ("switch.block", json!({"kind": "mcp", "ids": ["files"], "blocked": true})),
        ("settings.set", json!({"previewScenes": false})),
        ("switch.set", json!({"kind": "memory", "ids": ["global/tone"], "state": "off"})),
        ("switch.set", json!({"kind": "memory", "ids": ["global/tone"], "state": "on-demand"})),
        ("switch.block", json!({"kind": "mcp", "ids": ["notes"], "blocked": true})),
        ("settings.set", json!({"binRetentionDays": 3})),
    ] {
        t.ok(op, args);
        entries.push(latest(&t));
    }
    assert_eq!(entries[6]["summary"], "Keep deleted things: 3 days");
    entries[..3].iter().for_each(|entry| drop(t.ok("history.undo", undo_args(entry))));
    assert_eq!(t.err("history.undo", undo_args(&entries[3])).code, "undo.changed");
    assert_eq!(on(&t, json!("global")), ["files", "web", "global/tone?"]);
    let settings = t.ok("settings.get", json!({}));
    assert_eq!((&settings["previewScenes"], &settings["binRetentionDays"]), (&json!(true), &json!(3)));
}

#[test]
fn undoing_an_undo_makes_the_change_stand_and_undoable_again() {
    let t = room();
    switch(&t, a(), "mcp", "web", "on");
    t.ok("history.undo", json!({}));
    t.ok("history.undo", undo_args(&latest(&t)));
    assert!(on(&t, a()).contains(&"web".into()));
    t.ok("history.undo", json!({}));
    assert_eq!(on(&t, a()), ["files", "global/tone", "coding/style"]);
}

#[test]
fn an_undo_breaks_no_reference_and_overwrites_no_hand_edit() {
    let t = room();
    t.ok("scene.save", json!({"name": "new"}));
    let created = latest(&t);
    t.ok("scene.enter", json!({"name": "new"}));
    assert_eq!(t.err("history.undo", undo_args(&created)).code, "scene.in-use");
    t.ok("scene.leave", json!({}));
    let left = latest(&t);
    t.ok("scene.remove", json!({"name": "new"}));
    assert_eq!(t.err("history.undo", undo_args(&left)).code, "scene.missing");

    t.ok("memory.save", json!({"from": "global/tone", "scene": "global", "name": "Tone"}));
    let renamed = latest(&t);
    switch(&t, a(), "memory", "global/Tone", "off");
    assert_eq!(t.err("history.undo", undo_args(&renamed)).code, "undo.changed");
    t.ok("history.undo", json!({}));
    t.ok("history.undo", json!({}));
    save(&t, "tone", "saved");
    t.write("dsh/toolroom/memories/global/tone.md", "typed by hand");
    assert_eq!(t.err("history.undo", json!({})).code, "undo.changed");
}

#[test]
fn an_undo_puts_no_layer_back_in_a_deleted_scene_that_was_one_of_several() {
    let t = room();
    t.ok("scene.save", json!({"name": "new"}));
    t.ok("scene.enter", json!({"name": "new", "also": ["coding"]}));
    t.ok("scene.leave", json!({"name": "new"}));
    let left = latest(&t);
    t.ok("scene.remove", json!({"name": "new"}));
    assert_eq!(t.err("history.undo", undo_args(&left)).code, "scene.missing");
}

#[test]
fn a_restore_never_overwrites_and_brings_back_its_own_switches() {
    let t = room();
    switch(&t, a(), "memory", "global/tone", "off");
    t.ok("memory.remove", json!({"id": "global/tone"}));
    let (deleted, entry) = (latest(&t), json!({"id": t.ok("bin.list", json!({}))["items"][0]["id"]}));
    for newcomer in ["tone.md", "TONE.md", "tone/tone.md"] {
        let path = t.write(&format!("dsh/toolroom/memories/global/{newcomer}"), "newcomer");
        assert_eq!(t.err("bin.restore", entry.clone()).code, "bin.taken", "{newcomer}");
        assert_eq!(t.err("history.undo", undo_args(&deleted)).code, "bin.taken");
        std::fs::remove_file(path).unwrap();
    }
    save(&t, "tone", "newcomer");
    t.ok("memory.save", json!({"from": "global/tone", "scene": "global", "name": "other"}));
    t.ok("bin.restore", entry);
    assert_eq!(on(&t, a()), ["files", "global/other", "coding/style"]);
    assert_eq!(t.read("dsh/toolroom/memories/global/tone.md"), "Brief.");
}

#[test]
fn a_persona_is_restored_off_but_undo_is_exact() {
    let t = TestRoom::new();
    t.write("dsh/toolroom/subagents/critic.md", "Role");
    switch(&t, json!("global"), "persona", "critic", "on");
    let discard = || t.ok("persona.remove", json!({"name": "critic"}));
    let state = || t.ok("switch.list", json!({"kind": "persona"}))["items"][0]["state"].take();
    discard();
    t.ok("history.undo", json!({}));
    assert_eq!(state(), "on");
    discard();
    t.ok("bin.restore", json!({"kind": "persona", "name": "critic"}));
    assert_eq!(state(), "off");
}

#[test]
fn a_purge_leaves_no_version_of_the_text_anywhere_and_spares_the_rest() {
    let mut t = TestRoom::new();
    t.ok("scene.save", json!({"name": "diary", "description": "PRIVATE-0"}));
    t.ok("memory.save", json!({"scene": "diary", "name": "a", "body": "PRIVATE-1"}));
    t.ok("memory.save", json!({"from": "diary/a", "scene": "diary", "name": "b", "body": "PRIVATE-2"}));
    t.ok("scene.rename", json!({"name": "diary", "to": "journal"}));
    save(&t, "kept", "first");
    save(&t, "kept", "second");
    let edit = latest(&t);
    save(&t, "binned", "WAITING");
    t.ok("memory.remove", json!({"id": "global/binned"}));
    t.ok("scene.remove", json!({"name": "journal"}));
    t.ok("bin.restore", json!({"kind": "scene", "name": "journal"}));
    t.ok("scene.remove", json!({"name": "journal"}));
    assert!(!holders(&t, "PRIVATE-1").is_empty());

    t.ok("bin.purge", json!({"ids": [t.ok("bin.list", json!({"kind": "scene"}))["items"][0]["id"]]}));
    let is_spare = |path: &std::path::PathBuf| path.to_string_lossy().contains("state.good");
    assert!(holders(&t, "PRIVATE").iter().all(is_spare), "{:?}", holders(&t, "PRIVATE"));
    t.reopen(|_| ());
    assert_eq!(holders(&t, "PRIVATE"), [] as [std::path::PathBuf; 0]);
    t.ok("history.undo", undo_args(&edit));
    t.ok("bin.restore", json!({"kind": "memory", "name": "global/binned"}));
    assert_eq!(t.read("dsh/toolroom/memories/global/kept.md"), "first");
}

#[test]
fn the_bin_keeps_things_for_ever_unless_a_retention_is_set() {
    let t = TestRoom::new();
    let now = jiff::Timestamp::now().as_millisecond();
    for (name, days) in [("old", 31), ("young", 29)] {
        let file = (t.path(&format!("dsh/toolroom/memories/global/{name}.md")), format!("TEXT-{name}").into(), false);
        commit(&t, |tx| bin::put(tx, "memory", name, now - days * 86_400_000, vec![], vec![file]));
    }
    assert_eq!(t.ok("bin.list", json!({}))["total"], 2);
    assert_eq!(t.err("settings.set", json!({"binRetentionDays": 0})).code, "args.invalid");
    t.ok("settings.set", json!({"binRetentionDays": 30}));
    t.shim("conversation.open", json!({"session": "s", "isSubagent": false, "isBlank": true}));
    assert_eq!((holders(&t, "TEXT-old").len(), holders(&t, "TEXT-young").len()), (0, 1));
    assert_eq!(t.room.read(&Caller::new(Actor::Script), |view| view.keys::<BinEntry>()).unwrap().len(), 1);
}

#[test]
fn the_journal_and_the_copies_stay_bounded_but_the_bin_loses_nothing() {
    let t = TestRoom::new();
    *t.room.shared::<blobs::UndoRoom>().0.lock() = 1 << 20;
    save(&t, "binned", "WAITING");
    t.ok("memory.remove", json!({"id": "global/binned"}));

    for version in 0..12 {
        save(&t, "big", &format!("{version:05}").repeat(50_000));
    }
    assert!(disk::entries(&blobs::dir(&t.room.home)).unwrap().len() <= 7);
    t.ok("history.undo", json!({}));
    assert!(t.read("dsh/toolroom/memories/global/big.md").starts_with("00010"));

    let fill = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
                INSERT INTO journal (at, op, actor, summary_en, summary_zh) SELECT 0, '', '', '', '' FROM n";
    database(&t).execute(fill, []).unwrap();
    (0..16).for_each(|n| switch(&t, a(), "mcp", &format!("s{n}"), "off"));
    let kept = t.room.read(&Caller::new(Actor::Script), |view| journal::select(view, "", [])).unwrap().len();
    assert!((1000..1016).contains(&kept), "{kept}");
    t.ok("bin.restore", json!({"kind": "memory", "name": "global/binned"}));
    assert_eq!(t.read("dsh/toolroom/memories/global/binned.md"), "WAITING");
}

#[test]
fn a_linked_folder_is_read_but_never_emptied() {
    let t = room();
    let note = t.write("home/dotfiles/a.md", "Mine");
    t.link_folder("home/dotfiles", "dsh/toolroom/memories/linked");
    assert_eq!(t.ok("memory.get", json!({"id": "linked/a"}))["body"], "Mine");
    assert_eq!(t.err("scene.remove", json!({"name": "linked"})).code, "file.linked");
    assert!(note.exists());
}

#[test]
fn deleting_a_memory_of_a_linked_folder_keeps_the_link() {
    let t = room();
    for name in ["a", "b"] {
        t.write(&format!("home/dotfiles/{name}.md"), "Mine");
    }
    t.link_folder("home/dotfiles", "dsh/toolroom/memories/linked");
    t.ok("memory.remove", json!({"id": "linked/a"}));
    assert!(!t.path("home/dotfiles/a.md").exists());
    assert_eq!(t.ok("memory.get", json!({"id": "linked/b"}))["body"], "Mine");
}

#[test]
fn a_scene_with_a_linked_bundle_is_not_moved_in_part() {
    let t = room();
    t.write("home/dotfiles/build.md", "Mine");
    t.write("dsh/toolroom/memories/ops/own.md", "Own");
    t.link_folder("home/dotfiles", "dsh/toolroom/memories/ops/build");
    assert_eq!(t.err("scene.rename", json!({"name": "ops", "to": "other"})).code, "file.linked");
    assert_eq!(t.err("scene.remove", json!({"name": "ops"})).code, "file.linked");
}

#[test]
fn undoing_the_rename_of_a_scene_never_splits_it() {
    let t = room();
    t.ok("scene.rename", json!({"name": "coding", "to": "work"}));
    let added = t.write("dsh/toolroom/memories/work/later.md", "Later.");
    assert_eq!(t.err("history.undo", json!({})).code, "undo.changed");
    std::fs::remove_file(added).unwrap();
    t.ok("history.undo", json!({}));
    assert_eq!(on(&t, a()), ["files", "global/tone", "coding/style"]);
}

#[test]
fn a_server_is_not_restored_over_a_row_that_took_its_name() {
    let t = room();
    t.ok("mcp.remove", json!({"name": "web"}));
    let config = "{serverName: web, transport: stdio, command: y}";
    t.write(
        "dsh/cordis.patch.yml",
        format!("- insert:\n    - {{id: web, name: '{}', config: {config}}}\n", crate::kinds::mcp::CLIENT),
    );
    assert_eq!(t.err("bin.restore", json!({"kind": "mcp", "name": "web"})).code, "bin.taken");
}

#[test]
fn a_prompt_of_either_kind_comes_back_whole_and_never_over_a_newcomer() {
    for (kind, ops, file) in
        [("preset", "preset", "prompts/p/AGENTS.md"), ("quick-prompt", "quickPrompt", "quick-prompts/p/PROMPT.md")]
    {
        let t = TestRoom::new();
        let op = |verb: &str, args| t.ok(&format!("{ops}.{verb}"), args);
        let restore = json!({"kind": kind, "name": "p"});
        op("save", json!({"name": "p", "body": "原文", "description": "Mine"}));
        let before = op("list", json!({}));
        op("remove", json!({"name": "p"}));
        assert_eq!(op("list", json!({}))["total"], 0);
        op("save", json!({"name": "P", "body": "Newcomer"}));
        assert_eq!(t.err("bin.restore", restore.clone()).code, "bin.taken", "{kind}");
        t.ok("history.undo", json!({}));
        t.ok("bin.restore", restore);
        assert_eq!((op("list", json!({})), t.read(&format!("dsh/toolroom/{file}"))), (before, "原文".into()));
        assert_eq!(t.ok("bin.list", json!({}))["total"], 0);
    }
}

#[test]
fn what_is_restored_has_its_switches_and_its_place_in_scenes_again() {
    for (kind, ops, section, fields) in [
        ("quick-prompt", "quickPrompt", "quickPrompts", json!({"name": "x", "body": "Ask"})),
        ("skill", "skill", "skills", json!({"name": "x", "description": "Does", "body": "Do"})),
        ("mcp", "mcp", "mcp", json!({"name": "x", "command": "run"})),
    ] {
        let t = TestRoom::new();
        let state =
            |layer: Value| t.ok("switch.list", json!({"layer": layer, "kind": kind}))["items"][0]["state"].take();
        t.ok(&format!("{ops}.save"), fields);
        switch(&t, json!("global"), kind, "x", "off");
        t.ok("scene.save", json!({"name": "work", section: ["x"]}));
        t.ok("scene.enter", json!({"name": "work", "layer": a()}));
        t.ok(&format!("{ops}.remove"), json!({"name": "x"}));
        assert_eq!(t.ok("scene.missing", json!({}))["work"], json!(["x"]), "{kind}");
        switch(&t, json!("global"), kind, "x", "inherit");
        t.ok("bin.restore", json!({"kind": kind, "name": "x"}));
        assert_eq!([state(json!("global")), state(a())], ["off", "on"], "{kind}");
    }
}

#[test]
fn listing_the_bin_applies_the_retention_to_an_entry_and_its_earlier_versions() {
    const DAY: i64 = 86_400_000;
    let t = TestRoom::new();
    ["DRAFT-1", "DRAFT-2"].into_iter().for_each(|body| save(&t, "note", body));
    t.ok("memory.remove", json!({"id": "global/note"}));
    let rows = || t.ok("bin.list", json!({}))["items"].take();
    assert_eq!(rows()[0]["expiresAt"], Value::Null);
    t.ok("settings.set", json!({"binRetentionDays": 7}));
    assert_eq!(rows()[0]["expiresAt"], rows()[0]["deletedAt"].as_i64().unwrap() + 7 * DAY);
    database(&t).execute("UPDATE journal SET at = at - ?1", [7 * DAY]).unwrap();
    commit(&t, |tx| {
        let (id, entry) = tx.all::<BinEntry>()?.remove(0);
        tx.put(&id, &BinEntry { deleted_at: entry.deleted_at - 7 * DAY, ..entry })
    });
    assert_eq!((rows(), holders(&t, "DRAFT").len()), (json!([]), 0));
}

#[test]
fn the_bin_tells_what_a_retention_would_delete_and_deletes_nothing_for_the_question() {
    let t = TestRoom::new();
    for name in ["old", "new"] {
        save(&t, name, "Text");
        t.ok("memory.remove", json!({"id": format!("global/{name}")}));
    }
    commit(&t, |tx| {
        let (id, entry) = tx.all::<BinEntry>()?.into_iter().find(|(_, entry)| entry.name == "global/old").unwrap();
        tx.put(&id, &BinEntry { deleted_at: entry.deleted_at - 10 * 86_400_000, ..entry })
    });
    let expired = |days: u32| t.ok("bin.list", json!({"expiredAfterDays": days}));
    assert_eq!((expired(7)["total"].take(), expired(7)["items"][0]["name"].take()), (json!(1), json!("global/old")));
    assert_eq!((expired(30)["total"].take(), t.ok("bin.list", json!({}))["total"].take()), (json!(0), json!(2)));
}

#[test]
fn a_page_reads_this_conversation_only_of_the_one_that_it_has_open() {
    let t = room();
    let from = |open: Option<&str>, language, op: &str, args: Value| {
        let caller = Caller { viewing: open.map(Into::into), language: Some(language), ..Caller::new(Actor::Panel) };
        t.room.call(op, args, &caller, None).unwrap()
    };
    let (en, zh) = (base::text::Language::En, base::text::Language::Zh);
    let args = json!({"layer": {"session": "one"}, "kind": "skill", "ids": ["tides"], "state": "off"});
    assert_eq!(from(Some("two"), en, "switch.set", args)["summary"], "tides: off for conversation “one”");
    let listed = |open, language| from(open, language, "history.list", json!({}))["items"][0]["summary"].take();
    assert_eq!(listed(Some(""), zh), "tides：关闭（对话“one”）");
    assert_eq!([listed(Some("one"), en), listed(None, en)], ["tides: off for this conversation"; 2]);
}

#[test]
fn beyond_32_mib_of_copies_the_oldest_entries_stay_listed_but_cannot_be_undone() {
    let t = room();
    let fill = "INSERT INTO journal (at, op, actor, summary_en, summary_zh, changes) VALUES (0, '', '', '', '', ?1)";
    let can_undo = |mebibytes: usize| {
        database(&t).execute(fill, [" ".repeat(mebibytes << 20)]).unwrap();
        // The journal is trimmed at every 16th entry.
        (0..16).for_each(|n| switch(&t, json!("global"), "mcp", &format!("s{mebibytes}-{n}"), "off"));
        let entries = t.ok("history.list", json!({}))["items"].take();
        [entries.as_array().unwrap().last().unwrap()["canUndo"] == true, entries[15]["canUndo"] == true]
    };
    assert_eq!(can_undo(31), [true, true]);
    assert_eq!(can_undo(1), [false, true]);
    assert_eq!(t.err("history.undo", json!({"id": 1})).code, "undo.nothing");
}

#[test]
fn a_data_folder_that_was_moved_keeps_its_items_and_its_undo() {
    let mut t = TestRoom::new();
    t.ok("memory.save", json!({"scene": "global", "name": "tone", "body": "First"}));
    t.ok("memory.save", json!({"scene": "global", "name": "tone", "body": "Second"}));
    let moved = t.path("elsewhere");
    t.reopen(|home| std::fs::rename(&home.data, &moved).unwrap());
    t.set_vars(&[("DSH_TOOLROOM_DATA", moved.to_str().unwrap())]);
    t.ok("history.undo", json!({}));
    assert_eq!(t.read("elsewhere/memories/global/tone.md"), "First");
    assert!(!t.path("dsh/toolroom/memories").exists());
}

#[test]
fn undoing_an_undo_names_the_change_itself() {
    let t = TestRoom::new();
    let saved = t.ok("scene.save", json!({"name": "a"}))["summary"].take();
    for verb in ["Undid", "Redid"] {
        let undone = t.ok("history.undo", json!({"id": t.ok("history.list", json!({}))["items"][0]["id"]}));
        assert_eq!(undone["summary"], format!("{verb}: {}", saved.as_str().unwrap()));
    }
}
