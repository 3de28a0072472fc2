//! The cost of each item, for one agent.

use kernel::audience::Size;
use kernel::items::Cost;

use super::usage::{Usage, Uses};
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
        self.of(KindId::all())
    }

    pub fn of(&self, kinds: impl IntoIterator<Item = KindId>) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for kind in kinds {
            items.extend(kind.handler().costs(self.audience)?.into_iter().map(
                |Cost { id, decision, when_on, sent }| {
                    let is_loaded = decision.state == State::OnDemand && self.audience.has(kind, &id, decision.state);
                    Item {
                        kind,
                        uses: self.usage.of(kind, &id),
                        id,
                        size: sent,
                        tokens_when_on: when_on.tokens,
                        is_loaded,
                        decision,
                    }
                },
            ));
        }
        Ok(items)
    }
}
