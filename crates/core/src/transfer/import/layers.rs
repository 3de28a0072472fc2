//! Bringing a layer in. What was already decided here stays as it is.

use kernel::guards::lock;
use kernel::items::Names;
use kernel::layers::Opinions;

use crate::prelude::*;

pub fn merge_layer(tx: &mut Tx, names: &Names, id: &LayerId, theirs: &Layer) -> Result<()> {
    let theirs = respelled(theirs, names);
    if Layer::load(tx, id)?.locked {
        return Ok(());
    }
    Layer::update(tx, id, |mine| {
        fill(&mut mine.switches, theirs.switches);
        mine.detached |= theirs.detached && mine.entered.is_none();
        mine.entered = mine.entered.take().or(theirs.entered);
        mine.pinned_by_lock |= theirs.pinned_by_lock && mine.snapshot.is_none();
        mine.snapshot = mine.snapshot.take().or(theirs.snapshot);
        theirs.blocks.into_iter().for_each(|(kind, ids)| mine.blocks.entry(kind).or_default().extend(ids));
    })?;
    if theirs.locked { lock::engage(tx, &id.into()).map(drop) } else { Ok(()) }
}

fn fill(mine: &mut Opinions, theirs: Opinions) {
    for (kind, mut states) in theirs.states {
        states.extend(mine.states.remove(&kind).unwrap_or_default());
        mine.states.insert(kind, states);
    }
    mine.preset = mine.preset.take().or(theirs.preset);
    mine.notes = theirs.notes.into_iter().chain(std::mem::take(&mut mine.notes)).collect();
}

/// With the names that an import gave.
pub fn respelled(layer: &Layer, names: &Names) -> Layer {
    let mut layer = layer.clone();
    layer.respell(&|kind, id| names.brought(kind, id));
    layer
}
