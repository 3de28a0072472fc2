//! Scene packs and snapshots: one format, a manifest beside the same folders as the data folder has.

mod export;
mod manifest;
pub mod ops;
mod place;
pub mod project;
mod read;
mod snapshot;
#[cfg(test)]
mod tests;

pub use manifest::{PackKind, laid_out};
pub use ops::ops;
pub use place::PackExported;
