//! Ways back: undo and the recycle bin.

pub mod bin;
mod undo;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::write(
            "history.undo",
            "Takes back a change, by default the latest. Repeating it walks backwards.",
            undo::undo,
        ),
        Op::write("bin.restore", "Brings an entry back from the recycle bin. It never overwrites.", bin::restore),
    ]
}
