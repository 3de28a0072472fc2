//! Moving things in and out: the one import pipeline, other agents and plugins, packs, snapshots, and leaving.

pub mod catalog;
pub mod eject;
pub mod import;
mod loose;
pub mod migrate;
mod offer;
pub mod pack;
pub mod updates;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    [import::ops, catalog::ops, updates::ops, migrate::ops, pack::ops, eject::ops]
        .into_iter()
        .flat_map(|ops| ops())
        .collect()
}
