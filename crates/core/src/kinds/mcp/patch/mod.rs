//! Lossless edits of the host's patch files: the home's `cordis.patch.yml` and the profile's.

mod backups;
mod confirm;
mod edit;
mod location;
mod rows;
mod sealed;
mod splice;
#[cfg(test)]
mod tests;
pub mod yaml;

pub use backups::all_files as backup_files;
pub use confirm::{Expectation, PatchFault, commit};
pub use edit::{insert, insert_all, relocate, remove, set_config, set_disabled};
pub use location::{FILE, Level, path, profile};
pub use rows::{Row, problems, rows};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("patch.backups", "Lists the backups of the patch files, newest first.", backups::list),
        Op::task("patch.restore", "Puts a backup in place of its patch file.", backups::restore).writes().confirms(),
        Op::write("patch.clean", "Deletes backups of the patch files.", backups::clean).irreversible().confirms(),
        Op::task("patch.profile", "Records which profile the host runs.", location::learn).internal(),
    ]
}
