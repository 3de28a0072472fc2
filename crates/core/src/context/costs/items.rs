//! The cost of each item, for one agent.

use kernel::audience::Size;
use kernel::items::Cost;

use crate::context::on_demand::Shelf;
use crate::context::usage::{Usage, Uses};
use crate::kinds::mcp::MCP_TOOL;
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
    /// The server of a tool.
    pub fn server(&self) -> Option<&str> {
        self.id.split_once('/').filter(|_| self.kind == MCP_TOOL).map(|(server, _)| server)
    }
}

pub struct Meter<'a> {
    pub audience: &'a Audience<'a>,
    pub usage: Usage,
}

impl<'a> Meter<'a> {
    pub fn new(audience: &'a Audience<'a>) -> Result<Self> {
        Ok(Self { audience, usage: Usage::load(audience.view.room)? })
    }

    /// Every item that can cost anything.
    pub fn all(&self) -> Result<Vec<Item>> {
        // A bundle costs what its members do.
        self.of(KindId::all().filter(|kind| *kind != BUNDLE))
    }

    pub fn of(&self, kinds: impl IntoIterator<Item = KindId>) -> Result<Vec<Item>> {
        let (shelf, mut items) = (Shelf::of(self.audience)?, Vec::new());
        let deferred = shelf.entries().filter(|it| it.state == State::On && shelf.is_waiting(it));
        let deferred: HashSet<_> =
            deferred.flat_map(|it| [(Some(it.kind()), &it.ware.id), (it.kind().owner, &it.group.name)]).collect();
        for kind in kinds {
            items.extend(kind.handler().costs(self.audience)?.into_iter().map(
                |Cost { id, decision, when_on, sent }| {
                    let is_deferred = deferred.contains(&(Some(kind), &id));
                    let is_loaded = (is_deferred || decision.state == State::OnDemand)
                        && self.audience.standing.loaded.contains(kind, &id);
                    Item {
                        kind,
                        uses: self.usage.of(kind, &id),
                        id,
                        size: sent,
                        tokens_when_on: when_on.tokens,
                        is_deferred,
                        is_loaded,
                        decision,
                    }
                },
            ));
        }
        Ok(items)
    }
}
