//! `memory_manager_*`. The text of a memory that is off, or belongs to another scene, is never handed out.

use super::bin;
use super::memory::listing::{MemoryId, MemoryList, MemoryText};
use super::memory::saving::MemorySave;
use crate::entrances::model_tool::card::Card;
use crate::entrances::model_tool::refusal;
use crate::entrances::model_tool::tool::{
    ALL, ENABLED, GLOBAL_ONLY, IF_GLOBAL, OFFSET, Param, SCOPE, Shape, Tool, UNLESS_WAIVED, optional, required,
};
use crate::entrances::model_tool::turn::{Turn, described, entry};
use crate::kinds::memory::listing::{self, MemoryRow};
use crate::kinds::memory::{MEMORY, saving};
use crate::prelude::*;

const ID: Param = required("memory", Shape::Text, "scene/name");
const MAX_HITS: u64 = 100;

pub const TOOLS: &[Tool] = &[
    Tool::new(
        "memory_manager_list",
        "List the user's saved memories that hold in this conversation.",
        &[optional("scene", Shape::Text, ""), ALL, OFFSET],
        list,
    )
    .on_by_default()
    .only_for(is_top_level),
    Tool::new("memory_manager_read", "Read one memory in full.", &[ID], read)
        .only_for(is_top_level)
        // A memory that is only listed has to be readable.
        .needed_if(|here| here.any_on_demand(MEMORY)),
    Tool::new(
        "memory_manager_search",
        "Search the text of the memories that hold in this conversation.",
        &[required("query", Shape::Text, ""), optional("limit", Shape::Count, "20 unless given; at most 100"), OFFSET],
        search,
    )
    .only_for(is_top_level),
    Tool::new("memory_manager_switch", "Turn a memory on or off.", &[ID, ENABLED, SCOPE], switch).asks(IF_GLOBAL),
    Tool::new(
        "memory_manager_save",
        "Create or update a memory when the user wants something remembered. What is left out keeps its value.",
        &[
            required("memory", Shape::Text, "scene/name; the scene global holds everywhere"),
            optional("description", Shape::Text, ""),
            optional("body", Shape::Text, "Replaces the whole text"),
            optional("nextName", Shape::Text, "Renames it"),
            GLOBAL_ONLY,
        ],
        save,
    )
    .on_by_default()
    .asks(UNLESS_WAIVED),
    Tool::new(
        "memory_manager_remove",
        "Trash a memory (scene/name), restore one, or list the trashed.",
        bin::PARAMS,
        remove,
    )
    .asks(bin::TO_TRASH),
];

fn is_top_level(audience: &Audience) -> bool {
    audience.depth() == 0
}

/// Those of other scenes count as off.
fn rows(turn: &Turn, query: Option<String>) -> Result<impl Iterator<Item = MemoryRow>> {
    let args = MemoryList { layer: turn.here(), scene: turn.filled("scene"), query, ..MemoryList::default() };
    let mut rows = turn.op(listing::list, args)?.items;
    rows.iter_mut().filter(|row| !row.in_scene).for_each(|row| row.decision.state = State::Off);
    Ok(rows.into_iter())
}

fn list(turn: &Turn) -> Result<String> {
    Ok(turn.listing("memories", rows(turn, None)?.map(|row| described(row.id, row.decision.state, &row.description))))
}

fn read(turn: &Turn) -> Result<String> {
    let id = turn.text("memory");
    turn.require(
        "memory on here named",
        id,
        rows(turn, None)?.filter(|row| row.decision.state != State::Off).map(|row| row.id),
    )?;
    let MemoryText { body, path, attachments, .. } = turn.op(listing::get, MemoryId { id: id.into() })?;
    let beside = (!attachments.is_empty()).then(|| format!("\n\nFiles beside {path}: {}", json!(attachments)));
    Ok(format!("{}{}", body.trim(), beside.unwrap_or_default()))
}

fn search(turn: &Turn) -> Result<String> {
    let limit = turn.args.get("limit").and_then(Value::as_u64).unwrap_or(20);
    if !(1..=MAX_HITS).contains(&limit) {
        return Err(turn.tool.misuse("`limit` must be from 1 to 100"));
    }
    let line = |row: MemoryRow| entry(&row.id, &row.hit.map_or(row.description, |hit| hit.snippet));
    let hits = rows(turn, turn.filled("query"))?.filter(|row| row.decision.state != State::Off).map(line).collect();
    Ok(turn.page_of(limit as usize, "memory that is on here matches. Try fewer words", hits))
}

fn switch(turn: &Turn) -> Result<String> {
    turn.require_item(MEMORY, turn.text("memory"))?;
    turn.switch(MEMORY, &[turn.text("memory")], turn.flag("enabled") == Some(true))
}

fn save(turn: &Turn) -> Result<String> {
    let (id, next) = (turn.text("memory"), turn.filled("nextName"));
    let Some((scene, name)) = id.split_once('/') else {
        return Err(turn.tool.misuse("`memory` must be scene/name, such as global/reply-style"));
    };
    turn.require("scene", scene, turn.call.read(|view| SCENE.handler().names_in_use(view, false))?)?;
    if turn.require_item(MEMORY, id).is_err() && (turn.text("body").is_empty() || next.is_some()) {
        return Err(refusal(
            Code::ItemMissing,
            format!("There is no memory \"{id}\". To create it, give `body` and no `nextName`."),
        ));
    }
    let (scene, name) = next.as_deref().map_or((scene, name), |next| next.split_once('/').unwrap_or((scene, next)));
    let (from, description, body) = (next.is_some().then(|| id.into()), turn.given("description"), turn.given("body"));
    let args = MemorySave { scene: scene.into(), name: name.into(), from, description, body, ..MemorySave::default() };
    let is_waived = !turn.call.read(|view| view.settings())?.confirm_memory_saves;
    turn.change(saving::save, args, Card { is_waived, ..Card::new(text!("Save a memory", "保存记忆")) })
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, MEMORY, |id, card| turn.change(saving::remove, MemoryId { id }, card))
}
