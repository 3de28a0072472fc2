//! What entering a scene would change, worked out by the resolver itself.

use std::collections::{BTreeMap, BTreeSet};

use super::entering::SceneEnter;
use super::listing::Stock;
use crate::memory;
use crate::prelude::*;
use crate::scope::{Layer, inventory};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct ScenePreview {
    layer: LayerId,
    changes: Vec<SceneChange>,
    preset_before: Option<String>,
    preset_after: Option<String>,
    /// What the scene names that does not exist.
    missing: Vec<String>,
    /// Edits made in the layer's present scene, which entering another drops.
    dropped_edits: usize,
    locked: bool,
}

#[derive(Serialize, TS)]
struct SceneChange {
    kind: Kind,
    id: String,
    from: State,
    to: State,
}

pub(super) fn preview(view: &View, SceneEnter { name, layer }: SceneEnter) -> Result<ScenePreview> {
    let (scene, layer) = (super::require(view, &name)?, layer.unwrap_or_default());
    let before = Resolver::load(view, &layer)?;
    let after = Resolver::supposing(view, &layer, |layer| layer.enter(&name))?;
    let mut changes: Vec<SceneChange> = Vec::new();
    for kind in Kind::ALL {
        let (old, new) = (states(view, &before, kind)?, states(view, &after, kind)?);
        for id in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let [from, to] = [&old, &new].map(|states| states.get(id).copied().unwrap_or(State::Off));
            // A tool that just goes along with its server needs no line of its own.
            let follows_server = |server: &SceneChange| {
                server.kind == Kind::Mcp
                    && (server.from, server.to) == (from, to)
                    && id.split_once('/').is_some_and(|(of, _)| of == server.id)
            };
            if from != to && !(kind == Kind::McpTool && changes.iter().any(follows_server)) {
                changes.push(SceneChange { kind, id: id.clone(), from, to });
            }
        }
    }
    let record = Layer::load(view, &before.layer)?;
    let preset = |resolver: &Resolver| resolver.preset().map(|(name, _)| name.to_owned());
    Ok(ScenePreview {
        changes,
        preset_before: preset(&before),
        preset_after: preset(&after),
        dropped_edits: record.entered.filter(|entered| entered.scene != name).map_or(0, |entered| entered.edits.len()),
        locked: record.locked,
        missing: Stock::new(view, after).lacks(&scene)?,
        layer: before.layer,
    })
}

fn states(view: &View, resolver: &Resolver, kind: Kind) -> Result<BTreeMap<String, State>> {
    Ok(match kind {
        Kind::Memory => {
            let sent = memory::select(view, resolver)?.entries.into_iter().filter(|entry| !entry.is_skipped);
            sent.map(|entry| (entry.memory.id, entry.decision.state)).collect()
        }
        _ => inventory::items(view, resolver, kind)?.into_iter().map(|item| (item.id, item.decision.state)).collect(),
    })
}
