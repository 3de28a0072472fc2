//! `subagent_manager_*`

use serde_json::{Value, json};

use super::bin;
use crate::model_tool::refusal;
use crate::model_tool::tool::{
    ALL, ALWAYS, ENABLED, GLOBAL_ONLY, IF_GLOBAL, OFFSET, Param, SCOPE, Shape, Tool, UNLESS_WAIVED, optional, required,
    unlisted,
};
use crate::model_tool::turn::Turn;
use crate::prelude::*;
use crate::subagent::{self, RUN_TOOL};

const NAME: Param = required("name", Shape::Text, "");

pub(super) const TOOLS: &[Tool] = &[
    Tool::new("subagent_manager_list", "List the user's personas that can be run here.", &[ALL, OFFSET], list)
        .on_by_default(),
    Tool::new(
        RUN_TOOL,
        "Hand a task to one of the user's personas and get its final answer. Several calls in one step run at once.",
        &[
            required("agent", Shape::Text, "Persona name"),
            required("task", Shape::Text, "With all that it needs to know"),
            optional("inherit", Shape::Flag, "Give it this conversation's finished turns"),
        ],
        run,
    )
    .on_by_default()
    .asks(UNLESS_WAIVED),
    Tool::new("subagent_manager_switch", "Turn a persona on or off.", &[NAME, ENABLED, SCOPE], switch).asks(IF_GLOBAL),
    Tool::new(
        "subagent_manager_save",
        "Create or update a persona. A new one starts off. What is left out keeps its value; \"\" or [] clears it.",
        &[
            NAME,
            optional("description", Shape::Text, "When to use it"),
            optional("body", Shape::Text, "Its instructions"),
            optional("output", Shape::Text, "Requirements for its answer, one per line"),
            optional("nextName", Shape::Text, "Renames it"),
            optional("model", Shape::Text, "model or provider/model"),
            optional("tools", Shape::Names, "Allow list"),
            optional("toolsDeny", Shape::Names, "Deny list"),
            unlisted("continuable", Shape::Flag),
            GLOBAL_ONLY,
        ],
        save,
    )
    .asks(ALWAYS),
    Tool::new("subagent_manager_remove", "Trash a persona, restore one, or list the trashed.", bin::PARAMS, remove)
        .asks(bin::TO_TRASH),
];

fn list(turn: &Turn) -> Result<String> {
    let usable = turn.look(subagent::usable)?;
    let mut rows = turn.rows("persona.list", json!({"layer": turn.here()}))?;
    let is_unusable = |row: &&mut Value| usable.iter().all(|(name, _)| row["name"] != *name);
    rows.iter_mut().filter(is_unusable).for_each(|row| row["state"] = "off".into());
    Ok(turn.listing("personas", &rows, "name"))
}

fn run(turn: &Turn) -> Result<String> {
    let agent = turn.text("agent");
    turn.look(|audience| subagent::runnable(audience, agent))?;
    let args = turn.passing(json!({"agent": agent}), &[("task", "task"), ("inherit", "inherit")]);
    Ok(serde_json::from_value(turn.op("persona.run", args)?)?)
}

fn switch(turn: &Turn) -> Result<String> {
    turn.decision(Kind::Persona, "persona", turn.text("name"))?;
    turn.switch(Kind::Persona, &[turn.text("name")], turn.flag("enabled") == Some(true))
}

fn save(turn: &Turn) -> Result<String> {
    let name = turn.text("name");
    crate::text::name::check(name)?;
    if turn.flag("continuable") == Some(true) {
        return Err(turn.tool.misuse("Personas do not run in the background, so leave `continuable` out"));
    }
    if turn.text("body").is_empty() && turn.decision(Kind::Persona, "persona", name).is_err() {
        return Err(refusal("item.missing", format!("There is no persona \"{name}\". To create it, give `body`.")));
    }
    let identity = match turn.text("nextName") {
        "" => json!({"name": name}),
        next => json!({"name": next, "from": name}),
    };
    let fields = ["description", "body", "output", "toolsDeny"].map(|field| (field, field));
    let mut args = turn.passing(identity, &fields);
    if let Some(tools) = turn.names("tools") {
        args["tools"] = json!(Some(tools).filter(|tools| !tools.is_empty()));
    }
    if turn.args.contains_key("model") {
        let (provider, model) = turn.text("model").split_once('/').unwrap_or(("", turn.text("model")));
        (args["provider"], args["model"], args["reasoningEffort"]) = (provider.into(), model.into(), "".into());
    }
    turn.change("persona.save", args)
}

fn remove(turn: &Turn) -> Result<String> {
    bin::run(turn, "persona", |name| {
        turn.decision(Kind::Persona, "persona", name)?;
        turn.change("persona.remove", json!({"name": name}))
    })
}
