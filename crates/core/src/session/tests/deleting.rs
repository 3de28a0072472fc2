use kernel::ops::Call;
use kernel::room::{Actor, Caller};
use kernel::store::Tx;
use serde_json::{Value, json};

use super::{Desk, ids};
use crate::session::archive::Archived;
use crate::session::now;
use crate::session::retention::Retention;

const DAY: i64 = 24 * 60 * 60 * 1000;

fn family() -> Desk {
    let desk = Desk::new();
    desk.start("old", Value::Null, "zanzibar");
    desk.start("child", json!({ "origin": "subagent", "parentSession": "old" }), "x");
    desk.start("grandchild", json!({ "origin": "subagent", "parentSession": "child" }), "x");
    desk.start("fork", json!({ "parentSession": "old" }), "kept");
    desk.ok("session.archive", json!({ "ids": ["old"] }));
    desk
}

fn upkeep(desk: &Desk, only_if_due: bool) {
    desk.ok("session.upkeep", json!({ "onlyIfDue": only_if_due }));
}

fn edit(desk: &Desk, change: impl FnOnce(&mut Tx) -> base::Result<()>) {
    Call::new(&desk.room.room, &Caller::new(Actor::Shim), kernel::ops::find("session.upkeep").unwrap())
        .commit(change)
        .unwrap();
}

#[test]
fn deletion_takes_the_subagents_and_leaves_no_trace() {
    let desk = family();
    let stored = |name: &str| std::fs::read(desk.room.path("dsh/toolroom").join(name)).unwrap_or_default();
    let is_cached =
        || memchr::memmem::find(&[stored("cache.db"), stored("cache.db-wal")].concat(), b"anzibar").is_some();
    desk.room.shim("conversation.open", json!({ "session": "old", "isSubagent": false, "isBlank": false }));
    assert_eq!((desk.find("zanzibar").len(), is_cached()), (1, true));

    assert_eq!(desk.ok("session.delete", json!({ "ids": ["old"] }))["done"], json!(["old"]));
    assert_eq!((desk.logs(), desk.log("fork").exists()), (1, true));
    assert_eq!((desk.find("zanzibar").len(), desk.find("kept").len(), is_cached()), (0, 1, false));
    edit(&desk, |tx| {
        assert!(tx.get_raw("conversation", "old")?.is_none() && tx.keys::<Archived>()?.is_empty());
        Ok(())
    });
}

#[test]
fn nothing_is_deleted_unless_all_is_archived() {
    let desk = family();
    for (other, code) in
        [("fork", "session.notArchived"), ("child", "session.notArchived"), ("../..", "session.missing")]
    {
        assert_eq!(desk.call("session.delete", json!({ "ids": ["old", other] })).unwrap_err().code, code);
    }
    // A second host on the same home has restored it.
    desk.room.write("dsh/storages/workspace.json", json!({ "global": { "archivedSessionIds": [] } }).to_string());
    assert_eq!(desk.call("session.delete", json!({ "ids": ["old"] })).unwrap_err().code, "session.notArchived");
    assert_eq!(desk.logs(), 4);
}

#[test]
fn an_open_conversation_is_deferred_whole() {
    let desk = family();
    desk.open.borrow_mut().insert("child".into());
    assert_eq!(desk.ok("session.delete", json!({ "ids": ["old"] }))["deferred"], json!(["old"]));
    upkeep(&desk, true);
    assert_eq!(desk.logs(), 4);
    assert_eq!(desk.ok("session.list", json!({ "archived": true }))["items"][0]["isDeferred"], true);

    desk.open.take();
    upkeep(&desk, true);
    assert_eq!((desk.logs(), desk.room.path("dsh/toolroom/sessions.due").exists()), (1, false));
}

#[test]
fn restoring_calls_off_a_deferred_deletion() {
    let desk = family();
    desk.open.borrow_mut().insert("old".into());
    desk.ok("session.delete", json!({ "ids": ["old"] }));
    desk.ok("session.restore", json!({ "ids": ["old"] }));
    desk.ok("session.archive", json!({ "ids": ["old"] }));
    desk.open.take();
    upkeep(&desk, false);
    assert_eq!(desk.logs(), 4);
}

#[test]
fn retention_is_off_until_set_and_gives_everything_a_full_period() {
    let desk = Desk::new();
    for id in ["expired", "undated", "live"] {
        desk.start(id, Value::Null, "x");
    }
    desk.start("resumed", json!({ "createdAt": now() }), "x");
    desk.archived.borrow_mut().extend(["expired", "undated", "resumed"].map(String::from));
    edit(&desk, |tx| ["expired", "resumed", "live"].iter().try_for_each(|id| crate::session::note_archived(tx, id, 0)));
    upkeep(&desk, false);
    desk.room.ok("settings.set", json!({ "sessionRetentionDays": 30 }));
    upkeep(&desk, false);
    assert_eq!(desk.logs(), 4);

    edit(&desk, |tx| tx.put("", &Retention { days: Some(30), since: now() - 31 * DAY }));
    upkeep(&desk, false);
    let left = desk.ok("session.list", Value::Null);
    assert_eq!(ids(&left), ["resumed", "live", "undated"]);
    assert!(left["items"][1]["expiresAt"].is_null());
    assert!(left["items"][2]["expiresAt"].as_i64().unwrap() > now() + 29 * DAY);
}
