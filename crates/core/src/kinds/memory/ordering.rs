//! The order of a scene's memories, kept in their `order` keys. It decides what fits the budget first.

use base::text::frontmatter;

use super::files;
use crate::prelude::*;

const STEP: i64 = 10;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MemoryOrder {
    id: String,
    before: Option<String>,
}

pub fn order(tx: &mut Tx, MemoryOrder { id, before }: MemoryOrder) -> Result<Receipt> {
    let moved = files::require(tx, &id)?;
    let mut others = files::in_scene(tx, moved.scene())?;
    others.retain(|memory| memory.id != id);
    let at = match &before {
        None => others.len(),
        Some(before) => others.iter().position(|memory| memory.id == *before).ok_or_else(|| {
            error!(
                MemoryMissing,
                "\"{before}\" is not another memory of the same scene.", "“{before}”不是同一场景中的另一条记忆。"
            )
        })?,
    };
    let previous = others[..at].last().map(files::Memory::order);
    let mut order = match (previous, others.get(at).map(files::Memory::order)) {
        (Some(previous), Some(next)) if next - previous > 1 => previous.midpoint(next),
        (_, Some(next)) => next - STEP,
        (previous, None) => previous.map_or(moved.order(), |previous| previous + STEP),
    };
    // Where there was no gap, only as many of those before it move as must.
    for (index, memory) in [&moved].into_iter().chain(others[..at].iter().rev()).enumerate() {
        if index > 0 && memory.order() < order {
            break;
        }
        order -= if index > 0 { STEP } else { 0 };
        let text = tx.read_text(&memory.place.main)?.unwrap_or_default();
        let text = frontmatter::edit(&text, files::KEYS, &[("order", Some(order.into()))], None);
        tx.write_file(&memory.place.main, text)?;
    }
    Ok(tx.receipt(text!("Reordered memory \"{id}\"", "已调整记忆“{id}”的顺序")))
}
