//! Opening `state.db`: migrations, and what happens when it is damaged or newer than this build.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;

use super::spare::{self, Spare};
use super::{disk, intent};
use crate::home::Home;
use crate::prelude::*;

/// Migration N takes the schema from version N to N + 1. Never edit a released one.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE records (
        kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key)
    ) WITHOUT ROWID;
    CREATE TABLE journal (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, op TEXT NOT NULL, actor TEXT NOT NULL,
        session TEXT, layer TEXT, summary_en TEXT NOT NULL, summary_zh TEXT NOT NULL,
        changes TEXT, undoes INTEGER, undone_by INTEGER
    );
    CREATE TABLE finished_intents (token TEXT PRIMARY KEY) WITHOUT ROWID;
    CREATE TABLE revision AS SELECT 0 AS number;
"];

/// A database in WAL mode is three files.
pub(super) const ENDINGS: [&str; 3] = ["", "-wal", "-shm"];
const SET_ASIDE: &str = "state.db.corrupt-";

pub struct Store {
    path: PathBuf,
    /// Threads of this process queue here; other processes queue on SQLite's own lock.
    pub(super) writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    pub(super) spare: Spare,
    /// A later Toolroom wrote this database, so this one only reads it.
    pub is_newer: bool,
}

impl Store {
    pub(crate) fn open(home: &Home) -> Result<Self> {
        let _opening = lock_for_opening(home)?;
        let path = home.data.join("state.db");
        let mut connection = match connect_if_sound(&path, spare::path(home).exists())? {
            Some(connection) => connection,
            None => restore(home, &path)?,
        };
        let version = schema_version(&connection)?;
        let is_newer = version > MIGRATIONS.len();
        if !is_newer {
            connection.pragma_update(None, "journal_mode", "WAL")?;
        }
        // Opening takes the write lock only if there is work for it, so that a busy writer holds up no reader.
        if !is_newer && (version < MIGRATIONS.len() || intent::is_any_pending(home)?) {
            let sql = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            for (done, migration) in MIGRATIONS.iter().enumerate().skip(version) {
                sql.execute_batch(migration)?;
                sql.pragma_update(None, "user_version", done as i64 + 1)?;
            }
            intent::recover(home, &sql)?;
            sql.commit()?;
        }
        let spare = Spare::new(home, &path);
        Ok(Self { path, writer: Mutex::new(connection), readers: Mutex::default(), spare, is_newer })
    }

    /// Runs `work` on one consistent snapshot. It never waits for a writer.
    pub(super) fn snapshot<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = self.readers.lock().pop();
        let mut connection = idle.map_or_else(|| connect(&self.path), Ok)?;
        let result = work(&*connection.transaction()?);
        self.readers.lock().push(connection);
        result
    }
}

/// Damaged databases that were replaced by the spare copy, and that the user has not yet deleted.
pub fn set_aside_files(home: &Home) -> Result<Vec<PathBuf>> {
    let is_set_aside = |name: &str| name.strip_prefix(SET_ASIDE).is_some_and(|time| !time.contains('-'));
    Ok(disk::entries(&home.data)?.into_iter().filter(|(name, _)| is_set_aside(name)).map(|(_, path)| path).collect())
}

/// Keeps two processes from creating, migrating or restoring at once.
pub(super) fn lock_for_opening(home: &Home) -> Result<File> {
    disk::create_private_dir(&home.data)?;
    let path = home.data.join("open.lock");
    if !path.exists() {
        super::owner_only::restrict(&home.data).at(&home.data)?;
    }
    let file = File::options().create(true).write(true).truncate(false).open(&path).at(&path)?;
    file.lock().at(&path)?;
    Ok(file)
}

pub(super) fn connect(path: &Path) -> Result<Connection> {
    let connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(15))?;
    // Purged text must not linger in free pages.
    connection.pragma_update(None, "secure_delete", "ON")?;
    Ok(connection)
}

fn schema_version(connection: &Connection) -> Result<usize> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
}

/// `None` if the file is damaged. SQLite takes an emptied file for a new one, which it is not if it `had_data`.
fn connect_if_sound(path: &Path, had_data: bool) -> Result<Option<Connection>> {
    let checked = || -> Result<Option<Connection>> {
        let connection = connect(path)?;
        let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        Ok((verdict == "ok" && !(had_data && schema_version(&connection)? == 0)).then_some(connection))
    };
    match checked() {
        Err(failure) if failure.code == "store.corrupt" => Ok(None),
        other => other,
    }
}

fn restore(home: &Home, path: &Path) -> Result<Connection> {
    let spare = spare::path(home);
    if !spare.exists() || connect_if_sound(&spare, true)?.is_none() {
        let (path, spare) = (path.display(), spare.display());
        fail!(
            "store.lost",
            "{path} is damaged and there is no good copy. Put back a backup, or move it and {spare} away to start \
             afresh. Your Markdown files are not affected.",
            "{path} 已损坏，且没有可用的副本。请放回备份，或将它和 {spare} 移走后重新开始。Markdown 文件不受影响。"
        );
    }
    let now = jiff::Timestamp::now().as_millisecond();
    for ending in ENDINGS {
        let damaged = home.data.join(format!("state.db{ending}"));
        if damaged.exists() {
            disk::rename(&damaged, &home.data.join(format!("{SET_ASIDE}{now}{ending}")))?;
        }
    }
    disk::replace(path, &std::fs::read(&spare).at(&spare)?, false)?;
    connect(path)
}
