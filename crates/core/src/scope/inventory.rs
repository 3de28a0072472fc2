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

/// How some items stand. It goes by the list, as a skill follows its source and a tool its server.
pub fn decide_each<'a>(
    view: &View,
    resolver: &Resolver,
    kind: Kind,
    ids: &'a [impl AsRef<str>],
) -> Result<Vec<(&'a str, Decision)>> {
    let listed: BTreeMap<_, _> =
        items(view, resolver, kind)?.into_iter().map(|item| (item.id, item.decision)).collect();
    // A tool that has not been seen yet is in no list.
    let decide = |id: &str| listed.get(id).cloned().unwrap_or_else(|| resolver.decide(kind, id, State::On));
    Ok(ids.iter().map(|id| (id.as_ref(), decide(id.as_ref()))).collect())
}

/// Freezes what a layer inherits. Pinning a pinned layer changes nothing.
pub fn pin(tx: &mut Tx, layer: &LayerRef) -> Result<LayerId> {
    let id = layer.id(tx)?;
    let own = Layer::load(tx, &id)?;
    if own.snapshot.is_none() {
        let snapshot = snapshot(tx, layer, &own)?;
        Layer::update(tx, &id, |layer| layer.snapshot = Some(snapshot))?;
    }
    Ok(id)
}

/// What a layer would freeze if `own` were its record.
pub(super) fn snapshot(view: &View, layer: &LayerRef, own: &Layer) -> Result<Snapshot> {
    let (chain, folder) = layer.chain(view)?;
    let outer = chain.into_iter().skip(1).map(|id| Ok((Layer::load(view, &id)?, id))).collect::<Result<_>>()?;
    let outer = Resolver::new(view, outer, folder)?;
    // A default can depend on the layer's own switches, as that of the tool that reads a listed memory does.
    let (here, mut known) = (Resolver::supposing(view, layer, |layer| layer.clone_from(own))?, BTreeMap::new());
    for kind in Kind::ALL.into_iter().filter(|kind| *kind != Kind::McpTool) {
        let defaults = match outer.pinned_items(kind) {
            Some(frozen) => frozen,
            None => items(view, &here, kind)?.into_iter().map(|item| (item.id, item.default)).collect(),
        };
        known.insert(kind, defaults);
    }
    Ok(Snapshot { tiers: outer.tiers().to_vec(), known })
}
