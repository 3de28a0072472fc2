//! What one agent is given: its tools for the next request, and the messages that it has yet to be sent.

pub mod allowance;
pub mod conversation;
pub mod costs;
mod frame;
pub mod held_back;
pub mod injection;
mod messages;
mod notes;
mod on_demand;
mod plan;
mod requests;
pub mod surfaces;
mod telling;
#[cfg(test)]
pub mod test_agent;
#[cfg(test)]
mod tests;
pub mod usage;

use crate::prelude::*;

pub const ALLOWING: kernel::audience::Allowing =
    kernel::audience::Allowing { defers: on_demand::defers, spare: on_demand::spare };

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
        Op::task("conversation.begin", "Notes the first message of a conversation.", conversation::begin).internal(),
        Op::task("conversation.close", "Forgets what was worked out for an agent.", conversation::close).internal(),
        Op::write("budget.set", "Sets a layer's allowance of tokens for tools, skills and personas.", allowance::set),
        Op::task("usage.record", "Counts a use of a tool, a skill or a persona.", usage::record).internal(),
        Op::task("usage.request", "Records what the provider reported of a request.", requests::record).internal(),
    ];
    [own, costs::ops(), injection::ops(), on_demand::ops()].into_iter().flatten().collect()
}
