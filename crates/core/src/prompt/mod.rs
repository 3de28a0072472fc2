//! Prompt presets: texts that stand in for the global `AGENTS.md`.

mod instructions;
mod preset;

pub(crate) use instructions::{HostInstructions, admit, context, withdrawal};
pub(crate) use preset::ops;
