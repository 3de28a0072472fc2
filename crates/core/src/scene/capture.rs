//! Turning what a layer has on into a scene: all of it as a new one, or just its edits into the one it is in.

use super::entering::{SceneEnter, SceneLeave};
use super::{EVERYWHERE, Pick, Scene, saving};
use crate::memory;
use crate::prelude::*;
use crate::scope::inventory::{self, Item};
use crate::scope::{EVERYTHING, Layer, Opinion, PresetChoice, Reason};

pub(super) fn capture(tx: &mut Tx, SceneEnter { name, layer }: SceneEnter) -> Result<Receipt> {
    saving::require_new(tx, &name)?;
    let resolver = Resolver::load(tx, &layer.unwrap_or_default())?;
    let mut scene = Scene { preset: resolver.preset().map(|(name, _)| name.to_owned()), ..Scene::default() };
    for (kind, section) in scene.sections_mut() {
        let on = inventory::items(tx, &resolver, kind)?.into_iter().filter(|item| item.decision.state != State::Off);
        *section = Some(on.map(|item| Pick { state: Some(item.decision.state), ..Pick::named(item.id) }).collect());
    }
    for server in scene.mcp.iter_mut().flatten() {
        scene.notes.extend(resolver.note(&server.name).map(|note| (server.name.clone(), note.to_owned())));
        let other_tools = resolver.decide(Kind::McpTool, &format!("{}/{EVERYTHING}", server.name), State::On);
        server.tools = (other_tools.state == State::Off).then(Vec::new);
    }
    for id in resolver.named(Kind::McpTool) {
        let Some((server, tool)) = id.split_once('/') else { continue };
        if tool != EVERYTHING && scene.mcp.iter().flatten().any(|pick| pick.name == server) {
            scene.set(Kind::McpTool, id, resolver.decide(Kind::McpTool, id, State::On).state);
        }
    }

    let (present, on): (_, Vec<_>) = (resolver.scene(), memory::select(tx, &resolver)?.entries);
    if let Some((present, _)) = present {
        memory::copy(tx, on.iter().map(|entry| &entry.memory).filter(|memory| memory.scene() == present), &name)?;
    }
    for Item { id, decision: Decision { state, reason, .. }, .. } in inventory::items(tx, &resolver, Kind::Memory)? {
        let from = memory::scene_of(&id);
        if reason != Reason::Default && EVERYWHERE.contains(&from) {
            scene.set(Kind::Memory, &id, state);
        } else if state == State::OnDemand && present.is_some_and(|(present, _)| present == from) {
            scene.set(Kind::Memory, &id.replacen(from, &name, 1), state);
        }
    }
    saving::put(tx, &name, scene)?;
    Ok(tx.receipt(text!("Saved what is on as scene \"{name}\"", "已将当前配置保存为场景“{name}”")))
}

pub(super) fn keep(tx: &mut Tx, args: SceneLeave) -> Result<Receipt> {
    let id = args.layer.unwrap_or_default().id(tx)?;
    let taken = Layer::update(tx, &id, |layer| {
        let entered = layer.entered.as_mut()?;
        let edits = std::mem::take(&mut entered.edits);
        for (kind, ids) in &edits.released {
            ids.iter().for_each(|item| layer.switches.set(*kind, item, None));
        }
        Some((entered.scene.clone(), edits))
    })?;
    let Some((name, edits)) = taken else {
        let Text { en, zh } = id.phrase();
        fail!(
            "scene.not-entered",
            "No scene is entered {en}, so there are no edits to save.",
            "未进入任何场景（{zh}），没有可保存的改动。"
        );
    };
    let mut scene = super::require(tx, &name)?;
    // Servers come before their tools, as the kinds are in that order.
    for (kind, states) in edits.states {
        for (item, opinion) in states {
            scene.set(kind, &item, if let Opinion::Is(state) = opinion { state } else { State::On });
        }
    }
    scene.notes.extend(edits.notes);
    match edits.preset {
        Some(PresetChoice::Named(preset)) => scene.preset = Some(preset),
        Some(PresetChoice::Global) => scene.preset = None,
        None => {}
    }
    saving::put(tx, &name, scene)?;
    Ok(tx.receipt_in(&id, text!("Saved the edits into scene \"{name}\"", "已将改动存入场景“{name}”")))
}
