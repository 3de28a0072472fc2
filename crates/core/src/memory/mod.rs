//! Memories: Markdown files under `memories/<scene>/`, sent to the conversations that are in that scene.

mod files;
mod header;
mod listing;
mod ordering;
mod placing;
mod saving;
mod selection;
#[cfg(test)]
mod tests;
mod transfer;

pub use files::{Memory, all, dir, in_scene, require, scene_of};
pub(crate) use files::{count, folders};
pub(crate) use placing::{copy, is_taken, movable_folder, move_scene};
pub use selection::{Selected, Selection, select};
pub(crate) use selection::{context, context_files, scenes_in_effect};

use crate::prelude::*;
use crate::scope::inventory::Item;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("memory.list", "Lists or searches the memories, with their states and the budget.", listing::list),
        Op::read("memory.get", "Returns one memory with its body.", listing::get),
        Op::write("memory.save", "Creates, updates, renames or moves a memory.", saving::save).confirms(),
        Op::write("memory.order", "Puts a memory before another of its scene, or last.", ordering::order),
        Op::task(
            "memory.import",
            "Adds .md files, or a ZIP whose folders are scenes. It never overwrites.",
            transfer::import,
        )
        .writes()
        .confirms(),
        Op::read("memory.export", "Packs memories as a ZIP with a folder for each scene.", transfer::export),
        Op::write("memory.remove", "Moves a memory to the recycle bin.", saving::remove).confirms(),
    ]
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for scene in folders(view)? {
        let ids = files::scan(view, &scene)?.found.into_iter().map(|place| place.id);
        items.extend(ids.map(|id| Item::plain(resolver, Kind::Memory, id, State::On)));
    }
    Ok(items)
}
