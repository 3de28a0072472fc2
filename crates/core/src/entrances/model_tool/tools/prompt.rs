//! `prompt_manager_*`. A preset's description is the user's own note, so the model is not shown it.

use kernel::store::journal;

use super::bin;
use super::prelude::*;
use crate::kinds::prompt::preset::{self, PresetRow, PresetUse};
use crate::kinds::prompt::{self, PRESET};

pub const TOOLS: &[Tool] = &[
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
    .asks(["To apply, and to stop a preset that somebody else applied everywhere", "应用时，以及停用他人应用到所有位置的预设时"]),
    Tool::new("prompt_manager_remove", "Trash a prompt preset, restore one, or list the trashed.", bin::PARAMS, remove)
        .asks(bin::TO_TRASH),
];

fn list(turn: &Turn) -> Result<String> {
    let line = |row: PresetRow| {
        let marks = [(row.in_effect, " (in effect here)"), (row.is_applied, " (applied everywhere)")];
        format!("- {}{}", row.name, marks.iter().filter(|(holds, _)| *holds).map(|(_, mark)| *mark).collect::<String>())
    };
    let presets = turn.op(preset::list, Listing::of(turn.here()))?.page.items;
    Ok(turn.page("presets", presets.into_iter().map(line).collect()))
}

fn apply(turn: &Turn) -> Result<String> {
    let layer = turn.target()?;
    let choice = |name| PresetUse { layer: Some(layer.clone()), name, inherit: None };
    if turn.flag("apply") != Some(false) {
        let name = turn.need("id")?;
        turn.require_item(PRESET, name)?;
        let card = Card::new(text!("Use a prompt preset", "使用提示词预设")).within(&layer);
        return turn.change(preset::choose, choice(Some(name.into())), card);
    }
    let there = turn.call.read(|view| Resolver::load(view, &layer))?;
    if there.choice(PRESET).is_none() && there.layer != LayerId::Global {
        return Ok("No preset is chosen here. To un-apply a global one, call again with scope: \"global\".".into());
    }
    // Stopping a preset is a switch of this conversation's, or an undo if it was the one to apply it globally.
    let is_waived = there.layer != LayerId::Global || turn.call.read(|view| was_applied_by(view, turn.session))?;
    let card = Card::new(text!("Stop using the prompt preset", "停用提示词预设")).within(&layer);
    turn.change(preset::choose, choice(None), Card { is_waived, ..card })
}

fn was_applied_by(view: &View, session: &str) -> Result<bool> {
    let last =
        journal::select(view, "WHERE op LIKE 'preset.%' AND layer = 'global' ORDER BY id DESC LIMIT 1", [])?.pop();
    let is_own =
        last.is_some_and(|entry| entry.actor == "model" && entry.session.as_deref() == Some(session) && entry.can_undo);
    Ok(is_own && prompt::applied(view)?.is_some())
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, PRESET, |name, card| turn.change(preset::remove, Named { name }, card))
}
