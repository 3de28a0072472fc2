//! Durable state: typed records in `state.db`, the user's files beside it, and one way to change both.

pub mod blobs;
mod cache;
mod commit;
#[cfg(test)]
mod crash_tests;
mod database;
pub mod disk;
mod file_cache;
mod glance;
mod intent;
pub mod journal;
mod owner_only;
#[cfg(test)]
mod release_tests;
mod spare;
#[cfg(test)]
mod tests;
mod tx;
mod view;

pub use database::{Store, set_aside_files};
pub use file_cache::{FileCache, Stamp, stamp};
pub use glance::Glance;
pub use tx::{FileChange, FileState, RecordChange, Tx};
pub use view::{Record, View};
