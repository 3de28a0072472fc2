//! The model's own tools. The predecessor lists those that are hidden, partly by older names.

use kernel::layers::Opinions;

use super::Hub;
use crate::kinds::own_tools::{self, MODEL_TOOL};
use crate::prelude::*;
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;

fn shown(hidden: &Value) -> Vec<String> {
    let hidden: Vec<_> = hidden.texts().filter_map(current_name).collect();
    // The predecessor had no such tool, so its list could not hide it.
    own_tools::names().filter(|name| !hidden.contains(name) && !name.ends_with("_discover")).map(String::from).collect()
}

/// The tools that a saved set leaves on.
pub fn of_set(hub: &Hub, name: &str) -> Option<Vec<String>> {
    match hub.tool_table["presets"].list().iter().find(|set| set["name"] == name) {
        Some(set) => Some(shown(&set["hidden"])),
        None => (name == "factory-default").then(|| own_tools::defaults().map(String::from).collect()),
    }
}

/// Switches every tool as a list of hidden ones says, if there is a list.
pub fn switch_all(opinions: &mut Opinions, hidden: &Value) {
    if hidden.is_array() {
        let shown = shown(hidden);
        for name in own_tools::names() {
            opinions.set(MODEL_TOOL, name, sidecar::opinion(shown.iter().any(|on| on == name)));
        }
    }
}

pub fn read_sets(hub: &mut Hub) {
    let set = |set: &Value| Some((set["name"].text()?.to_owned(), shown(&set["hidden"])));
    let sets: Vec<_> = hub.tool_table["presets"].list().iter().filter_map(set).collect();
    if !sets.is_empty() {
        let title = text!("Saved sets of model tools", "已保存的模型工具集");
        hub.bundle.set_up("tool-sets", title, sets, |tx, _, sets| {
            sets.iter().try_for_each(|(name, on)| own_tools::sets::save_set(tx, name, on.clone()))
        });
    }
}

/// Our name for a tool that a predecessor's saved settings name.
fn current_name(old: &str) -> Option<&'static str> {
    let (domain, verb) = old.split_once("_manager_")?;
    let verb = match verb {
        "set_enabled" | "restart" => "switch",
        "add" | "create" | "write" | "update" | "remember" => "save",
        "get" => "list",
        verb => verb,
    };
    own_tools::names().find(|name| name.split_once("_manager_") == Some((domain, verb)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn old_names_lead_to_ours() {
        let names = ["mcp_manager_set_enabled", "skill_manager_create", "scene_manager_list", "scene_manager_archive"];
        let ours = [Some("mcp_manager_switch"), Some("skill_manager_save"), Some("scene_manager_list"), None];
        assert_eq!(names.map(super::current_name), ours);
    }
}
