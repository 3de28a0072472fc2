//! `skill_manager_*`

use serde_json::{Value, json};

use super::bin;
use crate::model_tool::refusal;
use crate::model_tool::tool::{
    ALL, ALWAYS, GLOBAL_ONLY, IF_GLOBAL, OFFSET, Param, SCOPE, Shape, Tool, optional, required,
};
use crate::model_tool::turn::{Turn, field};
use crate::prelude::*;

const NAME: Param = required("name", Shape::Text, "");
const ROOT: Param = optional("root", Shape::Text, "Its source, if several have this name");

pub(super) const TOOLS: &[Tool] = &[
    Tool::new(
        "skill_manager_list",
        "List or search the skills, or list their sources.",
        &[
            ALL,
            optional("query", Shape::Text, ""),
            optional("sources", Shape::Flag, "List the sources instead"),
            OFFSET,
        ],
        list,
    ),
    Tool::new("skill_manager_read", "Read a skill's instructions.", &[NAME, ROOT], read).on_by_default(),
    Tool::new(
        "skill_manager_switch",
        "Turn a skill, or a whole source of skills, on or off. Give name or source.",
        &[
            optional("name", Shape::Text, ""),
            optional("source", Shape::Text, ""),
            optional("enabled", Shape::Flag, ""),
            ROOT,
            optional("prefer", Shape::Flag, "Use the copy in root; needs scope global"),
            SCOPE,
        ],
        switch,
    )
    .asks(IF_GLOBAL),
    Tool::new(
        "skill_manager_save",
        "Create or update a skill in the library. What is left out keeps its value.",
        &[
            required("name", Shape::Text, "lowercase-with-hyphens"),
            optional("description", Shape::Text, "When to use it"),
            optional("body", Shape::Text, "Its instructions"),
            GLOBAL_ONLY,
        ],
        save,
    )
    .asks(ALWAYS),
    Tool::new(
        "skill_manager_remove",
        "Trash a skill, restore one, or list the trashed.",
        &[bin::ACTION, bin::ID, ROOT, OFFSET, GLOBAL_ONLY],
        remove,
    )
    .asks(bin::TO_TRASH),
];

fn root<'a>(turn: &'a Turn) -> Option<&'a str> {
    Some(turn.text("root")).filter(|root| !root.is_empty())
}

fn list(turn: &Turn) -> Result<String> {
    if turn.flag("sources") == Some(true) {
        let mut sources = turn.rows("skillSource.list", json!({"layer": turn.here()}))?;
        sources.retain(|source| source["removed"] != true);
        return Ok(turn.listing_of("sources", &sources, "key", |row| {
            format!("- {}: {} skills", field(row, "key"), row["count"])
        }));
    }
    let query = Some(turn.text("query")).filter(|query| !query.is_empty());
    let rows = turn.rows("skill.list", json!({"layer": turn.here(), "query": query, "shadowed": false}))?;
    Ok(turn.listing("skills", &rows, "name"))
}

fn read(turn: &Turn) -> Result<String> {
    let name = turn.text("name");
    turn.decision(Kind::Skill, "skill", name)?;
    let skill = turn.op("skill.get", json!({"name": name, "source": root(turn), "layer": turn.here()}))?;
    if skill["state"] == "off" || skill["modelInvocable"] == false {
        return Err(refusal(
            "skill.off",
            format!("{name} is off here, or is for the user alone. Carry on without it."),
        ));
    }
    let Some(body) = skill["body"].as_str() else {
        return Err(refusal("skill.unreadable", format!("Only the host can load {name}. Use its skill tool.")));
    };
    let place = skill["path"].as_str().map(|path| format!("\n\nThis skill is at {path}"));
    Ok(format!("{}{}", body.trim(), place.unwrap_or_default()))
}

fn switch(turn: &Turn) -> Result<String> {
    let (kind, noun, id) = match (turn.text("name"), turn.text("source")) {
        (name, "") if !name.is_empty() => (Kind::Skill, "skill", name),
        ("", source) if !source.is_empty() => (Kind::SkillSource, "skill source", source),
        _ => return Err(turn.tool.misuse("Give either `name` or `source`")),
    };
    turn.decision(kind, noun, id)?;
    match (turn.flag("prefer"), turn.flag("enabled")) {
        (Some(true), _) | (Some(false), None) if kind == Kind::Skill => prefer(turn, id),
        (_, Some(on)) => turn.switch(kind, &[id], on),
        _ => Err(turn.tool.misuse("`enabled` is required for this")),
    }
}

fn prefer(turn: &Turn, name: &str) -> Result<String> {
    if turn.target()? != "global" || turn.flag("enabled").is_some() {
        return Err(turn
            .tool
            .misuse("`prefer` holds everywhere: pass scope \"global\", and `enabled` in a call of its own"));
    }
    let source = if turn.flag("prefer") == Some(true) { turn.need("root")?.into() } else { Value::Null };
    turn.change("skill.prefer", json!({"name": name, "source": source}))
}

fn save(turn: &Turn) -> Result<String> {
    let fields = [("description", "description"), ("body", "body")];
    turn.change("skill.save", turn.passing(json!({"name": turn.text("name")}), &fields))
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, "skill", |name| {
        turn.decision(Kind::Skill, "skill", name)?;
        let mut args = json!({"name": name, "layer": turn.here()});
        root(turn).into_iter().for_each(|root| args["source"] = root.into());
        turn.change("skill.remove", args)
    })
}
