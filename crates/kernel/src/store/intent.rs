//! Files and SQLite share no transaction, so a change to files is announced before it is made.
//!
//! The intent lists each file's hash before and after. Its token enters the database in the same transaction as the
//! records. Whoever next holds the write lock and finds an intent without its token puts the files back.

use base::text::digest;
use rusqlite::Connection;
use tempfile::TempPath;

use super::{FileChange, FileState, blobs};
use crate::prelude::*;

pub(super) struct Intent {
    path: PathBuf,
    pub changes: Vec<FileChange>,
    /// A second name for each file as it was, by its path. Putting one back needs no free space.
    originals: HashMap<String, TempPath>,
}

fn dir(home: &Home) -> PathBuf {
    home.data.join("pending")
}

impl Intent {
    pub fn record(home: &Home, sql: &Connection, changes: Vec<FileChange>) -> Result<Self> {
        let token = uuid::Uuid::new_v4().to_string();
        sql.execute("INSERT INTO finished_intents VALUES (?1)", [&token])?;
        let path = dir(home).join(token);
        disk::replace(&path, &serde_json::to_vec(&changes)?, false)?;
        let keep =
            |change: &FileChange| Some((change.path.clone(), disk::link(&home.locate(&change.path), &dir(home))?));
        Ok(Self { path, originals: changes.iter().filter_map(keep).collect(), changes })
    }

    pub fn roll_back(self, home: &Home) -> Result<()> {
        for change in self.changes.iter().rev() {
            let path = home.locate(&change.path);
            // A file in any other state was not reached, or has been edited by hand since.
            if !holds(&path, change.after.as_ref())? {
                continue;
            }
            let original = self.originals.get(&change.path);
            if original.is_none_or(|original| disk::rename(original, &disk::real_path(&path)).is_err()) {
                set_file(home, &path, change.before.as_ref())?;
            }
        }
        self.discard()
    }

    /// The half-written files of a killed writer may hold secrets.
    fn remove_drafts(&self, home: &Home) {
        let targets = self.changes.iter().map(|change| disk::real_path(&home.locate(&change.path)));
        let folders = targets.filter_map(|file| Some(file.parent()?.to_owned()));
        for folder in folders.chain([dir(home), blobs::dir(home)]).collect::<BTreeSet<_>>() {
            disk::remove_drafts(&folder);
        }
    }

    pub fn discard(self) -> Result<()> {
        drop(self.originals);
        disk::remove(&self.path)
    }
}

pub(super) fn is_any_pending(home: &Home) -> Result<bool> {
    Ok(!disk::entries(&dir(home))?.is_empty())
}

/// Settles what a killed writer left. The caller holds the write lock.
pub(super) fn recover(home: &Home, sql: &Connection) -> Result<()> {
    for (token, path) in disk::entries(&dir(home))? {
        let finished = sql.prepare_cached("SELECT 1 FROM finished_intents WHERE token = ?1")?.exists([&token])?;
        let Some(bytes) = disk::read(&path)? else { continue };
        // An intent is written in one step before any file is touched, so junk in its place describes no change.
        let changes = serde_json::from_slice(&bytes).unwrap_or_default();
        let intent = Intent { path, changes, originals: HashMap::new() };
        intent.remove_drafts(home);
        if finished { intent.discard() } else { intent.roll_back(home) }?;
    }
    sql.execute("DELETE FROM finished_intents WHERE true", [])?;
    Ok(())
}

pub(super) fn holds(path: &Path, state: Option<&FileState>) -> Result<bool> {
    Ok(disk::read(path)?.map(digest).as_ref() == state.map(|state| &state.hash))
}

pub(super) fn set_file(home: &Home, path: &Path, state: Option<&FileState>) -> Result<()> {
    let Some(state) = state else {
        disk::remove(path)?;
        // Folders that the removal emptied go too, short of those directly in the DSH home. Windows would remove
        // a link to a folder although that is not empty.
        let is_nested = |dir: &&Path| {
            let is_below = |root: &Path, depth| dir.strip_prefix(root).is_ok_and(|inner| inner.iter().count() > depth);
            is_below(&home.data, 0) || is_below(&home.dsh, 1)
        };
        let folders = path.ancestors().skip(1);
        let _ = folders.take_while(|dir| is_nested(dir) && !dir.is_symlink()).try_for_each(std::fs::remove_dir);
        return Ok(());
    };
    disk::replace(path, &blobs::get(home, &state.hash)?, state.executable)
}
