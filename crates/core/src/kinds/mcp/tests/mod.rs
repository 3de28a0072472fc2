mod asking;
mod probing;
mod rows;
mod secrecy;
mod store;

use serde_json::{Value, json};

use crate::testing::TestRoom;
use kernel::prelude::{Actor, Call, Caller};

#[track_caller]
fn row(t: &TestRoom, name: &str) -> Value {
    t.ok("mcp.list", json!({}))["items"].as_array().unwrap().iter().find(|row| row["name"] == name).expect(name).clone()
}

fn names(t: &TestRoom, args: Value) -> Value {
    t.ok("mcp.list", args)["items"].as_array().unwrap().iter().map(|row| row["name"].clone()).collect()
}

/// What would be started.
fn config(t: &TestRoom, name: &str) -> Value {
    config_in(t, name, None)
}

fn config_in(t: &TestRoom, name: &str, workspace: Option<&std::path::Path>) -> Value {
    launch_in(t, name, workspace).map_or(Value::Null, |it| super::row_config::plain(name, &it.definition).into())
}

fn launch_in(t: &TestRoom, name: &str, workspace: Option<&std::path::Path>) -> base::Result<super::launch::Launch> {
    let caller = Caller::new(Actor::Script);
    let call = Call::new(&t.room, &caller, kernel::ops::find("mcp.test").unwrap());
    let entry = call.read(|view| super::catalog::get(view, name)).unwrap();
    super::running::launch(&call, &entry, workspace)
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
