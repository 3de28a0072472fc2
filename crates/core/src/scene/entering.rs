//! Entering and leaving: each writes one record and no file.

use base::text::some_of;
use kernel::items::scenes;
use kernel::layers::conversation::Conversation;
use kernel::layers::{Opinions, Stance};

use crate::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SceneEnter {
    pub name: String,
    /// Further scenes, entered after it in the same change.
    pub also: Option<Vec<String>>,
    pub layer: Option<LayerRef>,
    /// Keeps the scenes that the layer is in, inherited ones too.
    pub add: Option<bool>,
}

impl SceneEnter {
    /// Does to a layer what entering does. `now` are the scenes that it is in.
    pub fn change(&self, now: &[&str], layer: &mut Layer) {
        match self.add {
            Some(true) if now.contains(&&*self.name) => {}
            Some(true) => layer.add(&self.name, !now.is_empty()),
            _ => layer.enter(&self.name),
        }
        self.also.iter().flatten().for_each(|name| layer.add(name, !now.is_empty()));
    }
}

/// Changes the scenes of a layer that stands as `before`, and returns the edits that this drops.
pub fn shift(before: &Resolver, layer: &mut Layer, change: impl FnOnce(&[&str], &mut Layer)) -> Opinions {
    let now: Vec<_> = before.scenes().map(|(name, _)| name).collect();
    layer.settle_edits(&now);
    let edits = |layer: &Layer| layer.entered.as_ref().map(|it| it.edits.clone()).unwrap_or_default();
    let had = edits(layer);
    change(&now, layer);
    if edits(layer).is_empty() { had } else { Opinions::default() }
}

/// Stores a [`shift`]. The receipt says which scenes the layer is in now, and names the edits that were dropped.
fn rearrange(
    tx: &mut Tx,
    layer: &LayerRef,
    verb: Text,
    names: &[&str],
    change: impl FnOnce(&[&str], &mut Layer),
) -> Result<Receipt> {
    let before = Resolver::load(tx, layer)?;
    let dropped = edited_names(&Layer::update(tx, &before.layer, |layer| shift(&before, layer, change))?);
    let after = Resolver::load(tx, layer)?;
    let mut others = Vec::from_iter(after.scenes().map(|(name, _)| name).filter(|name| !names.contains(name)));
    others.reverse();
    let (others, dropped, Text { en, zh }) = (some_of(&others, 5), some_of(&dropped, 5), before.layer.phrase());
    let summary = if names.is_empty() { verb } else { quoted(names, verb) };
    let mut sentences = vec![Text { en: format!("{} {en}", summary.en), zh: format!("{}（{zh}）", summary.zh) }];
    sentences.extend((!others.is_empty()).then(|| text!("Still in effect: {others}", "仍然生效：{others}")));
    sentences
        .extend((!dropped.is_empty()).then(|| text!("Dropped the edits to {dropped}", "已放弃对 {dropped} 的改动")));
    sentences.extend(after.bound_by().map(LayerId::label).map(|Text { en, zh }| {
        text!("What is off in {en}, which is locked, stays off", "已锁定的{zh} 中关闭的内容仍保持关闭")
    }));
    Ok(tx.receipt_in(&before.layer, Text::join(sentences, ". ", "。")))
}

fn edited_names(edits: &Opinions) -> Vec<String> {
    let items = edits
        .states
        .values()
        .flat_map(BTreeMap::keys)
        .chain(edits.released.values().flatten())
        .chain(edits.notes.keys());
    items.cloned().chain(edits.choices.keys().map(|kind| kind.unchosen.unwrap_or(kind.key).into())).collect()
}

fn quoted(names: &[&str], verb: Text) -> Text {
    let (en, zh) = (names.join("\", \""), names.join("”“"));
    Text { en: format!("{} \"{en}\"", verb.en), zh: format!("{}“{zh}”", verb.zh) }
}

