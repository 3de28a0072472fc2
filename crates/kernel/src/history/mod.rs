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
    let Page { total, items } =
        paging.cut(journal::select(view, "ORDER BY id DESC LIMIT ?1", [journal::MAX_ENTRIES])?)?;
    let read = |entry: Entry| Entry { summary: view.caller.reads(entry.summary, entry.layer.as_ref()), ..entry };
    Ok(Page { total, items: items.into_iter().map(read).collect() })
}

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct BinList {
    pub kind: Option<String>,
    /// Only the entries that a retention of this many days would delete now.
    pub expired_after_days: Option<u32>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BinRow {
    id: String,
    kind: String,
    /// What its kind is called.
    noun: Text,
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
    entries.retain(|(_, entry)| args.expired_after_days.is_none_or(|days| entry.is_expired(days)));
    entries.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.deleted_at));
    let row = |(id, entry): (String, BinEntry)| BinRow {
        id,
        expires_at: entry.expires_at(settings.bin_retention_days),
        files: entry.files.len(),
        deleted_at: entry.deleted_at,
        noun: KindId::from_key(&entry.kind).map_or_else(|| Text::verbatim(&entry.kind), |kind| kind.noun.into()),
        kind: entry.kind,
        name: entry.name,
    };
    args.paging.cut(entries.into_iter().map(row).collect())
}
