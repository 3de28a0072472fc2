//! The list of changes: what, when, by whom, and what each record and file was before and after.

use rusqlite::{Row, params};

use super::{Deed, FileChange, RecordChange, blobs};
use crate::names::Rename;
use crate::prelude::*;

pub const MAX_ENTRIES: i64 = 1000;
/// The records' copies that the entries may hold together. Older entries stay listed, but cannot be undone.
const MAX_RECORD_BYTES: i64 = 32 << 20;
const TRIM_EVERY: i64 = 16;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    pub records: Vec<RecordChange>,
    pub files: Vec<FileChange>,
    /// Each with the number of references to the new name, which an undo must find unchanged.
    pub renames: Vec<(Rename, usize)>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "JournalEntry")]
pub struct Entry {
    pub id: i64,
    /// Milliseconds since 1970.
    pub at: i64,
    pub op: String,
    pub actor: String,
    pub session: Option<String>,
    pub layer: Option<LayerId>,
    pub summary: Text,
    pub can_undo: bool,
    pub undoes: Option<i64>,
    pub undone_by: Option<i64>,
}

const COLUMNS: &str =
    "id, at, op, actor, session, layer, summary_en, summary_zh, changes IS NOT NULL, undoes, undone_by";

pub(super) fn append(tx: &Tx, deed: &Deed) -> Result<()> {
    if let Some(summary) = &tx.summary {
        insert(tx, deed, summary)?;
    }
    blobs::sweep_when_due(tx)
}

fn insert(tx: &Tx, deed: &Deed, summary: &Text) -> Result<()> {
    let changes = Changes {
        records: tx.changed_records().cloned().collect(),
        files: tx.changed_files().cloned().collect(),
        renames: tx.renames.iter().cloned().zip(tx.references.iter().copied()).collect(),
    };
    tx.sql.execute(
        "INSERT INTO journal (at, op, actor, session, layer, summary_en, summary_zh, changes, undoes)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        params![
            jiff::Timestamp::now().as_millisecond(),
            deed.name,
            serde_json::to_value(tx.caller.actor)?.as_str(),
            tx.caller.session,
            tx.layer.as_ref().map(LayerId::key),
            summary.en,
            summary.zh,
            deed.can_be_undone.then(|| serde_json::to_string(&changes)).transpose()?,
            tx.undoes,
        ],
    )?;
    let id = tx.sql.last_insert_rowid();
    if let Some(undone) = tx.undoes {
        tx.sql.execute("UPDATE journal SET undone_by = ?1 WHERE id = ?2", [id, undone])?;
        // Undoing an undo makes the first change stand again, and that entry is the one to undo next.
        let revive = "UPDATE journal SET undone_by = NULL WHERE id = (SELECT undoes FROM journal WHERE id = ?1)";
        if tx.sql.execute(revive, [undone])? > 0 {
            drop_copies(tx, id)?;
        }
    }
    if id % TRIM_EVERY == 0 { trim(tx, id) } else { Ok(()) }
}

fn trim(tx: &Tx, newest: i64) -> Result<()> {
    tx.sql.execute("DELETE FROM journal WHERE id <= ?1", [newest - MAX_ENTRIES])?;
    tx.sql.execute(
        "UPDATE journal SET changes = NULL WHERE id < ?1 AND id IN (
            SELECT id FROM (SELECT id, sum(octet_length(changes)) OVER (ORDER BY id DESC) AS held
                            FROM journal WHERE changes IS NOT NULL)
            WHERE held > ?2)",
        [newest, MAX_RECORD_BYTES],
    )?;
    Ok(())
}

/// The entry stays in the list, but can no longer be undone.
pub(crate) fn drop_copies(tx: &Tx, id: i64) -> Result<()> {
    tx.sql.execute("UPDATE journal SET changes = NULL WHERE id = ?1", [id])?;
    Ok(())
}

/// The id, time and changes (as JSON) of each entry that has any, newest first.
pub(crate) fn with_copies(view: &View) -> Result<Vec<(i64, i64, String)>> {
    let mut query =
        view.sql.prepare("SELECT id, at, changes FROM journal WHERE changes IS NOT NULL ORDER BY id DESC")?;
    Ok(query.query_map([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?.collect::<Result<_, _>>()?)
}

/// Whether an undo could bring back a record that holds some text.
pub(crate) fn holds(view: &View, text: &str) -> Result<bool> {
    Ok(view.sql.prepare_cached("SELECT 1 FROM journal WHERE instr(changes, ?1)")?.exists([text])?)
}

/// Gives the room of deleted rows back to the disk.
pub(crate) fn shrink(room: &Toolroom) -> Result<()> {
    room.store()?.shrink()
}

/// Deleted rows live on in SQLite's own log and in the good copy, until this.
pub fn flush(room: &Toolroom) -> Result<()> {
    room.store()?.flush(&room.home)
}

/// The id that the entry of this change will have.
pub fn next_id(tx: &Tx) -> Result<i64> {
    let next = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'journal'";
    Ok(tx.sql.query_row(next, [], |row| row.get(0))?)
}

/// The entries that match an SQL `clause` (conditions, order and limit).
pub fn select(view: &View, clause: &str, values: impl rusqlite::Params) -> Result<Vec<Entry>> {
    let mut query = view.sql.prepare_cached(&format!("SELECT {COLUMNS} FROM journal {clause}"))?;
    Ok(query.query_map(values, entry)?.collect::<Result<_, _>>()?)
}

/// The entry that an undo took back, given its `undoes`.
pub(crate) fn undone(view: &View, undoes: Option<i64>) -> Result<Option<Entry>> {
    undoes.map_or(Ok(None), |id| Ok(select(view, "WHERE id = ?1", [id])?.pop()))
}

/// What an entry changed, unless it cannot be undone.
pub fn changes(view: &View, id: i64) -> Result<Option<Changes>> {
    let json: Option<String> =
        view.sql.query_row("SELECT changes FROM journal WHERE id = ?1", [id], |row| row.get(0))?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    let undone_by: Option<i64> = row.get(10)?;
    Ok(Entry {
        id: row.get(0)?,
        at: row.get(1)?,
        op: row.get(2)?,
        actor: row.get(3)?,
        session: row.get(4)?,
        layer: row.get::<_, Option<String>>(5)?.map(|key| LayerId::from_key(&key)),
        summary: Text { en: row.get(6)?, zh: row.get(7)? },
        can_undo: row.get(8)? && undone_by.is_none(),
        undoes: row.get(9)?,
        undone_by,
    })
}
