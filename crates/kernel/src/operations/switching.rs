//! Setting a switch. It takes effect, or is refused with the reason and the way out.

use base::text::some_of;

use crate::guards::lock;
use crate::items::inventory;
use crate::layers::{EVERYTHING, Layer, Reason, Tie};
use crate::names::Control;
use crate::prelude::*;

#[derive(Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SwitchTo {
    On,
    Off,
    OnDemand,
    Always,
    Inherit,
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SwitchSet {
    pub layer: Option<LayerRef>,
    pub kind: KindId,
    pub ids: Vec<String>,
    pub state: SwitchTo,
}

pub fn set_switch(tx: &mut Tx, SwitchSet { layer, kind, ids, state }: SwitchSet) -> Result<Receipt> {
    let names = check_ids(kind, &ids)?;
    let state = match state {
        SwitchTo::On => Some(State::On),
        SwitchTo::Off => Some(State::Off),
        SwitchTo::OnDemand | SwitchTo::Always if kind.control != Control::SwitchOrOnDemand => {
            let [en, zh] = kind.noun;
            fail!(ArgsInvalid, "A {en} can only be on or off.", "{zh}只能开启或关闭。")
        }
        SwitchTo::OnDemand => Some(State::OnDemand),
        SwitchTo::Always => Some(State::Always),
        SwitchTo::Inherit => None,
    };
    let layer = layer.unwrap_or_default();
    let id = layer.id(tx)?;
    lock::require_unlocked(tx, &id)?;
    let members = ids.iter().filter(|_| kind.has_members).map(|holder| Tie::members(tx, kind, holder));
    let members = members.collect::<Result<Vec<_>>>()?.concat();
    let is_edit = Resolver::load(tx, &layer)?.scene().is_some();
    Layer::edit(tx, &layer, |layer| {
        ids.iter().filter(|_| is_edit && state.is_some()).for_each(|item| layer.writable().set(kind, item, None));
        members.iter().for_each(|(kind, member, _)| layer.writable().set(*kind, member, None));
    })?;
    // An edit that changes nothing is none. That of an item with members also speaks for them.
    let decide = |tx: &Tx| inventory::decide_each(tx, &Resolver::load(tx, &layer)?, kind, &ids);
    let as_they_are = (is_edit && !kind.has_members).then(|| decide(tx)).transpose()?;
    let is_same = |(_, now): &(&str, Decision)| Some(now.state) == state && !now.via_parent;
    let same: HashSet<_> = as_they_are.into_iter().flatten().filter(is_same).map(|(id, _)| id).collect();
    Layer::edit(tx, &layer, |layer| {
        ids.iter().filter(|id| !same.contains(id.as_str())).for_each(|item| layer.switch(kind, item, state))
    })?;

    let is_on = state.is_some_and(|state| state != State::Off);
    if is_on {
        lock::require_effect(tx, &layer, kind, &ids)?;
        bring_along(tx, &layer, kind, &ids)?;
    }
    let decided = decide(tx)?;
    if let Some((id, decision)) = decided.iter().find(|(_, now)| is_on && now.state == State::Off) {
        return Err(no_effect(kind, Tie::of(tx, kind, id)?, id, decision));
    }
    let states: Vec<_> = decided.iter().map(|(_, now)| now.state).collect();
    let Text { en: now_en, zh: now_zh } = match (state, states.iter().all(|it| *it == states[0]).then_some(states[0])) {
        (Some(_), Some(now)) | (Some(now), None) => words_for(now),
        (None, Some(now)) => Text::join(vec![text!("inherited, and so", "继承，现为"), words_for(now)], " ", ""),
        (None, None) => text!("inherited", "继承"),
    };
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("{names}: {now_en} {en}", "{names}：{now_zh}（{zh}）")))
}

pub fn switch_on(tx: &mut Tx, layer: LayerRef, kind: KindId, ids: Vec<String>) -> Result<Receipt> {
    set_switch(tx, SwitchSet { layer: Some(layer), kind, ids, state: SwitchTo::On })
}

