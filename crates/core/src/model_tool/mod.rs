//! The model's own tools: a curated few over the same operations that the panel uses.

pub(crate) mod consent;

use serde_json::{Value, json};

use crate::context::Audience;
use crate::prelude::*;
use crate::scope::inventory::Item;
use crate::{Actor, Caller};

#[derive(Serialize, TS)]
pub struct ToolSchema {
    pub name: &'static str,
    pub description: &'static str,
    pub parameters: Value,
}

struct Tool {
    name: &'static str,
    description: &'static str,
    parameters: fn() -> Value,
    default: State,
    op: &'static str,
}

const TOOLS: &[Tool] = &[Tool {
    name: crate::subagent::RUN_TOOL,
    description: "Delegate a task to one of the user's personas and get its final answer.",
    parameters: || {
        json!({"type": "object", "required": ["agent", "task"], "properties": {
            "agent": {"type": "string", "description": "Persona name"},
            "task": {"type": "string"},
            "inherit": {"type": "boolean", "description": "Give it this conversation's finished turns"},
        }})
    },
    default: State::On,
    op: "persona.run",
}];

pub(crate) fn ops() -> Vec<Op> {
    vec![Op::task("modelTool.call", "Runs a model tool for the calling conversation.", run).internal()]
}

pub(crate) fn inventory(_: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    Ok(TOOLS.iter().map(|tool| Item::plain(resolver, Kind::ModelTool, tool.name.into(), tool.default)).collect())
}

fn find_offered(audience: &Audience, name: &str) -> Option<&'static Tool> {
    let tool = TOOLS.iter().find(|tool| tool.name == name)?;
    let is_on = audience.resolver.decide(Kind::ModelTool, name, tool.default).state == State::On;
    (is_on && audience.permits(name)).then_some(tool)
}

/// Text that names one of our tools asks this first: the model must never be sent to a tool that it lacks.
pub(crate) fn is_offered(audience: &Audience, name: &str) -> bool {
    find_offered(audience, name).is_some()
}

pub(crate) fn offered(audience: &Audience) -> Result<Vec<ToolSchema>> {
    let schema =
        |tool: &Tool| ToolSchema { name: tool.name, description: tool.description, parameters: (tool.parameters)() };
    Ok(TOOLS.iter().filter(|tool| is_offered(audience, tool.name)).map(schema).collect())
}

#[derive(Deserialize, TS)]
struct ToolCall {
    session: String,
    name: String,
    args: Value,
}

fn run(call: &Call, ToolCall { session, name, args }: ToolCall) -> Result<String> {
    let Some(tool) = call.read(|view| Ok(find_offered(&Audience::load(view, &session)?, &name)))? else {
        fail!("tool.off", "{name} is off in this conversation.", "此对话未开启 {name}。");
    };
    let caller = Caller { session: Some(session), ..Caller::new(Actor::Model) };
    Ok(serde_json::from_value(call.run_as(&caller, tool.op, args)?)?)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().map(|tool| tool.name)
}
