//! The last good copy of `state.db`.
//!
//! The whole database is copied shortly after each burst of changes, and at close. Until then each change lies in a
//! small file beside the copy, so that an acknowledged "off" is never missing from it.

use std::fs::File;
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::Instant;

use rusqlite::{Connection, OpenFlags};

use super::database;
use super::sighting::Sighting;
use crate::prelude::*;

const DELAY: Duration = Duration::from_secs(1);

/// Kind, key and new value.
pub(super) type Written = Vec<(String, String, Option<Value>)>;

pub(super) fn path(home: &Home) -> PathBuf {
    home.data.join("state.good.db")
}

fn tail_dir(home: &Home) -> PathBuf {
    home.data.join("state.good.tail")
}

/// The changes that the copy may lack, by revision.
fn tail(home: &Home) -> Vec<(i64, PathBuf)> {
    let files = disk::entries(&tail_dir(home)).unwrap_or_default().into_iter();
    let mut tail: Vec<_> = files.filter_map(|(name, path)| Some((name.parse().ok()?, path))).collect();
    tail.sort();
    tail
}

pub(super) fn exists(home: &Home) -> bool {
    path(home).exists() || !tail(home).is_empty()
}

pub(super) struct Spare {
    home: Home,
    worker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Spare {
    pub fn new(home: &Home, seen: Arc<Mutex<Sighting>>) -> Self {
        let (changes, changed) = mpsc::channel();
        if !tail(home).is_empty() {
            let _ = changes.send(());
        }
        let own = home.clone();
        let worker = std::thread::Builder::new().name("toolroom-spare".into()).spawn(move || {
            while changed.recv().is_ok() {
                let due = Instant::now() + DELAY;
                while changed.recv_timeout(due.saturating_duration_since(Instant::now())).is_ok() {}
                // A failure leaves the earlier copy in place, and the next change tries again.
                let _ = copy(&own, &seen);
            }
        });
        Self { home: home.clone(), worker: worker.ok().map(|worker| (changes, worker)) }
    }

    /// The change is durable in the database already, so a failure here must not undo it.
    pub fn note(&self, revision: i64, written: &Written) {
        let dir = tail_dir(&self.home);
        if let (Ok(()), Ok(json)) = (disk::create_private_dir(&dir), serde_json::to_vec(written)) {
            let _ = std::fs::write(dir.join(revision.to_string()), json);
        }
        self.refresh_soon();
    }

    pub(crate) fn refresh_soon(&self) {
        if let Some((changes, _)) = &self.worker {
            let _ = changes.send(());
        }
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        if let Some((changes, worker)) = self.worker.take() {
            drop(changes);
            let _ = worker.join();
        }
    }
}

pub(super) fn copy(home: &Home, seen: &Mutex<Sighting>) -> Result<()> {
    let database = database::path(home);
    // A database that was deleted or replaced under us is no good copy.
    let is_ours = |seen: &Sighting| *seen == Sighting::of(&database);
    if !is_ours(&seen.lock()) {
        return Ok(());
    }
    let _opening = database::lock_for_opening(home)?;
    let source = database::connect(&database)?;
    // The copy is at least this new.
    let copied = database::revision(&source)?;
    write_out(&database, &path(home))?;
    forget_tail(home, copied)?;
    // With nothing left in the log, a backup that is put in the database's place is read as it is.
    let mut seen = seen.lock();
    if is_ours(&seen) {
        source.busy_timeout(Duration::ZERO)?;
        source.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?;
        *seen = Sighting::of(&database);
    }
    Ok(())
}

pub(super) fn forget_tail(home: &Home, up_to: i64) -> Result<()> {
    tail(home).iter().filter(|(revision, _)| *revision <= up_to).try_for_each(|(_, path)| disk::remove(path))
}

/// Replaces `target` by the database in one step. The caller holds the lock for opening.
pub(super) fn write_out(source: &Path, target: &Path) -> Result<()> {
    let draft = target.with_file_name("state.good.draft");
    disk::remove(&draft)?;
    // A connection to a shared database in memory would make the draft in memory too.
    let sql = database::connect(Path::new(":memory:"))?;
    sql.execute("ATTACH ?1 AS source", [source.to_string_lossy()])?;
    sql.execute("VACUUM source INTO ?1", [draft.to_string_lossy()])?;
    File::options().write(true).open(&draft).and_then(|file| file.sync_data()).at(&draft)?;
    disk::rename(&draft, target)
}

/// The copy with its tail, in a database in memory that `uri` names for as long as the connection lives.
pub(super) fn load(home: &Home, uri: &Path) -> Result<Connection> {
    let tail = tail(home);
    let mut memory = match load_file(&path(home), uri) {
        Ok(memory) => memory,
        // The home is younger than its first copy.
        Err(_) if tail.first().is_some_and(|(revision, _)| *revision == 1) => database::connect(uri)?,
        Err(failure) => return Err(failure),
    };
    let sql = memory.transaction()?;
    database::migrate(&sql)?;
    let copied = database::revision(&sql)?;
    for (revision, path) in tail.into_iter().filter(|(revision, _)| *revision > copied) {
        // One that is cut short was never acknowledged.
        let Ok(written) = serde_json::from_slice::<Written>(&disk::read(&path)?.unwrap_or_default()) else { continue };
        written.iter().try_for_each(|(kind, key, value)| database::write_record(&sql, kind, key, value.as_ref()))?;
        sql.execute("UPDATE revision SET number = ?1", [revision])?;
    }
    sql.commit()?;
    Ok(memory)
}

/// Reads a database that need not be writable into memory.
pub(super) fn load_file(path: &Path, uri: &Path) -> Result<Connection> {
    let source = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
    source.busy_timeout(Duration::ZERO)?;
    database::require_sound(&source)?;
    let memory = database::connect(uri)?;
    source.execute("VACUUM INTO ?1", [uri.to_string_lossy()])?;
    Ok(memory)
}
