//! Pins on a home that is large enough for them to share their lists of names.

use kernel::layers::Layer;
use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

const COUNT: usize = 300;

/// The first hundred memories are off everywhere.
fn room() -> TestRoom {
    let t = TestRoom::new();
    (0..COUNT).for_each(|n| drop(t.write_settled(&format!("dsh/toolroom/memories/global/m{n}.md"), "A fact.")));
    let ids: Vec<_> = (0..100).map(|n| format!("global/m{n}")).collect();
    t.ok("switch.set", json!({"kind": "memory", "ids": ids, "state": "off"}));
    t
}

fn pin(t: &TestRoom, session: &str) {
    t.ok("layer.pin", json!({"layer": {"session": session}, "pinned": true}));
}

fn save(t: &TestRoom, name: &str) {
    t.ok("memory.save", json!({"scene": "global", "name": name, "body": "New."}));
}

fn on_in(t: &TestRoom, session: &str) -> Vec<String> {
    let list = t.ok("switch.list", json!({"layer": {"session": session}, "kind": "memory"}));
    let on = list["items"].as_array().unwrap().iter().filter(|item| item["state"] != "off");
    on.map(|item| item["id"].as_str().unwrap().trim_start_matches("global/").to_owned()).collect()
}

fn has(t: &TestRoom, session: &str, name: &str) -> bool {
    on_in(t, session).iter().any(|it| it == name)
}

fn stored(t: &TestRoom, kind: &str) -> Vec<Value> {
    let all = |view: &kernel::store::View| {
        view.keys_holding(kind, "")?.iter().map(|key| Ok(view.get_raw(kind, key)?.unwrap())).collect()
    };
    t.room.read(&Caller::new(Actor::Script), all).unwrap()
}

fn longest_pin(t: &TestRoom) -> usize {
    let pins = stored(t, "layer").into_iter().filter(|layer| layer["snapshot"].is_object());
    pins.map(|layer| layer.to_string().len()).max().unwrap()
}

#[test]
fn pins_share_one_list_and_each_keeps_its_own_moment() {
    let t = room();
    pin(&t, "early");
    let lists = || stored(&t, "pin-list").iter().filter(|list| list["kind"] == "memory").count();
    assert_eq!(lists(), 2);
    save(&t, "added");
    t.ok("memory.remove", json!({"id": "global/m150"}));
    t.ok("switch.set", json!({"kind": "memory", "ids": ["global/m1"], "state": "inherit"}));
    pin(&t, "late");
    t.write("dsh/toolroom/memories/global/m150.md", "Back by hand.");
    t.ok("switch.set", json!({"kind": "memory", "ids": ["global/m2"], "state": "inherit"}));

    assert_eq!(lists(), 2);
    assert!(longest_pin(&t) < 2000);
    let states = |session| ["added", "m150", "m1", "m2", "m200"].map(|name| has(&t, session, name));
    assert_eq!(states("early"), [false, true, false, false, true]);
    assert_eq!(states("late"), [true, false, true, false, true]);
}

#[test]
fn pins_of_one_moment_share_what_they_have_beyond_the_list() {
    let t = room();
    pin(&t, "early");
    (0..20).for_each(|n| save(&t, &format!("added-{n}")));
    let inheriting: Vec<_> = (0..10).map(|n| format!("global/m{n}")).collect();
    t.ok("switch.set", json!({"kind": "memory", "ids": inheriting, "state": "on"}));
    pin(&t, "a");
    let lists = stored(&t, "pin-list").len();
    pin(&t, "b");
    assert!(stored(&t, "pin-list").len() == lists && longest_pin(&t) < 1100, "{}", longest_pin(&t));

    t.ok("memory.save", json!({"scene": "global", "name": "kept", "from": "global/added-1"}));
    t.ok("memory.remove", json!({"id": "global/added-2"}));
    save(&t, "added-2");
    let states = |session| ["added-0", "kept", "added-2", "m3", "m30", "m200"].map(|name| has(&t, session, name));
    assert_eq!(states("early"), [false, false, false, false, false, true]);
    assert_eq!(states("b"), [true, true, false, true, false, true]);
}

