//! Which scenes there are, and who is in them.

use base::text::name;

use super::Library;
use crate::layers::project::{self, PROJECT};
use crate::layers::{EVERYWHERE, Layer, Scene};
use crate::prelude::*;

/// The libraries whose items belong to scenes, with a folder for each scene.
pub fn libraries() -> impl Iterator<Item = &'static dyn Library> {
    super::libraries().filter(|library| library.id().owner == Some(SCENE))
}

/// Whether a folder of such a library belongs to no scene, but to every one or to a project.
pub fn is_stand_in(name: &str) -> bool {
    EVERYWHERE.contains(&name) || project::is_key(name)
}

/// The names that no new scene can have.
pub fn reserved() -> impl Iterator<Item = &'static str> {
    EVERYWHERE.into_iter().chain([PROJECT])
}

/// The folders that hold something, those that every scene shares first.
pub fn folders(view: &View, library: &dyn Library) -> Result<Vec<String>> {
    let dir = library.dir(&view.room.home);
    Ok(all_folders(view, library)?.into_iter().filter(|name| holds_file(view, &dir.join(name))).collect())
}

/// Moving or deleting a scene can leave empty folders behind, which must not keep it alive.
fn holds_file(view: &View, path: &Path) -> bool {
    let mut on_disk = walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
    view.changes_under(path).iter().any(|(_, change)| change.after.is_some())
        || on_disk.any(|entry| entry.path_is_symlink() || view.is_file(entry.path()))
}

/// As [`folders`], with the empty ones.
pub fn all_folders(view: &View, library: &dyn Library) -> Result<Vec<String>> {
    let entries = view.entries(&library.dir(&view.room.home))?.into_iter();
    let mut names: Vec<_> = entries.filter(|entry| !entry.is_file).map(|entry| entry.name).collect();
    names.sort_by_key(|name| EVERYWHERE.iter().position(|shared| shared == name).unwrap_or(EVERYWHERE.len()));
    Ok(names)
}

/// A folder made by hand in such a library is a scene too: one that leaves every domain alone.
pub fn names(view: &View) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::from_iter(view.keys::<Scene>()?);
    for library in libraries() {
        let unknown =
            all_folders(view, library)?.into_iter().filter(|name| !is_stand_in(name) && !names.contains(name));
        let dir = library.dir(&view.room.home);
        names.extend(Vec::from_iter(unknown.filter(|name| holds_file(view, &dir.join(name)))));
    }
    Ok(names)
}

/// Stores a scene, new or not, once it has been checked.
pub fn put(tx: &mut Tx, name: &str, scene: Scene) -> Result<()> {
    check_name(tx, name)?;
    tx.put(name, &scene.tidied()?)
}

/// A scene that an item is first saved to comes into being, and stays when its last item goes.
pub fn ensure(tx: &mut Tx, name: &str) -> Result<()> {
    let exists = is_stand_in(name) || tx.get::<Scene>(name)?.is_some() || names(tx)?.contains(name);
    if exists { Ok(()) } else { put(tx, name, Scene::default()) }
}

pub fn require(view: &View, name: &str) -> Result<Scene> {
    match view.get(name)? {
        Some(scene) => Ok(scene),
        None if names(view)?.contains(name) => Ok(Scene::default()),
        None => {
            fail!(SceneMissing, "There is no scene \"{name}\". Create it first.", "没有名为“{name}”的场景，请先创建。")
        }
    }
}

/// Accepts the name of an existing scene, or one that a new scene can have.
pub fn check_name(view: &View, name: &str) -> Result<()> {
    check_name_among(name, names(view)?)
}

pub fn check_name_among(name: &str, others: BTreeSet<String>) -> Result<()> {
    if EVERYWHERE.contains(&name::fold(name).as_str()) {
        fail!(
            NameReserved,
            "\"{name}\" is reserved for what every scene shares. Choose another name.",
            "“{name}”保留给所有场景共用的内容，请换一个名称。"
        );
    }
    if name::fold(name) == PROJECT || project::is_key(&name::fold(name)) {
        fail!(
            NameReserved,
            "\"{name}\" is reserved for what belongs to a project. Choose another name.",
            "“{name}”保留给属于项目的内容，请换一个名称。"
        );
    }
    if others.contains(name) { Ok(()) } else { name::check_among(name, others) }
}

/// Each layer that is in a scene by its own record, with that scene.
pub fn users(view: &View) -> Result<Vec<(LayerId, String)>> {
    let user = |(key, layer): (String, Layer)| {
        Vec::from_iter(layer.held_scenes().into_iter().map(|it| (LayerId::from_key(&key), it.to_owned())))
    };
    Ok(view.all()?.into_iter().flat_map(user).collect())
}

pub fn require_unused(view: &View, name: &str) -> Result<()> {
    let users: Vec<_> = users(view)?.into_iter().filter(|(_, scene)| scene == name).map(|it| it.0.label()).collect();
    if users.is_empty() {
        return Ok(());
    }
    let shown = |of: fn(&Text) -> &str| base::text::some_of(&users.iter().map(of).collect::<Vec<_>>(), 5);
    let (en, zh) = (shown(|label| &label.en), shown(|label| &label.zh));
    fail!(SceneInUse, "\"{name}\" is in use by {en}. Leave it there first.", "{zh} 正在使用“{name}”，请先在那里退出。")
}

/// The scene that has the name which projects now use, if the first release or a hand-made folder has left one.
pub(crate) fn namesake_of_projects(view: &View) -> Result<Option<String>> {
    let mut names = view.keys::<Scene>()?;
    for library in libraries() {
        let folder = library.dir(&view.room.home).join(PROJECT);
        names.extend(all_folders(view, library)?.into_iter().find(|name| name == PROJECT && holds_file(view, &folder)));
    }
    Ok(names.into_iter().find(|scene| name::fold(scene) == PROJECT))
}

pub(crate) fn free_name_of_projects(tx: &mut Tx) -> Result<()> {
    let Some(old) = namesake_of_projects(tx)? else { return Ok(()) };
    let taken: HashSet<_> = names(tx)?.iter().map(|name| name::fold(name)).collect();
    let new = name::numbered("project", SCENE.max_name).find(|name| !taken.contains(name)).unwrap_or_default();
    SCENE.handler().rename(tx, &old, &new)?;
    tx.receipt(text!(
        "Renamed scene \"{old}\" to \"{new}\", as projects now use that name",
        "项目已占用“{old}”这个名称，该场景已重命名为“{new}”"
    ));
    Ok(())
}
