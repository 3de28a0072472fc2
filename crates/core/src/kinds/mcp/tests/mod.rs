mod probing;
mod rows;
mod secrecy;
mod store;

use serde_json::{Value, json};

use crate::testing::TestRoom;

#[track_caller]
fn row(t: &TestRoom, name: &str) -> Value {
    t.ok("mcp.list", json!({}))["items"].as_array().unwrap().iter().find(|row| row["name"] == name).expect(name).clone()
}

fn names(t: &TestRoom, args: Value) -> Value {
    t.ok("mcp.list", args)["items"].as_array().unwrap().iter().map(|row| row["name"].clone()).collect()
}

/// What the host's client would be given.
fn config(t: &TestRoom, name: &str) -> Value {
    t.shim("mcp.config", json!({"name": name}))
}

/// The files under the DSH home that hold a piece of text.
fn files_with(t: &TestRoom, text: &str) -> Vec<String> {
    let files =
        walkdir::WalkDir::new(t.path("dsh")).into_iter().map(Result::unwrap).filter(|file| file.path().is_file());
    let holds = |file: &walkdir::DirEntry| {
        memchr::memmem::find(&std::fs::read(file.path()).unwrap_or_default(), text.as_bytes()).is_some()
    };
    files.filter(holds).map(|file| file.file_name().to_string_lossy().into_owned()).collect()
}
