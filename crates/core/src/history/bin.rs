//! One recycle bin for every domain. An entry is the records and files that made up the deleted thing.
//!
//! Scenes that name it are left as they are: they show it as missing, and hold again once it is back.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::prelude::*;
use crate::scope::Subject;
use crate::scope::switches::{self, SavedSwitch};
use crate::store::{FileState, blobs};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct BinEntry {
    /// `scene`, `memory`, `skill`, `persona`, `preset`, `quick-prompt` or `mcp`.
    pub kind: String,
    pub name: String,
    pub deleted_at: i64,
    /// Kind, key and value.
    pub records: Vec<(String, String, Value)>,
    /// By portable path.
    pub files: Vec<(String, FileState)>,
    /// The files and folders that were deleted whole, by portable path.
    pub roots: Vec<String>,
    /// Its switches when it was deleted, as another item may take the name and them meanwhile.
    pub switches: Option<Vec<SavedSwitch>>,
}

impl Record for BinEntry {
    const KIND: &str = "bin";
}

impl BinEntry {
    pub(crate) fn subject(&self) -> Option<Subject> {
        match self.kind.as_str() {
            "scene" => Some(Subject::Scene),
            "preset" => Some(Subject::Preset),
            kind => serde_json::from_value(kind.into()).ok().map(Subject::Item),
        }
    }

    pub(super) fn expires_at(&self, retention_days: Option<u32>) -> Option<i64> {
        retention_days.map(|days| self.deleted_at.saturating_add(i64::from(days) * DAY_MS))
    }

    fn file(self, tx: &mut Tx) -> Result<String> {
        let id = uuid::Uuid::new_v4().to_string();
        tx.put(&id, &self)?;
        Ok(id)
    }
}

/// Moves records (kind and key) and files or whole folders into one entry, and returns its id.
pub fn discard(tx: &mut Tx, kind: &str, name: &str, records: &[(&str, &str)], paths: &[PathBuf]) -> Result<String> {
    // No two entries share a time, so "the newest of this name" is always one entry.
    let newest = tx
        .all::<BinEntry>()?
        .into_iter()
        .filter(|(_, other)| other.name == name)
        .map(|(_, other)| other.deleted_at + 1);
    let deleted_at = newest.fold(jiff::Timestamp::now().as_millisecond(), i64::max);
    let mut entry = BinEntry { kind: kind.into(), name: name.into(), deleted_at, ..BinEntry::default() };
    entry.switches = entry.subject().map(|subject| switches::save(tx, subject, name)).transpose()?;
    for &(kind, key) in records {
        entry.records.extend(tx.get_raw(kind, key)?.map(|value| (kind.to_owned(), key.to_owned(), value)));
        tx.put_raw(kind, key, None)?;
    }
    for root in paths {
        entry.roots.push(tx.room.home.portable(root));
        for path in files_under(root)? {
            entry.files.extend(tx.file_state(&path)?.map(|state| (tx.room.home.portable(&path), state)));
            tx.remove_file(&path)?;
        }
    }
    entry.file(tx)
}

/// Files an entry for something that was deleted elsewhere. Each file has its target, bytes and executable bit.
pub fn put(
    tx: &mut Tx,
    kind: &str,
    name: &str,
    deleted_at: i64,
    records: Vec<(String, String, Value)>,
    files: Vec<(PathBuf, Vec<u8>, bool)>,
) -> Result<String> {
    let home = &tx.room.home;
    let kept = |(path, bytes, executable): (PathBuf, Vec<u8>, bool)| {
        let hash = if tx.is_rehearsal() { crate::text::digest(&bytes) } else { blobs::put(home, &bytes)? };
        Ok((home.portable(&path), FileState { hash, executable }))
    };
    let files = files.into_iter().map(kept).collect::<Result<_>>()?;
    BinEntry { kind: kind.into(), name: name.into(), deleted_at, records, files, ..BinEntry::default() }.file(tx)
}

/// What a link to a folder leads to is not ours to move or delete.
pub fn refuse_link(root: &Path) -> Result<()> {
    if root.is_symlink() && root.is_dir() {
        let root = root.display();
        fail!(
            "file.linked",
            "{root} is a link to another folder, which Toolroom leaves alone. Move or delete the link yourself.",
            "{root} 是指向其他文件夹的链接，Toolroom 不会改动它。请自行移动或删除该链接。"
        );
    }
    Ok(())
}

/// A file, or every file in a folder that is not a link.
pub fn files_under(root: &Path) -> Result<Vec<PathBuf>> {
    refuse_link(root)?;
    let mut files = Vec::new();
    for found in root.exists().then(|| walkdir::WalkDir::new(root).sort_by_file_name()).into_iter().flatten() {
        let path = found.map_err(std::io::Error::from).at(root)?.into_path();
        files.extend(path.is_file().then_some(path));
    }
    Ok(files)
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub(super) struct BinList {
    kind: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct BinRow {
    id: String,
    kind: String,
    name: String,
    /// Milliseconds since 1970.
    deleted_at: i64,
    expires_at: Option<i64>,
    files: usize,
}

pub(super) fn list(call: &Call, args: BinList) -> Result<Page<BinRow>> {
    super::expire(call).unwrap_or_else(|failure| call.room.report(failure));
    let (mut entries, settings) = call.read(|view| Ok((view.all::<BinEntry>()?, view.settings()?)))?;
    entries.retain(|(_, entry)| args.kind.as_ref().is_none_or(|kind| *kind == entry.kind));
    entries.sort_by_key(|(_, entry)| std::cmp::Reverse(entry.deleted_at));
    let row = |(id, entry): (String, BinEntry)| BinRow {
        id,
        expires_at: entry.expires_at(settings.bin_retention_days),
        files: entry.files.len(),
        deleted_at: entry.deleted_at,
        kind: entry.kind,
        name: entry.name,
    };
    args.paging.cut(entries.into_iter().map(row).collect())
}
