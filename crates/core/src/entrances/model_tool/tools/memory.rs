//! `memory_manager_*`. The text of a memory that is off, or belongs to another scene, is never handed out.

use kernel::layers::EVERYWHERE;
use kernel::layers::project::{self, PROJECT};

use super::bin;
use super::prelude::*;
use crate::kinds::memory::MEMORY;
use crate::kinds::memory::listing::{self, MemoryId, MemoryList, MemoryRow, MemoryText};
use crate::kinds::memory::saving::{self, MemorySave};

const ID: Param = required("memory", Shape::Text, "scene/name");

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
        "Recall from memories and this project's past conversations.",
        &[
            optional("query", Shape::Text, "A question"),
            optional("read", Shape::Text, "A hit's id, to read on"),
            optional("allProjects", Shape::Flag, ""),
            unlisted("limit", Shape::Count),
            unlisted("offset", Shape::Count),
        ],
        super::recall::search,
    )
    .on_by_default()
    .asks(["To search other projects", "搜索其他项目时"])
    .only_for(is_top_level),
    Tool::new("memory_manager_switch", "Turn a memory on or off.", &[ID, ENABLED, SCOPE], switch).asks(IF_GLOBAL),
    Tool::new(
        "memory_manager_save",
        "Create or update a memory when the user wants something remembered.",
        &[
            required("memory", Shape::Text, "A name, for this project; global/name for all"),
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
fn rows(turn: &Turn) -> Result<impl Iterator<Item = MemoryRow>> {
    let args = MemoryList { layer: turn.here(), scene: turn.filled("scene"), ..MemoryList::default() };
    let mut rows = turn.op(listing::list, args)?.items;
    // A conversation that has no folder is in no project.
    rows.retain(|row| row.in_scene || !project::is_key(&row.scene));
    rows.iter_mut().filter(|row| !row.in_scene).for_each(|row| row.decision.state = State::Off);
    Ok(rows.into_iter())
}

/// A bare name is that of a memory of this conversation's project or, where it has none, of a global one.
fn id_of(turn: &Turn, named: &str) -> Result<String> {
    let name = match named.split_once('/') {
        Some((PROJECT, name)) => name,
        Some(_) => return Ok(named.to_owned()),
        None => named,
    };
    turn.look(|audience| Ok(format!("{}/{name}", audience.resolver.project_key().unwrap_or(EVERYWHERE[0]))))
}

fn list(turn: &Turn) -> Result<String> {
    Ok(turn.listing("memories", rows(turn)?.map(|row| described(row.id, row.decision.state, &row.description))))
}

fn read(turn: &Turn) -> Result<String> {
    read_named(turn, turn.text("memory"))
}

pub fn read_named(turn: &Turn, named: &str) -> Result<String> {
    let id = &id_of(turn, named)?;
    let on = rows(turn)?.filter(|row| row.decision.state != State::Off);
    turn.require("memory on here named", id, on.map(|row| row.id))?;
    let MemoryText { body, path, attachments, .. } = turn.op(listing::get, MemoryId { id: id.into() })?;
    let beside = (!attachments.is_empty()).then(|| format!("\n\nFiles beside {path}: {}", json!(attachments)));
    Ok(format!("{}{}", body.trim(), beside.unwrap_or_default()))
}

fn switch(turn: &Turn) -> Result<String> {
    let id = id_of(turn, turn.text("memory"))?;
    turn.require_item(MEMORY, &id)?;
    turn.switch(MEMORY, &[id], turn.is_set("enabled"))
}

fn save(turn: &Turn) -> Result<String> {
    let (id, next) = (id_of(turn, turn.text("memory"))?, turn.filled("nextName"));
    let exists = turn.require_item(MEMORY, &id).is_ok();
    if !exists && (turn.text("body").is_empty() || next.is_some()) {
        let why = format!("There is no memory \"{id}\". To create it, give `body` and no `nextName`.");
        return Err(refusal(Code::ItemMissing, why));
    }
    let (own_scene, _) = id.split_once('/').unwrap_or_default();
    let target = match &next {
        Some(next) if next.contains('/') => id_of(turn, next)?,
        Some(next) => format!("{own_scene}/{next}"),
        None => id.clone(),
    };
    let (scene, name) = target.split_once('/').unwrap_or_default();
    let project = turn.look(|audience| Ok(audience.resolver.project.clone()))?.filter(|(_, key)| key == scene);
    if project.is_none() {
        turn.require("scene", scene, turn.call.read(|view| SCENE.handler().names_in_use(view, false))?)?;
    }
    let headline = match project.map(|(path, _)| path.display().to_string()) {
        Some(path) => text!("Save a memory for the project {path}", "为项目 {path} 保存记忆"),
        None if EVERYWHERE.contains(&scene) => text!("Save a memory for every project", "为所有项目保存记忆"),
        None => text!("Save a memory for the scene {scene}", "为场景 {scene} 保存记忆"),
    };
    let (from, description, body) = (next.is_some().then(|| id.clone()), turn.given("description"), turn.given("body"));
    let old = (exists && body.is_some()).then(|| turn.op(listing::get, MemoryId { id: id.clone() })).transpose()?;
    let new = details(&json!({"name": name, "from": from, "description": description, "body": body}));
    let details =
        Some(old.map_or(new.clone(), |old| format!("{new} · {}", details(&json!({"replaces": old.body.trim()})))));
    let (scene, name, layer) = (scene.into(), name.into(), turn.here());
    let args = MemorySave { scene, layer, name, from, description, body, ..MemorySave::default() };
    let is_waived = !turn.call.read(|view| view.settings())?.confirm_memory_saves;
    turn.change(saving::save, args, Card { is_waived, details, ..Card::new(headline) })
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, MEMORY, |id, card| turn.change(saving::remove, MemoryId { id }, card))
}
