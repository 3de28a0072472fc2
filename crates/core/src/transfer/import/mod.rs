//! Bringing things in: source → finds → plan → apply.
//!
//! Every reader makes a [`Bundle`], and one function settles and adds it, whether it came from a paste, a file, git, a
//! predecessor, another agent, a pack or a snapshot. A preview is that same function, rehearsed.

mod apply;
mod arrival;
mod bundle;
mod diff;
pub mod findings;
mod finds;
pub mod from_catalog;
pub mod instructions;
mod layers;
pub mod marketplace;
mod members;
mod memories;
pub mod ops;
mod personas;
mod placing;
mod plan;
pub mod plugin;
#[cfg(test)]
mod plugin_tests;
mod report;
mod servers;
mod skills;
mod source;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod walk;

pub use apply::{Applied, Choices, apply, preview};
pub use arrival::{Arrival, follow_rename};
pub use bundle::{Alias, Bundle, IfTaken, Tracking};
pub use finds::{FindKind, Finds};
pub use layers::{merge_layer, respelled};
pub use ops::ops;
pub use report::{Outcome, Report, Row};
pub use source::Source;
