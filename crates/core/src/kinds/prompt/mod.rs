//! Prompts: presets that stand in for the global `AGENTS.md`, and quick prompts for the composer.

mod global;
mod instructions;
mod library;
pub mod preset;
mod quick;
#[cfg(test)]
mod tests;

pub use global::{adopt_applied, applied};
pub use instructions::{HostInstructions, admit, context, context_files, withdrawal, without_global};
pub use preset::{PRESET, Presets};
pub use quick::{QUICK_PROMPT, QuickPrompts};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    preset::ops().into_iter().chain(quick::ops()).collect()
}