#[test]
fn a_shared_list_follows_a_rename_and_forgets_a_name_that_is_taken_anew() {
    let t = room();
    ["a", "b"].into_iter().for_each(|session| pin(&t, session));
    for (from, to) in [("m200", "kept"), ("m5", "muted")] {
        t.ok("memory.save", json!({"scene": "global", "name": to, "from": format!("global/{from}")}));
    }
    assert_eq!([has(&t, "b", "kept"), has(&t, "b", "muted")], [true, false]);
    t.ok("history.undo", json!({}));
    t.ok("history.undo", json!({}));
    assert_eq!([has(&t, "b", "m200"), has(&t, "b", "m5")], [true, false]);
    t.ok("memory.remove", json!({"id": "global/m201"}));
    save(&t, "m201");
    assert!(!has(&t, "a", "m201"));
}

#[test]
fn undoing_the_pin_that_made_a_list_leaves_it_to_the_others() {
    let t = room();
    ["first", "second"].into_iter().for_each(|session| pin(&t, session));
    t.ok("history.undo", json!({"id": t.ok("history.list", json!({}))["items"][1]["id"]}));
    assert_eq!(t.ok("layer.get", json!({"layer": {"session": "first"}}))["pinned"], false);
    assert_eq!(on_in(&t, "second").len(), 200);
}

#[test]
fn a_list_that_nothing_needs_goes_unless_the_new_pin_takes_it_up() {
    let t = room();
    (0..10).for_each(|n| drop(t.ok("persona.save", json!({"name": format!("p{n}"), "body": "B"}))));
    pin(&t, "gone");
    t.ok("layer.pin", json!({"layer": {"session": "gone"}, "pinned": false}));
    rusqlite::Connection::open(t.path("dsh/toolroom/state.db")).unwrap().execute("DELETE FROM journal", []).unwrap();
    (0..10).for_each(|n| drop(t.ok("persona.save", json!({"name": format!("q{n}"), "body": "B"}))));
    pin(&t, "a");
    assert_eq!(on_in(&t, "a").len(), 200);
    assert_eq!(stored(&t, "pin-list").iter().filter(|list| list["kind"] == "persona").count(), 1);
}

#[test]
fn a_lock_holds_what_its_shared_list_names() {
    let t = room();
    t.ok("layer.lock", json!({"layer": {"session": "a"}}));
    assert_eq!(t.err("memory.remove", json!({"id": "global/m200"})).code.as_str(), "layer.locked");
    t.ok("memory.save", json!({"scene": "global", "name": "other", "from": "global/m5"}));
    assert_eq!(on_in(&t, "a").len(), 200);
}

#[test]
fn a_snapshot_carries_shared_lists() {
    let (t, there) = (room(), TestRoom::new());
    pin(&t, "a");
    save(&t, "added");
    let path = t.path("all.zip");
    t.ok("snapshot.export", json!({"path": path}));
    there.ok("snapshot.apply", json!({"path": path}));
    assert_eq!(on_in(&there, "a"), on_in(&t, "a"));
    assert_eq!(on_in(&there, "a").len(), 200);
}

#[test]
fn pins_of_the_first_release_shrink_and_keep_their_effect() {
    let mut t = room();
    let known: serde_json::Map<_, _> = (50..COUNT).map(|n| (format!("global/m{n}"), json!("on"))).collect();
    let layer = json!({"locked": true, "snapshot": {"tiers": [], "known": {"memory": known}}});
    serde_json::from_value::<Layer>(layer.clone()).unwrap();
    t.reopen(|home| {
        let sql = rusqlite::Connection::open(home.data.join("state.db")).unwrap();
        for n in 0..20 {
            let key = kernel::names::LayerId::Session(format!("old-{n}")).key();
            sql.execute("INSERT INTO records VALUES ('layer', ?1, ?2)", [key, layer.to_string()]).unwrap();
        }
    });
    assert_eq!(on_in(&t, "old-7").len(), COUNT - 50);
    assert!(longest_pin(&t) < 500);
    assert_eq!(stored(&t, "pin-list").len(), 1);
    save(&t, "after");
}
