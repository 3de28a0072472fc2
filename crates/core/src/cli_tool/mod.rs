//! Command-line tools that can be announced to the model: well-known ones, the user's own, and those that a skill wraps.

mod announce;
mod findings;
mod ops;
mod probe;
mod registry;
#[cfg(test)]
mod tests;

pub(crate) use announce::context;
pub use announce::lines;
pub(crate) use ops::ops;
pub use ops::register;
pub use registry::Registered;
pub(crate) use registry::inventory;
