//! Past conversations: listing, searching, deleting, importing and exporting them.
//!
//! The core reads the host's logs itself, which needs no running host and never stalls one. Every change to them
//! goes through the host.

mod archive;
mod deletion;
mod export;
mod fences;
mod host;
mod import;
pub mod index;
mod listing;
mod log;
mod message;
pub mod preview;
mod retention;
#[cfg(test)]
mod tests;
pub mod transcript;
mod upkeep;

pub use archive::note_archived;
pub use host::TASKS;
pub use import::import;
pub use listing::{SessionFilter, SessionRow, rows_for};
pub use log::Reader;
pub use message::{Detail, Part, Speaker};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    let changes_host = |op: Op| op.writes().irreversible().needs_host();
    vec![
        Op::task("session.list", "Lists conversations, the latest first.", listing::list),
        Op::task("session.projects", "Lists the folders that conversations were held in.", listing::projects),
        Op::task("session.get", "Returns a stretch of a conversation's messages.", preview::get),
        Op::task("session.index", "Brings the search index up to date, and waits for it.", index::rescan),
        changes_host(Op::task("session.archive", "Archives conversations.", archive::archive)),
        changes_host(Op::task("session.restore", "Takes conversations out of the archive.", archive::restore)),
        changes_host(Op::task("session.register", "Makes a project's folder a workspace again.", archive::register)),
        changes_host(Op::task("session.delete", "Deletes archived conversations for good.", deletion::delete))
            .confirms(),
        Op::task("session.export", "Returns conversations as Markdown or JSONL.", export::export),
        Op::task("session.exportTo", "Writes conversations of any size into a folder.", export::export_to).guarded(),
        Op::task("session.discover", "Lists the transcripts at a path, or in other agents' folders.", import::discover)
            .guarded(),
        Op::task("session.upload", "Receives a transcript, a piece at a time.", import::upload).guarded(),
        Op::task("session.dropUploads", "Deletes uploaded transcripts.", import::drop_uploads).guarded(),
        Op::task("session.previewImport", "Returns the beginning of a transcript.", import::preview).guarded(),
        changes_host(Op::task("session.import", "Turns transcripts into conversations.", import::import_files)),
        Op::task("session.upkeep", "Finishes deferred work and applies the retention.", upkeep::upkeep).internal(),
    ]
}

/// Milliseconds since 1970.
fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn missing(id: &str) -> Error {
    error!(SessionMissing, "There is no conversation \"{id}\".", "没有 ID 为“{id}”的对话。")
}
