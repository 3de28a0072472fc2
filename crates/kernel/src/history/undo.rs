//! Undo is a new change that puts back what an earlier one replaced.

use super::revert::revert;
use crate::items::bin::BinEntry;
use crate::items::{count_references, scenes};
use crate::layers::{Entered, Layer, PinList, Scene};
use crate::prelude::*;
use crate::settings::Settings;
use crate::store::RecordChange;
use crate::store::journal::{self, Changes};

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct UndoArgs {
    pub id: Option<i64>,
}

pub fn undo(tx: &mut Tx, args: UndoArgs) -> Result<Receipt> {
    let is_model = tx.caller.actor == Actor::Model;
    let clause = "WHERE undone_by IS NULL AND changes IS NOT NULL AND (id = ?1 OR ?1 IS NULL AND undoes IS NULL)
                  AND (NOT ?2 OR actor = 'model' AND session = ?3) ORDER BY id DESC LIMIT 1";
    let Some(entry) = journal::select(tx, clause, (args.id, is_model, &tx.caller.session))?.pop() else {
        fail!(UndoNothing, "There is no such change to undo.", "没有可撤销的更改。");
    };
    let Text { en, zh } = entry.summary;
    let changes = journal::changes(tx, entry.id)?.unwrap_or_default();
    tx.undoes = Some(entry.id);
    if !take_back(tx, &changes)? {
        fail!(
            UndoChanged,
            "\"{en}\" cannot be undone: what it touched has changed since. Undo the later change first.",
            "无法撤销“{zh}”：相关内容之后又被修改过。请先撤销后来的更改。"
        );
    }
    keep_scenes_whole(tx, &changes)?;
    tx.renames = changes.renames.into_iter().map(|(rename, _)| rename.reversed()).collect();

    let summary = match journal::undone(tx, entry.undoes)?.map(|first| first.summary) {
        Some(Text { en, zh }) => text!("Redid: {en}", "已重做：{zh}"),
        None => text!("Undid: {en}", "已撤销：{zh}"),
    };
    Ok(match entry.layer {
        Some(layer) => tx.receipt_in(&layer, summary),
        None => tx.receipt(summary),
    })
}

/// `false` if something that the change touched has changed since.
fn take_back(tx: &mut Tx, changes: &Changes) -> Result<bool> {
    for (rename, references) in &changes.renames {
        if count_references(tx, rename)? != *references {
            return Ok(false);
        }
    }
    for change in changes.records.iter().filter(|change| change.kind == BinEntry::KIND && change.before.is_none()) {
        let is_deletion = |entry: &BinEntry| entry.switches.is_some();
        if let Some(entry) = tx.get::<BinEntry>(&change.key)?.filter(is_deletion)
            && changes.files.iter().all(|file| file.after.is_none())
        {
            super::restore::require_free(tx, &entry)?;
        }
    }
    for change in &changes.records {
        if !take_back_record(tx, change)? {
            return Ok(false);
        }
    }
    // All are compared before any is put back: where case is ignored, two of the paths may be one file.
    for change in &changes.files {
        let now = tx.file_state(&tx.room.home.locate(&change.path))?;
        if now != change.after && !is_respelled(changes, &change.path) {
            return Ok(false);
        }
    }
    for change in &changes.files {
        let Some(before) = &change.before else { continue };
        let path = tx.room.home.locate(&change.path);
        if let Some(twin) = respelling(changes, &change.path) {
            tx.move_file(&tx.room.home.locate(twin), &path)?;
        }
        tx.restore_file(&path, before)?;
    }
    for change in changes.files.iter().filter(|change| change.before.is_none()) {
        tx.remove_file(&tx.room.home.locate(&change.path))?;
    }
    // An item that was added since would stay behind, and split its scene in two.
    for (rename, _) in changes.renames.iter().filter(|(rename, _)| rename.kind == SCENE) {
        for library in scenes::libraries() {
            if library.names(tx)?.iter().any(|id| SCENE.rest(&rename.to, library.id(), id).is_some()) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// The path that a file was moved to, if the two differ only by case or Unicode form.
fn respelling<'a>(changes: &'a Changes, path: &str) -> Option<&'a str> {
    let folded = base::text::name::fold(path);
    let created = changes.files.iter().filter(|other| other.before.is_none() && other.path != path);
    let mut twins = created.map(|other| other.path.as_str()).filter(|other| base::text::name::fold(other) == folded);
    if changes.renames.is_empty() { None } else { twins.next() }
}

/// Where case is ignored, the old spelling still opens the moved file.
fn is_respelled(changes: &Changes, path: &str) -> bool {
    !cfg!(target_os = "linux") && respelling(changes, path).is_some()
}

fn take_back_record(tx: &mut Tx, change: &RecordChange) -> Result<bool> {
    let RecordChange { kind, key, before, after } = change;
    // Later pins may share it.
    if kind == PinList::KIND && before.is_none() {
        return Ok(true);
    }
    let now = tx.get_raw(kind, key)?;
    if now == *after {
        tx.put_raw(kind, key, before.clone())?;
        return Ok(true);
    }
    match kind.as_str() {
        Layer::KIND => {
            // Edits belong to the scene that they were made in.
            let entered = |value: &Option<Value>| value.as_ref().map_or(Value::Null, |layer| layer["entered"].clone());
            let is_elsewhere = entered(before) != entered(after) && entered(&now)["scene"] != entered(after)["scene"];
            let Some(reverted) = merged::<Layer>(change, &now)?.filter(|_| !is_elsewhere) else { return Ok(false) };
            Layer::update(tx, &LayerId::from_key(key), |layer| *layer = reverted)?;
        }
        Settings::KIND => {
            let Some(reverted) = merged::<Settings>(change, &now)? else { return Ok(false) };
            tx.put(key, &reverted)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn merged<R: Record + Default>(change: &RecordChange, now: &Option<Value>) -> Result<Option<R>> {
    let blank = serde_json::to_value(R::default())?;
    let [before, after, now] = [&change.before, &change.after, now].map(|value| value.as_ref().unwrap_or(&blank));
    Ok(revert(before, after, now).and_then(|value| serde_json::from_value(value).ok()))
}

/// An undo may neither take a scene from under a layer nor put a layer in one that is gone.
fn keep_scenes_whole(tx: &Tx, changes: &Changes) -> Result<()> {
    let scenes_in = |layer: &Option<Value>| {
        let entered = layer.as_ref().and_then(|layer| Entered::deserialize(&layer["entered"]).ok());
        BTreeSet::from_iter(entered.into_iter().flat_map(|it| it.earlier.into_iter().chain([it.scene])))
    };
    for change in changes.records.iter().filter(|_| changes.renames.is_empty()) {
        if change.kind == Scene::KIND && change.before.is_none() {
            scenes::require_unused(tx, &change.key)?;
        } else if change.kind == Layer::KIND {
            for name in scenes_in(&change.before).difference(&scenes_in(&change.after)) {
                scenes::require(tx, name)?;
            }
        }
    }
    Ok(())
}
