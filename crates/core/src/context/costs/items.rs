//! The cost of each item, for one agent.

use kernel::audience::Size;
use kernel::items::Cost;

use crate::context::on_demand::Shelf;
use crate::context::usage::{Usage, Uses};
use crate::prelude::*;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ContextItem")]
pub struct Item {
    pub kind: KindId,
    pub id: String,
    /// What it adds to a request now. A server's includes its tools'.
    #[serde(flatten)]
    pub size: Size,
    pub tokens_when_on: u32,
    /// It is on, and the allowance keeps it on demand. For a server, that holds for some of its tools.
    pub is_deferred: bool,
    /// It is on demand, and a search has loaded it here.
    pub is_loaded: bool,
    #[serde(flatten)]
    pub uses: Uses,
    #[serde(flatten)]
    pub decision: Decision,
}

impl Item {
    /// The name of the item that it is a part of.
    pub fn owner(&self) -> Option<&str> {
        self.id.split_once('/').filter(|_| self.kind.is_part()).map(|(owner, _)| owner)
    }
}

/// Every item that can cost anything.
pub fn all(audience: &Audience, usage: &Usage) -> Result<Vec<Item>> {
    // One that has members costs what they do.
    of(audience, usage, KindId::all().filter(|kind| !kind.has_members))
}

pub fn of(audience: &Audience, usage: &Usage, kinds: impl IntoIterator<Item = KindId>) -> Result<Vec<Item>> {
    let (shelf, mut items) = (Shelf::of(audience)?, Vec::new());
    let deferred = shelf.entries().filter(|it| it.state == State::On && shelf.is_waiting(it));
    let deferred: HashSet<_> =
        deferred.flat_map(|it| [(Some(it.kind()), &it.ware.id), (it.kind().owner, &it.group.name)]).collect();
    for kind in kinds {
        for Cost { id, decision, when_on, sent: size } in kind.handler().costs(audience)? {
            let is_deferred = deferred.contains(&(Some(kind), &id));
            let is_waiting = is_deferred || decision.state == State::OnDemand;
            let is_loaded = is_waiting && audience.standing.loaded.contains(kind, &id);
            let uses = usage.of(kind, &id);
            items.push(Item { kind, id, size, tokens_when_on: when_on.tokens, is_deferred, is_loaded, uses, decision });
        }
    }
    Ok(items)
}
