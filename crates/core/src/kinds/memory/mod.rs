//! Memories: Markdown files under `memories/<scene>/`, sent to the conversations that are in that scene.

mod files;
mod kind;
mod library;
pub mod listing;
mod ordering;
pub mod saving;
mod selection;
#[cfg(test)]
mod tests;

pub use files::main_file_names;
pub use kind::{MEMORY, Memories};
pub use selection::{context, context_files};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("memory.list", "Lists or searches the memories, with their states and the budget.", listing::list),
        Op::read("memory.get", "Returns one memory with its body.", listing::get),
        Op::write("memory.save", "Creates, updates, renames or moves a memory.", saving::save).confirms(),
        Op::write("memory.order", "Puts a memory before another of its scene, or last.", ordering::order),
        Op::read("memory.export", "Packs memories as a ZIP with a folder for each scene.", listing::export),
        Op::write("memory.remove", "Moves a memory to the recycle bin.", saving::remove).confirms(),
    ]
}
