//! Scene packs and snapshots: one format, a manifest beside the same folders as the data folder has.

mod export;
mod manifest;
mod ops;
mod place;
mod project;
mod read;
mod snapshot;
#[cfg(test)]
mod tests;

pub(crate) use ops::ops;
