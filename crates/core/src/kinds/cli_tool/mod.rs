//! Command-line tools that can be announced to the model: well-known ones, the user's own, and those that a skill wraps.

mod announce;
mod findings;
mod kind;
mod ops;
mod probe;
mod registry;
#[cfg(test)]
mod tests;

pub use announce::context;
pub use kind::CliTools;
pub use ops::ops;
pub use registry::{CLI, Registered};
