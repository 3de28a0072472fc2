//! Prompt presets: texts that stand in for the global `AGENTS.md`.

mod instructions;
mod preset;

pub(crate) use instructions::{HostInstructions, admit, context, withdrawal};
pub(crate) use preset::ops;

use crate::prelude::*;

pub(crate) fn quick_inventory(_: &View, _: &Resolver) -> Result<Vec<crate::scope::inventory::Item>> {
    Ok(Vec::new())
}
