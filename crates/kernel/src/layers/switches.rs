//! One item's switches across all layers: dropped for a new item of the same name, and kept with a deleted one.

use super::{Layer, Opinion, Opinions, Respell, respell_name};
use crate::prelude::*;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SavedSwitch {
    layer: LayerId,
    kind: KindId,
    id: String,
    place: Place,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Own(Opinion),
    /// It holds only for as long as the layer stays in that scene.
    Edit {
        scene: String,
        opinion: Opinion,
    },
    Block,
}

impl SavedSwitch {
    pub fn respell(&mut self, respell: Respell) {
        respell_name(&mut self.id, self.kind, respell);
        if let Place::Edit { scene, .. } = &mut self.place {
            respell_name(scene, SCENE, respell);
        }
    }
}

/// Drops the switches that an earlier item of this id left behind, so that a new one starts at its default.
pub fn forget(tx: &mut Tx, kind: KindId, id: &str) -> Result<()> {
    super::Tie::default().store(tx, kind, id)?;
    let is_named = !tx.keys_holding(Layer::KIND, &serde_json::to_string(id)?)?.is_empty();
    if is_named { clear(tx, |of, other| of == kind && other == id) } else { Ok(()) }
}

/// As [`forget`], for the parts of one kind that an earlier owner of this name had.
pub fn forget_parts(tx: &mut Tx, kind: KindId, owner: &str) -> Result<()> {
    let is_named = !tx.keys_holding(Layer::KIND, &serde_json::to_string(&kind)?)?.is_empty();
    let is_its = |of, id: &str| of == kind && id.split_once('/').is_some_and(|(name, _)| name == owner);
    if is_named { clear(tx, is_its) } else { Ok(()) }
}

/// Makes the matching items new to every layer, pinned ones too. Blocks stay.
pub fn clear(tx: &mut Tx, matches: impl Fn(KindId, &str) -> bool) -> Result<()> {
    change_layers(tx, |layer| {
        layer.all_opinions().for_each(|opinions| withdraw(opinions, &matches));
        for (kind, known) in layer.snapshot.iter_mut().flat_map(|pin| &mut pin.known) {
            known.retain(|id, _| !matches(*kind, id));
        }
    })
}

/// The switches on a thing and its parts.
pub fn save(view: &View, subject: KindId, name: &str) -> Result<Vec<SavedSwitch>> {
    let mut saved = Vec::new();
    for (key, layer) in view.all::<Layer>()? {
        let mut add = |kind: KindId, id: &String, place: Place| {
            if subject.rest(name, kind, id).is_some() {
                saved.push(SavedSwitch { layer: LayerId::from_key(&key), kind, id: id.clone(), place });
            }
        };
        each(&layer.switches).for_each(|(kind, id, opinion)| add(kind, id, Place::Own(opinion)));
        if let Some(entered) = &layer.entered {
            let place = |opinion| Place::Edit { scene: entered.scene.clone(), opinion };
            each(&entered.edits).for_each(|(kind, id, opinion)| add(kind, id, place(opinion)));
        }
        for (kind, ids) in &layer.blocks {
            ids.iter().for_each(|id| add(*kind, id, Place::Block));
        }
    }
    Ok(saved)
}

/// Puts saved switches in the place of those that the name has now.
pub fn put_back(tx: &mut Tx, subject: KindId, name: &str, saved: Vec<SavedSwitch>) -> Result<()> {
    let matches = |kind, id: &str| subject.rest(name, kind, id).is_some();
    change_layers(tx, |layer| {
        withdraw(&mut layer.switches, matches);
        layer.entered.iter_mut().for_each(|entered| withdraw(&mut entered.edits, matches));
    })?;
    for SavedSwitch { layer, kind, id, place } in saved {
        Layer::update(tx, &layer, |layer| match (place, &mut layer.entered) {
            (Place::Own(opinion), _) => layer.switches.set(kind, &id, Some(opinion)),
            (Place::Edit { scene, opinion }, Some(entered)) if entered.scene == scene => {
                entered.edits.set(kind, &id, Some(opinion));
            }
            (Place::Edit { .. }, _) => {}
            (Place::Block, _) => drop(layer.blocks.entry(kind).or_default().insert(id)),
        })?;
    }
    Ok(())
}

fn each(opinions: &Opinions) -> impl Iterator<Item = (KindId, &String, Opinion)> {
    opinions.states.iter().flat_map(|(kind, states)| states.iter().map(|(id, opinion)| (*kind, id, *opinion)))
}

fn withdraw(opinions: &mut Opinions, matches: impl Fn(KindId, &str) -> bool) {
    for (kind, states) in &mut opinions.states {
        states.retain(|id, _| !matches(*kind, id));
    }
}

fn change_layers(tx: &mut Tx, change: impl Fn(&mut Layer)) -> Result<()> {
    for (key, before) in tx.all::<Layer>()? {
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            Layer::update(tx, &LayerId::from_key(&key), |layer| *layer = after)?;
        }
    }
    Ok(())
}
