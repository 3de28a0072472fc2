//! How the items of any kind stand in a layer, and freezing that.

use super::Item;
use crate::layers::{Layer, Opinion, PinList, Snapshot};
use crate::prelude::*;

/// How some items stand. It goes by the list, as an item may follow its source or its owner.
pub fn decide_each<'a>(
    view: &View,
    resolver: &Resolver,
    kind: KindId,
    ids: &'a [impl AsRef<str>],
) -> Result<Vec<(&'a str, Decision)>> {
    let listed: BTreeMap<_, _> =
        kind.handler().items(view, resolver)?.into_iter().map(|item| (item.id, item.decision)).collect();
    // A part that has not been seen yet is in no list.
    let decide = |id: &str| listed.get(id).cloned().unwrap_or_else(|| resolver.decide(kind, id, State::On));
    Ok(ids.iter().map(|id| (id.as_ref(), decide(id.as_ref()))).collect())
}

/// Freezes what a layer inherits. Pinning a pinned layer changes nothing.
pub fn pin(tx: &mut Tx, layer: &LayerRef) -> Result<LayerId> {
    let id = layer.id(tx)?;
    if Layer::load(tx, &id)?.snapshot.is_none() {
        let snapshot = snapshot(tx, layer)?;
        Layer::update(tx, &id, |layer| layer.snapshot = Some(snapshot))?;
        PinList::sweep(tx)?;
    }
    Ok(id)
}

fn snapshot(view: &View, layer: &LayerRef) -> Result<Snapshot> {
    let (chain, folder) = layer.chain(view)?;
    let outer = chain.into_iter().skip(1).map(|id| Ok((Layer::load(view, &id)?, id))).collect::<Result<_>>()?;
    let outer = Resolver::new(view, outer, folder)?;
    // A default can depend on the layer's own switches.
    let (here, mut known) = (Resolver::load(view, layer)?, BTreeMap::new());
    for kind in KindId::switched().filter(|kind| !kind.is_part()) {
        let default = |item: Item| (item.id, Opinion::Is(item.default));
        let defaults = match outer.pinned_items(kind) {
            Some(frozen) => frozen,
            None => kind.handler().items(view, &here)?.into_iter().map(default).collect(),
        };
        known.insert(kind, defaults);
    }
    Ok(Snapshot { tiers: outer.tiers().to_vec(), known, shares: Vec::new() })
}
