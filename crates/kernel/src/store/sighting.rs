//! Telling that `state.db` is no longer the file that a connection opened.
//!
//! SQLite goes on with a file that was deleted, replaced or overwritten, so it takes a look from outside. The look
//! never opens the file: on Unix, closing it again would drop every lock that this process holds on it.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Sighting {
    database: Option<FileId>,
    log: Option<FileId>,
    /// Changes go to the log, so these move only at a checkpoint or when another program writes to the file.
    content: Option<(u64, Option<SystemTime>)>,
}

impl Sighting {
    pub fn of(database: &Path) -> Self {
        let (main, log) = (database.metadata().ok(), database.with_extension("db-wal").metadata().ok());
        Self {
            database: main.as_ref().map(file_id),
            log: log.as_ref().map(file_id),
            content: main.map(|main| (main.len(), main.modified().ok())),
        }
    }

    pub(crate) fn has_same_files(&self, other: &Self) -> bool {
        (self.database, self.log) == (other.database, other.log)
    }

    /// Another database has taken the name, and the log beside it is still the old one's.
    pub(crate) fn has_stale_log(&self, earlier: &Self) -> bool {
        self.database.is_some() && self.database != earlier.database && self.log == earlier.log
    }
}

type FileId = (u64, u64);

#[cfg(unix)]
fn file_id(metadata: &Metadata) -> FileId {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

/// Windows lets nobody delete or rename a file that SQLite has open.
#[cfg(not(unix))]
fn file_id(_: &Metadata) -> FileId {
    (0, 0)
}
