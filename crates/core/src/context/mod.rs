//! What one agent is given: its tools for the next request, and the messages that it has yet to be sent.

mod audience;
mod frame;
mod messages;
mod plan;
mod standing;
#[cfg(test)]
pub(crate) mod test_agent;
#[cfg(test)]
mod tests;

pub use audience::Audience;
pub use frame::{defuse, one_line};
pub(crate) use messages::{Injected, all_messages, message};
pub use standing::{is_live, touch};

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::task("conversation.plan", "Tells the shim what an agent's next request may hold.", plan::plan).internal(),
        Op::read("conversation.context", "Returns the messages that an agent lacks.", messages::due).internal(),
        Op::check("conversation.hasPlan", "Tells that the shim's plan is still the agent's.", plan::is_held),
        Op::check("conversation.hasContext", "Tells that an agent lacks no message.", messages::is_complete),
        Op::task("conversation.close", "Forgets what was worked out for an agent.", standing::close).internal(),
    ]
}
