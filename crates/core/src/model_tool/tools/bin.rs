//! What the five `_remove` tools share. None of them can empty the bin.

use serde_json::json;

use crate::model_tool::tool::{GLOBAL_ONLY, OFFSET, Param, Shape, optional, required};
use crate::model_tool::turn::{Turn, field};
use crate::prelude::*;

pub(super) const ACTION: Param = required("action", Shape::OneOf(&["trash", "restore", "list"]), "");
pub(super) const ID: Param = optional("id", Shape::Text, "Its name");
pub(super) const PARAMS: &[Param] = &[ACTION, ID, OFFSET, GLOBAL_ONLY];
pub(super) const TO_TRASH: Option<fn() -> Text> =
    Some(|| text!("To trash, and to restore what comes on", "删除，以及恢复后会开启时"));

/// `kind` is the bin's name for the family.
pub(super) fn run(turn: &Turn, kind: &str, trash: impl FnOnce(&str) -> Result<String>) -> Result<String> {
    if turn.text("action") == "trash" {
        return trash(turn.need("id")?);
    }
    let entries = turn.rows("bin.list", json!({"kind": kind}))?;
    let names: Vec<_> = entries.iter().map(|entry| field(entry, "name")).collect();
    if turn.text("action") == "list" {
        let lines = names.iter().map(|name| format!("- {name}")).collect();
        return Ok(turn.page(&format!("{kind} is in the recycle bin"), lines));
    }
    let name = turn.need("id")?;
    turn.target()?;
    turn.require(&format!("deleted {kind}"), name, &names)?;
    turn.change("bin.restore", json!({"kind": kind, "name": name}))
}