/// Moves switches from a layer to the global one.
pub fn widen(tx: &mut Tx, args: SwitchSet) -> Result<Receipt> {
    set_switch(tx, SwitchSet { state: SwitchTo::Inherit, ..args.clone() })?;
    let receipt = set_switch(tx, SwitchSet { layer: None, ..args.clone() })?.summary;
    // A scene or a project in between may still say otherwise.
    let states = |tx: &Tx, layer: &LayerRef| {
        let decided = inventory::decide_each(tx, &Resolver::load(tx, layer)?, args.kind, &args.ids)?;
        Ok::<_, Error>(Vec::from_iter(decided.into_iter().map(|(_, now)| now.state)))
    };
    if states(tx, &LayerRef::default())? != states(tx, &args.layer.clone().unwrap_or_default())? {
        set_switch(tx, args)?;
    }
    Ok(tx.receipt_in(&LayerId::Global, receipt))
}

fn words_for(state: State) -> Text {
    match state {
        State::On => text!("on", "开启"),
        State::Off => text!("off", "关闭"),
        State::OnDemand => text!("on demand", "按需"),
        State::Always => text!("always loaded", "始终加载"),
    }
}

/// A source that is switched on brings those of its items that a scene's list leaves out.
fn bring_along(tx: &mut Tx, layer: &LayerRef, source: KindId, ids: &[String]) -> Result<()> {
    for kind in KindId::all().filter(|kind| kind.source == Some(source)) {
        let at = Resolver::load(tx, layer)?;
        let mut rows = kind.handler().rows(tx, &at)?;
        rows.retain(|row| {
            let own = at.decide(kind, &row.id, kind.default);
            ids.contains(&row.group) && own.state == State::Off && own.by_scene.is_some() && own.reason != Reason::Edit
        });
        Layer::edit(tx, layer, |layer| rows.iter().for_each(|row| layer.switch(kind, &row.id, Some(State::On))))?;
    }
    Ok(())
}

fn no_effect(kind: KindId, tie: Tie, id: &str, decision: &Decision) -> Error {
    if decision.reason == Reason::Block {
        return error!(
            SwitchBlocked,
            "\"{id}\" is blocked, or what it belongs to is. Unblock it in the Tools panel first.",
            "“{id}”或其所属项已被屏蔽。请先在“工具”面板中解除屏蔽。"
        );
    }
    let [en, zh] = kind.parent().or(tie.member.map(|member| member.holder.kind)).unwrap_or(SCENE).noun;
    error!(
        SwitchIdle,
        "\"{id}\" would stay off, as its {en} is off here. Switch that on first.",
        "“{id}”所属的{zh}在这里是关闭的，它仍会保持关闭。请先开启后者。"
    )
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SwitchBlock {
    kind: KindId,
    ids: Vec<String>,
    blocked: bool,
}

pub(super) fn set_block(tx: &mut Tx, SwitchBlock { kind, ids, blocked }: SwitchBlock) -> Result<Receipt> {
    let names = check_ids(kind, &ids)?;
    Layer::update(tx, &LayerId::Global, |global| {
        let blocks = global.blocks.entry(kind).or_default();
        match blocked {
            true => blocks.extend(ids),
            false => ids.iter().for_each(|id| _ = blocks.remove(id)),
        }
    })?;
    let summary = match blocked {
        true => text!("{names}: blocked", "{names}：已屏蔽"),
        false => text!("{names}: no longer blocked", "{names}：已解除屏蔽"),
    };
    Ok(tx.receipt_in(&LayerId::Global, summary))
}

/// Refuses ids that cannot name an item, and returns a short list of them for the receipt.
fn check_ids(kind: KindId, ids: &[String]) -> Result<String> {
    require_switch(kind)?;
    let is_malformed = |id: &&String| id.is_empty() || *id == EVERYTHING || (kind.owner.is_some() && !id.contains('/'));
    if let Some(id) = ids.iter().find(is_malformed).or(ids.is_empty().then_some(&String::new())) {
        let Text { en, zh } = match kind.owner.map(|owner| owner.noun) {
            Some([en, zh]) => text!("the {en}'s name, a slash and its own name", "“{zh}名称/自身名称”"),
            None => text!("a name", "名称"),
        };
        fail!(ArgsInvalid, "\"{id}\" is not an id. Give {en}.", "“{id}”不是有效的 id。请填写{zh}。");
    }
    Ok(some_of(ids, 3))
}

pub(super) fn require_switch(kind: KindId) -> Result<()> {
    let [en, zh] = kind.noun;
    if kind.has_switch() { Ok(()) } else { fail!(ArgsInvalid, "A {en} has no switch.", "{zh}没有开关。") }
}
