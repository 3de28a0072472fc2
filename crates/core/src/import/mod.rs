//! Bringing things in. Every reader makes a [`Bundle`], and one planner and one function settle and add it,
//! whether it came from a file, a predecessor, another agent, a pack or a snapshot.

mod apply;
mod bundle;
mod content;
mod finds;
mod layers;
pub(crate) mod library;
mod names;
mod ops;
mod plan;
mod report;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use apply::{Applied, Choices, apply};
pub(crate) use bundle::{Bundle, Item, ItemKind, Tracking};
pub(crate) use content::Content;
pub(crate) use finds::personas_under;
pub(crate) use layers::merge_layer;
pub(crate) use names::Names;
pub(crate) use ops::ops;
pub(crate) use plan::about;
pub(crate) use report::{Outcome, Report, preview};
