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

/// Not `walkdir`, whose guard against loops opens every folder above each path. The limit ends a loop here.
fn hash_of(paths: &[PathBuf]) -> Option<u64> {
    let (mut hasher, now, mut due) = (DefaultHasher::new(), SystemTime::now(), paths.to_vec());
    for _ in 0..MAX_ENTRIES {
        let Some(path) = due.pop() else { break };
        // Not the entry's own metadata, which on Windows is the folder's copy and can lag behind.
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                for entry in path.read_dir().ok()?.take(MAX_ENTRIES) {
                    due.push(entry.ok()?.path());
                }
            }
            Ok(metadata) => (path.as_os_str(), stamp(&metadata, now)?).hash(&mut hasher),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(_) => return None,
        }
    }
    due.is_empty().then(|| hasher.finish())
}
