//! Undo is a new change that puts back what an earlier one replaced.

use crate::Actor;
use crate::prelude::*;
use crate::store::journal;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct UndoArgs {
    id: Option<i64>,
}

pub(super) fn undo(tx: &mut Tx, args: UndoArgs) -> Result<Receipt> {
    let is_model = tx.caller.actor == Actor::Model;
    let clause = "WHERE undone_by IS NULL AND changes IS NOT NULL AND (id = ?1 OR ?1 IS NULL AND undoes IS NULL)
                  AND (NOT ?2 OR actor = 'model' AND session = ?3) ORDER BY id DESC LIMIT 1";
    let Some(entry) = journal::select(tx, clause, (args.id, is_model, &tx.caller.session))?.pop() else {
        fail!("undo.nothing", "There is no such change to undo.", "没有可撤销的更改。");
    };
    let summary = entry.summary;
    let changed_since = || {
        error!(
            "undo.changed",
            "\"{summary}\" cannot be undone: what it touched has changed since. Undo the later change first.",
            "无法撤销“{summary}”：相关内容之后又被修改过。请先撤销后来的更改。"
        )
    };
    let changes = journal::changes(tx, entry.id)?.unwrap_or_default();
    for change in changes.records {
        if tx.get_raw(&change.kind, &change.key)? != change.after {
            return Err(changed_since());
        }
        tx.put_raw(&change.kind, &change.key, change.before)?;
    }
    for change in changes.files {
        let path = tx.room.home.locate(&change.path);
        if tx.file_state(&path)? != change.after {
            return Err(changed_since());
        }
        tx.restore_file(&path, change.before.as_ref())?;
    }
    tx.undoes = Some(entry.id);
    let Text { en, zh } = summary;
    Ok(tx.receipt(text!("Undid: {en}", "已撤销：{zh}")))
}
