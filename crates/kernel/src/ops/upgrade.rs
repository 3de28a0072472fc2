//! The upgrades of a first-release home that the database's own migrations cannot make.
//!
//! No lock stands in their way, as they change nobody's set. If one fails, all goes on working and the next operation
//! tries again.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::items::scenes;
use crate::layers::{Layer, pin};
use crate::prelude::*;
use crate::store::{Deed, journal};

/// A change holds its records in memory, and each of these may have 200 KB.
const PINS_PER_CHANGE: usize = 8;

pub(super) fn when_due(room: &Toolroom) {
    #[derive(Default)]
    struct Upgraded(AtomicBool);
    let done = room.shared::<Upgraded>();
    if !done.0.load(Ordering::Relaxed) && room.home.data.join("state.db").exists() {
        done.0.store(upgrade(room).is_ok(), Ordering::Relaxed);
    }
}

fn upgrade(room: &Toolroom) -> Result<()> {
    let (deed, shim) =
        (Deed { name: "scene.rename", can_be_undone: false, is_impatient: true }, Caller::new(Actor::Shim));
    let pins = room.read(&shim, pin::unfolded)?;
    for some in pins.chunks(PINS_PER_CHANGE) {
        room.commit(&deed, &shim, |tx| some.iter().try_for_each(|id| Layer::update(tx, id, |_| ())))?;
    }
    if pins.len() > PINS_PER_CHANGE {
        journal::shrink(room)?;
    }
    if room.read(&shim, scenes::namesake_of_projects)?.is_some() {
        room.commit(&deed, &shim, scenes::free_name_of_projects)?;
    }
    Ok(())
}
