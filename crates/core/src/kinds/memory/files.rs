//! Finding and reading memories. Nothing is indexed, so a hand edit shows at the next look.
//!
//! A memory is `<scene>/<name>.md`, or a bundle: `<scene>/<name>/<name>.md` with its attachments beside it.

use base::text::frontmatter::{self, Document, Keys};
use base::text::markdown_stem;
use kernel::items::{Place, scenes};
use kernel::layers::root_of;
use kernel::store::DirEntry;

use super::Memories;
use crate::prelude::*;

pub const KEYS: Keys = &["name", "description", "tags", "order", "learned", "conversation"];
pub const DEFAULT_ORDER: i64 = 1000;
pub const MAX_DEPTH: usize = 8;

pub struct Memory {
    /// `scene/name`
    pub id: String,
    pub place: Place,
    pub document: Arc<Document>,
}

impl Memory {
    pub fn scene(&self) -> &str {
        root_of(&self.id)
    }

    /// With the subfolders that it is in, if any.
    pub fn name(&self) -> &str {
        &self.id[self.scene().len() + 1..]
    }

    /// A model wrote it, here or in another agent, and the user at most kept it.
    pub fn is_learned(&self) -> bool {
        self.document.word(&["learned"]).is_some_and(|word| ["true", "yes"].contains(&word.to_lowercase().as_str()))
    }

    /// Its body or, if it has none, its description.
    pub fn text(&self) -> String {
        Some(self.document.body.trim())
            .filter(|body| !body.is_empty())
            .map_or_else(|| self.document.prose("description"), str::to_owned)
    }

    /// When its file was last written, in milliseconds since 1970.
    pub fn modified(&self) -> i64 {
        let time = self.place.main.metadata().and_then(|file| file.modified()).ok();
        time.and_then(|time| jiff::Timestamp::try_from(time).ok()).map_or(0, |time| time.as_millisecond())
    }

    /// As its file is now, unless that has gone.
    pub fn reread(&self, view: &View) -> Result<Option<Self>> {
        read(view, (self.id.clone(), self.place.clone()))
    }

    pub fn order(&self) -> i64 {
        self.document.word(&["order"]).and_then(|order| order.parse::<i32>().ok()).map_or(DEFAULT_ORDER, i64::from)
    }

    /// As a list, or typed as `a, b` or `#a #b`.
    pub fn tags(&self) -> Vec<String> {
        let word = |tag: &Value| tag.as_str().map_or_else(|| tag.to_string(), str::to_owned);
        let words = |tags: Vec<Value>| tags.iter().filter(|tag| !tag.is_null()).map(word).collect::<Vec<_>>();
        let raw = &self.document.raw(&["tags"]).last().unwrap_or_default().replace('\u{a0}', " ");
        let (typed, marks): (_, &[char]) = match frontmatter::value(raw) {
            Value::Array(tags) if raw.contains(['"', '\'']) => return words(tags),
            Value::Array(tags) => (words(tags).join(","), &[]),
            _ if raw.trim_start().strip_prefix('#').is_some_and(|rest| !rest.starts_with(' ')) => {
                (raw.to_owned(), &['#', ' '])
            }
            _ => (self.document.word(&["tags"]).unwrap_or_default(), &[]),
        };
        let tags = typed.split(|c| ",，、".contains(c) || marks.contains(&c)).map(str::trim);
        tags.filter(|tag| !tag.is_empty()).map(str::to_owned).collect()
    }

    /// The bundle's other files, each by its path inside the bundle.
    pub fn attachments(&self) -> Vec<(String, PathBuf)> {
        if !self.place.has_folder {
            return Vec::new();
        }
        let is_shown = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let walk = walkdir::WalkDir::new(self.place.root())
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown);
        let files =
            walk.flatten().map(walkdir::DirEntry::into_path).filter(|path| *path != self.place.main && path.is_file());
        files.map(|path| (disk::relative(self.place.root(), &path), path)).collect()
    }
}

