//! `prompt_manager_*`. A preset's description is the user's own note, so the model is not shown it.

use serde_json::{Value, json};

use super::bin;
use crate::model_tool::tool::{OFFSET, SCOPE, Shape, Tool, optional, unlisted};
use crate::model_tool::turn::{Turn, field};
use crate::prelude::*;
use crate::prompt::PRESETS;

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "prompt_manager_list",
        "List the prompt presets, and tell which one is in effect.",
        &[OFFSET, unlisted("all", Shape::Flag)],
        list,
    ),
    Tool::new(
        "prompt_manager_apply",
        "Use a prompt preset in place of the user's global AGENTS.md, or stop using one. Scope global rewrites that file.",
        &[optional("id", Shape::Text, "Preset name"), optional("apply", Shape::Flag, "false stops using it"), SCOPE],
        apply,
    )
    .asks(Some(|| text!("To apply, and to stop a global preset that it did not apply", "应用时，以及停用并非由它应用的全局预设时"))),
    Tool::new("prompt_manager_remove", "Trash a prompt preset, restore one, or list the trashed.", bin::PARAMS, remove)
        .asks(bin::TO_TRASH),
];

fn list(turn: &Turn) -> Result<String> {
    let line = |row: &Value| {
        let marks = [("inEffect", " (in effect here)"), ("isApplied", " (applied globally)")];
        let marks: String = marks.iter().filter(|(key, _)| row[key] == true).map(|(_, mark)| *mark).collect();
        format!("- {}{marks}", field(row, "name"))
    };
    Ok(turn.page("presets", turn.rows("preset.list", json!({"layer": turn.here()}))?.iter().map(line).collect()))
}

fn require(turn: &Turn, name: &str) -> Result<()> {
    turn.require("preset", name, turn.call.read(|view| PRESETS.names(view))?)
}

fn apply(turn: &Turn) -> Result<String> {
    let layer = turn.target()?;
    if turn.flag("apply") == Some(false) {
        let is_chosen = turn.op("preset.list", json!({"layer": layer}))?["choice"]["name"].is_string();
        if !is_chosen && layer != "global" && turn.look(|audience| Ok(audience.resolver.layer != LayerId::Global))? {
            return Ok("No preset is chosen here. To un-apply a global one, call again with scope: \"global\".".into());
        }
        return turn.change("preset.use", json!({"layer": layer, "name": null}));
    }
    let name = turn.need("id")?;
    require(turn, name)?;
    turn.change("preset.use", json!({"layer": layer, "name": name}))
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, "preset", |name| {
        require(turn, name)?;
        turn.change("preset.remove", json!({"name": name}))
    })
}
