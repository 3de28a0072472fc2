//! The model's own tools: a curated few over the same operations that the panel uses.

mod approving;
mod card;
mod consent;
#[cfg(test)]
mod consent_tests;
#[cfg(test)]
mod tests;
mod tool;
mod tools;
mod turn;

pub use consent::TASKS;
use kernel::audience::defuse;
use turn::Turn;

use crate::kinds::own_tools::{Declared, is_offered};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("modelTool.call", "Runs a model tool for the calling conversation.", run).internal(),
        Op::task("mcp.approve", "Asks the user whether a server's tool may run, and fails if not.", approving::approve)
            .internal(),
    ]
}

pub fn declared() -> Vec<Declared> {
    tools::all().map(|tool| Declared(tool.schema(), tool.terms)).collect()
}

/// An error that only a model reads, so it needs no translation.
fn refusal(code: Code, message: impl Into<String>) -> Error {
    Error { code, message: Text::verbatim(message) }
}

#[derive(Deserialize, TS)]
struct ToolCall {
    session: String,
    name: String,
    args: Value,
}

fn run(call: &Call, ToolCall { session, name, args }: ToolCall) -> Result<String> {
    kernel::ops::check_lengths(&args)?;
    let is_on = call.read(|view| Ok(is_offered(&Audience::load(view, &session)?, &name)))?;
    let Some(tool) = tools::all().find(|tool| is_on && tool.name == name) else {
        return Err(refusal(Code::ToolOff, format!("{name} is off in this conversation. Carry on without it.")));
    };
    let caller = Caller { session: Some(session.clone()), ..Caller::new(Actor::Model) };
    let turn = Turn { call, caller, session: &session, tool, args: tool.check(args)? };
    match (tool.run)(&turn) {
        Ok(answer) => Ok(defuse(&answer).into_owned()),
        Err(Error { code, message }) => {
            let next = if code == Code::LayerLocked { " Only the user can unlock it: tell them." } else { "" };
            Err(refusal(code, format!("{}{next}", defuse(&message.en))))
        }
    }
}
