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
mod opened;
mod owner_only;
#[cfg(test)]
mod release_tests;
mod sighting;
mod spare;
mod staged;
#[cfg(test)]
mod tests;
mod tx;
mod unsaved;
mod view;

pub use database::set_aside_files;
pub use file_cache::{Stamp, stamp};
pub use glance::Glance;
pub(crate) use opened::Opened;
pub use staged::{DirEntry, FileChange, FileState};
pub use tx::{RecordChange, Tx};
pub(crate) use unsaved::Unsaved;
pub use view::{Record, Revision, View};
