//! Turning what a layer has on into a scene: all of it as a new one, or just its edits into the one it is in.

use kernel::items::scenes;
use kernel::layers::{EVERYTHING, Opinion, Pick, PresetChoice, Reason};

use super::entering::SceneEnter;
use super::saving;
use crate::prelude::*;

pub fn capture(tx: &mut Tx, SceneEnter { name, layer }: SceneEnter) -> Result<Receipt> {
    saving::require_new(tx, &name)?;
    let resolver = Resolver::load(tx, &layer.unwrap_or_default())?;
    let mut scene = Scene { preset: resolver.preset().map(|(name, _)| name.to_owned()), ..Scene::default() };
    for kind in KindId::all().filter(|kind| kind.scene_field.is_some()) {
        take_section(tx, &resolver, kind, &mut scene)?;
    }
    for library in scenes::libraries() {
        let (kind, present) = (library.id(), resolver.scene().map(|(present, _)| present));
        for Item { id, decision: Decision { state, reason, .. }, .. } in library.items(tx, &resolver)? {
            let from = id.split('/').next().unwrap_or_default();
            if reason != Reason::Default && scenes::is_stand_in(from) && resolver.is_in_effect(kind, &id) {
                scene.set(kind, &id, state);
            } else if state != State::Off && present == Some(from) {
                let copy = saving::copy_item(tx, library, &id, &name)?;
                (state != kind.default).then(|| scene.set(kind, &copy, state));
            }
        }
    }
    scenes::put(tx, &name, scene)?;
    Ok(tx.receipt(text!("Saved what is on as scene \"{name}\"", "已将当前配置保存为场景“{name}”")))
}

/// Lists what is on of one kind, with the notes on it and the switches of its parts.
fn take_section(view: &View, resolver: &Resolver, kind: KindId, scene: &mut Scene) -> Result<()> {
    let on: Vec<_> =
        kind.handler().items(view, resolver)?.into_iter().filter(|item| item.decision.state != State::Off).collect();
    let state_of = |part, id: &str| resolver.decide(part, id, State::On).state;
    let pick = |item: &Item| {
        let has_list =
            kind.part().is_some_and(|part| state_of(part, &format!("{}/{EVERYTHING}", item.id)) == State::Off);
        Pick { name: item.id.clone(), state: Some(item.decision.state), tools: has_list.then(Vec::new) }
    };
    scene.sections.0.insert(kind, on.iter().map(pick).collect());
    let note = |item: &Item| Some((item.id.clone(), resolver.note(&item.id).filter(|_| kind.has_notes)?.to_owned()));
    scene.notes.extend(on.iter().filter_map(note));
    for (part, id) in kind.parts().flat_map(|part| resolver.named(part).into_iter().map(move |id| (part, id))) {
        let is_the_list = |own| own == EVERYTHING && kind.part() == Some(part);
        if id.split_once('/').is_some_and(|(owner, own)| !is_the_list(own) && on.iter().any(|item| item.id == owner)) {
            scene.set(part, id, state_of(part, id));
        }
    }
    Ok(())
}

pub fn keep(tx: &mut Tx, args: InLayer) -> Result<Receipt> {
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
            SceneNotEntered,
            "No scene is entered {en}, so there are no edits to save.",
            "未进入任何场景（{zh}），没有可保存的改动。"
        );
    };
    let mut scene = scenes::require(tx, &name)?;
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
    scenes::put(tx, &name, scene)?;
    Ok(tx.receipt_in(&id, text!("Saved the edits into scene \"{name}\"", "已将改动存入场景“{name}”")))
}