pub fn enter(tx: &mut Tx, args: SceneEnter) -> Result<Receipt> {
    let names: Vec<_> = [&args.name].into_iter().chain(args.also.iter().flatten()).map(String::as_str).collect();
    names.iter().try_for_each(|name| scenes::require(tx, name).map(drop))?;
    let layer = args.layer.clone().unwrap_or_default();
    rearrange(tx, &layer, text!("Entered", "已进入"), &names, |now, layer| args.change(now, layer))
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SceneLeave {
    pub layer: Option<LayerRef>,
    /// Leaves only this one.
    pub name: Option<String>,
    /// Also steps out of the scenes that the layer would then inherit.
    pub all: Option<bool>,
}

pub fn leave(tx: &mut Tx, SceneLeave { layer, name, all }: SceneLeave) -> Result<Receipt> {
    let layer = layer.unwrap_or_default();
    let (at, outer) = (Resolver::load(tx, &layer)?, Resolver::supposing(tx, &layer, |layer| layer.entered = None)?);
    let (now, Text { en, zh }) = (Vec::from_iter(at.scenes().map(|(name, _)| name)), at.layer.phrase());
    if let Some(name) = name.as_deref().filter(|name| !now.contains(name)) {
        fail!(SceneNotEntered, "\"{name}\" is not entered {en}.", "未进入“{name}”（{zh}）。");
    }
    if now.is_empty() {
        return Ok(tx.receipt_in(&at.layer, text!("No scene is entered {en}", "未进入任何场景（{zh}）")));
    }
    let record = Layer::load(tx, &at.layer)?;
    let (own, is_all) = (record.own_scenes(), all == Some(true) && name.is_none());
    let mut left = name
        .as_deref()
        .map_or_else(|| if own.is_empty() || is_all { now.clone() } else { own.clone() }, |name| vec![name]);
    left.sort_unstable();
    rearrange(tx, &layer, text!("Left", "已退出"), &left, |_, layer| match name.as_deref() {
        Some(name) if own.contains(&name) => layer.leave(name),
        // One of the inherited scenes cannot be skipped alone, so the layer takes the others as its own.
        Some(name) if now.len() > 1 => {
            let edits = layer.entered.take().map(|it| it.edits).unwrap_or_default();
            now.iter().rev().filter(|other| **other != name).for_each(|other| layer.add(other, false));
            (*layer.writable(), layer.detached) = (edits, true);
        }
        _ => {
            (layer.entered, layer.detached) =
                (None, layer.detached || own.is_empty() || (is_all && outer.scene().is_some()))
        }
    })
}

/// Turning off no scene in particular leaves them all.
pub fn pick(call: &Call, layer: Option<LayerRef>, name: String, on: bool) -> Result<Receipt> {
    if on {
        return call.run(enter, SceneEnter { name, layer, ..SceneEnter::default() });
    }
    let here = call.read(|view| Resolver::load(view, &layer.clone().unwrap_or_default()))?;
    let (all, is_one_of_several) = (name.is_empty(), here.scenes().count() > 1);
    call.run(leave, SceneLeave { layer, all: Some(all), name: (!all && is_one_of_several).then_some(name) })
}

pub fn vacate(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    for (id, _) in scenes::users(tx)?.into_iter().filter(|(_, scene)| *scene == name) {
        Layer::update(tx, &id, |layer| {
            if layer.own_scenes().contains(&&*name) {
                layer.leave(&name);
            }
            layer.detached |= layer.held_scenes().contains(&&*name);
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
    let verb = text!("Inheriting the scene again", "已恢复继承场景");
    rearrange(tx, &args.layer.unwrap_or_default(), verb, &[], |_, layer| {
        layer.entered.take_if(|it| it.stance != Stance::Inherits);
        layer.detached = false;
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SceneCarry {
    from: String,
    to: String,
}

/// The host starts another conversation when the user picks a workspace, and keeps the blank one for later.
pub fn carry(tx: &mut Tx, SceneCarry { from, to }: SceneCarry) -> Result<()> {
    let is_blank = |id: &str| tx.get::<Conversation>(id).map(|known| known.is_none_or(|known| known.is_blank));
    let ids = [&from, &to].map(|id| LayerId::Session(id.clone()));
    let [old, new] = [Layer::load(tx, &ids[0])?, Layer::load(tx, &ids[1])?];
    if is_blank(&from)?
        && is_blank(&to)?
        && !old.own_scenes().is_empty()
        && new.entered.is_none()
        && !old.locked
        && !new.locked
    {
        let entered = Layer::update(tx, &ids[0], |layer| layer.entered.take())?;
        Layer::update(tx, &ids[1], |layer| layer.entered = entered)?;
    }
    Ok(())
}
