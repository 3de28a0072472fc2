//! The operations that the kernel offers by itself.

pub mod access;
pub mod choosing;
pub mod layers;
mod switching;

pub use switching::switch_on;

use crate::ops::{self, TaskEntry, job};
use crate::prelude::*;
use crate::room::log;

pub const TASKS: &[TaskEntry] = job::TASKS;

pub fn ops() -> Vec<Op> {
    let own = vec![
        Op::task("ops.describe", "Lists every operation with its TypeScript types.", ops::describe),
        Op::task("log.list", "Lists the lines of Toolroom's log, newest first.", list_log),
        Op::task("log.clear", "Deletes Toolroom's log.", clear_log).writes().irreversible(),
    ];
    [own, access::ops(), layers::ops(), job::ops(), crate::history::ops()].into_iter().flatten().collect()
}

fn list_log(call: &Call, paging: Paging) -> Result<Page<String>> {
    paging.cut(log::lines(call.room)?)
}

fn clear_log(call: &Call, _: NoArgs) -> Result<Receipt> {
    log::clear(call.room).map(|()| Receipt { summary: text!("Cleared the log", "已清空日志"), layer: None })
}
