//! The model's own tools: a curated few over the same operations that the panel uses.

mod card;
pub(crate) mod consent;
#[cfg(test)]
mod consent_tests;
mod listing;
mod sets;
#[cfg(test)]
mod tests;
mod tool;
mod tools;
mod turn;

use serde_json::Value;
pub use sets::{ToolSet, save_set};
use tool::Tool;
pub use tool::ToolSchema;
use turn::Turn;

use crate::context::{Audience, defuse};
use crate::prelude::*;
use crate::scope::inventory::Item;
use crate::{Actor, Caller};

/// The tool through which the model finds the others.
const FINDER: &str = "tool_manager_tools";

pub(crate) fn ops() -> Vec<Op> {
    let call = Op::task("modelTool.call", "Runs a model tool for the calling conversation.", run).internal();
    [call].into_iter().chain(listing::ops()).chain(sets::ops()).collect()
}

pub fn names() -> impl Iterator<Item = &'static str> {
    tools::all().map(|tool| tool.name)
}

pub fn defaults() -> impl Iterator<Item = &'static str> {
    tools::all().filter(|tool| tool.is_default).map(|tool| tool.name)
}

/// Our name for a tool that a predecessor's saved settings name.
pub fn current_name(old: &str) -> Option<&'static str> {
    let (domain, verb) = old.split_once("_manager_")?;
    let verb = match verb {
        "set_enabled" | "restart" => "switch",
        "add" | "create" | "write" | "update" | "remember" => "save",
        "get" => "list",
        verb => verb,
    };
    names().find(|name| name.split_once("_manager_") == Some((domain, verb)))
}

pub fn schemas() -> Vec<ToolSchema> {
    tools::all().map(Tool::schema).collect()
}

fn default_of(resolver: &Resolver, tool: &Tool) -> State {
    // A memory that is only listed has to be readable.
    let is_needed = tool.name == "memory_manager_read" && resolver.any_on_demand(Kind::Memory);
    if tool.is_default || is_needed { State::On } else { State::Off }
}

fn decide(resolver: &Resolver, tool: &Tool) -> Decision {
    resolver.decide(Kind::ModelTool, tool.name, default_of(resolver, tool))
}

pub(crate) fn inventory(_: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    let item = |tool: &Tool| Item::plain(resolver, Kind::ModelTool, tool.name.into(), default_of(resolver, tool));
    Ok(tools::all().map(item).collect())
}

fn is_given(audience: &Audience, tool: &Tool) -> bool {
    let is_of_use = match tool.name {
        // It must not be a way round a persona that may not use skills.
        "skill_manager_read" => audience.permits("skill"),
        "memory_manager_list" | "memory_manager_read" | "memory_manager_search" => audience.depth() == 0,
        _ => true,
    };
    decide(&audience.resolver, tool).state == State::On && is_of_use && audience.permits(tool.name)
}

/// Text that names one of our tools asks this first: the model must never be sent to a tool that it lacks.
pub(crate) fn is_offered(audience: &Audience, name: &str) -> bool {
    tools::all().any(|tool| tool.name == name && is_given(audience, tool))
}

pub(crate) fn offered(audience: &Audience) -> Result<Vec<ToolSchema>> {
    Ok(tools::all().filter(|tool| is_given(audience, tool)).map(Tool::schema).collect())
}

/// An error that only a model reads, so it needs no translation.
fn refusal(code: &str, message: impl Into<String>) -> crate::Error {
    crate::Error { code: code.into(), message: Text::verbatim(message) }
}

#[derive(Deserialize, TS)]
struct ToolCall {
    session: String,
    name: String,
    args: Value,
}

fn run(call: &Call, ToolCall { session, name, args }: ToolCall) -> Result<String> {
    let is_on = call.read(|view| Ok(is_offered(&Audience::load(view, &session)?, &name)))?;
    let Some(tool) = tools::all().find(|tool| is_on && tool.name == name) else {
        return Err(refusal("tool.off", format!("{name} is off in this conversation. Carry on without it.")));
    };
    let caller = Caller { session: Some(session.clone()), ..Caller::new(Actor::Model) };
    let turn = Turn { call, caller, session: &session, tool, args: tool.check(args)? };
    match (tool.run)(&turn) {
        Ok(answer) => Ok(defuse(&answer).into_owned()),
        Err(crate::Error { code, message }) => {
            let next = if code.contains("locked") { " Only the user can unlock it: tell them." } else { "" };
            Err(refusal(&code, format!("{}{next}", defuse(&message.en))))
        }
    }
}
