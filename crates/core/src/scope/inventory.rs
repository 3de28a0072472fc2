//! Every switchable item of every domain, for the rules that cut across them.

use std::collections::BTreeMap;

use super::{Layer, Snapshot};
use crate::prelude::*;

pub struct Item {
    pub id: String,
    /// Its state where nobody has an opinion.
    pub default: State,
    pub decision: Decision,
}

impl Item {
    /// An item that has no parent.
    pub fn plain(resolver: &Resolver, kind: Kind, id: String, default: State) -> Self {
        Self { decision: resolver.decide(kind, &id, default), id, default }
    }
}

/// The items of a kind that exist for the resolver's layer, with their states there.
pub fn items(view: &View, resolver: &Resolver, kind: Kind) -> Result<Vec<Item>> {
    match kind {
        Kind::Mcp => crate::mcp::inventory(view, resolver),
        Kind::McpTool => crate::mcp::tool_inventory(view, resolver),
        Kind::Skill => crate::skill::inventory(view, resolver),
        Kind::SkillSource => crate::skill::source_inventory(view, resolver),
        Kind::Memory => crate::memory::inventory(view, resolver),
        Kind::Persona => crate::subagent::inventory(view, resolver),
        Kind::ModelTool => crate::model_tool::inventory(view, resolver),
        Kind::QuickPrompt => crate::prompt::quick_inventory(view, resolver),
        Kind::Cli => crate::cli_tool::inventory(view, resolver),
    }
}

/// Freezes what a layer inherits. Pinning a pinned layer changes nothing.
pub fn pin(tx: &mut Tx, layer: &LayerRef) -> Result<LayerId> {
    let (mut chain, folder) = layer.chain(tx)?;
    let id = chain.remove(0);
    if Layer::load(tx, &id)?.snapshot.is_some() {
        return Ok(id);
    }
    let outer = chain.into_iter().map(|id| Ok((Layer::load(tx, &id)?, id))).collect::<Result<_>>()?;
    let outer = Resolver::new(tx, outer, folder)?;
    // A default can depend on the layer's own switches, as that of the tool that reads a listed memory does.
    let (here, mut known) = (Resolver::load(tx, layer)?, BTreeMap::new());
    for kind in Kind::ALL.into_iter().filter(|kind| *kind != Kind::McpTool) {
        let defaults = match outer.pinned_items(kind) {
            Some(frozen) => frozen,
            None => items(tx, &here, kind)?.into_iter().map(|item| (item.id, item.default)).collect(),
        };
        known.insert(kind, defaults);
    }
    Layer::update(tx, &id, |layer| layer.snapshot = Some(Snapshot { tiers: outer.tiers().to_vec(), known }))?;
    Ok(id)
}
