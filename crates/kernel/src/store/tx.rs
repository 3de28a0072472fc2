//! A change being gathered. Nothing of it is visible to others until the commit function accepts it whole.

use std::ops::Deref;

use base::text::digest;

use super::{FileChange, FileState, blobs, database};
use crate::prelude::*;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordChange {
    pub kind: String,
    pub key: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// Reads as a [`View`] that already shows its own changes.
pub struct Tx<'a> {
    view: View<'a>,
    records: BTreeMap<(String, String), RecordChange>,
    pub(super) summary: Option<Text>,
    pub layer: Option<LayerId>,
    /// The journal entry that this change takes back.
    pub undoes: Option<i64>,
    pub renames: Vec<crate::names::Rename>,
    /// For each rename, how often the new name is referred to once the change is gathered.
    pub(crate) references: Vec<usize>,
}

impl<'a> Deref for Tx<'a> {
    type Target = View<'a>;

    fn deref(&self) -> &View<'a> {
        &self.view
    }
}

impl<'a> Tx<'a> {
    pub(super) fn new(view: View<'a>, is_rehearsal: bool) -> Self {
        let (records, summary, layer, undoes, renames, references) = Default::default();
        Self { view: View { is_rehearsal, ..view }, records, summary, layer, undoes, renames, references }
    }

    /// Looks at how things were. The write lock is ours and no file has been replaced yet, so a snapshot shows that.
    pub fn before<T>(&self, work: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.store.snapshot(|sql| work(&View::new(self.room, self.caller, self.store, sql)))
    }

    pub fn put<R: Record>(&mut self, key: &str, record: &R) -> Result<()> {
        self.put_raw(R::KIND, key, Some(serde_json::to_value(record)?))
    }

    pub fn delete<R: Record>(&mut self, key: &str) -> Result<()> {
        self.put_raw(R::KIND, key, None)
    }

    pub fn put_raw(&mut self, kind: &str, key: &str, after: Option<Value>) -> Result<()> {
        let before = self.get_raw(kind, key)?;
        if before == after { Ok(()) } else { self.write_record(kind, key, before, after) }
    }

    /// Writes past the journal, so that undoing this change leaves the record as it is.
    pub(crate) fn put_for_good<R: Record>(&mut self, key: &str, record: &R) -> Result<()> {
        self.view.worked_out.get_mut().remove(R::KIND);
        database::write_record(self.sql, R::KIND, key, Some(&serde_json::to_value(record)?))
    }

    pub(super) fn insert_missing(&mut self, kind: &str, key: &str, value: &Value) -> Result<()> {
        if self.stored(kind, key)?.is_some() { Ok(()) } else { self.write_record(kind, key, None, Some(value.clone())) }
    }

    fn write_record(&mut self, kind: &str, key: &str, before: Option<Value>, after: Option<Value>) -> Result<()> {
        database::write_record(self.sql, kind, key, after.as_ref())?;
        self.view.worked_out.get_mut().remove(kind);
        let first = RecordChange { kind: kind.to_owned(), key: key.to_owned(), before, after: None };
        self.records.entry((kind.to_owned(), key.to_owned())).or_insert(first).after = after;
        Ok(())
    }

    /// A file's state as it will be after this change.
    pub fn file_state(&mut self, path: &Path) -> Result<Option<FileState>> {
        Ok(self.track(path)?.after.clone())
    }

    pub fn write_file(&mut self, path: &Path, bytes: impl Into<Vec<u8>>) -> Result<()> {
        let executable = self.file_state(path)?.is_some_and(|state| state.executable);
        self.write_file_with_mode(path, bytes.into(), executable)
    }

    pub fn write_file_with_mode(&mut self, path: &Path, bytes: Vec<u8>, executable: bool) -> Result<()> {
        let hash = self.hold(bytes);
        self.track(path)?.after = Some(FileState { hash, executable });
        Ok(())
    }

    pub fn remove_file(&mut self, path: &Path) -> Result<()> {
        self.track(path)?.after = None;
        Ok(())
    }

    pub(crate) fn move_file(&mut self, from: &Path, to: &Path) -> Result<()> {
        let state = self.track(from)?.after.take();
        // Where case is ignored, `to` may be `from` under another spelling. It must not count as a file of its own.
        let same_file =
            base::text::name::fold(&from.to_string_lossy()) == base::text::name::fold(&to.to_string_lossy());
        let target = self.track(to)?;
        if same_file && from != to && target.before == state {
            target.before = None;
        }
        target.after = state;
        Ok(())
    }

    /// Puts a file back to a state that the journal or the bin remembers.
    pub(crate) fn restore_file(&mut self, path: &Path, state: &FileState) -> Result<()> {
        self.write_file_with_mode(path, blobs::get(&self.room.home, &state.hash)?, state.executable)
    }

    /// Says what this change did, for the journal and the reply. Bookkeeping that never calls it is not journalled.
    pub fn receipt(&mut self, summary: Text) -> Receipt {
        self.summary = Some(summary.clone());
        Receipt { summary: self.caller.reads(summary, self.layer.as_ref()), layer: self.layer.clone() }
    }

    /// As [`Tx::receipt`], for a change to one layer.
    pub fn receipt_in(&mut self, layer: &LayerId, summary: Text) -> Receipt {
        self.layer = Some(layer.clone());
        self.receipt(summary)
    }

    pub fn changed_records(&self) -> impl Iterator<Item = &RecordChange> {
        self.records.values().filter(|change| change.before != change.after)
    }

    pub fn changed_files(&self) -> impl Iterator<Item = &FileChange> {
        self.view.staged.files.values().filter(|change| change.before != change.after)
    }

    pub fn is_changed(&self) -> bool {
        self.changed_records().next().is_some() || self.changed_files().next().is_some()
    }

    fn hold(&mut self, bytes: Vec<u8>) -> String {
        let hash = digest(&bytes);
        self.view.staged.contents.entry(hash.clone()).or_insert(bytes);
        hash
    }

    fn track(&mut self, path: &Path) -> Result<&mut FileChange> {
        let key = self.room.home.portable(path);
        if !self.view.staged.files.contains_key(&key) {
            let executable = std::fs::metadata(path).is_ok_and(|metadata| disk::is_executable(&metadata));
            let before = disk::read(path)?.map(|bytes| FileState { hash: self.hold(bytes), executable });
            self.view.staged.files.insert(key.clone(), FileChange { path: key.clone(), after: before.clone(), before });
        }
        Ok(self.view.staged.files.get_mut(&key).expect("inserted above"))
    }
}
