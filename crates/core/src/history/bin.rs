//! One recycle bin for every domain. An entry is the records and files that made up the deleted thing.
//!
//! Switches and scenes that name it are left in place: they show it as missing, and hold again once it is back.

use std::path::PathBuf;

use serde_json::Value;

use crate::prelude::*;
use crate::store::FileState;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BinEntry {
    /// `scene`, `memory`, `skill`, `persona`, `preset`, `quick-prompt` or `mcp`.
    pub kind: String,
    pub name: String,
    pub deleted_at: i64,
    /// Kind, key and value.
    pub records: Vec<(String, String, Value)>,
    /// By portable path.
    pub files: Vec<(String, FileState)>,
}

impl Record for BinEntry {
    const KIND: &str = "bin";
}

/// Moves records (kind and key) and files or whole folders into one entry, and returns its id.
pub fn discard(tx: &mut Tx, kind: &str, name: &str, records: &[(&str, &str)], paths: &[PathBuf]) -> Result<String> {
    let deleted_at = jiff::Timestamp::now().as_millisecond();
    let mut entry = BinEntry { kind: kind.into(), name: name.into(), deleted_at, records: vec![], files: vec![] };
    for &(kind, key) in records {
        entry.records.extend(tx.get_raw(kind, key)?.map(|value| (kind.to_owned(), key.to_owned(), value)));
        tx.put_raw(kind, key, None)?;
    }
    for root in paths.iter().filter(|root| root.exists()) {
        for found in walkdir::WalkDir::new(root).follow_root_links(false) {
            let path = found.map_err(std::io::Error::from).at(root)?.into_path();
            if path.is_file() {
                entry.files.extend(tx.file_state(&path)?.map(|state| (tx.room.home.portable(&path), state)));
                tx.remove_file(&path)?;
            }
        }
    }
    let id = uuid::Uuid::new_v4().to_string();
    tx.put(&id, &entry)?;
    Ok(id)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct BinRestore {
    id: String,
}

pub(super) fn restore(tx: &mut Tx, BinRestore { id }: BinRestore) -> Result<Receipt> {
    let Some(entry) = tx.get::<BinEntry>(&id)? else {
        fail!("bin.missing", "The recycle bin has no entry {id}.", "回收站中没有条目 {id}。");
    };
    let name = entry.name;
    let taken = || {
        error!(
            "bin.taken",
            "Something else is now called \"{name}\". Rename or delete it, then restore.",
            "已有另一项名为“{name}”。请先重命名或删除它，再恢复。"
        )
    };
    for (kind, key, value) in entry.records {
        if tx.get_raw(&kind, &key)?.is_some() {
            return Err(taken());
        }
        tx.put_raw(&kind, &key, Some(value))?;
    }
    for (path, state) in entry.files {
        let path = tx.room.home.locate(&path);
        if tx.file_state(&path)?.is_some() {
            return Err(taken());
        }
        tx.restore_file(&path, Some(&state))?;
    }
    tx.delete::<BinEntry>(&id)?;
    Ok(tx.receipt(text!("Restored \"{name}\"", "已恢复“{name}”")))
}
