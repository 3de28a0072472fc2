//! Choosing one item of a kind for a layer.

use crate::guards::lock;
use crate::layers::{Choice, Layer};
use crate::prelude::*;

/// Refuses a choice that an outer lock would overrule.
pub fn require_free(view: &View, layer: &LayerRef) -> Result<()> {
    Resolver::load(view, layer)?.bound_by().map_or(Ok(()), |lock| Err(lock::refusal(lock)))
}

/// `None` withdraws the layer's own choice, so that a scene's or an outer layer's holds.
pub fn set_choice(tx: &mut Tx, layer: &LayerRef, kind: KindId, choice: Option<Choice>) -> Result<()> {
    Layer::edit(tx, layer, |layer| layer.writable().choose(kind, choice))
}

/// Leaves a layer with no item of the kind. It says so only if it would inherit one.
pub fn choose_nothing(tx: &mut Tx, layer: &LayerRef, kind: KindId) -> Result<()> {
    set_choice(tx, layer, kind, None)?;
    let inherits = Resolver::load(tx, layer)?.choice(kind).is_some();
    if inherits { set_choice(tx, layer, kind, Some(Choice::Nothing)) } else { Ok(()) }
}

/// For a kind that has no [`crate::ops::Chooser`] of its own.
pub fn choose(tx: &mut Tx, layer: &LayerRef, kind: KindId, name: Option<String>) -> Result<Receipt> {
    require_free(tx, layer)?;
    let (id, [noun_en, noun_zh]) = (layer.id(tx)?, kind.noun);
    let Text { en, zh } = id.phrase();
    let Some(name) = name else {
        choose_nothing(tx, layer, kind)?;
        return Ok(tx.receipt_in(&id, text!("Using no {noun_en} {en}", "已不再使用{noun_zh}（{zh}）")));
    };
    kind.handler().shelf().require(tx, &name)?;
    let summary = text!("Using {noun_en} \"{name}\" {en}", "已使用{noun_zh}“{name}”（{zh}）");
    set_choice(tx, layer, kind, Some(Choice::Named(name)))?;
    Ok(tx.receipt_in(&id, summary))
}
