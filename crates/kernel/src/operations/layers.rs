//! Operations on a layer: switches, blocks, pins and locks.

pub use super::switching::{SwitchSet, SwitchTo, set_switch};
use super::switching::{require_switch, set_block};

use crate::guards::lock;
use crate::items::inventory;
use crate::layers::{Chosen, Layer};
use crate::names::Depth;
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::write(
            "switch.set",
            "Switches items on, off, on demand or always loaded in a layer, or lets them inherit.",
            set_switch,
        ),
        Op::write("switch.widen", "Sets switches everywhere, in place of a layer's own.", super::switching::widen),
        Op::write(
            "switch.block",
            "Blocks items, so that they are off whatever any layer says, or lifts that.",
            set_block,
        ),
        Op::read("switch.list", "Lists a kind's items with their states in a layer.", list_switches),
        Op::write("layer.pin", "Freezes what a layer inherits, or lets it follow again.", set_pin),
        Op::write("layer.lock", "Pins a layer and refuses changes to its set and to what it uses.", set_lock)
            .irreversible(),
        Op::write("layer.unlock", "Lifts a lock. A model cannot.", unlock).irreversible().sensitive().passes_locks(),
        Op::read("layer.list", "Lists the layers that have a scene, a switch, a pin or a lock.", list_layers),
        Op::read("layer.get", "Tells a layer's scene, preset, pin and lock.", get_layer),
    ]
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
        scene: layer.held_scenes().first().map(|name| name.to_string()),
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
    /// All that hold here, in the order in which they were entered. `scene` is the last.
    pub scenes: Vec<String>,
    /// The scenes of outer layers that decide only what these leave alone.
    pub beneath: Vec<String>,
    /// The layer that entered the scene.
    scene_in: Option<LayerId>,
    /// How many things were changed here since the scene was entered.
    pub edits: usize,
    #[serde(flatten)]
    chosen: Chosen,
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
    let entered = record.entered.filter(|it| resolver.scenes().any(|(name, _)| name == it.scene));
    Ok(LayerInfo {
        scene: resolver.scene().map(|(name, _)| name.to_owned()),
        scenes: resolver.scenes_as_entered().map(String::from).collect(),
        beneath: resolver.scenes_beneath().into_iter().map(String::from).collect(),
        scene_in: resolver.scene().map(|(_, layer)| layer.clone()),
        chosen: resolver.chosen(),
        edits: entered.map_or(0, |entered| entered.edits.len()),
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
