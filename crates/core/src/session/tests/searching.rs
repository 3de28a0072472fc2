use serde_json::{Value, json};

use super::{Desk, ids, typed};

const NOTHING: [&str; 0] = [];

#[test]
fn ranks_highlights_and_filters() {
    let desk = Desk::new();
    desk.start("passing", json!({ "createdAt": 5000 }), &format!("{} one fern", "other words ".repeat(60)));
    desk.start("about", json!({ "cwd": "/elsewhere" }), "Ferns, and how a fern grows");
    desk.start("chinese", Value::Null, "请帮我删除这个会话");
    desk.start("apart", Value::Null, "先开会。话题以后再定");
    desk.start("child", json!({ "origin": "subagent", "parentSession": "about" }), "fern");
    desk.start("fork", json!({ "parentSession": "about" }), "moss");

    assert_eq!(desk.find("fern"), ["about", "passing"]);
    assert_eq!(desk.find("moss"), ["fork"]);
    assert_eq!(desk.find("会").len(), 2);
    assert_eq!(desk.find("\" OR * NEAR("), NOTHING);
    assert_eq!(desk.find("***"), NOTHING);
    let hit = &desk.ok("search", json!({ "query": "会话" }))["items"];
    assert_eq!(
        (&hit[0]["snippet"], &hit[0]["marks"], &hit[1]),
        (&json!("请帮我删除这个会话"), &json!([[7, 9]]), &Value::Null)
    );
    for (filter, value, found) in [
        ("project", json!("/elsewhere"), "about"),
        ("project", json!(desk.workspace().join(".")), "passing"),
        ("since", json!(4000), "passing"),
        ("until", json!(4000), "about"),
        ("offset", json!(1), "passing"),
    ] {
        assert_eq!(ids(&desk.ok("search", json!({ "query": "fern", filter: value }))), [found], "{filter}");
    }
    assert_eq!(desk.call("search", json!({ "query": "x".repeat(257) })).unwrap_err().code, "args.invalid");
}

#[test]
fn works_with_no_host_and_across_kinds() {
    let desk = Desk::new();
    desk.start("a", Value::Null, "water the ferns");
    desk.room.ok("memory.save", json!({ "scene": "global", "name": "garden", "body": "Ferns like shade." }));
    desk.room.write("dsh/skills/repot/SKILL.md", "---\nname: repot\ndescription: Repots a fern\n---\n");
    desk.room.write("dsh/storages/workspace.json", json!({ "global": { "archivedSessionIds": ["a"] } }).to_string());

    let found = desk.room.ok("search", json!({ "query": "fern" }));
    assert_eq!(ids(&found), ["a", "global/garden", "repot"]);
    assert_eq!(found["items"][0]["session"]["isArchived"], true);
    assert_eq!(ids(&desk.room.ok("search", json!({ "query": "fern", "kinds": ["skill"] }))), ["repot"]);
}

#[test]
fn follows_a_log_as_it_grows_is_torn_replaced_and_removed() {
    let desk = Desk::new();
    desk.start("a", Value::Null, "alpha");
    assert_eq!(desk.find("alpha"), ["a"]);
    let whole = std::fs::read(desk.log("a")).unwrap().len();
    desk.say("a", "beta");
    let grown = std::fs::read(desk.log("a")).unwrap();
    std::fs::write(desk.log("a"), &grown[..whole + 20]).unwrap();
    assert_eq!(desk.find("beta"), NOTHING);

    std::fs::write(desk.log("a"), &grown).unwrap();
    desk.append("a", &[json!({ "type": "session/title", "data": { "title": "Gamma" } })]);
    assert_eq!(desk.find("alpha beta gamma"), ["a"]);
    assert_eq!(desk.ok("session.list", Value::Null)["items"][0]["turns"], 2);

    std::fs::remove_file(desk.log("a")).unwrap();
    desk.start("a", Value::Null, &format!("delta {:?}", (0..200).collect::<Vec<_>>()));
    assert_eq!((desk.find("alpha").len(), desk.find("delta").len()), (0, 1));

    let newer = format!(
        "{}\n{}\n",
        json!({ "type": "session", "id": "a", "createdAt": 1 }),
        json!({ "type": "user/message", "data": typed("epsilon") })
    );
    std::fs::write(desk.dir("a").join("session.v4.jsonl"), newer).unwrap();
    desk.ok("session.index", Value::Null);
    assert_eq!((desk.find("delta").len(), desk.find("epsilon").len()), (0, 1));

    std::fs::remove_dir_all(desk.dir("a")).unwrap();
    assert_eq!(desk.find("epsilon"), NOTHING);
}

#[test]
fn a_long_log_is_indexed_in_portions() {
    let desk = Desk::new();
    desk.start("long", Value::Null, "first");
    for _ in 0..5 {
        desk.say("long", &" ".repeat(1024 * 1024));
    }
    desk.say("long", "last");
    assert_eq!(desk.find("first last"), ["long"]);
    assert_eq!(desk.ok("session.list", Value::Null)["items"][0]["turns"], 7);
    let stretch = desk.ok("session.get", json!({ "id": "long", "query": "last" }));
    assert_eq!((&stretch["offset"], &stretch["messages"][1]["text"]), (&json!(5), &json!("last")));
    assert!(stretch["messages"][0]["text"].as_str().unwrap().ends_with("were cut]"));
}

#[test]
fn only_what_was_said_is_found() {
    let desk = Desk::new();
    desk.start("a", Value::Null, "hello");
    let injected = json!({ "source": { "kind": "plugin" }, "content": [{ "type": "text", "text": "injected" }] });
    desk.append(
        "a",
        &[
            json!({ "type": "user/message", "data": injected }),
            json!({ "type": "user/message", "data": typed("summary"), "surfaceOp": { "op": "replace" } }),
        ],
    );
    assert_eq!((desk.find("injected").len(), desk.find("summary").len()), (0, 0));
}

#[test]
fn a_damaged_cache_or_log_costs_nothing_else() {
    let mut desk = Desk::new();
    desk.start("a", Value::Null, "alpha");
    desk.room.write("dsh/sessions/--work--/broken/session.jsonl.zstd", "not a frame");
    desk.archived.borrow_mut().insert("broken".into());
    assert_eq!(desk.find("alpha"), ["a"]);
    desk.room.reopen(|home| std::fs::write(home.data.join("cache.db"), [7; 9000]).unwrap());
    assert_eq!(desk.find("alpha"), ["a"]);
    assert_eq!(desk.ok("session.get", json!({ "id": "broken" }))["damaged"], 1);
    assert_eq!(desk.ok("session.delete", json!({ "ids": ["broken"] }))["done"], json!(["broken"]));
}
