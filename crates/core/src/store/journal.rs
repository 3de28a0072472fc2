//! The list of changes: what, when, by whom, and what each record and file was before and after.

use rusqlite::{Row, params};

use super::{FileChange, RecordChange};
use crate::ops::Undo;
use crate::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    pub records: Vec<RecordChange>,
    pub files: Vec<FileChange>,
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

pub(super) fn append(tx: &Tx, op: &Op) -> Result<()> {
    let Some(summary) = &tx.summary else { return Ok(()) };
    let changes =
        Changes { records: tx.changed_records().cloned().collect(), files: tx.changed_files().cloned().collect() };
    tx.sql.execute(
        "INSERT INTO journal (at, op, actor, session, layer, summary_en, summary_zh, changes, undoes)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
        params![
            jiff::Timestamp::now().as_millisecond(),
            op.name,
            serde_json::to_value(tx.caller.actor)?.as_str(),
            tx.caller.session,
            tx.layer.as_ref().map(LayerId::key),
            summary.en,
            summary.zh,
            (op.undo == Undo::Journal).then(|| serde_json::to_string(&changes)).transpose()?,
            tx.undoes,
        ],
    )?;
    tx.sql.execute("UPDATE journal SET undone_by = last_insert_rowid() WHERE id = ?1", [tx.undoes])?;
    Ok(())
}

/// The entries that match an SQL `clause` (conditions, order and limit).
pub fn select(view: &View, clause: &str, values: impl rusqlite::Params) -> Result<Vec<Entry>> {
    let mut query = view.sql.prepare_cached(&format!("SELECT {COLUMNS} FROM journal {clause}"))?;
    Ok(query.query_map(values, entry)?.collect::<Result<_, _>>()?)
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
