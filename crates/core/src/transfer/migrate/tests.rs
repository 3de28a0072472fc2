mod agents;
mod predecessors;
mod variations;
mod whole_set_up;

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::testing::TestRoom;

/// A toolroom whose DSH home starts as a copy of a fixture.
fn home_from(fixture: &str) -> TestRoom {
    let room = TestRoom::new();
    for (path, bytes) in files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/predecessors").join(fixture))
    {
        room.write(&format!("dsh/{path}"), bytes);
    }
    room
}

/// All but Toolroom's own.
fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != "toolroom");
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(root).unwrap().to_string_lossy().into_owned();
        (path, std::fs::read(entry.path()).unwrap())
    };
    entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file()).map(read).collect()
}

/// Changes one of the largest predecessor's JSON files.
fn edit(room: &TestRoom, file: &str, change: impl FnOnce(&mut Value)) {
    let path = format!("dsh/tool-management/{file}");
    let mut value =
        if room.path(&path).exists() { serde_json::from_str(&room.read(&path)).unwrap() } else { json!({}) };
    change(&mut value);
    room.write(&path, value.to_string());
}
