//! All that the scene chip shows, in one answer: every open page asks again after each change.

use super::catalog::{self, ChatLayer, Item, ItemKind};
use super::surfaces::Surfaces;
use crate::prelude::*;
use crate::scope::lock;

pub(super) fn ops() -> Vec<Op> {
    vec![Op::task("chat.chip", "Returns what the scene chip shows, or null while it is switched off.", chip)]
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ChipInfo {
    scenes: Vec<Item>,
    /// It differs from every one of `scenes` if that scene is gone.
    scene: Option<String>,
    /// This layer is locked, or one around it.
    locked: bool,
    locked_in: Option<LayerId>,
    /// The lock is this layer's own, so its scene cannot change.
    is_fixed: bool,
    /// What is held back because Toolroom cannot tell what is on, and what to do.
    held_back: Option<Text>,
    /// The servers that are wanted here but have failed.
    down: Vec<String>,
}

fn chip(call: &Call, ChatLayer { layer }: ChatLayer) -> Result<Option<ChipInfo>> {
    let layer = layer.unwrap_or_default();
    let place = layer.parsed()?;
    if let Some(problem) = crate::host::health::held_back(call.room, Some(place.session().unwrap_or_default())) {
        return Ok(Some(ChipInfo { held_back: Some(problem.message), ..ChipInfo::default() }));
    }
    if !call.read(Surfaces::load)?.chip {
        return Ok(None);
    }
    let (id, locked_in) =
        call.read(|view| Ok((place.id(view)?, lock::nearest(view, &Resolver::load(view, &place)?)?)))?;
    let servers = catalog::items(call, &layer, ItemKind::Mcp).unwrap_or_default();
    Ok(Some(ChipInfo {
        scenes: catalog::items(call, &layer, ItemKind::Scene)?,
        scene: catalog::current_scene(call, &layer)?,
        locked: locked_in.is_some(),
        is_fixed: locked_in == Some(id),
        locked_in,
        held_back: None,
        down: servers.into_iter().filter(|server| server.is_down).map(|server| server.id).collect(),
    }))
}
