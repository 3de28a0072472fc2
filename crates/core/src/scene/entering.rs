//! Entering and leaving: each writes one record and no file.

use crate::prelude::*;
use crate::scope::{Entered, Layer};

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SceneEnter {
    name: String,
    layer: Option<LayerRef>,
}

pub(super) fn enter(tx: &mut Tx, SceneEnter { name, layer }: SceneEnter) -> Result<Receipt> {
    super::require(tx, &name)?;
    let id = layer.unwrap_or_default().id(tx)?;
    Layer::update(tx, &id, |layer| {
        // Entering the scene that it is already in keeps the edits made there.
        let current = layer.entered.take().filter(|entered| entered.scene == name);
        layer.entered = current.or_else(|| Some(Entered { scene: name.clone(), edits: Default::default() }));
    })?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Entered \"{name}\" {en}", "已进入“{name}”（{zh}）")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SceneLeave {
    layer: Option<LayerRef>,
}

pub(super) fn leave(tx: &mut Tx, args: SceneLeave) -> Result<Receipt> {
    let resolver = Resolver::load(tx, &args.layer.unwrap_or_default())?;
    let (id, Text { en, zh }) = (&resolver.layer, resolver.layer.phrase());
    let Some((name, _)) = resolver.scene() else {
        return Ok(tx.receipt_in(id, text!("No scene is entered {en}", "未进入任何场景（{zh}）")));
    };
    Layer::update(tx, id, |layer| layer.detached |= layer.entered.take().is_none())?;
    Ok(tx.receipt_in(id, text!("Left \"{name}\" {en}", "已退出“{name}”（{zh}）")))
}

pub(super) fn follow(tx: &mut Tx, args: SceneLeave) -> Result<Receipt> {
    let id = args.layer.unwrap_or_default().id(tx)?;
    Layer::update(tx, &id, |layer| (layer.entered, layer.detached) = (None, false))?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Inheriting the scene again {en}", "已恢复继承场景（{zh}）")))
}
