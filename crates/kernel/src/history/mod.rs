//! Ways back: the list of changes, undo and the recycle bin.

mod purge;
mod restore;
mod revert;
mod undo;

pub use purge::expire;
pub use restore::{BinRestore, restore};
pub use undo::{UndoArgs, undo};

use crate::items::bin::BinEntry;
use crate::prelude::*;
use crate::store::journal::{self, Entry};

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("history.list", "Lists the recent changes, newest first.", list),
        Op::write(
            "history.undo",
            "Takes back a change, by default the latest. Repeating it walks backwards.",
            undo::undo,
        ),
        Op::task("bin.list", "Lists the recycle bin, newest first.", list_bin),
        Op::write("bin.restore", "Brings an entry back from the recycle bin. It never overwrites.", restore::restore),
        Op::task("bin.purge", "Deletes entries for good, with their copies in the history.", purge::purge)
            .writes()
            .irreversible(),
    ]
}

pub fn list(view: &View, paging: Paging) -> Result<Page<Entry>> {
    paging.cut(journal::select(view, "ORDER BY id DESC LIMIT ?1", [journal::MAX_ENTRIES])?)
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct BinList {
    pub kind: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BinRow {
    id: String,
    kind: String,
    pub name: String,
    /// Milliseconds since 1970.
    deleted_at: i64,
    expires_at: Option<i64>,
    files: usize,
}

pub fn list_bin(call: &Call, args: BinList) -> Result<Page<BinRow>> {
    expire(call).unwrap_or_else(|failure| call.room.report(failure));
    let (mut entries, settings) = call.read(|view| Ok((view.all::<BinEntry>()?, view.settings()?)))?;
    entries.retain(|(_, entry)| args.kind.as_ref().is_none_or(|kind| *kind == entry.kind));
    entries.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.deleted_at));
    let row = |(id, entry): (String, BinEntry)| BinRow {
        id,
        expires_at: entry.expires_at(settings.bin_retention_days),
        files: entry.files.len(),
        deleted_at: entry.deleted_at,
        kind: entry.kind,
        name: entry.name,
    };
    args.paging.cut(entries.into_iter().map(row).collect())
}
