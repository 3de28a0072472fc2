//! The whole toolroom as a pack: every item, every layer and the settings. History, the bin and the token stay.

use base::archive::File;
use kernel::audience::Injection;
use kernel::items::{Carried, scenes};
use kernel::layers::Opinion;
use kernel::settings::Settings;

use super::export::Gatherer;
use super::manifest::{Manifest, PackKind};
use crate::context::allowance::Budget;
use crate::prelude::*;
use crate::transfer::import::{Bundle, merge_layer};

fn preferences() -> impl Iterator<Item = Carried> {
    let own = [Carried::of::<Settings>(), Carried::of::<Injection>(), Carried::of::<Budget>()];
    own.into_iter().chain(KindId::all().flat_map(|kind| kind.handler().carried()))
}

pub fn export(view: &View, with_secrets: bool) -> Result<(Vec<File>, Vec<Text>)> {
    let mut gatherer = Gatherer::new(view, &LayerRef::default(), with_secrets)?;
    let mut manifest = Manifest::default();
    manifest.kind = PackKind::Snapshot;
    manifest.layers = view.all::<Layer>()?.into_iter().collect();
    for kind in KindId::all().filter(|kind| kind.travels()) {
        kind.handler().names(view)?.iter().for_each(|name| gatherer.take(kind, name, true));
    }
    for name in scenes::names(view)? {
        gatherer.take_ticked(&scenes::require(view, &name)?);
    }
    // An item may be off with no switch saying so.
    for (item, state) in gatherer.items.iter().filter_map(|item| Some((item, item.state?))) {
        let global = &mut manifest.layers.entry(LayerId::Global.key()).or_default().switches;
        global.set(item.kind, &item.name, global.on(item.kind, &item.name).or(Some(Opinion::Is(state))));
    }
    for Carried { record, all, .. } in preferences() {
        manifest.records.extend(Some((record.to_owned(), all(view)?)).filter(|(_, records)| !records.is_empty()));
    }
    Ok((manifest.pack(gatherer.items)?, gatherer.notes))
}

/// Adds what a snapshot has beyond its items.
pub fn complete(bundle: &mut Bundle, manifest: Manifest) {
    let Manifest { layers, mut records, .. } = manifest;
    // So that what was off stays off even if the switches are not ticked.
    if let Some(global) = layers.get(&LayerId::Global.key()) {
        for item in &mut bundle.items {
            let is_off = global.switches.on(item.kind, &item.name) == Some(Opinion::Is(State::Off));
            item.state = is_off.then_some(State::Off);
        }
    }
    records.retain(|kind, records| {
        let carried = preferences().find(|carried| carried.record == kind);
        carried.is_some_and(|carried| bundle.attempt(records.values().try_for_each(carried.check)).is_some())
    });
    if !records.is_empty() {
        bundle.set_up(
            "settings",
            text!("Settings, in place of those here", "设置（替换本机的设置）"),
            records,
            |tx, names, records| {
                for Carried { record: kind, key_here, .. } in preferences() {
                    for (key, value) in records.get(kind).into_iter().flatten() {
                        let Some(key) = key_here(names, key) else { continue };
                        tx.put_raw(kind, &key, Some(value.clone()))?;
                    }
                }
                Ok(())
            },
        );
    }
    if !layers.is_empty() {
        let title = text!("Switches: global, of workspaces and of conversations", "全局、工作区和对话的开关");
        bundle.set_up("switches", title, layers, |tx, names, layers| {
            layers.iter().try_for_each(|(key, layer)| merge_layer(tx, names, &LayerId::from_key(key), layer))
        });
    }
}
