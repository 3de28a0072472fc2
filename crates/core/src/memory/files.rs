//! Finding and reading memories. Nothing is indexed, so a hand edit shows at the next look.
//!
//! A memory is `<scene>/<name>.md`, or a bundle: `<scene>/<name>/<name>.md` with its attachments beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::Error;
use crate::home::Home;
use crate::prelude::*;
use crate::scene::EVERYWHERE;
use crate::store::DirEntry;
use crate::text::frontmatter::Document;
use crate::text::markdown_stem;

pub(super) const DEFAULT_ORDER: i64 = 1000;
pub(super) const MAX_DEPTH: usize = 8;

pub struct Memory {
    /// `scene/name`
    pub id: String,
    pub path: PathBuf,
    pub is_bundle: bool,
    pub document: Arc<Document>,
}

impl Memory {
    pub fn scene(&self) -> &str {
        scene_of(&self.id)
    }

    /// With the subfolders that it is in, if any.
    pub fn name(&self) -> &str {
        &self.id[self.scene().len() + 1..]
    }

    /// The file, or the bundle's folder.
    pub fn root(&self) -> &Path {
        self.path.parent().filter(|_| self.is_bundle).unwrap_or(&self.path)
    }

    pub fn order(&self) -> i64 {
        self.document.text("order").and_then(|order| order.parse::<i32>().ok()).map_or(DEFAULT_ORDER, i64::from)
    }

    pub fn tags(&self) -> Vec<String> {
        let word = |tag: &Value| tag.as_str().map_or_else(|| tag.to_string(), str::to_owned);
        match self.document.fields.get("tags") {
            Some(Value::Array(tags)) => tags.iter().filter(|tag| !tag.is_null()).map(word).collect(),
            _ => {
                let typed = self.document.text("tags").unwrap_or_default();
                typed.split([',', '，', '、']).map(str::trim).filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
            }
        }
    }

    /// The bundle's other files, each by its path inside the bundle.
    pub fn attachments(&self) -> Vec<(String, PathBuf)> {
        if !self.is_bundle {
            return Vec::new();
        }
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let walk =
            walkdir::WalkDir::new(self.root()).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_shown);
        let files =
            walk.flatten().map(walkdir::DirEntry::into_path).filter(|path| *path != self.path && path.is_file());
        files.map(|path| (relative(self.root(), &path), path)).collect()
    }
}

/// `path` from `root`, with `/` on every platform.
pub(super) fn relative(root: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(root).unwrap_or(path);
    inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn dir(home: &Home) -> PathBuf {
    home.data.join("memories")
}

pub fn scene_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(scene, _)| scene)
}

/// The folders that hold something, those that every scene shares first.
pub(crate) fn folders(view: &View) -> Result<Vec<String>> {
    // Moving or deleting a scene can leave empty folders behind, which must not keep it alive.
    let holds_file = |path: &Path| {
        let on_disk = walkdir::WalkDir::new(path).into_iter().flatten().filter(|entry| !entry.file_type().is_dir());
        view.changes_under(path).iter().any(|(_, change)| change.after.is_some())
            || on_disk.into_iter().any(|entry| entry.path_is_symlink() || view.is_file(entry.path()))
    };
    let entries = view.entries(&dir(&view.room.home))?.into_iter();
    let mut names: Vec<_> =
        entries.filter(|entry| !entry.is_file && holds_file(&entry.path)).map(|entry| entry.name).collect();
    names.sort_by_key(|name| EVERYWHERE.iter().position(|shared| shared == name).unwrap_or(EVERYWHERE.len()));
    Ok(names)
}

/// A memory that has been found but not read.
pub(super) struct Place {
    pub id: String,
    pub path: PathBuf,
    pub is_bundle: bool,
}

impl Place {
    /// `None` if the file has gone since.
    pub fn read(self, view: &View) -> Result<Option<Memory>> {
        let document = view.parsed(&self.path, super::header::parse)?;
        Ok(document.map(|document| Memory { id: self.id, path: self.path, is_bundle: self.is_bundle, document }))
    }
}

#[derive(Default)]
pub(super) struct Scan {
    pub found: Vec<Place>,
    /// What could not be used. It costs only itself.
    pub problems: Vec<Error>,
}

