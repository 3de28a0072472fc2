//! Short views of a toolroom and of a report, for the tests of everything that imports.

use serde_json::{Value, json};

use crate::testing::TestRoom;

impl TestRoom {
    /// A kind's items in a layer, each as `id:state`, in order.
    #[track_caller]
    pub fn states_of(&self, kind: &str, layer: Value) -> Vec<String> {
        let page = self.ok("switch.list", json!({ "kind": kind, "layer": layer }));
        let mut states = lines(&page["items"], &["id", "state"]);
        states.sort();
        states
    }

    #[track_caller]
    pub fn global_states(&self, kind: &str) -> Vec<String> {
        self.states_of(kind, json!("global"))
    }

    /// The row of a list that has this name.
    #[track_caller]
    pub fn row_named(&self, op: &str, name: &str) -> Value {
        let page = self.ok(op, json!({}));
        page["items"].as_array().unwrap().iter().find(|row| row["name"] == name).expect(name).clone()
    }

    /// A server's definition, secrets included.
    pub fn server_in_clear(&self, name: &str) -> crate::kinds::mcp::Definition {
        let caller = kernel::room::Caller::new(kernel::room::Actor::Script);
        self.room.read(&caller, |view| crate::kinds::mcp::draft(view, name)).unwrap().definition
    }
}

/// Some fields of each row, joined by colons.
#[track_caller]
pub fn lines(rows: &Value, fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let line = |row: &Value| fields.iter().map(|field| text(&row[field])).collect::<Vec<_>>().join(":");
    rows.as_array().expect("a list").iter().map(line).collect()
}

#[track_caller]
pub fn assert_mentions(sentences: &Value, words: &[&str]) {
    let has_all = |sentence: &Value| words.iter().all(|word| sentence.as_str().unwrap().contains(word));
    assert!(sentences.as_array().unwrap().iter().any(has_all), "none has {words:?}: {sentences:#}");
}
