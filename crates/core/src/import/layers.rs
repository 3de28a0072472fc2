//! Bringing a layer in. What was already decided here stays as it is.

use super::Names;
use crate::prelude::*;
use crate::scope::{Layer, Opinions, lock};

pub(crate) fn merge_layer(tx: &mut Tx, names: &Names, id: &LayerId, theirs: &Layer) -> Result<()> {
    let theirs = names.layer(theirs);
    if Layer::load(tx, id)?.locked {
        return Ok(());
    }
    let is_pinned = Layer::update(tx, id, |mine| {
        fill(&mut mine.switches, theirs.switches);
        mine.detached |= theirs.detached && mine.entered.is_none();
        mine.entered = mine.entered.take().or(theirs.entered);
        mine.pinned_by_lock |= theirs.pinned_by_lock && mine.snapshot.is_none();
        mine.snapshot = mine.snapshot.take().or(theirs.snapshot);
        theirs.blocks.into_iter().for_each(|(kind, ids)| mine.blocks.entry(kind).or_default().extend(ids));
        mine.snapshot.is_some()
    })?;
    if !theirs.locked {
        return Ok(());
    }
    lock::engage(tx, &id.into())?;
    Layer::update(tx, id, |layer| {
        // A pin turns off what it does not know, and it was made before the imported files exist.
        let Some(pin) = layer.snapshot.as_mut().filter(|_| !is_pinned) else { return };
        for (kind, item) in &names.added {
            let default = if matches!(kind, Kind::Persona | Kind::Cli) { State::Off } else { State::On };
            pin.known.entry(*kind).or_default().entry(item.clone()).or_insert(default);
        }
    })
}

fn fill(mine: &mut Opinions, theirs: Opinions) {
    for (kind, mut states) in theirs.states {
        states.extend(mine.states.remove(&kind).unwrap_or_default());
        mine.states.insert(kind, states);
    }
    mine.preset = mine.preset.take().or(theirs.preset);
    mine.notes = theirs.notes.into_iter().chain(std::mem::take(&mut mine.notes)).collect();
}
