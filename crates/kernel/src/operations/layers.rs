//! Operations on a layer: switches, blocks, pins and locks.

use base::text::some_of;

use crate::guards::lock;
use crate::items::inventory;
use crate::layers::{EVERYTHING, Layer, Tie};
use crate::names::{Control, Depth};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::write(
            "switch.set",
            "Switches items on, off, on demand or always loaded in a layer, or lets them inherit.",
            set_switch,
        ),
        Op::write("switch.block", "Turns items off everywhere, whatever any layer says, or lifts that.", set_block),
        Op::read("switch.list", "Lists a kind's items with their states in a layer.", list_switches),
        Op::write("layer.pin", "Freezes what a layer inherits, or lets it follow again.", set_pin),
        Op::write("layer.lock", "Pins a layer and refuses changes to its set and to what it uses.", set_lock)
            .irreversible(),
        Op::write("layer.unlock", "Lifts a lock. A model cannot.", unlock).irreversible().sensitive().passes_locks(),
        Op::read("layer.list", "Lists the layers that have a scene, a switch, a pin or a lock.", list_layers),
        Op::read("layer.get", "Tells a layer's scene, preset, pin and lock.", get_layer),
    ]
}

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
    let (state, verb) = match state {
        SwitchTo::On => (Some(State::On), text!("on", "开启")),
        SwitchTo::Off => (Some(State::Off), text!("off", "关闭")),
        SwitchTo::OnDemand | SwitchTo::Always if kind.control != Control::SwitchOrOnDemand => {
            let [en, zh] = kind.noun;
            fail!(ArgsInvalid, "A {en} can only be on or off.", "{zh}只能开启或关闭。")
        }
        SwitchTo::OnDemand => (Some(State::OnDemand), text!("on demand", "按需")),
        SwitchTo::Always => (Some(State::Always), text!("always loaded", "始终加载")),
        SwitchTo::Inherit => (None, text!("inherited", "继承")),
    };
    let layer = layer.unwrap_or_default();
    let id = layer.id(tx)?;
    lock::require_unlocked(tx, &id)?;
    let bundles = ids.iter().filter(|_| kind == BUNDLE).map(|bundle| Tie::members(tx, bundle));
    let members = bundles.collect::<Result<Vec<_>>>()?.concat();
    Layer::update(tx, &id, |layer| {
        ids.iter().for_each(|item| layer.switch(kind, item, state));
        members.iter().for_each(|(kind, member, _)| layer.writable().set(*kind, member, None));
    })?;
    if state.is_some_and(|state| state != State::Off) {
        lock::require_effect(tx, &layer, kind, &ids)?;
    }
    let (Text { en: verb_en, zh: verb_zh }, Text { en, zh }) = (verb, id.phrase());
    Ok(tx.receipt_in(&id, text!("{names}: {verb_en} {en}", "{names}：{verb_zh}（{zh}）")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct SwitchBlock {
    kind: KindId,
    ids: Vec<String>,
    blocked: bool,
}

fn set_block(tx: &mut Tx, SwitchBlock { kind, ids, blocked }: SwitchBlock) -> Result<Receipt> {
    let names = check_ids(kind, &ids)?;
    Layer::update(tx, &LayerId::Global, |global| {
        let blocks = global.blocks.entry(kind).or_default();
        for id in ids {
            if blocked {
                blocks.insert(id)
            } else {
                blocks.remove(&id)
            };
        }
    })?;
    let summary = match blocked {
        true => text!("{names}: off everywhere", "{names}：处处关闭"),
        false => text!("{names}: no longer off everywhere", "{names}：不再处处关闭"),
    };
    Ok(tx.receipt_in(&LayerId::Global, summary))
}

/// Refuses ids that cannot name an item, and returns a short list of them for the receipt.
fn check_ids(kind: KindId, ids: &[String]) -> Result<String> {
    require_switch(kind)?;
    let is_malformed = |id: &&String| id.is_empty() || *id == EVERYTHING || (kind.owner.is_some() && !id.contains('/'));
    if let Some(id) = ids.iter().find(is_malformed).or(ids.is_empty().then_some(&String::new())) {
        fail!(
            ArgsInvalid,
            "\"{id}\" is not an id. Give names; a tool is server/tool and a memory is scene/name.",
            "“{id}”不是有效的 id。请填写名称；工具写作 服务器/工具，记忆写作 场景/名称。"
        );
    }
    Ok(some_of(ids, 3))
}

fn require_switch(kind: KindId) -> Result<()> {
    let [en, zh] = kind.noun;
    if kind.has_switch() { Ok(()) } else { fail!(ArgsInvalid, "A {en} has no switch.", "{zh}没有开关。") }
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SwitchList {
    pub layer: Option<LayerRef>,
    pub kind: KindId,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
pub struct SwitchRow {
    pub id: String,
    #[serde(flatten)]
    pub decision: Decision,
}

pub fn list_switches(view: &View, args: SwitchList) -> Result<Page<SwitchRow>> {
    require_switch(args.kind)?;
    let items = args.kind.handler().items(view, &Resolver::load(view, &args.layer.unwrap_or_default())?)?;
    args.paging.cut(items.into_iter().map(|item| SwitchRow { id: item.id, decision: item.decision }).collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct LayerPin {
    layer: Option<LayerRef>,
    pinned: bool,
}

fn set_pin(tx: &mut Tx, LayerPin { layer, pinned }: LayerPin) -> Result<Receipt> {
    let layer = layer.unwrap_or_default();
    let id = layer.id(tx)?;
    let Text { en, zh } = id.phrase();
    if pinned {
        inventory::pin(tx, &layer)?;
        return Ok(tx.receipt_in(&id, text!("Pinned the set-up {en}", "已固定配置（{zh}）")));
    }
    Layer::update(tx, &id, |layer| layer.snapshot = None)?;
    Ok(tx.receipt_in(&id, text!("Unpinned the set-up {en}", "已取消固定配置（{zh}）")))
}

pub fn set_lock(tx: &mut Tx, args: InLayer) -> Result<Receipt> {
    let id = lock::engage(tx, &args.layer.unwrap_or_default())?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Locked the set-up {en}", "已锁定配置（{zh}）")))
}

pub fn unlock(tx: &mut Tx, args: InLayer) -> Result<Receipt> {
    let id = args.layer.unwrap_or_default().id(tx)?;
    lock::release(tx, &id)?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Unlocked the set-up {en}", "已解锁配置（{zh}）")))
}

#[derive(Serialize, TS)]
struct LayerRow {
    layer: LayerId,
    scene: Option<String>,
    pinned: bool,
    locked: bool,
}

fn list_layers(view: &View, paging: Paging) -> Result<Page<LayerRow>> {
    let row = |(key, layer): (String, Layer)| LayerRow {
        layer: LayerId::from_key(&key),
        scene: layer.held_scene().map(str::to_owned),
        pinned: layer.snapshot.is_some(),
        locked: layer.locked,
    };
    paging.cut(view.all()?.into_iter().map(row).collect())
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LayerInfo {
    layer: LayerId,
    pub scene: Option<String>,
    /// The layer that entered the scene.
    scene_in: Option<LayerId>,
    /// How many things were changed here since the scene was entered.
    edits: usize,
    preset: Option<String>,
    detached: bool,
    pinned: bool,
    locked: bool,
    /// The nearest locked layer, from this one outwards. Nothing is on here that is off there.
    locked_in: Option<LayerId>,
    /// It is deeper than the Scope setting, so what it holds has no effect for now.
    dormant: bool,
    scope: Depth,
    /// The layer of its project, and the scene under which that project's memories are listed.
    project: Option<LayerId>,
    project_scene: Option<String>,
}

pub fn get_layer(view: &View, args: InLayer) -> Result<LayerInfo> {
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let (record, scope) = (Layer::load(view, &resolver.layer)?, view.settings()?.scope);
    Ok(LayerInfo {
        scene: resolver.scene().map(|(name, _)| name.to_owned()),
        scene_in: resolver.scene().map(|(_, layer)| layer.clone()),
        preset: resolver.preset().map(|(name, _)| name.to_owned()),
        edits: record.entered.map_or(0, |entered| entered.edits.len()),
        detached: record.detached,
        pinned: record.snapshot.is_some(),
        locked: record.locked,
        locked_in: lock::nearest(view, &resolver)?,
        dormant: resolver.layer.depth() > scope,
        scope,
        project: resolver.project.as_ref().map(|(path, _)| LayerId::Workspace(crate::layers::workspace_key(path))),
        project_scene: resolver.project_key().map(str::to_owned),
        layer: resolver.layer,
    })
}
