//! `state.db` as a file: its schema, the checks made when it is opened, and its repair from the good copy.

use std::fs::File;

use rusqlite::Connection;
use rusqlite::config::DbConfig;

use super::{intent, spare};
use crate::prelude::*;

/// Migration N takes the schema from version N to N + 1. Never edit a released one.
const MIGRATIONS: &[&str] = &[
    "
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
",
    "INSERT INTO records SELECT 'upgrade', 'from-1', '{}' FROM revision WHERE number > 0",
];

/// A database in WAL mode is three files.
pub(super) const ENDINGS: [&str; 3] = ["", "-wal", "-shm"];
const SET_ASIDE: &str = "state.db.corrupt-";

/// How long a change waits for another process's.
pub(super) const WRITE_WAIT: Duration = Duration::from_secs(15);
/// A reader that has waited this long turns to the good copy.
pub(super) const READ_WAIT: Duration = Duration::from_secs(2);

pub(super) fn path(home: &Home) -> PathBuf {
    home.data.join("state.db")
}

/// The name of a new database in memory, which several connections can share.
pub(super) fn in_memory() -> PathBuf {
    format!("file:/toolroom-{}?vfs=memdb", uuid::Uuid::new_v4().simple()).into()
}

/// Every commit rewrites this file, and every host on the home watches it.
pub(super) fn change_marker(home: &Home) -> PathBuf {
    home.data.join("changed")
}

pub(super) fn announce(home: &Home) {
    let _ = std::fs::write(change_marker(home), uuid::Uuid::new_v4().to_string());
}

/// Opens the database, after repairing it if need be. With `had_data`, one that is missing or empty is not a new one.
pub(super) fn open(home: &Home, had_data: bool) -> Result<Connection> {
    if had_data && !home.data.exists() {
        return Err(lost(home));
    }
    disk::create_private_dir(&home.data)?;
    let _opening = lock_for_opening(home)?;
    let had_data = had_data || spare::exists(home) || change_marker(home).exists();
    let mut connection = match connect_if_sound(&path(home), had_data)? {
        Some(connection) => connection,
        None => restore(home)?,
    };
    if is_newer(&connection)? {
        return revision(&connection).map(|_| connection).map_err(|_| newer());
    }
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // Opening takes the write lock only if there is work for it, so that a busy writer holds up no reader.
    let is_current = schema_version(&connection)? == MIGRATIONS.len();
    if !is_current || intent::is_any_pending(home)? {
        let mut settle = || -> Result<()> {
            let sql = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            migrate(&sql)?;
            intent::recover(home, &sql)?;
            Ok(sql.commit()?)
        };
        // The next change settles what is pending.
        settle().or_else(|failure| if is_current { Ok(()) } else { Err(failure) })?;
    }
    revision(&connection)?;
    Ok(connection)
}

pub(super) fn migrate(sql: &Connection) -> Result<()> {
    for (done, migration) in MIGRATIONS.iter().enumerate().skip(schema_version(sql)?) {
        sql.execute_batch(migration)?;
        sql.pragma_update(None, "user_version", done as i64 + 1)?;
    }
    Ok(())
}

/// A later Toolroom wrote this database, so this one only reads it.
pub(super) fn is_newer(sql: &Connection) -> Result<bool> {
    Ok(schema_version(sql)? > MIGRATIONS.len())
}

pub(super) fn revision(sql: &Connection) -> Result<i64> {
    Ok(sql.prepare_cached("SELECT number FROM revision")?.query_row([], |row| row.get(0))?)
}

pub(super) fn write_record(sql: &Connection, kind: &str, key: &str, value: Option<&Value>) -> Result<()> {
    match value {
        Some(value) => sql.execute("REPLACE INTO records VALUES (?1, ?2, ?3)", [kind, key, &value.to_string()]),
        None => sql.execute("DELETE FROM records WHERE kind = ?1 AND key = ?2", [kind, key]),
    }?;
    Ok(())
}