#[derive(Default)]
pub struct Scan {
    pub found: Vec<(String, Place)>,
    /// What could not be used. It costs only itself.
    pub problems: Vec<Error>,
    /// Every folder that was listed.
    pub folders: Vec<PathBuf>,
}

pub fn scan(view: &View, scene: &str) -> Result<Scan> {
    let mut scan = Scan::default();
    scan.visit(view, &Memories.dir(&view.room.home).join(scene), scene, 0)?;
    scan.found.sort_by(|(a_id, a), (b_id, b)| (a_id, b.has_folder, &a.main).cmp(&(b_id, a.has_folder, &b.main)));
    scan.found.dedup_by(|hidden, kept| {
        let (path, other) = (hidden.1.main.display(), kept.1.main.display());
        let is_twin = hidden.0 == kept.0;
        scan.problems.extend(is_twin.then(|| {
            error!(
                MemoryShadowed,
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
        self.folders.push(folder.to_owned());
        for DirEntry { name, path, is_file, is_link } in view.entries(folder)? {
            if is_file {
                let id = markdown_stem(&name).map(|stem| format!("{prefix}/{stem}"));
                self.found.extend(id.map(|id| (id, Place { main: path, has_folder: false })));
                continue;
            }
            let id = format!("{prefix}/{name}");
            match main_file_names(&name).into_iter().map(|main| path.join(main)).find(|main| view.is_file(main)) {
                Some(main) => self.found.push((id, Place { main, has_folder: true })),
                None if !is_link && depth < MAX_DEPTH => {
                    let outcome = self.visit(view, &path, &id, depth + 1);
                    self.problems.extend(outcome.err());
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Reads the memories, and puts those of each scene in their order.
    pub fn read(self, view: &View, problems: &mut Vec<Error>) -> Vec<Memory> {
        problems.extend(self.problems);
        let paths: Vec<_> = self.found.iter().map(|(_, place)| &*place.main).collect();
        let documents = view.each_parsed(&paths, |text| Document::parse(text, KEYS));
        let memory = |((id, place), read): (_, Result<_>)| {
            Some(Memory { id, place, document: read.map_err(|failure| problems.push(failure)).ok()?? })
        };
        let mut memories: Vec<_> = self.found.into_iter().zip(documents).filter_map(memory).collect();
        memories.chunk_by_mut(|a, b| a.scene() == b.scene()).for_each(|scene| scene.sort_by_cached_key(Memory::order));
        memories
    }
}

/// A folder that holds one of these is a bundle.
pub fn main_file_names(folder: &str) -> [String; 2] {
    [format!("{folder}.md"), "SKILL.md".to_owned()]
}

/// A scene's memories in their order.
pub fn in_scene(view: &View, scene: &str) -> Result<Vec<Memory>> {
    Ok(scan(view, scene)?.read(view, &mut Vec::new()))
}

pub fn all(view: &View) -> Result<Vec<Memory>> {
    all_with_problems(view, &mut Vec::new())
}

pub fn all_with_problems(view: &View, problems: &mut Vec<Error>) -> Result<Vec<Memory>> {
    let mut all = Scan::default();
    for scene in scenes::all_folders(view, &Memories)? {
        match scan(view, &scene) {
            Ok(scan) => {
                all.found.extend(scan.found);
                all.problems.extend(scan.problems);
            }
            Err(failure) => all.problems.push(failure),
        }
    }
    Ok(all.read(view, problems))
}

/// `None` if the file has gone since it was found.
pub fn read(view: &View, (id, place): (String, Place)) -> Result<Option<Memory>> {
    Ok(view.parsed(&place.main, |text| Document::parse(text, KEYS))?.map(|document| Memory { id, place, document }))
}

pub fn require(view: &View, id: &str) -> Result<Memory> {
    read(view, (id.to_owned(), Memories.shelf().require(view, id)?))?.ok_or_else(|| Memories.shelf().missing(id))
}
