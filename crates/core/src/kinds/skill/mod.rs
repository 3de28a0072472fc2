//! Skills from every source, switched per conversation without touching a file.
//!
//! `scan` reads one source, `shelf` decides between copies of a name, and `serve` tells the shim how the host's own
//! list must be overridden for one agent.

mod browse;
pub mod command;
pub mod detail;
pub mod editing;
mod edits;
mod export;
mod filling;
pub mod finding;
mod freshness;
mod header;
mod kind;
mod library;
pub mod list;
pub mod notes;
mod provided;
mod scan;
mod serve;
mod shelf;
mod source;
#[cfg(test)]
mod tests;
mod update;

pub use header::{Header, describe, host_name, repaired};
pub use kind::{SKILL, SKILL_SOURCE, SKILL_TOOL, Skills, Sources};
pub use library::Folder;
pub use notes::prefer;
pub use provided::TASKS;
pub use serve::fingerprint;
pub use shelf::{Listed, catalog, with_scripts};
pub use source::{Trusted, add_source, custom_key, remove_source};
pub use update::{SkillUpdate, check as check_updates, tracked};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("skill.list", "Lists every copy of every skill, by source, with its state in a layer.", list::skills),
        Op::task("skill.get", "Returns a skill's text, files and other copies.", detail::get),
        Op::write("skill.save", "Creates, edits or renames a skill in the library.", editing::save).confirms(),
        Op::write("skill.copy", "Copies a skill of another source into the library.", editing::copy),
        Op::write("skill.remove", "Moves a skill of DSH's or the library to the recycle bin.", editing::remove)
            .confirms(),
        Op::write("skill.prefer", "Chooses which source's copy of a shared name is used.", notes::prefer_op).confirms(),
        Op::write("skill.tag", "Sets a skill's tags, without touching its file.", notes::tag_op),
        Op::read("skill.export", "Returns skills as a ZIP file.", export::run),
        Op::task("skill.check", "Fetches the repositories of git imports, and returns what changed.", update::check)
            .guarded(),
        Op::task("skill.update", "Applies the update that skill.check showed, keeping local edits.", update::apply)
            .writes()
            .confirms(),
        Op::task("skillSource.list", "Scans the sources, and lists them with their problems and tags.", list::sources),
        Op::write("skillSource.add", "Adds a folder of skills as a source.", source::add_op).confirms(),
        Op::write(
            "skillSource.remove",
            "Stops using a source. Its files stay, and it can be restored.",
            source::remove_op,
        ),
        Op::write("skillSource.restore", "Uses a removed source again.", source::restore_op),
        Op::task("folder.list", "Lists the folders in a folder, for a picker.", browse::list).guarded(),
        Op::read("skill.serve", "Tells the shim how to override the host's list for an agent.", serve::serve)
            .internal(),
        Op::read(
            "skill.menus",
            "Tells for some agents at once whether their menus of skills have changed.",
            serve::menus,
        )
        .internal(),
        Op::read("skill.fingerprint", "Tells whether an agent's skills have changed.", serve::recheck).internal(),
        Op::check("skill.isUnedited", "Tells that none of an agent's skills was edited by hand.", edits::are_none),
        Op::read("skill.load", "Reads the instructions of a skill that Toolroom serves.", filling::load).internal(),
        Op::task("skill.report", "Records the skills that the host and its plugins provide.", provided::report)
            .internal(),
    ]
}
