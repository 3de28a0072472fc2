//! What one agent is given: its tools for the next request, and the messages that it has yet to be sent.

mod frame;
mod messages;
mod plan;
#[cfg(test)]
mod tests;

pub use frame::{defuse, one_line};

use crate::prelude::*;
use crate::scope::conversation::{self, Conversation};
use crate::subagent::Role;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("conversation.plan", "Tells the shim what an agent's next request may hold.", plan::plan).internal(),
        Op::read("conversation.context", "Returns the messages that an agent lacks.", messages::due).internal(),
    ]
}

/// One agent, top-level or subagent, as the domains need to know it.
pub struct Audience<'a> {
    pub view: &'a View<'a>,
    pub session: &'a str,
    pub resolver: Resolver,
    /// Itself first, then those who delegated to it.
    lineage: Vec<Conversation>,
}

impl<'a> Audience<'a> {
    pub fn load(view: &'a View<'a>, session: &'a str) -> Result<Self> {
        let lineage = conversation::lineage(view, session)?.into_iter().map(|(_, known)| known.unwrap_or_default());
        Ok(Self {
            view,
            session,
            resolver: Resolver::load(view, &LayerRef::chat(session))?,
            lineage: lineage.collect(),
        })
    }

    /// 0 for a top-level conversation.
    pub fn depth(&self) -> usize {
        self.lineage.len() - 1
    }

    pub fn role(&self) -> Option<&Role> {
        self.lineage[0].role.as_ref()
    }

    /// Whether its persona, and that of every ancestor, lets it have a tool.
    pub fn permits(&self, tool: &str) -> bool {
        self.lineage.iter().filter_map(|agent| agent.role.as_ref()).all(|role| role.permits(tool))
    }
}
