//! Where personas are kept: `subagents/<name>.md`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Persona;
use crate::home::Home;
use crate::prelude::*;

use crate::text::name;

pub(super) const MAX_BYTES: usize = 256 * 1024;

pub(super) fn dir(home: &Home) -> PathBuf {
    home.data.join("subagents")
}

/// Where a new persona of this name would go.
pub fn path(home: &Home, name: &str) -> PathBuf {
    dir(home).join(format!("{name}.md"))
}

pub fn names(view: &View) -> Result<Vec<String>> {
    Ok(view.markdown_files(&dir(&view.room.home))?.into_iter().map(|(name, _)| name).collect())
}

pub(super) fn find(view: &View, name: &str) -> Result<Option<PathBuf>> {
    Ok(view.markdown_files(&dir(&view.room.home))?.into_iter().find(|(other, _)| other == name).map(|(_, path)| path))
}

pub(super) fn require(view: &View, name: &str) -> Result<PathBuf> {
    find(view, name)?
        .ok_or_else(|| error!("persona.missing", "There is no persona \"{name}\".", "没有名为“{name}”的角色。"))
}

/// The personas whose names pass `is_wanted`. Only those are read.
pub(super) fn load(view: &View, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<(String, Arc<Persona>)>> {
    let mut personas = Vec::new();
    for (name, path) in view.markdown_files(&dir(&view.room.home))? {
        if is_wanted(&name) {
            personas.extend(view.item_in(&path, Persona::parse)?.map(|persona| (name, persona)));
        }
    }
    Ok(personas)
}

/// Writes a persona's whole file. One that is new starts off, whatever an earlier one of its name was.
pub fn install(tx: &mut Tx, name: &str, markdown: &str) -> Result<()> {
    name::check_among(name, names(tx)?)?;
    let existing = find(tx, name)?;
    if existing.is_none() {
        crate::scope::forget(tx, Kind::Persona, name)?;
    }
    write(tx, &existing.unwrap_or_else(|| path(&tx.room.home, name)), markdown)
}

pub(super) fn write(tx: &mut Tx, path: &std::path::Path, markdown: &str) -> Result<()> {
    check_size(markdown.len())?;
    tx.write_file(path, markdown)
}

pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_BYTES {
        fail!("limit.exceeded", "A persona can be at most 256 KiB. Shorten it.", "一个角色最多 256 KiB，请精简。");
    }
    Ok(())
}

pub(super) fn taken(name: &str) -> crate::Error {
    error!(
        "name.taken",
        "There is already a persona \"{name}\". Choose another name.", "已有名为“{name}”的角色，请换一个名称。"
    )
}
