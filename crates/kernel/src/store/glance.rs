//! Telling that a few files are as they were, quickly enough to do it on the host's own thread.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::SystemTime;

use super::file_cache::stamp;

/// More files and folders than this are not worth holding up the host for.
const MAX_ENTRIES: usize = 128;

/// The names, sizes and times of all the files under some paths.
pub struct Glance {
    paths: Vec<PathBuf>,
    hash: u64,
}

impl Glance {
    /// Take it before reading the files. `None` if they are too many, too fresh to tell by, or out of reach.
    pub fn take(paths: Vec<PathBuf>) -> Option<Self> {
        Some(Self { hash: hash_of(&paths)?, paths })
    }

    pub fn still_holds(&self) -> bool {
        hash_of(&self.paths) == Some(self.hash)
    }
}

fn hash_of(paths: &[PathBuf]) -> Option<u64> {
    let (mut hasher, now) = (DefaultHasher::new(), SystemTime::now());
    let entries = paths.iter().flat_map(|path| walkdir::WalkDir::new(path).follow_links(true));
    for (count, entry) in entries.enumerate() {
        match entry {
            _ if count == MAX_ENTRIES => return None,
            Ok(entry) if entry.file_type().is_dir() => {}
            // Not the entry's own metadata, which on Windows is the folder's copy and can lag behind.
            Ok(entry) => (entry.path().as_os_str(), stamp(&entry.path().metadata().ok()?, now)?).hash(&mut hasher),
            Err(cause) if cause.io_error()?.kind() == ErrorKind::NotFound => {}
            Err(_) => return None,
        }
    }
    Some(hasher.finish())
}
