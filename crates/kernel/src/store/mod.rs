//! Durable state: typed records in `state.db`, the user's files beside it, and one way to change both.

pub mod blobs;
mod cache;
mod commit;
mod database;
mod file_cache;
mod glance;
mod intent;
pub mod journal;
mod opened;
mod owner_only;
pub mod secrets;
mod sighting;
mod spare;
mod staged;
mod tx;
mod unsaved;
mod view;

pub use commit::Deed;
pub use database::set_aside_files;
pub use file_cache::{Stamp, stamp};
pub use glance::Glance;
pub use staged::{DirEntry, FileChange, FileState};
pub use tx::{RecordChange, Tx};
pub use view::{Record, Revision, View};
