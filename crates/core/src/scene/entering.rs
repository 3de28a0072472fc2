//! Entering and leaving: each writes one record and no file.

use kernel::items::scenes;
use kernel::layers::Opinions;

use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SceneEnter {
    pub name: String,
    pub layer: Option<LayerRef>,
}

pub fn enter(tx: &mut Tx, SceneEnter { name, layer }: SceneEnter) -> Result<Receipt> {
    scenes::require(tx, &name)?;
    let layer = layer.unwrap_or_default();
    let id = layer.id(tx)?;
    Layer::update(tx, &id, |layer| layer.enter(&name))?;
    let Text { en, zh } = id.phrase();
    let summary = match Resolver::load(tx, &layer)?.bound_by().map(LayerId::label) {
        None => text!("Entered \"{name}\" {en}", "已进入“{name}”（{zh}）"),
        Some(Text { en: lock_en, zh: lock_zh }) => text!(
            "Entered \"{name}\" {en}. What is off in {lock_en}, which is locked, stays off",
            "已进入“{name}”（{zh}）。已锁定的{lock_zh} 中关闭的内容仍保持关闭"
        ),
    };
    Ok(tx.receipt_in(&id, summary))
}

pub fn leave(tx: &mut Tx, args: InLayer) -> Result<Receipt> {
    let resolver = Resolver::load(tx, &args.layer.unwrap_or_default())?;
    let (id, Text { en, zh }) = (&resolver.layer, resolver.layer.phrase());
    let Some((name, _)) = resolver.scene() else {
        return Ok(tx.receipt_in(id, text!("No scene is entered {en}", "未进入任何场景（{zh}）")));
    };
    Layer::update(tx, id, step_out)?;
    Ok(tx.receipt_in(id, text!("Left \"{name}\" {en}", "已退出“{name}”（{zh}）")))
}

fn step_out(layer: &mut Layer) {
    layer.detached |= layer.entered.take().is_none();
}

pub fn vacate(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    for (id, _) in scenes::users(tx)?.into_iter().filter(|(_, scene)| *scene == name) {
        Layer::update(tx, &id, |layer| {
            while layer.held_scene() == Some(&name) {
                step_out(layer);
            }
        })?;
    }
    Ok(tx.receipt(text!("Left \"{name}\" everywhere", "已在所有位置退出“{name}”")))
}

pub fn reset(tx: &mut Tx, args: InLayer) -> Result<Receipt> {
    let id = args.layer.unwrap_or_default().id(tx)?;
    Layer::update(tx, &id, |layer| layer.entered.iter_mut().for_each(|entered| entered.edits = Opinions::default()))?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Dropped the edits made in the scene {en}", "已放弃场景内的改动（{zh}）")))
}

pub fn follow(tx: &mut Tx, args: InLayer) -> Result<Receipt> {
    let id = args.layer.unwrap_or_default().id(tx)?;
    Layer::update(tx, &id, |layer| (layer.entered, layer.detached) = (None, false))?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Inheriting the scene again {en}", "已恢复继承场景（{zh}）")))
}
