//! Memories: Markdown files under `memories/<scene>/`, sent to the conversations that are in that scene.

pub mod aging;
mod files;
mod kind;
mod library;
pub mod listing;
mod notes;
mod ordering;
pub mod projects;
pub mod proposals;
pub mod saving;
mod selection;
mod stock;
#[cfg(test)]
mod tests;

pub use files::{Memory, main_file_names};
pub use kind::{MEMORY, Memories};
pub use notes::Notes;
pub use selection::{context, context_files};
pub use stock::{Searchable, Stock};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("memory.list", "Lists or searches the memories, with their states and the budget.", listing::list),
        Op::read("memory.get", "Returns one memory with its body.", listing::get),
        Op::write("memory.save", "Creates, updates, renames or moves a memory.", saving::save).confirms(),
        Op::write("memory.order", "Puts a memory before another of its scene, or last.", ordering::order),
        Op::read("memory.export", "Packs memories as a ZIP with a folder for each scene.", listing::export),
        Op::write("memory.remove", "Moves a memory to the recycle bin.", saving::remove).confirms(),
        Op::write(
            "memory.cleanUp",
            "Deletes some unused notes, and keeps others for another 90 days.",
            aging::clean_up,
        )
        .confirms(),
        Op::read("project.list", "Lists the projects that have memories.", projects::list),
        Op::write(
            "project.move",
            "Points a project's memories and set-up at the folder that it has moved to.",
            projects::relocate,
        )
        .confirms(),
        Op::read(
            "proposal.list",
            "Lists the proposed notes, and the learned ones that have gone unused.",
            proposals::list,
        ),
        Op::write("proposal.keep", "Makes a proposed note a memory.", proposals::keep).confirms(),
        Op::write("proposal.reject", "Drops proposed notes, so that they are not proposed again.", proposals::reject),
    ]
}

/// Whether it is sent whole or on demand, wherever its scene is in effect.
pub fn is_on(resolver: &Resolver, id: &str) -> bool {
    resolver.decide(MEMORY, id, MEMORY.default).state != State::Off
}

/// A memory as the model is sent it.
pub fn text_of(view: &View, id: &str) -> Result<String> {
    files::require(view, id).map(|memory| selection::block(&memory))
}
