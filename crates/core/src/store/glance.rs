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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestRoom;

    #[test]
    fn any_edit_addition_rename_or_removal_ends_a_glance() {
        let changes: [fn(&TestRoom); 6] = [
            |t| drop(t.write("notes/deep/a.md", "two")),
            |t| drop(t.write_settled("notes/deep/a.md", "two")),
            |t| drop(t.write_settled("notes/b.md", "")),
            |t| drop(t.write_settled("absent/c.md", "")),
            |t| std::fs::rename(t.path("notes/deep"), t.path("notes/moved")).unwrap(),
            |t| std::fs::remove_file(t.path("notes/deep/a.md")).unwrap(),
        ];
        for (index, change) in changes.into_iter().enumerate() {
            let t = TestRoom::new();
            t.write_settled("notes/deep/a.md", "one");
            let glance = Glance::take(vec![t.path("notes"), t.path("absent")]).unwrap();
            t.write("elsewhere/a.md", "");
            assert!(glance.still_holds());
            change(&t);
            assert!(!glance.still_holds(), "change {index}");
        }
    }

    #[test]
    fn fresh_or_many_files_are_not_glanced_at() {
        let t = TestRoom::new();
        t.write("fresh/a.md", "");
        assert!(Glance::take(vec![t.path("fresh")]).is_none());
        (0..MAX_ENTRIES).for_each(|n| drop(t.write_settled(&format!("many/{n}.md"), "")));
        assert!(Glance::take(vec![t.path("many")]).is_none());
    }
}