pub(super) fn scan(view: &View, scene: &str) -> Result<Scan> {
    let mut scan = Scan::default();
    scan.visit(view, &dir(&view.room.home).join(scene), scene, 0)?;
    scan.found.sort_by(|a, b| (&a.id, b.is_bundle, &a.path).cmp(&(&b.id, a.is_bundle, &b.path)));
    scan.found.dedup_by(|hidden, kept| {
        let (path, other) = (hidden.path.display(), kept.path.display());
        let is_twin = hidden.id == kept.id;
        scan.problems.extend(is_twin.then(|| {
            error!(
                "memory.shadowed",
                "{path} is not used, because {other} has the same name. Rename one of them.",
                "{path} 未被使用，因为 {other} 与它同名。请重命名其中一个。"
            )
        }));
        is_twin
    });
    Ok(scan)
}

impl Scan {
    fn visit(&mut self, view: &View, folder: &Path, prefix: &str, depth: usize) -> Result<()> {
        for DirEntry { name, path, is_file, is_link } in view.entries(folder)? {
            if is_file {
                let id = markdown_stem(&name).map(|stem| format!("{prefix}/{stem}"));
                self.found.extend(id.map(|id| Place { id, path, is_bundle: false }));
                continue;
            }
            let id = format!("{prefix}/{name}");
            match main_file_names(&name).into_iter().map(|main| path.join(main)).find(|main| view.is_file(main)) {
                Some(main) => self.found.push(Place { id, path: main, is_bundle: true }),
                None if !is_link && depth < MAX_DEPTH => {
                    let outcome = self.visit(view, &path, &id, depth + 1);
                    self.problems.extend(outcome.err());
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Reads the memories that are `wanted`, and puts them in their order.
    pub fn read(self, view: &View, wanted: impl Fn(&str) -> bool, problems: &mut Vec<Error>) -> Vec<Memory> {
        problems.extend(self.problems);
        let read = |place: Place| place.read(view).map_err(|failure| problems.push(failure)).ok().flatten();
        let mut memories: Vec<_> = self.found.into_iter().filter(|place| wanted(&place.id)).filter_map(read).collect();
        memories.sort_by_cached_key(Memory::order);
        memories
    }
}

/// A folder that holds one of these is a bundle.
pub(super) fn main_file_names(folder: &str) -> [String; 2] {
    [format!("{folder}.md"), "SKILL.md".to_owned()]
}

pub(crate) fn count(view: &View, scene: &str) -> usize {
    scan(view, scene).map_or(0, |scan| scan.found.len())
}

/// A scene's memories in their order.
pub fn in_scene(view: &View, scene: &str) -> Result<Vec<Memory>> {
    Ok(scan(view, scene)?.read(view, |_| true, &mut Vec::new()))
}

pub fn all(view: &View) -> Result<Vec<Memory>> {
    all_with_problems(view, &mut Vec::new())
}

pub(super) fn all_with_problems(view: &View, problems: &mut Vec<Error>) -> Result<Vec<Memory>> {
    let mut memories = Vec::new();
    for scene in folders(view)? {
        match scan(view, &scene) {
            Ok(scan) => memories.extend(scan.read(view, |_| true, problems)),
            Err(failure) => problems.push(failure),
        }
    }
    Ok(memories)
}

/// An id is only ever compared with what a scan found, so it cannot lead anywhere else.
pub(super) fn find(view: &View, id: &str) -> Result<Option<Memory>> {
    if !view.entries(&dir(&view.room.home))?.iter().any(|scene| scene.name == scene_of(id)) {
        return Ok(None);
    }
    let place = scan(view, scene_of(id))?.found.into_iter().find(|place| place.id == id);
    place.map_or(Ok(None), |place| place.read(view))
}

pub fn require(view: &View, id: &str) -> Result<Memory> {
    find(view, id)?.ok_or_else(|| missing(id))
}

pub(super) fn missing(id: &str) -> Error {
    error!(
        "memory.missing",
        "There is no memory \"{id}\". An id is scene/name, as the list shows it.",
        "没有名为“{id}”的记忆。id 写作 场景/名称，与列表中一致。"
    )
}
