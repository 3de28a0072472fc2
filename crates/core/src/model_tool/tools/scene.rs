//! `scene_manager_*`

use serde_json::{Map, Value, json};

use super::bin;
use crate::model_tool::tool::{
    ALWAYS, GLOBAL_ONLY, IF_GLOBAL, OFFSET, SCOPE, Shape, Tool, optional, required, unlisted,
};
use crate::model_tool::turn::{Turn, entry, field};
use crate::model_tool::{refusal, sets};
use crate::prelude::*;

pub(super) const TOOLS: &[Tool] = &[
    Tool::new("scene_manager_list", "List the scenes, and tell which one this conversation is in.", &[OFFSET], list),
    Tool::new(
        "scene_manager_switch",
        "Enter a scene, or exit the current one. A scene sets the servers, skills, personas, memories and prompt.",
        &[required("action", Shape::OneOf(&["enter", "exit"]), ""), optional("scene", Shape::Text, "To enter"), SCOPE],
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

const SECTIONS: [(&str, &str); 4] =
    [("mcp", "mcp"), ("skills", "skills"), ("subagents", "personas"), ("quickPrompts", "quickPrompts")];

fn list(turn: &Turn) -> Result<String> {
    let current = turn.look(|audience| Ok(audience.resolver.scene().map(|(name, _)| name.to_owned())))?;
    let line = |scene: &Value| {
        let name = field(scene, "name");
        let section = |(param, key): &(&str, &str)| {
            let names = scene[key].as_array()?.iter().map(|pick| field(pick, "name")).collect::<Vec<_>>();
            Some(format!(" {param}=[{}]", crate::context::one_line(&names.join(", "), 1000)))
        };
        let label = if current.as_deref() == Some(name) { format!("{name} (current)") } else { name.to_owned() };
        let prompt = scene["preset"].as_str().map(|preset| format!(" prompt={preset}"));
        entry(&label, field(scene, "description"))
            + &SECTIONS.iter().filter_map(section).chain(prompt).collect::<String>()
    };
    Ok(turn.page("scenes", turn.rows("scene.list", json!({}))?.iter().map(line).collect()))
}

fn require(turn: &Turn, name: &str) -> Result<()> {
    let way = turn.way_to("scene_manager_save")?;
    let found = turn.require("scene", name, turn.call.read(crate::scene::names)?);
    found.map_err(|missing| refusal(&missing.code, format!("{} To create it, {way}.", missing.message.en)))
}

fn switch(turn: &Turn) -> Result<String> {
    let layer = turn.target()?;
    if turn.text("action") == "exit" {
        if turn.op("layer.get", json!({"layer": layer}))?["scene"].is_null() {
            return Ok("No scene is entered there, so nothing was changed.".into());
        }
        return turn.change("scene.leave", json!({"layer": layer}));
    }
    let name = turn.need("scene")?;
    require(turn, name)?;
    turn.change("scene.enter", json!({"name": name, "layer": layer}))
}

fn save(turn: &Turn) -> Result<String> {
    let name = turn.text("scene");
    crate::text::name::check(name)?;
    let fields = [
        ("description", "description"),
        ("mcpNotes", "notes"),
        ("subagents", "personas"),
        ("quickPrompts", "quickPrompts"),
    ];
    let mut args = turn.passing(json!({"name": name}), &fields);
    if let Some(servers) = turn.args.get("mcp").and_then(Value::as_object) {
        args["mcp"] = server_picks(turn, servers)?;
    }
    if let Some(skills) = turn.names("skills") {
        args["skills"] = skills.iter().map(|skill| skill.rsplit('/').next()).collect();
    }
    if turn.args.contains_key("prompt") {
        let preset = Some(turn.text("prompt")).filter(|preset| !preset.is_empty());
        let presets = turn.call.read(|view| crate::prompt::PRESETS.names(view))?;
        preset.map(|preset| turn.require("prompt preset", preset, &presets)).transpose()?;
        args["preset"] = json!(preset);
    }
    if turn.args.contains_key("toolTablePreset") {
        args["modelTools"] = json!(tool_set(turn, turn.text("toolTablePreset"))?);
    }
    for param in turn.names("leaveAlone").unwrap_or_default() {
        turn.require("section", param, SECTIONS.map(|(param, _)| param))?;
        SECTIONS.iter().filter(|(other, _)| *other == param).for_each(|(_, key)| args[key] = Value::Null);
    }
    let receipt = turn.change("scene.save", args)?;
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
    bin::run(turn, "scene", |name| {
        turn.require("scene", name, turn.call.read(crate::scene::names)?)?;
        turn.change("scene.remove", json!({"name": name}))
    })
}
