//! All that the scene chip shows, in one answer: every open page asks again after each change.

use super::catalog::{self, ChatLayer, Item, ItemKind};
use super::surfaces::Surfaces;
use crate::prelude::*;
use crate::scope::Layer;

pub(super) fn ops() -> Vec<Op> {
    vec![Op::task("chat.chip", "Returns what the scene chip shows, or null while it is switched off.", chip)]
}

#[derive(Serialize, TS)]
struct ChipInfo {
    scenes: Vec<Item>,
    /// It differs from every one of `scenes` if that scene is gone.
    scene: Option<String>,
    locked: bool,
    /// The servers that are wanted here but have failed.
    down: Vec<String>,
}

fn chip(call: &Call, ChatLayer { layer }: ChatLayer) -> Result<Option<ChipInfo>> {
    let layer = layer.unwrap_or_default();
    if !call.read(Surfaces::load)?.chip {
        return Ok(None);
    }
    let servers = catalog::items(call, &layer, ItemKind::Mcp).unwrap_or_default();
    Ok(Some(ChipInfo {
        scenes: catalog::items(call, &layer, ItemKind::Scene)?,
        scene: catalog::current_scene(call, &layer)?,
        locked: call.read(|view| Ok(Layer::load(view, &layer.parsed()?.id(view)?)?.locked))?,
        down: servers.into_iter().filter(|server| server.is_down).map(|server| server.id).collect(),
    }))
}
