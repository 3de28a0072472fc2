//! What a new kind gets from its facts alone, beside the product's kind that has the same ones.

use kernel::layers::{Member, Tie};
use kernel::prelude::*;
use serde_json::{Value, json};
use toolroom_core::handlers::import::{Bundle, IfTaken};

use crate::subject::Subject;

fn with_samples(key: &str) -> Subject {
    crate::install();
    let it = Subject::new(KindId::from_key(key).unwrap());
    ["sample", "sample-b"].iter().for_each(|name| it.add(name, "Text"));
    it
}

#[test]
fn a_new_kind_has_its_costs_its_uses_and_its_advice() {
    let it = with_samples("toy");
    it.room.shim("usage.record", json!({ "session": "one", "tool": "play", "arguments": { "toy": "sample" } }));
    assert_eq!(it.room.ok("context.costs", json!({ "kind": "toy" }))["sample"]["uses"], 1);
    let overview = it.room.ok("context.get", json!({}));
    let part = overview["parts"].as_array().unwrap().iter().find(|part| part["part"] == "toys").unwrap();
    assert_eq!((&part["tokens"], &overview["advice"][0]["kind"]), (&json!(600), &json!("toys")));
    assert_eq!(it.room.ok("context.trim", json!({ "kind": "toys" }))["summary"], "1 toy, unused: off everywhere");
    let costs = it.room.ok("context.costs", json!({ "kind": "toy" }));
    assert_eq!([&costs["sample"]["tokens"], &costs["sample-b"]["tokens"]], [300, 0]);
}

#[test]
fn a_new_kind_is_chosen_apart_from_the_preset() {
    let (it, layer) = (with_samples("hat"), json!({ "session": "one" }));
    let chosen = || ["hat", "preset"].map(|key| it.room.ok("layer.get", json!({ "layer": layer }))[key].clone());
    it.room.ok("preset.save", json!({ "name": "sample", "body": "Text" }));
    it.room.ok("scene.save", json!({ "name": "outing", "hat": "sample", "preset": "sample" }));
    let preview = it.room.ok("scene.preview", json!({ "name": "outing", "layer": layer }));
    assert_eq!([&preview["hatBefore"], &preview["hatAfter"]], [&Value::Null, &json!("sample")]);
    it.room.ok("scene.enter", json!({ "name": "outing", "layer": layer }));
    it.rename("sample", "sample-c").unwrap();
    assert_eq!(chosen(), ["sample-c", "sample"]);

    it.choose("sample-b", layer.clone(), true).unwrap();
    let rows = it.room.ok("menu.list", json!({ "kind": "hat", "layer": layer }));
    assert_eq!([&rows["items"][0]["state"], &rows["items"][1]["state"]], ["on", "off"]);
    it.room.ok("scene.keep", json!({ "layer": layer }));
    it.room.ok("scene.capture", json!({ "name": "copy", "layer": layer }));
    let scenes = it.room.ok("scene.list", json!({}));
    for scene in [&scenes["items"][0], &scenes["items"][1]] {
        assert_eq!([&scene["hat"], &scene["preset"]], ["sample-b", "sample"]);
    }
    it.room.ok("menu.pick", json!({ "kind": "hat", "id": "sample-b", "on": false, "layer": layer }));
    assert_eq!(chosen(), [Value::Null, json!("sample")]);
}

#[test]
fn a_new_kind_holds_members_apart_from_a_bundle_of_the_same_name() {
    let (chests, layer) = (with_samples("chest"), json!({ "session": "one" }));
    let (chest, toy) = (chests.kind, KindId::from_key("toy").unwrap());
    let toys = Subject { kind: toy, ..chests };
    toys.import(toys.sample("ball", "Text"), Bundle::given(IfTaken::Refuse)).unwrap();
    let tie = Tie { member: Some(Member::new(chest, "sample", "ball".into(), String::new())), project: None };
    toys.commit(|tx| tie.store(tx, toy, "ball")).unwrap();
    let turn_off =
        |kind, id| toys.room.ok("switch.set", json!({ "kind": kind, "ids": [id], "state": "off", "layer": layer }));
    let state = || toys.room.ok("switch.list", json!({ "kind": "toy", "layer": layer }))["items"][0]["state"].clone();

    turn_off("bundle", "sample");
    assert_eq!(state(), "on");
    toys.commit(|tx| chest.handler().rename(tx, "sample", "sample-c")).unwrap();
    turn_off("chest", "sample-c");
    assert_eq!(state(), "off");

    let path = toys.room.path("pack.zip");
    toys.room.ok("scene.save", json!({ "name": "play", "chests": ["sample-c"] }));
    toys.room.ok("pack.export", json!({ "scene": "play", "path": path }));
    let other = Subject::new(toy);
    other.room.ok("pack.apply", json!({ "path": path }));
    assert_eq!(other.read(|view| Tie::members(view, chest, "sample-c"))[0].1, "ball");
}
