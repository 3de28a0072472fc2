//! Keeping switches, scenes and pins in step when an item is renamed or made anew.

use std::collections::BTreeMap;

use super::{Layer, Opinions, PresetChoice};
use crate::prelude::*;
use crate::scene::Scene;

/// Carries every switch, block, pin and scene entry over to an item's new id. A server takes its tools and notes.
pub fn rename(tx: &mut Tx, kind: Kind, from: &str, to: &str) -> Result<()> {
    let renamed = |of: Kind, id: &str| match id.split_once('/') {
        Some((server, tool)) if (kind, of) == (Kind::Mcp, Kind::McpTool) && server == from => {
            Some(format!("{to}/{tool}"))
        }
        _ => (of == kind && id == from).then(|| to.to_owned()),
    };
    each_layer(tx, |layer| {
        for (of, ids) in &mut layer.blocks {
            *ids = ids.iter().map(|id| renamed(*of, id).unwrap_or_else(|| id.clone())).collect();
        }
        for (of, known) in layer.snapshot.iter_mut().flat_map(|snapshot| &mut snapshot.known) {
            rename_keys(known, |id| renamed(*of, id));
        }
        for opinions in all_opinions(layer) {
            rename_keys(&mut opinions.notes, |id| renamed(Kind::Mcp, id));
            for (of, states) in &mut opinions.states {
                rename_keys(states, |id| renamed(*of, id));
            }
        }
    })?;
    each_scene(tx, |scene| {
        rename_keys(&mut scene.notes, |id| renamed(Kind::Mcp, id));
        let picks = scene.section_mut(kind).into_iter().flatten();
        picks.filter(|pick| pick.name == from).for_each(|pick| pick.name = to.to_owned());
    })
}

pub fn rename_preset(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    each_layer(tx, |layer| {
        let choices = all_opinions(layer).filter_map(|opinions| opinions.preset.as_mut());
        let old = PresetChoice::Named(from.to_owned());
        choices.filter(|choice| **choice == old).for_each(|choice| *choice = PresetChoice::Named(to.to_owned()));
    })?;
    each_scene(tx, |scene| scene.preset.iter_mut().filter(|name| *name == from).for_each(|name| *name = to.into()))
}

pub fn rename_scene(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    each_layer(tx, |layer| {
        let frozen = layer.snapshot.iter_mut().flat_map(|pin| &mut pin.tiers).filter_map(|tier| tier.scene.as_mut());
        let names = frozen.chain(layer.entered.as_mut().map(|entered| &mut entered.scene));
        names.filter(|name| *name == from).for_each(|name| *name = to.to_owned());
    })
}

/// Drops the switches that an earlier item of this id left behind, so that a new one starts at its default.
pub fn forget(tx: &mut Tx, kind: Kind, id: &str) -> Result<()> {
    each_layer(tx, |layer| {
        all_opinions(layer).for_each(|opinions| opinions.set(kind, id, None));
        layer.snapshot.as_mut().and_then(|pin| pin.known.get_mut(&kind)).map(|known| known.remove(id));
    })
}

fn each_layer(tx: &mut Tx, change: impl Fn(&mut Layer)) -> Result<()> {
    tx.keys::<Layer>()?.iter().try_for_each(|key| Layer::update(tx, &LayerId::from_key(key), &change))
}

fn each_scene(tx: &mut Tx, change: impl Fn(&mut Scene)) -> Result<()> {
    for (name, mut scene) in tx.all::<Scene>()? {
        change(&mut scene);
        tx.put(&name, &scene)?;
    }
    Ok(())
}

fn all_opinions(layer: &mut Layer) -> impl Iterator<Item = &mut Opinions> {
    let frozen = layer.snapshot.iter_mut().flat_map(|pin| &mut pin.tiers).map(|tier| &mut tier.opinions);
    frozen.chain(layer.entered.as_mut().map(|entered| &mut entered.edits)).chain([&mut layer.switches])
}

fn rename_keys<V>(map: &mut BTreeMap<String, V>, renamed: impl Fn(&str) -> Option<String>) {
    let moves: Vec<_> = map.keys().filter_map(|key| Some((key.clone(), renamed(key)?))).collect();
    for (from, to) in moves {
        map.remove(&from).map(|value| map.insert(to, value));
    }
}
