//! Turning what a layer has on into a scene: all of it as a new one, or just its edits into the one it is in.

use base::text::name::{fold, numbered};
use kernel::items::scenes;
use kernel::layers::{EVERYTHING, Pick, Reason};
use kernel::operations::choosing::set_choice;

use super::saving;
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SceneCapture {
    name: String,
    layer: Option<LayerRef>,
}

pub fn capture(tx: &mut Tx, SceneCapture { name, layer }: SceneCapture) -> Result<Receipt> {
    saving::require_new(tx, &name)?;
    let resolver = Resolver::load(tx, &layer.unwrap_or_default())?;
    let mut scene = Scene { chosen: resolver.chosen(), ..Scene::default() };
    for kind in KindId::all().filter(|kind| kind.scene_field.is_some()) {
        take_section(tx, &resolver, kind, &mut scene)?;
    }
    for library in scenes::libraries() {
        let (kind, mut taken) = (library.id(), HashSet::new());
        for Item { id, decision: Decision { state, reason, .. }, .. } in library.items(tx, &resolver)? {
            let from = kernel::layers::root_of(&id);
            if reason != Reason::Default && scenes::is_stand_in(from) && resolver.is_in_effect(kind, &id) {
                scene.set(kind, &id, state);
            } else if state != State::Off && resolver.scenes().any(|(present, _)| present == from) {
                // Several of the layer's scenes may have an item of this name.
                let wanted = format!("{name}{}", &id[from.len()..]);
                let copy = numbered(&wanted, kind.max_name).find(|it| taken.insert(fold(it))).unwrap_or_default();
                saving::copy_item(tx, library, &id, &copy)?;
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

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SceneKeep {
    layer: Option<LayerRef>,
    /// Which scene, if the layer is in several.
    name: Option<String>,
}

/// Nothing that is in effect changes: an edit that the scene cannot hold alone stays an edit.
pub fn keep(tx: &mut Tx, SceneKeep { layer, name }: SceneKeep) -> Result<Receipt> {
    let layer = layer.unwrap_or_default();
    let before = Resolver::load(tx, &layer)?.without_ceiling().without_blocks();
    let (now, Text { en, zh }) = (Vec::from_iter(before.scenes().map(|(name, _)| name)), before.layer.phrase());
    let name = match (name, &now[..]) {
        (Some(name), _) if now.contains(&&*name) => name,
        (None, [only]) => only.to_string(),
        (None, [_, _, ..]) => {
            let all = now.join(", ");
            fail!(SceneSeveral, "Name the scene to save into: {all}.", "请指定要存入的场景：{all}。")
        }
        _ => fail!(
            SceneNotEntered,
            "No such scene is entered {en}, so there are no edits to save.",
            "未进入该场景（{zh}），没有可保存的改动。"
        ),
    };
    let edits = Layer::edit(tx, &layer, |layer| {
        let edits = std::mem::take(layer.writable());
        layer.switches.release(&edits);
        edits
    })?;
    let mut scene = scenes::require(tx, &name)?;
    // Servers come before their tools, as the kinds are in that order.
    for (kind, states) in &edits.states {
        for (item, opinion) in states {
            scene.set(*kind, item, opinion.state());
        }
    }
    scene.notes.extend(edits.notes);
    scene.chosen.0.retain(|kind, _| !edits.choices.contains_key(kind));
    scene.chosen.0.extend(edits.choices.iter().filter_map(|(kind, choice)| Some((*kind, choice.name()?.to_owned()))));
    scenes::put(tx, &name, scene)?;

    let (mut kept, after) =
        (Vec::new(), |tx: &Tx| Ok::<_, Error>(Resolver::load(tx, &layer)?.without_ceiling().without_blocks()));
    for (kind, choice) in edits.choices {
        if after(tx)?.choice(kind) != before.choice(kind) {
            set_choice(tx, &layer, kind, Some(choice))?;
            kept.push(kind.unchosen.unwrap_or(kind.key).to_owned());
        }
    }
    // An item follows its source, so sources come first.
    let mut kinds = Vec::from_iter(KindId::switched());
    kinds.sort_by_key(|kind| kind.source.is_some());
    for kind in kinds {
        let now = after(tx)?;
        if now.fingerprint(kind) == before.fingerprint(kind) {
            continue;
        }
        let states = |at: &Resolver| {
            Ok::<_, Error>(BTreeMap::from_iter(
                kind.handler().items(tx, at)?.into_iter().map(|it| (it.id, it.decision.state)),
            ))
        };
        let (mut were, are) = (states(&before)?, states(&now)?);
        were.retain(|id, state| are.get(id) != Some(state));
        // A tool that is not known yet, or that is off with its server for now, must keep its switch too.
        let own = |at: &Resolver, id: &str| at.decide(kind, id, State::On).state;
        let edited = edits.states.get(&kind).into_iter().flat_map(BTreeMap::keys).filter(|_| kind.is_part());
        were.extend(edited.filter(|id| own(&before, id) != own(&now, id)).map(|id| (id.clone(), own(&before, id))));
        Layer::edit(tx, &layer, |layer| were.iter().for_each(|(id, state)| layer.switch(kind, id, Some(*state))))?;
        kept.extend(were.into_keys());
    }
    let summary = match base::text::some_of(&kept, 5) {
        kept if kept.is_empty() => text!("Saved the edits into scene \"{name}\"", "已将改动存入场景“{name}”"),
        kept => text!(
            "Saved the edits into scene \"{name}\". Something else here would overrule it, so these stay edits too: {kept}",
            "已将改动存入场景“{name}”。以下各项会被这里的其他设置覆盖，因此仍保留为改动：{kept}"
        ),
    };
    Ok(tx.receipt_in(&before.layer, summary))
}
