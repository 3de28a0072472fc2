//! Where a memory's files go: taking a free id, moving and copying.

use std::path::{Path, PathBuf};

use super::files::{self, Memory, scene_of};
use crate::history::bin;
use crate::prelude::*;
use crate::scene::{self, EVERYWHERE, Scene};
use crate::scope::switches;
use crate::text::name::{self, fold};

/// A scene that a memory is first saved to comes into being, and stays when its last memory goes.
pub(super) fn ensure_scene(tx: &mut Tx, name: &str) -> Result<()> {
    if EVERYWHERE.contains(&name) || scene::names(tx)?.contains(name) {
        return Ok(());
    }
    scene::put(tx, name, Scene::default())
}

pub(super) fn main_file(view: &View, id: &str, is_bundle: bool) -> PathBuf {
    let place = id.split('/').fold(files::dir(&view.room.home), |path, part| path.join(part));
    let file = format!("{}.md", id.rsplit('/').next().unwrap_or(id));
    if is_bundle { place.join(file) } else { place.with_file_name(file) }
}

/// The ids in a scene, each with whether it is a bundle.
pub(super) struct Occupied(Vec<(String, bool)>);

impl Occupied {
    pub fn of(view: &View, scene: &str, except: Option<&Memory>) -> Result<Self> {
        let others =
            files::scan(view, scene)?.found.into_iter().filter(|place| except.is_none_or(|own| own.id != place.id));
        Ok(Self(others.map(|place| (place.id, place.is_bundle)).collect()))
    }

    /// Takes an id, unless that would overwrite another memory or make an attachment of one.
    pub fn claim(&mut self, id: &str, is_bundle: bool) -> Result<()> {
        let folded = fold(id);
        let is_inside = |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
        for (other, other_is_bundle) in &self.0 {
            let twin = fold(other);
            if twin == folded && other != id {
                return Err(name::clash(id, other));
            }
            if twin == folded
                || (*other_is_bundle && is_inside(&folded, &twin))
                || (is_bundle && is_inside(&twin, &folded))
            {
                fail!(
                    "memory.exists",
                    "There is already a memory \"{other}\". Choose another name.",
                    "已有名为“{other}”的记忆，请换一个名称。"
                );
            }
        }
        self.0.push((id.to_owned(), is_bundle));
        Ok(())
    }
}

/// Whether a deleted memory's id, or its scene's name in another spelling, has been given to something else.
pub(crate) fn is_taken(view: &View, id: &str) -> Result<bool> {
    let scene = scene_of(id);
    let has_twin = !EVERYWHERE.contains(&scene) && scene::check_name(view, scene).is_err();
    Ok(has_twin || Occupied::of(view, scene, None)?.claim(id, false).is_err())
}

pub(super) fn relocate(tx: &mut Tx, old: &Memory, id: &str, path: &Path) -> Result<()> {
    for file in bin::files_under(old.root())? {
        let target =
            if file == old.path { path.to_owned() } else { path.with_file_name(files::relative(old.root(), &file)) };
        if file != old.path && fold(&target.to_string_lossy()) == fold(&path.to_string_lossy()) {
            return Err(in_the_way(&file));
        }
        move_file(tx, &file, &target)?;
    }
    crate::scope::rename(tx, Kind::Memory, &old.id, id)
}

/// A scene's folder, unless one of its bundles is a link, which moving or deleting the files would leave behind.
pub(crate) fn movable_folder(view: &View, scene: &str) -> Result<PathBuf> {
    let places = files::scan(view, scene)?.found;
    places.iter().filter_map(|place| place.path.parent()).try_for_each(bin::refuse_link)?;
    Ok(files::dir(&view.room.home).join(scene))
}

pub(crate) fn move_scene(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    let (from, to) = (movable_folder(tx, from)?, files::dir(&tx.room.home).join(to));
    bin::files_under(&from)?.iter().try_for_each(|file| move_file(tx, file, &to.join(files::relative(&from, file))))
}

fn move_file(tx: &mut Tx, from: &Path, to: &Path) -> Result<()> {
    if to.exists() && fold(&from.to_string_lossy()) != fold(&to.to_string_lossy()) {
        return Err(in_the_way(to));
    }
    tx.move_file(from, to)
}

pub(super) fn in_the_way(path: &Path) -> crate::Error {
    let path = path.display();
    error!("memory.exists", "{path} is in the way. Choose another name.", "{path} 已存在，请换一个名称。")
}

/// Copies memories into a scene that is new.
pub(crate) fn copy<'a>(tx: &mut Tx, memories: impl Iterator<Item = &'a Memory>, scene: &str) -> Result<()> {
    switches::clear(tx, |kind, id| kind == Kind::Memory && scene_of(id) == scene)?;
    let root = files::dir(&tx.room.home);
    for memory in memories {
        for file in memory.attachments().into_iter().map(|(_, path)| path).chain([memory.path.clone()]) {
            let target = root.join(scene).join(files::relative(&root.join(memory.scene()), &file));
            let executable = tx.file_state(&file)?.is_some_and(|state| state.executable);
            tx.write_file_with_mode(&target, tx.read_file(&file)?.unwrap_or_default(), executable)?;
        }
    }
    Ok(())
}
