//! When each learned note was last given to a conversation, so that those nobody needs can be cleared away.

use super::{Memories, files};
use crate::prelude::*;

const UNUSED_AFTER_MS: i64 = 90 * 24 * 60 * 60 * 1000;
/// The row with no id tells when counting began, so that a lost cache makes no note look unused.
const TABLE: &str = "
    CREATE TABLE IF NOT EXISTS notes_given (id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
    INSERT OR IGNORE INTO notes_given VALUES ('', unixepoch() * 1000)";

/// A cache that cannot be written costs only that a note is offered for clean-up.
pub fn note_given(room: &Toolroom, ids: &[impl AsRef<str>]) {
    let ids = json!(ids.iter().map(AsRef::as_ref).collect::<Vec<_>>()).to_string();
    let insert = "REPLACE INTO notes_given SELECT value, unixepoch() * 1000 FROM json_each(?1)";
    let _ = room.cache(TABLE, |sql| Ok(sql.prepare_cached(insert)?.execute([&ids])?));
}

#[derive(Serialize, TS)]
pub struct UnusedNote {
    id: String,
    text: String,
}

pub fn unused(view: &View) -> Result<Vec<UnusedNote>> {
    let given: HashMap<String, i64> = view.room.cache(TABLE, |sql| {
        Ok(sql
            .prepare_cached("SELECT id, at FROM notes_given")?
            .query_map([], |row| row.try_into())?
            .collect::<Result<_, _>>()?)
    })?;
    let since = jiff::Timestamp::now().as_millisecond() - UNUSED_AFTER_MS;
    let is_old = |id: &str| given.get(id).is_none_or(|at| *at < since);
    let notes = if is_old("") { files::all(view)? } else { Vec::new() };
    let unused = notes.into_iter().filter(|note| note.is_learned() && is_old(&note.id) && note.modified() < since);
    Ok(unused.map(|note| UnusedNote { text: one_line(&note.text(), 200), id: note.id }).collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MemoryCleanUp {
    remove: Option<BTreeSet<String>>,
    /// These are not offered again for another 90 days.
    keep: Option<Vec<String>>,
}

pub fn clean_up(tx: &mut Tx, MemoryCleanUp { remove, keep }: MemoryCleanUp) -> Result<Receipt> {
    let (remove, keep) = (remove.unwrap_or_default(), keep.unwrap_or_default());
    remove.iter().try_for_each(|id| Memories.remove(tx, id).map(drop))?;
    note_given(tx.room, &keep);
    let (removed, kept) = (remove.len(), keep.len());
    Ok(tx.receipt(text!(
        "Notes moved to the recycle bin: {removed}. Kept: {kept}",
        "已将 {removed} 条笔记移入回收站，保留 {kept} 条"
    )))
}
