//! A locked layer refuses whatever would change it. The commit function asks here, so no entrance can go round it.

use super::Layer;
use crate::prelude::*;

pub(crate) fn check(tx: &Tx, op: &Op) -> Result<()> {
    for change in tx.changed_records().filter(|change| change.kind == Layer::KIND && op.name != "layer.lock") {
        let layer = |value: &Option<serde_json::Value>| -> Result<Layer> {
            let stored = value.clone().map(serde_json::from_value::<Layer>).transpose()?;
            // Blocks apply in spite of a lock.
            Ok(Layer { blocks: Default::default(), ..stored.unwrap_or_default() })
        };
        let before = layer(&change.before)?;
        if before.locked && before != layer(&change.after)? {
            let Text { en, zh } = LayerId::from_key(&change.key).phrase();
            fail!("layer.locked", "The set-up is locked {en}. Unlock it first.", "{zh}的配置已锁定，请先解锁。");
        }
    }
    Ok(())
}
