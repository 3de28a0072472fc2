//! All that the scene chip shows, in one answer: every open page asks again after each change.

use kernel::guards::lock;

use super::catalog::{self, Item};
use super::surfaces::Surfaces;
use crate::kinds::mcp::MCP;
use crate::kinds::persona::running::{self, Run};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![Op::task("chat.chip", "Returns what the scene chip shows, or null while it is switched off.", chip)]
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ChipInfo {
    scenes: Vec<Item>,
    /// It differs from every one of `scenes` if that scene is gone.
    scene: Option<String>,
    /// All that hold, in the order in which they were entered, and those of outer layers that decide the rest.
    entered: Vec<String>,
    beneath: Vec<String>,
    /// How many edits are unsaved.
    edits: usize,
    /// What the first message matched, while no scene is entered.
    suggestion: Option<String>,
    /// The personas that are at work for this conversation.
    runs: Vec<Run>,
    /// This layer is locked, or one around it.
    locked: bool,
    locked_in: Option<LayerId>,
    /// The lock is this layer's own, so its scene cannot change.
    is_fixed: bool,
    /// What is held back because Toolroom cannot tell what is on, and what to do.
    held_back: Option<Text>,
    /// The servers that are wanted here but have failed.
    down: Vec<String>,
    /// How many proposed notes wait for the user.
    proposals: usize,
}

fn chip(call: &Call, InLayer { layer }: InLayer) -> Result<Option<ChipInfo>> {
    let layer = layer.unwrap_or_default();
    let session = layer.session().unwrap_or_default();
    if let Some(problem) = crate::context::held_back::problem(call.room, Some(session)) {
        return Ok(Some(ChipInfo { held_back: Some(problem.message), ..ChipInfo::default() }));
    }
    if !call.read(Surfaces::load)?.chip {
        return Ok(None);
    }
    let here = call.read(|view| Resolver::load(view, &layer))?;
    let locked_in = call.read(|view| lock::nearest(view, &here))?;
    let servers = catalog::items(call, &layer, MCP).unwrap_or_default();
    let info = call.read(|view| kernel::operations::layers::get_layer(view, InLayer { layer: Some(layer.clone()) }))?;
    Ok(Some(ChipInfo {
        suggestion: crate::scene::suggestion::of(call.room, session).filter(|_| info.scenes.is_empty()),
        runs: running::of(call, session).unwrap_or_default(),
        entered: info.scenes,
        beneath: info.beneath,
        edits: info.edits,
        scenes: catalog::items(call, &layer, SCENE)?,
        scene: here.scene().map(|(name, _)| name.to_owned()),
        locked: locked_in.is_some(),
        is_fixed: locked_in == Some(here.layer),
        locked_in,
        held_back: None,
        proposals: call.read(crate::kinds::memory::proposals::waiting)?.len(),
        down: servers.into_iter().filter(|server| server.is_down).map(|server| server.id).collect(),
    }))
}
