//! Giving new spellings to all the names in a layer or a scene.

use super::{Choice, Layer, Pick, PinList, Scene};
use crate::prelude::*;

/// Gives a reference's new spelling, or `None` to leave it.
pub type Respell<'a> = &'a dyn Fn(KindId, &str) -> Option<String>;

impl Layer {
    pub fn respell(&mut self, respell: Respell) {
        respell_sets(&mut self.blocks, respell);
        if let Some(pin) = &mut self.snapshot {
            pin.known.iter_mut().for_each(|(kind, known)| respell_keys(known, *kind, respell));
            for share in &mut pin.shares {
                respell_set(&mut share.without, share.kind, respell);
            }
            pin.tiers.iter_mut().flat_map(|tier| &mut tier.scene).for_each(|name| respell_name(name, SCENE, respell));
        }
        let entered = self.entered.iter_mut().flat_map(|it| it.earlier.iter_mut().chain([&mut it.scene]));
        entered.for_each(|name| respell_name(name, SCENE, respell));
        for opinions in self.all_opinions() {
            opinions.states.iter_mut().for_each(|(kind, states)| respell_keys(states, *kind, respell));
            respell_sets(&mut opinions.released, respell);
            respell_notes(&mut opinions.notes, respell);
            for (kind, choice) in &mut opinions.choices {
                let Choice::Named(name) = choice else { continue };
                respell_name(name, *kind, respell);
            }
        }
    }
}

impl PinList {
    pub fn respell(&mut self, respell: Respell) {
        respell_keys(&mut self.states, self.kind, respell);
    }
}

impl Scene {
    pub fn respell(&mut self, respell: Respell) {
        self.overrides.iter_mut().for_each(|(kind, states)| respell_keys(states, *kind, respell));
        respell_notes(&mut self.notes, respell);
        self.chosen.0.iter_mut().for_each(|(kind, name)| respell_name(name, *kind, respell));
        for (kind, picks) in &mut self.sections.0 {
            let spellings: Vec<_> = picks.iter().map(|pick| respell(*kind, &pick.name)).collect();
            // What had a name before it was given to something else is gone.
            let kept = |(pick, new): (Pick, &Option<String>)| match new.clone() {
                Some(name) => Some(Pick { name, ..pick }),
                None => spellings.iter().flatten().all(|name| *name != pick.name).then_some(pick),
            };
            *picks = picks.drain(..).zip(&spellings).filter_map(kept).collect();
        }
    }
}

pub fn respell_name(name: &mut String, kind: KindId, respell: Respell) {
    if let Some(new) = respell(kind, name) {
        *name = new;
    }
}

fn respell_notes(notes: &mut BTreeMap<String, String>, respell: Respell) {
    KindId::all().filter(|kind| kind.has_notes).for_each(|kind| respell_keys(notes, kind, respell));
}

fn respell_sets(sets: &mut BTreeMap<KindId, BTreeSet<String>>, respell: Respell) {
    sets.iter_mut().for_each(|(kind, ids)| respell_set(ids, *kind, respell));
}

fn respell_set(ids: &mut BTreeSet<String>, kind: KindId, respell: Respell) {
    *ids = std::mem::take(ids).into_iter().map(|id| respell(kind, &id).unwrap_or(id)).collect();
}

pub fn respell_keys<V>(map: &mut BTreeMap<String, V>, kind: KindId, respell: Respell) {
    let moves: Vec<_> = map.keys().filter_map(|key| Some((respell(kind, key)?, key.clone()))).collect();
    let moved: Vec<_> = moves.into_iter().filter_map(|(to, from)| Some((to, map.remove(&from)?))).collect();
    map.extend(moved);
}
