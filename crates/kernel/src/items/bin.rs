//! One recycle bin for every domain. An entry is the records and files that made up the deleted thing.
//!
//! Scenes that name it are left as they are: they show it as missing, and hold again once it is back.

use crate::layers::Tie;
use crate::layers::switches::{self, SavedSwitch};
use crate::prelude::*;
use crate::store::{FileState, blobs};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct BinEntry {
    /// Its kind's key.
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
    pub fn expires_at(&self, retention_days: Option<u32>) -> Option<i64> {
        retention_days.map(|days| self.deleted_at.saturating_add(i64::from(days) * DAY_MS))
    }

    pub(crate) fn is_expired(&self, days: u32) -> bool {
        self.expires_at(Some(days)) <= Some(jiff::Timestamp::now().as_millisecond())
    }

    fn file(self, tx: &mut Tx) -> Result<()> {
        tx.put(&uuid::Uuid::new_v4().to_string(), &self)
    }
}

/// Moves the records of some kinds that are kept under an item's name, and its files or folders, into one entry.
pub fn discard(tx: &mut Tx, kind: KindId, name: &str, records: &[&str], paths: &[PathBuf]) -> Result<Receipt> {
    // No two entries share a time, so "the newest of this name" is always one entry.
    let namesakes = tx.all::<BinEntry>()?.into_iter().filter(|(_, other)| other.name == name);
    let newest = namesakes.map(|(_, other)| other.deleted_at + 1);
    let deleted_at = newest.fold(jiff::Timestamp::now().as_millisecond(), i64::max);
    let mut entry = BinEntry { kind: kind.key.into(), name: name.into(), deleted_at, ..BinEntry::default() };
    entry.switches = Some(switches::save(tx, kind, name)?);
    // A copy outside the data folder leaves the tie to its namesake inside.
    let tie = paths.iter().all(|path| path.starts_with(&tx.room.home.data)).then(|| Tie::key(kind, name));
    for (record, key) in records.iter().map(|record| (*record, name)).chain(tie.as_deref().map(|it| (Tie::KIND, it))) {
        entry.records.extend(tx.get_raw(record, key)?.map(|value| (record.to_owned(), key.to_owned(), value)));
        tx.put_raw(record, key, None)?;
    }
    for root in paths {
        entry.roots.push(tx.room.home.portable(root));
        for path in files_under(root)? {
            entry.files.extend(tx.file_state(&path)?.map(|state| (tx.room.home.portable(&path), state)));
            tx.remove_file(&path)?;
        }
    }
    entry.file(tx)?;
    let [en, zh] = kind.noun;
    Ok(tx.receipt(text!("Moved {en} \"{name}\" to the recycle bin", "已将{zh}“{name}”移入回收站")))
}

/// Makes one entry, that of `kind`, of all that this change has put in the bin.
pub fn gather(tx: &mut Tx, kind: KindId) -> Result<()> {
    let is_new = |change: &&crate::store::RecordChange| change.kind == BinEntry::KIND && change.before.is_none();
    let (mut whole, ids) =
        (BinEntry::default(), Vec::from_iter(tx.changed_records().filter(is_new).map(|it| it.key.clone())));
    for id in ids {
        let Some(entry) = tx.get::<BinEntry>(&id)? else { continue };
        tx.delete::<BinEntry>(&id)?;
        if entry.kind == kind.key {
            (whole.kind, whole.name, whole.deleted_at) = (entry.kind, entry.name, entry.deleted_at);
        }
        whole.records.extend(entry.records);
        whole.files.extend(entry.files);
        whole.roots.extend(entry.roots);
        whole.switches.get_or_insert_default().extend(entry.switches.into_iter().flatten());
    }
    whole.file(tx)
}

/// Files an entry for something that was deleted elsewhere. Each file has its target, bytes and executable bit.
pub fn put(
    tx: &mut Tx,
    kind: &str,
    name: &str,
    deleted_at: i64,
    records: Vec<(String, String, Value)>,
    files: Vec<(PathBuf, Vec<u8>, bool)>,
) -> Result<()> {
    let home = &tx.room.home;
    let kept = |(path, bytes, executable): (PathBuf, Vec<u8>, bool)| {
        let hash = if tx.is_rehearsal() { base::text::digest(&bytes) } else { blobs::put(home, &bytes)? };
        Ok((home.portable(&path), FileState { hash, executable }))
    };
    let files = files.into_iter().map(kept).collect::<Result<_>>()?;
    BinEntry { kind: kind.into(), name: name.into(), deleted_at, records, files, ..BinEntry::default() }.file(tx)
}

/// What a link to a folder leads to is not ours to move or delete.
fn refuse_link(root: &Path) -> Result<()> {
    if root.is_symlink() && root.is_dir() {
        let root = root.display();
        fail!(
            FileLinked,
            "{root} is a link to another folder, which Toolroom leaves alone. Move or delete the link yourself.",
            "{root} 是指向其他文件夹的链接，Toolroom 不会改动它。请自行移动或删除该链接。"
        );
    }
    Ok(())
}

/// As [`refuse_link`], at any depth: moving the files around a link would leave it behind.
pub fn refuse_links(root: &Path) -> Result<()> {
    let entries = walkdir::WalkDir::new(root).follow_root_links(false).into_iter().flatten();
    entries.filter(walkdir::DirEntry::path_is_symlink).try_for_each(|entry| refuse_link(entry.path()))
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
