//! `memory_manager_*`. The text of a memory that is off, or belongs to another scene, is never handed out.

use serde_json::{Value, json};

use super::bin;
use crate::model_tool::refusal;
use crate::model_tool::tool::{
    ALL, ENABLED, GLOBAL_ONLY, IF_GLOBAL, OFFSET, Param, SCOPE, Shape, Tool, UNLESS_WAIVED, optional, required,
};
use crate::model_tool::turn::{Turn, entry, field};
use crate::prelude::*;

const MEMORY: Param = required("memory", Shape::Text, "scene/name");
const MAX_HITS: u64 = 100;

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "memory_manager_list",
        "List the user's saved memories that hold in this conversation.",
        &[optional("scene", Shape::Text, ""), ALL, OFFSET],
        list,
    )
    .on_by_default(),
    Tool::new("memory_manager_read", "Read one memory in full.", &[MEMORY], read),
    Tool::new(
        "memory_manager_search",
        "Search the text of the memories that hold in this conversation.",
        &[required("query", Shape::Text, ""), optional("limit", Shape::Count, "20 unless given; at most 100"), OFFSET],
        search,
    ),
    Tool::new("memory_manager_switch", "Turn a memory on or off.", &[MEMORY, ENABLED, SCOPE], switch).asks(IF_GLOBAL),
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

/// The rows of `memory.list`, with those of other scenes counted as off.
fn rows(turn: &Turn, query: Option<&str>) -> Result<Vec<Value>> {
    let scene = Some(turn.text("scene")).filter(|scene| !scene.is_empty());
    let mut rows = turn.rows("memory.list", json!({"layer": turn.here(), "scene": scene, "query": query}))?;
    rows.iter_mut().filter(|row| row["inScene"] == false).for_each(|row| row["state"] = "off".into());
    Ok(rows)
}

fn list(turn: &Turn) -> Result<String> {
    Ok(turn.listing("memories", &rows(turn, None)?, "id"))
}

fn read(turn: &Turn) -> Result<String> {
    let (id, rows) = (turn.text("memory"), rows(turn, None)?);
    let readable: Vec<_> = rows.iter().filter(|row| row["state"] != "off").map(|row| field(row, "id")).collect();
    turn.require("memory on here named", id, &readable)?;
    let memory = turn.op("memory.get", json!({"id": id}))?;
    let attachments = memory["attachments"].as_array().filter(|names| !names.is_empty());
    let beside = attachments.map(|names| format!("\n\nFiles beside {}: {}", field(&memory, "path"), json!(names)));
    Ok(format!("{}{}", field(&memory, "body").trim(), beside.unwrap_or_default()))
}

fn search(turn: &Turn) -> Result<String> {
    let limit = turn.args.get("limit").and_then(Value::as_u64).unwrap_or(20);
    if !(1..=MAX_HITS).contains(&limit) {
        return Err(turn.tool.misuse("`limit` must be from 1 to 100"));
    }
    let line =
        |row: &Value| entry(field(row, "id"), row["hit"]["snippet"].as_str().unwrap_or(field(row, "description")));
    let hits = rows(turn, Some(turn.text("query")))?.iter().filter(|row| row["state"] != "off").map(line).collect();
    Ok(turn.page_of(limit as usize, "memory that is on here matches. Try fewer words", hits))
}

fn switch(turn: &Turn) -> Result<String> {
    turn.decision(Kind::Memory, "memory", turn.text("memory"))?;
    turn.switch(Kind::Memory, &[turn.text("memory")], turn.flag("enabled") == Some(true))
}

fn save(turn: &Turn) -> Result<String> {
    let id = turn.text("memory");
    let Some((scene, name)) = id.split_once('/') else {
        return Err(turn.tool.misuse("`memory` must be scene/name, such as global/reply-style"));
    };
    let mut scenes = turn.call.read(crate::scene::names)?;
    scenes.extend(crate::scene::EVERYWHERE.map(String::from));
    turn.require("scene", scene, &scenes)?;
    let exists = turn.decision(Kind::Memory, "memory", id).is_ok();
    if !exists && (turn.text("body").is_empty() || !turn.text("nextName").is_empty()) {
        return Err(refusal(
            "item.missing",
            format!("There is no memory \"{id}\". To create it, give `body` and no `nextName`."),
        ));
    }
    let place = match turn.text("nextName") {
        "" => json!({"scene": scene, "name": name}),
        next => {
            let (scene, name) = next.split_once('/').unwrap_or((scene, next));
            json!({"scene": scene, "name": name, "from": id})
        }
    };
    turn.change("memory.save", turn.passing(place, &[("description", "description"), ("body", "body")]))
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, "memory", |id| {
        turn.decision(Kind::Memory, "memory", id)?;
        turn.change("memory.remove", json!({"id": id}))
    })
}
