//! What the five `_remove` tools share. None of them can empty the bin.

use kernel::history::{self, BinList, BinRestore};

use super::prelude::*;

pub const ACTION: Param = required("action", Shape::OneOf(&["trash", "restore", "list"]), "");
pub const ID: Param = optional("id", Shape::Text, "Its name");
pub const PARAMS: &[Param] = &[ACTION, ID, OFFSET, GLOBAL_ONLY];
pub const TO_TRASH: [&str; 2] = ["To trash, and to restore what comes on", "删除，以及恢复后会开启时"];

/// `trash` gets an item that exists, and the card for it.
pub fn run(turn: &Turn, kind: KindId, trash: impl FnOnce(String, Card) -> Result<String>) -> Result<String> {
    let ([en, zh], key) = (kind.noun, kind.key);
    if turn.text("action") == "trash" {
        let name = turn.need("id")?;
        turn.require_item(kind, name)?;
        return trash(name.into(), Card::new(text!("Move a {en} to the recycle bin", "将{zh}移入回收站")));
    }
    let entries = turn.op(history::list_bin, BinList { kind: Some(key.into()), ..BinList::default() })?.items;
    let names: Vec<_> = entries.into_iter().map(|entry| entry.name).collect();
    if turn.text("action") == "list" {
        let lines = names.iter().map(|name| format!("- {name}")).collect();
        return Ok(turn.page(&format!("{key} is in the recycle bin"), lines));
    }
    let name = turn.need("id")?;
    turn.target()?;
    turn.require(&format!("deleted {key}"), name, &names)?;
    let args = BinRestore { id: None, kind: Some(key.into()), name: Some(name.into()) };
    turn.change(history::restore, args, Card::new(text!("Restore from the recycle bin", "从回收站恢复")))
}
