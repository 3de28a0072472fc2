//! A project's memories: naming them by a layer, and pointing them at a folder that has moved.

use base::text::frontmatter;
use kernel::items::{Content, Find, scenes};
use kernel::layers::project::{self, PROJECT, Project};
use kernel::layers::{real_folder, root_of, workspace_key};
use kernel::names::Rename;

use super::{Memories, files};
use crate::prelude::*;

/// The scene that a name stands for in a layer.
pub fn scene_in(view: &View, scene: &str, layer: Option<&LayerRef>) -> Result<String> {
    match scene {
        PROJECT => Ok(project::key(&project::require(view, layer.unwrap_or(&LayerRef::default()))?)),
        other => Ok(other.to_owned()),
    }
}

/// As [`scene_in`], for a scene that is about to get memories.
pub fn scene_for_saving(tx: &mut Tx, scene: &str, layer: Option<&LayerRef>) -> Result<String> {
    let own = layer.and_then(|layer| project::require(tx, layer).ok());
    let scene = scene_in(tx, scene, layer)?;
    own.filter(|path| project::key(path) == scene).map(|path| project::register(tx, &path)).transpose()?;
    Ok(scene)
}

/// Has a project recorded as soon as one of these memories that is its own is imported.
pub fn register_with(memories: &mut [Find], path: &Path) {
    let key = project::key(path);
    for memory in memories.iter_mut().filter(|memory| root_of(&memory.name) == key) {
        let path = path.to_owned();
        memory.sequel = Some(Box::new(move |tx, _| project::register(tx, &path).map(drop)));
    }
}

/// A note that another agent or a predecessor wrote, for the project of a folder or else for a scene.
pub fn imported_note(home: &Home, folder: Option<&Path>, scene: &str, name: &str, text: &[u8]) -> Find {
    let path = folder.map(|folder| project::of(home, &real_folder(folder)));
    let id = format!("{}/{name}", path.as_deref().map_or_else(|| scene.to_owned(), project::key));
    let text = frontmatter::edit(&base::text::decode(text), files::KEYS, &[("learned", Some(true.into()))], None);
    let mut note = Find::new(super::MEMORY, id, Content::of_text(text));
    path.iter().for_each(|path| register_with(std::slice::from_mut(&mut note), path));
    note
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProjectRow {
    /// What stands for a scene in the ids of its memories.
    scene: String,
    path: Option<PathBuf>,
    /// Its folder is not there, so no conversation gets its memories.
    is_missing: bool,
}

/// Those that have memories.
pub fn list(view: &View, paging: Paging) -> Result<Page<ProjectRow>> {
    let row = |scene: String| {
        let path = view.get::<Project>(&scene)?.map(|project| project.path);
        let is_missing = path.as_ref().is_some_and(|path| {
            !path.is_dir() || project::key(&project::of(&view.room.home, &real_folder(path))) != scene
        });
        Ok(ProjectRow { scene, path, is_missing })
    };
    let projects = scenes::folders(view, &Memories)?.into_iter().filter(|name| project::is_key(name));
    paging.cut(projects.map(row).collect::<Result<_>>()?)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ProjectMove {
    /// The folder that the project was in, or its `scene` in `project.list`.
    from: String,
    to: String,
}

pub fn relocate(tx: &mut Tx, ProjectMove { from, to }: ProjectMove) -> Result<Receipt> {
    let (home, dir) = (&tx.room.home, Memories.dir(&tx.room.home));
    let old = if project::is_key(&from) { from.clone() } else { project::key(&home.expand(&from)) };
    if !scenes::folders(tx, &Memories)?.contains(&old) {
        fail!(MemoryMissing, "No project at {from} has memories.", "位于 {from} 的项目没有记忆。");
    }
    let folder = tx.outside()?.absolute(&to)?;
    if !folder.is_dir() {
        fail!(ArgsInvalid, "{to} is not a folder.", "{to} 不是文件夹。");
    }
    let path = project::of(home, &real_folder(&folder));
    let (was, new) = (tx.get::<Project>(&old)?, project::register(tx, &path)?);
    if new != old {
        tx.delete::<Project>(&old)?;
        was.iter().try_for_each(|was| move_layer(tx, &was.path, &path))?;
        let [source, target] = [&old, &new].map(|scene| dir.join(scene));
        Memories.shelf().move_files(tx, &source, &|file| target.join(disk::relative(&source, file)))?;
        kernel::items::redirect(tx, &Rename { kind: SCENE, from: old, to: new })?;
    }
    let path = path.display();
    Ok(tx.receipt(text!("The project's memories now belong to {path}", "该项目的记忆现已归属于 {path}")))
}

/// What was off in the project stays off. Where the new place has a layer already, its own switches win.
fn move_layer(tx: &mut Tx, from: &Path, to: &Path) -> Result<()> {
    let [from, to] = [from, to].map(|path| LayerId::Workspace(workspace_key(path)));
    let theirs = Layer::update(tx, &from, std::mem::take)?;
    Layer::update(tx, &to, |own| own.adopt(theirs))
}
