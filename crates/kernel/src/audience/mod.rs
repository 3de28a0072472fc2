//! One agent, top-level or subagent, as the domains need to know it.

mod injection;
mod loaded;
mod schema;
mod size;
pub mod standing;
mod wares;

use std::any::TypeId;

use regex::Regex;
use standing::Standing;

use crate::layers::Role;
use crate::prelude::*;

pub use injection::{Injection, note_preset};
pub use loaded::Loaded;
pub use schema::{ToolFormat, note_format};
pub use size::{Size, tokens};
pub use standing::{is_live, touch};
pub(crate) use wares::ALLOWING;
pub use wares::{Allowing, Told, Ware, Wares};

pub struct Audience<'a> {
    pub view: &'a View<'a>,
    /// Empty for the conversation that would be started in a layer.
    pub session: &'a str,
    pub resolver: Arc<Resolver>,
    pub standing: Arc<Standing>,
}

impl<'a> Audience<'a> {
    pub fn load(view: &'a View<'a>, session: &'a str) -> Result<Self> {
        Self::under(view, session, Resolver::load(view, &LayerRef::chat(session))?)
    }

    /// The conversation that a layer belongs to, or else one that would be started there.
    pub fn in_layer(view: &'a View<'a>, layer: &'a LayerRef) -> Result<Self> {
        Self::under(view, layer.session().unwrap_or_default(), Resolver::load(view, layer)?)
    }

    /// The agent as it would be with other layers than its own.
    pub fn under(view: &'a View<'a>, session: &'a str, resolver: Resolver) -> Result<Self> {
        Ok(Self::new(view, session, Standing::new(view, session, resolver)?))
    }

    /// As [`Audience::load`], but with all that was worked out at the agent's last step if nothing has changed since.
    pub fn at_step(view: &'a View<'a>, session: &'a str) -> Result<Self> {
        Ok(Self::new(view, session, Standing::current(view, session)?))
    }

    /// The agent as it was at its last step, unless something has changed since. It works nothing out.
    pub fn unchanged(view: &'a View<'a>, session: &'a str) -> Result<Option<Self>> {
        Ok(Standing::kept(view, session)?.map(|standing| Self::new(view, session, standing)))
    }

    fn new(view: &'a View<'a>, session: &'a str, standing: Arc<Standing>) -> Self {
        Self { view, session, resolver: standing.resolver.clone(), standing }
    }

    /// 0 for a top-level conversation.
    pub fn depth(&self) -> usize {
        self.standing.lineage.len() - 1
    }

    pub fn role(&self) -> Option<&Role> {
        self.standing.lineage[0].role.as_ref()
    }

    /// Whether its persona, and that of every ancestor, lets it have a tool.
    pub fn permits(&self, tool: &str) -> bool {
        self.standing.lineage.iter().filter_map(|agent| agent.role.as_ref()).all(|role| role.permits(tool))
    }

    /// Whether it has one of the host's own tools. One that is not live is taken to have them all.
    pub fn can_call(&self, host_tool: &str) -> bool {
        self.permits(host_tool) && (self.host_tools().is_empty() || self.host_tools().contains(host_tool))
    }

    /// Whether the injection switches let it be told about a domain.
    pub fn is_told(&self, domain: &str) -> Result<bool> {
        Ok(self.cached(|| Injection::load(self.view))?.admits(self.view.room, self.agent_preset(), domain))
    }

    /// Whether an item in that state belongs in its requests: it is sent whole, or a search has loaded it.
    pub fn has(&self, kind: KindId, id: &str, state: State) -> bool {
        match state {
            State::Off => false,
            State::Always => true,
            State::On if !ALLOWING.get().is_some_and(|it| (it.defers)(self, kind, id)) => true,
            State::On | State::OnDemand => self.standing.loaded.contains(kind, id),
        }
    }

    /// What is left of its allowance after the tools, skills and personas.
    pub fn spare(&self) -> Size {
        ALLOWING.get().map(|it| (it.spare)(self)).unwrap_or_default()
    }

    /// The host's agent preset, such as `minimal`. Only a live agent has one.
    pub fn agent_preset(&self) -> Option<&str> {
        self.standing.facts.agent_preset.as_deref()
    }

    /// Whether its host loads `~/.agents/AGENTS.md`, as those do that speak the newer protocol.
    pub fn reads_shared_instructions(&self) -> bool {
        matches!(self.standing.facts.tool_format, Some(ToolFormat::Messages))
    }

    /// The tools that a live agent would have without Toolroom.
    pub fn host_tools(&self) -> &BTreeSet<String> {
        &self.standing.facts.host_tools
    }

    /// One value of each type, kept from step to step until the store changes or [`touch`] is called.
    pub fn cached<T: Send + Sync + 'static>(&self, work: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(value) = self.standing.recall() {
            return Ok(value);
        }
        let value = Arc::new(work()?);
        self.standing.memo.lock().insert(TypeId::of::<T>(), value.clone());
        Ok(value)
    }
}

/// Keeps text from opening or closing the frame of a context message, however the tag is spelled.
pub fn defuse(text: &str) -> std::borrow::Cow<'_, str> {
    static TAG: Lazy<Regex> = Lazy::new(|| Regex::new(r"<(\s*/?\s*(?i-u:system-reminder))").expect("a valid pattern"));
    TAG.replace_all(text, "&lt;$1")
}
