//! Ways back: the list of changes, undo and the recycle bin.

pub mod bin;
#[cfg(test)]
mod model_tests;
mod purge;
mod restore;
mod revert;
#[cfg(test)]
mod tests;
mod undo;

pub(crate) use purge::expire;

use crate::prelude::*;
use crate::store::journal::{self, Entry};

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("history.list", "Lists the recent changes, newest first.", list),
        Op::write(
            "history.undo",
            "Takes back a change, by default the latest. Repeating it walks backwards.",
            undo::undo,
        ),
        Op::task("bin.list", "Lists the recycle bin, newest first.", bin::list),
        Op::write("bin.restore", "Brings an entry back from the recycle bin. It never overwrites.", restore::restore),
        Op::task("bin.purge", "Deletes entries for good, with their copies in the history.", purge::purge)
            .writes()
            .irreversible(),
    ]
}

fn list(view: &View, paging: Paging) -> Result<Page<Entry>> {
    paging.cut(journal::select(view, "ORDER BY id DESC LIMIT ?1", [journal::MAX_ENTRIES])?)
}