/// Damaged databases that were replaced by the spare copy, and that the user has not yet deleted.
pub fn set_aside_files(home: &Home) -> Result<Vec<PathBuf>> {
    let is_set_aside = |name: &str| name.strip_prefix(SET_ASIDE).is_some_and(|time| !time.contains('-'));
    Ok(disk::entries(&home.data)?.into_iter().filter(|(name, _)| is_set_aside(name)).map(|(_, path)| path).collect())
}

/// Keeps two processes from creating, migrating or restoring at once.
pub(super) fn lock_for_opening(home: &Home) -> Result<File> {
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
    connection.busy_timeout(READ_WAIT)?;
    // Purged text must not linger in free pages.
    connection.pragma_update(None, "secure_delete", "ON")?;
    Ok(connection)
}

/// Closing would write the log into whatever file has the database's name by now.
pub(super) fn disown(connection: &Connection) {
    let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
}

fn schema_version(connection: &Connection) -> Result<usize> {
    Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
}

fn require_intact(connection: &Connection) -> Result<()> {
    let verdict: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if verdict != "ok" {
        fail!(StoreCorrupt, "state.db is damaged ({verdict}).", "state.db 已损坏（{verdict}）。");
    }
    Ok(())
}

/// SQLite takes an emptied file for a new database, which a sound one is not.
pub(super) fn require_sound(connection: &Connection) -> Result<()> {
    require_intact(connection)?;
    if schema_version(connection)? == 0 {
        fail!(StoreCorrupt, "state.db is empty.", "state.db 是空的。");
    }
    revision(connection).map(drop)
}

/// `None` if the file is damaged or, although it `had_data`, gone.
fn connect_if_sound(path: &Path, had_data: bool) -> Result<Option<Connection>> {
    if had_data && !path.exists() {
        return Ok(None);
    }
    let checked = || -> Result<Option<Connection>> {
        let connection = connect(path)?;
        require_intact(&connection).inspect_err(|_| disown(&connection))?;
        Ok((!had_data || schema_version(&connection)? > 0).then_some(connection))
    };
    match checked() {
        Err(failure) if failure.code == Code::StoreCorrupt => Ok(None),
        other => other,
    }
}

fn restore(home: &Home) -> Result<Connection> {
    let copy = in_memory();
    let _held = spare::load(home, &copy).map_err(|_| lost(home))?;
    set_aside(home, SET_ASIDE)?;
    spare::write_out(&copy, &path(home))?;
    connect(&path(home))
}

fn set_aside(home: &Home, prefix: &str) -> Result<()> {
    let now = jiff::Timestamp::now().as_millisecond();
    for ending in ENDINGS {
        let damaged = home.data.join(format!("state.db{ending}"));
        if damaged.exists() {
            disk::rename(&damaged, &home.data.join(format!("{prefix}{now}{ending}")))?;
        }
    }
    Ok(())
}

/// Sets aside what is left of a lost database, so that the next one starts empty.
pub(super) fn give_up(home: &Home) -> Result<()> {
    disk::create_private_dir(&home.data)?;
    let _opening = lock_for_opening(home)?;
    set_aside(home, "state.db.lost-")?;
    spare::forget_tail(home, i64::MAX)?;
    [spare::path(home), change_marker(home)].iter().try_for_each(|path| disk::remove(path))
}

fn lost(home: &Home) -> Error {
    let path = path(home);
    let path = path.display();
    error!(
        StoreLost,
        "{path} is damaged or gone, and there is no good copy. Put back a backup, or choose Start afresh in the Tools \
         panel. Your Markdown files are not affected.",
        "{path} 已损坏或丢失，且没有可用的副本。请放回备份，或在“工具”面板中选择“重新开始”。Markdown 文件不受影响。"
    )
}

pub(super) fn newer() -> Error {
    error!(
        StoreNewer,
        "A newer Toolroom wrote this data, so it is read-only here. Update dsh-toolroom to change it.",
        "这些数据由更新版本的 Toolroom 写入，当前为只读。请更新 dsh-toolroom 后再修改。"
    )
}
