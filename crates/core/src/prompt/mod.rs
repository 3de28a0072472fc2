//! Prompts: presets that stand in for the global `AGENTS.md`, and quick prompts for the composer.

mod global;
mod instructions;
mod library;
mod preset;
mod quick;
#[cfg(test)]
mod tests;

pub use global::{adopt_applied, applied};
pub use instructions::{HostInstructions, without_global};
pub(crate) use instructions::{admit, context, context_files, withdrawal};
pub(crate) use library::check_revision;
pub use library::{Library, PRESETS, QUICK};
pub(crate) use quick::inventory as quick_inventory;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    preset::ops().into_iter().chain(quick::ops()).collect()
}
