//! Bringing an entry back from the recycle bin, whole or not at all.

use std::path::Path;

use super::bin::{BinEntry, files_under};
use crate::prelude::*;
use crate::scope::{Subject, switches};
use crate::store::disk;
use crate::text::name::fold;

/// An entry's `id`, or a `kind` and a `name` for the newest such entry.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct BinRestore {
    id: Option<String>,
    kind: Option<String>,
    name: Option<String>,
}

pub(super) fn restore(tx: &mut Tx, args: BinRestore) -> Result<Receipt> {
    let (id, entry) = find(tx, args)?;
    require_free(tx, &entry)?;
    // A row of a patch file has no record. An undo is spared this, as the two may have shared the name before.
    if entry.kind == "mcp" && crate::mcp::names(tx)?.contains(&entry.name) {
        return Err(taken(&entry.name));
    }
    let (subject, name) = (entry.subject(), entry.name);
    for (kind, key, value) in entry.records {
        tx.put_raw(&kind, &key, Some(value))?;
    }
    for (path, state) in entry.files {
        tx.restore_file(&tx.room.home.locate(&path), Some(&state))?;
    }
    tx.delete::<BinEntry>(&id)?;
    match (subject, entry.switches) {
        (Some(Subject::Item(Kind::Persona)), _) => {
            switches::forget(tx, Kind::Persona, &name)?;
            return Ok(tx.receipt(text!("Restored \"{name}\", switched off", "已恢复“{name}”，当前为关闭状态")));
        }
        (Some(subject), Some(saved)) => switches::put_back(tx, subject, &name, saved)?,
        _ => {}
    }
    Ok(tx.receipt(text!("Restored \"{name}\"", "已恢复“{name}”")))
}

fn find(view: &View, args: BinRestore) -> Result<(String, BinEntry)> {
    let (wanted, found) = match args {
        BinRestore { id: Some(id), kind: None, name: None } => (id.clone(), view.get(&id)?.map(|entry| (id, entry))),
        BinRestore { id: None, kind: Some(kind), name: Some(name) } => {
            let named =
                view.all::<BinEntry>()?.into_iter().filter(|(_, entry)| entry.kind == kind && entry.name == name);
            let newest = named.max_by_key(|(_, entry)| entry.deleted_at);
            (name, newest)
        }
        _ => fail!("args.invalid", "Give an entry's id, or its kind and name.", "请提供条目的 id，或其类型和名称。"),
    };
    found.ok_or_else(|| missing(&wanted))
}

pub(super) fn missing(wanted: &str) -> crate::Error {
    error!("bin.missing", "The recycle bin has no entry \"{wanted}\".", "回收站中没有条目“{wanted}”。")
}

/// Refuses if something has taken the entry's place, under any spelling that some file system would confuse.
pub(super) fn require_free(view: &View, entry: &BinEntry) -> Result<()> {
    let (home, name) = (&view.room.home, &entry.name);
    let mut is_taken = entry.files.iter().any(|(path, _)| home.locate(path).symlink_metadata().is_ok());
    for (kind, key, _) in &entry.records {
        let mut keys = view.sql.prepare_cached("SELECT key FROM records WHERE kind = ?1")?;
        for other in keys.query_map([kind], |row| row.get::<_, String>(0))? {
            is_taken |= fold(&other?) == fold(key);
        }
    }
    for root in &entry.roots {
        is_taken |= has_twin(&home.locate(root))?;
    }
    is_taken |= match entry.subject() {
        Some(Subject::Item(Kind::Memory)) => crate::memory::is_taken(view, name)?,
        Some(Subject::Scene) => crate::scene::names(view)?.iter().any(|other| fold(other) == fold(name)),
        _ => false,
    };
    if is_taken { Err(taken(name)) } else { Ok(()) }
}

fn taken(name: &str) -> crate::Error {
    error!(
        "bin.taken",
        "Something else is now called \"{name}\". Rename or delete it, then restore.",
        "已有另一项名为“{name}”。请先重命名或删除它，再恢复。"
    )
}

fn has_twin(root: &Path) -> Result<bool> {
    let (Some(parent), Some(name)) = (root.parent(), root.file_name()) else { return Ok(false) };
    let name = fold(&name.to_string_lossy());
    let mut twins = disk::entries(parent)?.into_iter().filter(|(other, _)| fold(other) == name);
    Ok(twins.any(|(_, path)| !files_under(&path).is_ok_and(|files| files.is_empty())))
}
