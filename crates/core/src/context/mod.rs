//! What one agent is given: its tools for the next request, and the messages that it has yet to be sent.

pub mod conversation;
pub mod costs;
mod frame;
pub mod held_back;
pub mod injection;
mod messages;
mod on_demand;
mod plan;
#[cfg(test)]
pub mod test_agent;
#[cfg(test)]
mod tests;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    let own = vec![
        Op::task("conversation.open", "Records a conversation that the host opened.", conversation::open)
            .writes()
            .impatient()
            .internal(),
        Op::task("conversation.plan", "Tells the shim what an agent's next request may hold.", plan::plan).internal(),
        Op::read("conversation.context", "Returns the messages that an agent lacks.", messages::due).internal(),
        Op::check("conversation.hasPlan", "Tells that the shim's plan is still the agent's.", plan::is_held),
        Op::check("conversation.hasContext", "Tells that an agent lacks no message.", messages::is_complete),
        Op::task("conversation.close", "Forgets what was worked out for an agent.", conversation::close).internal(),
    ];
    [own, costs::ops(), injection::ops(), on_demand::ops()].into_iter().flatten().collect()
}
