//! Toolroom's standing in its host.

mod capabilities;
pub mod departed;
pub mod doctor;
mod health;
mod plugin;
mod scrub;
mod settings;
mod start;
mod tasks;

pub use plugin::listing as plugins;
pub use scrub::scrub;
pub use tasks::TASKS;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    let areas = [capabilities::ops, doctor::ops, health::ops, plugin::ops, settings::ops, start::ops];
    areas.into_iter().flat_map(|ops| ops()).collect()
}
