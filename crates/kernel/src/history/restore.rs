//! Bringing an entry back from the recycle bin, whole or not at all.

use base::text::name::fold;

use crate::items::bin::{BinEntry, files_under};
use crate::layers::{Layer, Tie, switches};
use crate::prelude::*;

/// An entry's `id`, or a `kind` and a `name` for the newest such entry.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct BinRestore {
    pub id: Option<String>,
    pub kind: Option<String>,
    pub name: Option<String>,
}

pub fn restore(tx: &mut Tx, args: BinRestore) -> Result<Receipt> {
    let (id, entry) = find(tx, args)?;
    require_free(tx, &entry)?;
    let (subject, name) = (KindId::from_key(&entry.kind), entry.name);
    for (kind, key, value) in entry.records {
        tx.put_raw(&kind, &key, Some(value))?;
    }
    for (path, state) in entry.files {
        tx.restore_file(&tx.room.home.locate(&path), &state)?;
    }
    tx.delete::<BinEntry>(&id)?;
    match (subject, entry.switches) {
        (Some(kind), _) if kind.restores_afresh => {
            switches::clear(tx, &name, |of, id| of == kind && id == name)?;
            if Tie::of(tx, kind, &name)?.member.is_some() {
                Layer::update(tx, &LayerId::Global, |global| global.switch(kind, &name, Some(State::Off)))?;
            }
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
        _ => fail!(ArgsInvalid, "Give an entry's id, or its kind and name.", "请提供条目的 id，或其类型和名称。"),
    };
    found.ok_or_else(|| missing(&wanted))
}

pub(super) fn missing(wanted: &str) -> Error {
    error!(BinMissing, "The recycle bin has no entry \"{wanted}\".", "回收站中没有条目“{wanted}”。")
}

/// Refuses if something has taken the entry's place, under any spelling that some file system would confuse.
pub(super) fn require_free(view: &Tx, entry: &BinEntry) -> Result<()> {
    let (home, name) = (&view.room.home, &entry.name);
    let mut is_taken = entry.files.iter().any(|(path, _)| home.locate(path).symlink_metadata().is_ok());
    for (kind, key, _) in &entry.records {
        is_taken |= view.keys_holding(kind, "")?.iter().any(|other| fold(other) == fold(key));
    }
    for root in &entry.roots {
        is_taken |= has_twin(&home.locate(root))?;
    }
    is_taken |= KindId::from_key(&entry.kind).map_or(Ok(false), |kind| kind.handler().is_taken(view, name))?;
    if is_taken {
        fail!(
            BinTaken,
            "Something else is now called \"{name}\". Rename or delete it, then restore.",
            "已有另一项名为“{name}”。请先重命名或删除它，再恢复。"
        );
    }
    Ok(())
}

fn has_twin(root: &Path) -> Result<bool> {
    let (Some(parent), Some(name)) = (root.parent(), root.file_name()) else { return Ok(false) };
    let name = fold(&name.to_string_lossy());
    let mut twins = disk::entries(parent)?.into_iter().filter(|(other, _)| fold(other) == name);
    Ok(twins.any(|(_, path)| !files_under(&path).is_ok_and(|files| files.is_empty())))
}
