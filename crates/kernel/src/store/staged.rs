//! Files as a view sees them: as they are on disk, with those of a change that is being gathered laid over them.

use crate::prelude::*;

/// A file's content, by the name of its blob.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileState {
    pub hash: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub executable: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileChange {
    /// In the form of [`crate::home::Home::portable`].
    pub path: String,
    pub before: Option<FileState>,
    pub after: Option<FileState>,
}

#[derive(Default)]
pub(super) struct Staged {
    /// By portable path.
    pub files: BTreeMap<String, FileChange>,
    /// The bytes of every staged or replaced file, by hash.
    pub contents: HashMap<String, Vec<u8>>,
}

pub struct DirEntry {
    pub name: String,
    pub path: PathBuf,
    /// A link counts as what it leads to.
    pub is_file: bool,
    pub is_link: bool,
}

impl View<'_> {
    /// What the change makes of a file, if it changes it.
    pub(super) fn staged_bytes(&self, path: &Path) -> Option<Option<&[u8]>> {
        let files = Some(&self.staged.files).filter(|files| !files.is_empty())?;
        let change = files.get(&self.room.home.portable(path))?;
        Some(change.after.as_ref().map(|state| &*self.staged.contents[&state.hash]))
    }

    /// The changes under a folder, each with its path from there.
    pub fn changes_under(&self, dir: &Path) -> Vec<(&str, &FileChange)> {
        if self.staged.files.is_empty() {
            return Vec::new();
        }
        let prefix = format!("{}/", self.room.home.portable(dir));
        let from_there = self.staged.files.range(prefix.clone()..);
        let inside = from_there.map_while(|(path, change)| Some((path.strip_prefix(&prefix)?, change)));
        inside.filter(|(_, change)| change.before != change.after).collect()
    }

    pub fn read_file(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        self.staged_bytes(path).map_or_else(|| disk::read(path), |bytes| Ok(bytes.map(<[u8]>::to_vec)))
    }

    pub fn read_text(&self, path: &Path) -> Result<Option<String>> {
        Ok(self.read_file(path)?.map(|bytes| base::text::decode(&bytes)))
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.staged_bytes(path).map_or_else(|| path.is_file(), |bytes| bytes.is_some())
    }

    /// A folder's entries by name, without those that start with a dot. A missing folder has none.
    pub fn entries(&self, dir: &Path) -> Result<Vec<DirEntry>> {
        let mut found = BTreeMap::new();
        for entry in disk::optional(std::fs::read_dir(dir), dir)?.into_iter().flatten() {
            let entry = entry.at(dir)?;
            let (path, kind) = (entry.path(), entry.file_type().at(dir)?);
            let is_file = kind.is_file() || (kind.is_symlink() && path.is_file());
            found.insert(entry.file_name().to_string_lossy().into_owned(), (path, is_file, kind.is_symlink()));
        }
        for (inner, change) in self.changes_under(dir) {
            let (name, is_file) = inner.split_once('/').map_or((inner, true), |(folder, _)| (folder, false));
            match change.after {
                Some(_) => drop(found.entry(name.to_owned()).or_insert_with(|| (dir.join(name), is_file, false))),
                None if is_file => drop(found.remove(name)),
                None => {}
            }
        }
        let shown = found.into_iter().filter(|(name, _)| !name.starts_with('.'));
        Ok(shown.map(|(name, (path, is_file, is_link))| DirEntry { name, path, is_file, is_link }).collect())
    }

    /// The `.md` files of a folder, by name without the ending.
    pub fn markdown_files(&self, dir: &Path) -> Result<Vec<(String, PathBuf)>> {
        let named = |entry: DirEntry| Some((base::text::markdown_stem(&entry.name)?.to_owned(), entry.path));
        Ok(self.entries(dir)?.into_iter().filter(|entry| entry.is_file).filter_map(named).collect())
    }
}
