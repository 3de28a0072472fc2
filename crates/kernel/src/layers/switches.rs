//! One item's switches across all layers: dropped for a new item of the same name, and kept with a deleted one.

use std::hash::{BuildHasher, RandomState};

use super::{Layer, Opinion, Opinions, PinList, Respell, respell_name};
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
    if may_be_named(tx, id)? { clear(tx, id, |of, other| of == kind && other == id) } else { Ok(()) }
}

/// As [`forget`], for the parts of one kind that an earlier owner of this name had.
pub fn forget_parts(tx: &mut Tx, kind: KindId, owner: &str) -> Result<()> {
    let is_its = |of, id: &str| of == kind && id.split_once('/').is_some_and(|(name, _)| name == owner);
    if may_be_named(tx, owner)? { clear(tx, owner, is_its) } else { Ok(()) }
}

/// By the layers as this change found them. An import asks for each of its items, and they are read only once.
pub fn may_be_named(view: &View, name: &str) -> Result<bool> {
    struct Names(RandomState, HashSet<u64>);
    let names = view.once("", "", || {
        let (hasher, mut seen) = (RandomState::new(), HashSet::new());
        for kind in [Layer::KIND, PinList::KIND] {
            view.each_text(kind, |json| {
                let strings = json.split('"').filter(|text| !text.starts_with([':', '{', '}', ']']));
                let owners = strings.flat_map(|text| [Some(text), text.split_once('/').map(|(owner, _)| owner)]);
                seen.extend(owners.flatten().map(|text| hasher.hash_one(text)));
            })?;
        }
        Ok(Names(hasher, seen))
    })?;
    let is_plain = name.starts_with(char::is_alphanumeric) || name.starts_with('_');
    Ok(!is_plain || name.contains(['"', '\\']) || names.1.contains(&names.0.hash_one(name)))
}

/// Makes the matching items, which have this name or this owner, new to every layer, pinned ones too. Blocks stay.
pub fn clear(tx: &mut Tx, name: &str, matches: impl Fn(KindId, &str) -> bool) -> Result<()> {
    for (key, mut list) in tx.naming::<PinList>(name)? {
        list.states.retain(|id, _| !matches(list.kind, id));
        tx.put(&key, &list)?;
    }
    change_layers(tx, name, |layer| {
        layer.all_opinions().for_each(|opinions| withdraw(opinions, &matches));
        let Some(pin) = &mut layer.snapshot else { return };
        pin.known.iter_mut().for_each(|(kind, known)| known.retain(|id, _| !matches(*kind, id)));
        pin.shares.iter_mut().for_each(|share| share.without.retain(|id| !matches(share.kind, id)));
    })
}

/// The switches on a thing and its parts.
pub fn save(view: &View, subject: KindId, name: &str) -> Result<Vec<SavedSwitch>> {
    let mut saved = Vec::new();
    for (key, layer) in view.naming::<Layer>(name)? {
        let mut add = |kind: KindId, id: &String, place: Place| {
            if subject.rest(name, kind, id).is_some() {
                saved.push(SavedSwitch { layer: LayerId::from_key(&key), kind, id: id.clone(), place });
            }
        };
        layer.switches.each().for_each(|(kind, id, opinion)| add(kind, id, Place::Own(opinion)));
        if let Some(entered) = &layer.entered {
            let place = |opinion| Place::Edit { scene: entered.scene.clone(), opinion };
            entered.edits.each().for_each(|(kind, id, opinion)| add(kind, id, place(opinion)));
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
    change_layers(tx, name, |layer| {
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

fn withdraw(opinions: &mut Opinions, matches: impl Fn(KindId, &str) -> bool) {
    for (kind, states) in &mut opinions.states {
        states.retain(|id, _| !matches(*kind, id));
    }
}

pub(crate) fn change_layers(tx: &mut Tx, name: &str, change: impl Fn(&mut Layer)) -> Result<()> {
    for (key, before) in tx.naming::<Layer>(name)? {
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            Layer::update(tx, &LayerId::from_key(&key), |layer| *layer = after)?;
        }
    }
    Ok(())
}
