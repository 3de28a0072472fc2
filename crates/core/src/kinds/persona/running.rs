//! The personas that are at work for a conversation, and stopping one.

use super::run::{ListRuns, StopRun};
use crate::prelude::*;

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "PersonaAtWork")]
pub struct Run {
    /// Of its own conversation.
    pub id: String,
    pub persona: String,
}

pub fn of(call: &Call, session: &str) -> Result<Vec<Run>> {
    if !call.has_host() || session.is_empty() {
        return Ok(Vec::new());
    }
    let ids = call.ask(ListRuns { parent: session.into() })?;
    let role = |view: &View, id: &str| view.get::<kernel::layers::conversation::Conversation>(id).ok()??.role;
    call.read(|view| Ok(ids.into_iter().filter_map(|id| Some(Run { persona: role(view, &id)?.persona, id })).collect()))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PersonaRuns {
    session: String,
}

pub fn list(call: &Call, PersonaRuns { session }: PersonaRuns) -> Result<Page<Run>> {
    Paging::default().cut(of(call, &session)?)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PersonaStop {
    session: String,
    id: String,
}

pub fn stop(call: &Call, PersonaStop { session, id }: PersonaStop) -> Result<Receipt> {
    let Some(Run { persona, .. }) = of(call, &session)?.into_iter().find(|run| run.id == id) else {
        fail!(PersonaMissing, "That run has already ended.", "该次运行已经结束。");
    };
    call.ask(StopRun { parent: session, id })?;
    Ok(Receipt { layer: None, summary: text!("Stopped \"{persona}\"", "已停止“{persona}”") })
}
