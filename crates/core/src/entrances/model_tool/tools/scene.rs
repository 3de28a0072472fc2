//! `scene_manager_*`

use kernel::layers::Opinion;

use super::bin;
use super::prelude::*;
use crate::host::departed::{SceneRemove, remove_scene};
use crate::kinds::mcp::MCP;
use crate::kinds::own_tools::{MODEL_TOOL, sets};
use crate::kinds::persona::PERSONA;
use crate::kinds::prompt::{PRESET, QUICK_PROMPT};
use crate::kinds::skill::SKILL;
use crate::scene::entering::{self, SceneEnter, SceneLeave};
use crate::scene::listing::{self, SceneRow};
use crate::scene::saving::{self, SceneSave};

pub const TOOLS: &[Tool] = &[
    Tool::new("scene_manager_list", "List the scenes, and tell which one this conversation is in.", &[OFFSET], list),
    Tool::new(
        "scene_manager_switch",
        "Enter a scene, or exit the current one. A scene sets the servers, skills, personas, memories and prompt.",
        &[
            required("action", Shape::OneOf(&["enter", "exit"]), ""),
            optional("scene", Shape::Text, "To enter"),
            optional("add", Shape::Flag, "Keep the current scenes"),
            SCOPE,
        ],
        switch,
    )
    .asks(IF_GLOBAL),
    Tool::new(
        "scene_manager_save",
        "Create or update a scene. What is left out keeps its value. A list turns its items on and all others off.",
        &[
            required("scene", Shape::Text, ""),
            optional("description", Shape::Text, ""),
            optional("prompt", Shape::Text, "A prompt preset; \"\" for none"),
            optional("toolTablePreset", Shape::Text, "A saved set of model tools; \"\" for none"),
            optional("quickPrompts", Shape::Names, ""),
            optional("mcp", Shape::Map, "Server name to \"*\", \"on-demand\" or an array of its tools"),
            optional("mcpNotes", Shape::Map, "Server name to a note"),
            optional("skills", Shape::Names, ""),
            optional("subagents", Shape::Names, ""),
            optional("leaveAlone", Shape::Names, "Of mcp, skills, subagents, quickPrompts: those it should not set"),
            unlisted("label", Shape::Text),
            GLOBAL_ONLY,
        ],
        save,
    )
    .asks(ALWAYS),
    Tool::new(
        "scene_manager_remove",
        "Trash a scene with its memories, restore one, or list the trashed.",
        bin::PARAMS,
        remove,
    )
    .asks(bin::TO_TRASH),
];

/// By the name of its parameter.
const SECTIONS: [(&str, KindId); 4] =
    [("mcp", MCP), ("skills", SKILL), ("subagents", PERSONA), ("quickPrompts", QUICK_PROMPT)];

fn list(turn: &Turn) -> Result<String> {
    let current =
        turn.look(|audience| Ok(Vec::from_iter(audience.resolver.scenes().map(|(name, _)| name.to_owned()))))?;
    let line = |SceneRow { name, scene, .. }| {
        let section = |(param, kind): &(&str, KindId)| {
            let names: Vec<_> = scene.sections.0.get(kind)?.iter().map(|pick| pick.name.as_str()).collect();
            Some(format!(" {param}=[{}]", one_line(&names.join(", "), 1000)))
        };
        let label = if current.contains(&name) { format!("{name} (current)") } else { name };
        let prompt = scene.chosen.get(PRESET).map(|preset| format!(" prompt={preset}"));
        entry(&label, &scene.description) + &SECTIONS.iter().filter_map(section).chain(prompt).collect::<String>()
    };
    Ok(turn.page("scenes", turn.op(listing::list, Paging::default())?.items.into_iter().map(line).collect()))
}

