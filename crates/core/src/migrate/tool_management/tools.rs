//! The model's own tools. The predecessor lists those that are hidden, partly by older names.

use serde_json::Value;

use super::Hub;
use crate::migrate::sidecar::{self, Loose};
use crate::model_tool;
use crate::prelude::*;
use crate::scope::Opinions;

fn shown(hidden: &Value) -> Vec<String> {
    let hidden: Vec<_> = hidden.texts().filter_map(model_tool::current_name).collect();
    model_tool::names().filter(|name| !hidden.contains(name)).map(String::from).collect()
}

/// The tools that a saved set leaves on.
pub(super) fn of_set(hub: &Hub, name: &str) -> Option<Vec<String>> {
    match hub.tool_table["presets"].list().iter().find(|set| set["name"] == name) {
        Some(set) => Some(shown(&set["hidden"])),
        None => (name == "factory-default").then(|| model_tool::defaults().map(String::from).collect()),
    }
}

/// Switches every tool as a list of hidden ones says, if there is a list.
pub(super) fn switch_all(opinions: &mut Opinions, hidden: &Value) {
    if hidden.is_array() {
        let shown = shown(hidden);
        for name in model_tool::names() {
            opinions.set(Kind::ModelTool, name, sidecar::opinion(shown.iter().any(|on| on == name)));
        }
    }
}

pub(super) fn read_sets(hub: &mut Hub) {
    let set = |set: &Value| Some((set["name"].text()?.to_owned(), shown(&set["hidden"])));
    let sets: Vec<_> = hub.tool_table["presets"].list().iter().filter_map(set).collect();
    if !sets.is_empty() {
        hub.bundle.set_up(
            "tool-sets",
            text!("Saved sets of model tools", "已保存的模型工具集"),
            sets,
            |tx, _, sets| sets.iter().try_for_each(|(name, on)| model_tool::save_set(tx, name, on.clone())),
        );
    }
}
