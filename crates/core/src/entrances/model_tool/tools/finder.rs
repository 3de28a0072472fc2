//! `tool_manager_tools`: the way to every tool that is off.

use kernel::history::{self, UndoArgs};

use super::prelude::*;
use crate::kinds::own_tools::{FINDER, MODEL_TOOL, is_offered, names};

pub const TOOLS: &[Tool] = &[Tool::new(
    FINDER,
    "More tools are hidden: they enter or leave a scene (scene_manager_switch), apply prompts, and list, switch, save \
     or delete scenes, memories, skills, MCP servers and personas. list shows them; enable adds them from your next \
     step, if the user agrees. undo takes back your last change made with any *_manager_* tool.",
    &[
        required("action", Shape::OneOf(&["list", "enable", "disable", "undo"]), ""),
        optional("tools", Shape::Names, "To enable or disable"),
        optional("query", Shape::Text, "Filters the list"),
        unlisted("scope", Shape::OneOf(&["session", "global"])),
    ],
    run,
)
.on_by_default()
.asks(["To enable, and to undo what was turned off", "开启工具，以及撤销关闭操作时"])];

fn run(turn: &Turn) -> Result<String> {
    match turn.text("action") {
        "list" => list(turn),
        "undo" => turn.change(history::undo, UndoArgs { id: None }, Card::new(text!("Take back", "撤销"))),
        action => switch(turn, action == "enable"),
    }
}

fn list(turn: &Turn) -> Result<String> {
    let query = turn.text("query").to_lowercase();
    let hidden: Vec<_> = turn.look(|audience| {
        Ok(super::all().filter(|tool| !is_offered(audience, tool.name) && audience.permits(tool.name)).collect())
    })?;
    let is_match = |tool: &&&Tool| query.split_whitespace().any(|word| tool.name.contains(word));
    // A query that matches nothing, as one in another language would, still gets an answer to choose from.
    let any_match = hidden.iter().any(|tool| is_match(&tool));
    let shown = hidden.iter().filter(|tool| !any_match || is_match(tool));
    let first_sentence = |tool: &Tool| tool.description.split(". ").next().unwrap_or_default();
    Ok(turn.page("tools are hidden", shown.map(|tool| entry(tool.name, first_sentence(tool))).collect()))
}

fn switch(turn: &Turn, on: bool) -> Result<String> {
    let Some(tools) = turn.names("tools").filter(|tools| !tools.is_empty()) else {
        return Err(turn.tool.misuse("`tools` is required for this"));
    };
    let known: Vec<_> = names().collect();
    tools.iter().try_for_each(|tool| turn.require("tool", tool, &known))?;
    turn.switch(MODEL_TOOL, &tools, on)
}