fn switch(turn: &Turn) -> Result<String> {
    let layer = turn.target()?;
    if turn.text("action") == "exit" {
        if turn.call.read(|view| Resolver::load(view, &layer))?.scene().is_none() {
            return Ok("No scene is entered there, so nothing was changed.".into());
        }
        let card = Card::new(text!("Leave the scene", "退出场景")).within(&layer);
        return turn.change(entering::leave, SceneLeave { layer: Some(layer), ..SceneLeave::default() }, card);
    }
    let (name, way) = (turn.need("scene")?, turn.way_to("scene_manager_save")?);
    turn.require_item(SCENE, name)
        .map_err(|missing| refusal(missing.code, format!("{} To create it, {way}.", missing.message.en)))?;
    let card = Card::new(text!("Enter a scene", "进入场景")).within(&layer);
    let args = SceneEnter { name: name.into(), layer: Some(layer), add: turn.flag("add"), also: None };
    turn.change(entering::enter, args, card)
}

fn save(turn: &Turn) -> Result<String> {
    let name = turn.text("scene");
    base::text::name::check(name)?;
    let mut fields = turn.fields(&[("description", "description"), ("mcpNotes", "notes")]);
    let mut set = |kind: KindId, picks: Value| fields.insert(kind.scene_field.unwrap_or(kind.key).into(), picks);
    for (param, kind) in SECTIONS {
        match turn.args.get(param) {
            Some(Value::Object(servers)) => set(kind, server_picks(turn, servers)?),
            // A skill may be named with its source in front.
            Some(_) => set(kind, turn.names(param).iter().flatten().map(|name| name.rsplit('/').next()).collect()),
            None => None,
        };
    }
    if turn.args.contains_key("prompt") {
        turn.filled("prompt").map(|preset| turn.require_item(PRESET, &preset)).transpose()?;
        set(PRESET, json!(turn.filled("prompt")));
    }
    if turn.args.contains_key("toolTablePreset") {
        set(MODEL_TOOL, json!(tool_set(turn, turn.text("toolTablePreset"))?));
    }
    for param in turn.names("leaveAlone").unwrap_or_default() {
        turn.require("section", &param, SECTIONS.map(|(param, _)| param))?;
        SECTIONS.iter().filter(|(other, _)| *other == param).for_each(|(_, kind)| drop(set(*kind, Value::Null)));
    }
    let old = turn.call.read(|view| view.get::<Scene>(name))?.unwrap_or_default();
    let ticks = kernel::ops::with_fields(&old, fields.clone())?.opinions().states.remove(&MCP).unwrap_or_default();
    let servers =
        ticks.into_iter().filter(|(_, opinion)| *opinion != Opinion::Is(State::Off)).map(|(name, _)| name).collect();
    let card = Card { servers, ..Card::new(text!("Save a scene", "保存场景")) };
    let receipt = turn.change(saving::save, SceneSave { name: name.into(), from: None, is_new: None, fields }, card)?;
    Ok(if turn.text("label").is_empty() { receipt } else { receipt + " It has no label: scenes are shown by name." })
}

fn server_picks(turn: &Turn, servers: &Map<String, Value>) -> Result<Value> {
    let pick = |(name, tools): (&String, &Value)| match tools {
        Value::Array(_) => Ok(json!({"name": name, "tools": tools})),
        all if all == "*" => Ok(json!(name)),
        state if state == "on-demand" => Ok(json!({"name": name, "state": state})),
        _ => Err(turn.tool.misuse("Each value in `mcp` must be \"*\", \"on-demand\" or an array of tool names")),
    };
    servers.iter().map(pick).collect()
}

fn tool_set(turn: &Turn, name: &str) -> Result<Option<Vec<String>>> {
    let name = name.trim_start_matches("factory-");
    let sets = turn.call.read(sets::all)?;
    if !name.is_empty() {
        turn.require("tool set", name, sets.iter().map(|set| &set.name))?;
    }
    Ok(sets.into_iter().find(|set| set.name == name).map(|set| set.tools))
}

fn remove(turn: &Turn) -> Result<String> {
    let card = Card::new(text!("Move a scene and its memories to the recycle bin", "将场景及其记忆移入回收站"));
    bin::run(turn, SCENE, |name, _| turn.change(remove_scene, SceneRemove { name, vacate: None }, card))
}
