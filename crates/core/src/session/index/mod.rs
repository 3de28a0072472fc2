//! What `cache.db` holds of each conversation: its particulars, its text and the words of that text.
//!
//! The text is kept in pages. A log only grows, so indexing adds pages and rewrites none but the title's.

mod find;
mod freshness;
mod loose;
mod update;

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior};

use super::host::Listed;
use crate::prelude::*;

pub use find::{Found, find, snippet};
pub use freshness::{IndexProgress, Patience, log_root, refresh, require_logs};
pub use freshness::{rescan, touch};
pub use loose::{Passage, passages};

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS session_root (path TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS sessions (
        number INTEGER PRIMARY KEY AUTOINCREMENT, dir TEXT NOT NULL UNIQUE, id TEXT NOT NULL, parent TEXT,
        project TEXT, title TEXT NOT NULL, created INTEGER NOT NULL, updated INTEGER NOT NULL, turns INTEGER NOT NULL,
        log TEXT NOT NULL, bytes INTEGER NOT NULL, modified INTEGER, position INTEGER NOT NULL, tail BLOB NOT NULL,
        pages INTEGER NOT NULL
    );
    CREATE INDEX IF NOT EXISTS sessions_by_id ON sessions (id);
    CREATE INDEX IF NOT EXISTS sessions_by_parent ON sessions (parent, updated, created, project);
    CREATE TABLE IF NOT EXISTS session_pages (page INTEGER PRIMARY KEY, text TEXT NOT NULL);
    CREATE VIRTUAL TABLE IF NOT EXISTS session_words USING fts5 (
        words, content = '', contentless_delete = 1, tokenize = 'ascii'
    );
";
const COLUMNS: &str =
    "number, dir, id, parent, project, title, created, updated, turns, log, bytes, modified, position, tail, pages";

/// A page's id is its conversation's number, shifted by this, plus its own number. Page 0 is the title.
const PAGE_BITS: u32 = 20;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    number: i64,
    pub dir: PathBuf,
    pub id: String,
    /// Set on a subagent, whose text is not indexed.
    pub parent: Option<String>,
    pub project: Option<String>,
    pub title: String,
    pub created: i64,
    /// When something was last said.
    pub updated: i64,
    pub turns: i64,
    pub log: PathBuf,
    pub bytes: i64,
    /// The log's time, once it has been read to its end.
    modified: Option<i64>,
    /// How far the log has been read, and the bytes just before that.
    position: i64,
    tail: Vec<u8>,
    pages: i64,
}

impl Entry {
    /// The host titles a conversation once something has been said in it.
    fn listed(Listed { id, cwd, parent, title, created_at: created, updated_at: updated }: Listed) -> Self {
        let (turns, title) = (i64::from(title.is_some()), title.unwrap_or_default());
        Self { id, parent, project: cwd, title, created, updated, turns, ..Self::default() }
    }
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            number: row.get(0)?,
            dir: row.get::<_, String>(1)?.into(),
            id: row.get(2)?,
            parent: row.get(3)?,
            project: row.get(4)?,
            title: row.get(5)?,
            created: row.get(6)?,
            updated: row.get(7)?,
            turns: row.get(8)?,
            log: row.get::<_, String>(9)?.into(),
            bytes: row.get(10)?,
            modified: row.get(11)?,
            position: row.get(12)?,
            tail: row.get(13)?,
            pages: row.get(14)?,
        })
    }
}

/// Every conversation, the latest first.
pub fn entries(room: &Toolroom) -> Result<Vec<Entry>> {
    freshness::listed(room).map_or_else(|| room.cache(SCHEMA, |sql| select(sql, "ORDER BY updated DESC, id", [])), Ok)
}

pub fn entry(room: &Toolroom, id: &str) -> Result<Entry> {
    let found =
        freshness::listed(room).map_or_else(|| room.cache(SCHEMA, |sql| select(sql, "WHERE id = ?1", [id])), Ok)?;
    found.into_iter().find(|entry| entry.id == id).ok_or_else(|| super::missing(id))
}

/// A conversation's subagents at any depth, each after its parent.
pub fn descendants(room: &Toolroom, id: &str) -> Result<Vec<Entry>> {
    room.cache(SCHEMA, |sql| {
        let mut found = select(sql, "WHERE parent = ?1 AND id != ?1", [id])?;
        let mut next = 0;
        while let Some(parent) = found.get(next).map(|entry| entry.id.clone()) {
            let mut children = select(sql, "WHERE parent = ?1 AND id != ?2", [&parent, id])?;
            children.retain(|child| !found.iter().any(|known| known.number == child.number));
            found.extend(children);
            next += 1;
        }
        Ok(found)
    })
}

/// Drops conversations so that none of their words stay in the file.
pub fn erase(room: &Toolroom, entries: &[Entry]) -> Result<()> {
    forget(room, &entries.iter().map(|entry| entry.dir.clone()).collect::<Vec<_>>())?;
    room.cache(SCHEMA, |sql| {
        // A deleted row is only masked until its segment is rewritten. Small steps let other writers in.
        let mut pages = -500;
        loop {
            let before = sql.total_changes();
            sql.execute("INSERT INTO session_words (session_words, rank) VALUES ('merge', ?1)", [pages])?;
            if sql.total_changes() - before < 2 {
                break;
            }
            pages = 500;
        }
        Ok(sql.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()))?)
    })
}

fn forget(room: &Toolroom, dirs: &[PathBuf]) -> Result<()> {
    for dirs in dirs.chunks(200) {
        room.cache(SCHEMA, |sql| {
            let sql = sql.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for dir in dirs {
                if let Some(entry) = stored(&sql, dir)? {
                    drop_entry(&sql, &entry)?;
                }
            }
            Ok(sql.commit()?)
        })?;
    }
    Ok(())
}

fn drop_entry(sql: &Connection, entry: &Entry) -> Result<()> {
    for page in 0..=entry.pages {
        drop_page(sql, (entry.number << PAGE_BITS) + page)?;
    }
    sql.execute("DELETE FROM sessions WHERE number = ?1", [entry.number])?;
    Ok(())
}

fn drop_page(sql: &Connection, page: i64) -> Result<()> {
    if sql.prepare_cached("DELETE FROM session_pages WHERE page = ?1")?.execute([page])? > 0 {
        sql.prepare_cached("DELETE FROM session_words WHERE rowid = ?1")?.execute([page])?;
    }
    Ok(())
}

fn stored(sql: &Connection, dir: &std::path::Path) -> Result<Option<Entry>> {
    let mut query = sql.prepare_cached(&format!("SELECT {COLUMNS} FROM sessions WHERE dir = ?1"))?;
    Ok(query.query_row([dir.to_string_lossy()], Entry::from_row).optional()?)
}

fn select(sql: &Connection, clause: &str, values: impl rusqlite::Params) -> Result<Vec<Entry>> {
    let mut query = sql.prepare_cached(&format!("SELECT {COLUMNS} FROM sessions {clause}"))?;
    Ok(query.query_map(values, Entry::from_row)?.collect::<Result<_, _>>()?)
}
