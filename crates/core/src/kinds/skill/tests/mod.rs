mod git;
mod headers;
mod importing;
mod library;
mod sources;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::testing::TestRoom;

fn fixtures(kind: &str) -> (PathBuf, serde_json::Map<String, Value>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(kind);
    let expected = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    (folder, expected)
}

fn markdown(name: &str, description: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\nBody of {name}.\n")
}

/// Writes a skill whose description is the folder that it is in.
fn put(room: &TestRoom, root: &str, name: &str) -> PathBuf {
    room.write(&format!("{root}/{name}/SKILL.md"), markdown(name, root))
}

fn column(items: &Value, field: &str) -> Vec<String> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap_or_default().to_owned()).collect()
}

fn names(room: &TestRoom, args: Value) -> Vec<String> {
    column(&room.ok("skill.list", args)["items"], "name")
}

/// What the host is told for a conversation: the hidden names, and the descriptions of what we serve.
fn overrides(room: &TestRoom, session: &str) -> (Value, Vec<String>) {
    let answer = room.shim("skill.serve", json!({ "session": session }));
    (answer["hidden"].clone(), column(&answer["served"], "description"))
}

fn switch(room: &TestRoom, layer: Value, kind: &str, id: &str, state: &str) {
    room.ok("switch.set", json!({"layer": layer, "kind": kind, "ids": [id], "state": state}));
}
