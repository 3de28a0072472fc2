//! Managing from the chat box: the `/` menu, the scene chip, typed commands, and the panel's search over the same rows.

mod catalog;
mod chip;
mod commands;
mod find;
mod menu;
mod surfaces;
#[cfg(test)]
mod tests;

pub use surfaces::TASKS;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    [chip::ops, commands::ops, find::ops, menu::ops, surfaces::ops].into_iter().flat_map(|ops| ops()).collect()
}
