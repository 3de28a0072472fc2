//! The whole toolroom as a pack: every item, every layer and the settings. History, the bin and the token stay.

use base::archive::File;
use kernel::audience::Injection;
use kernel::items::{Carried, Names, scenes};
use kernel::layers::{Opinion, PinList};
use kernel::settings::Settings;

use super::export::Gatherer;
use super::manifest::{Manifest, PackKind};
use crate::context::allowance::Budget;
use crate::context::surfaces::Surfaces;
use crate::prelude::*;
use crate::transfer::import::{Bundle, merge_layer};

/// Among the records, though it is none: the item of a kind that is applied everywhere.
fn applied_key(kind: KindId) -> String {
    format!("applied-{}", kind.key)
}

fn preferences() -> impl Iterator<Item = Carried> {
    let own =
        [Carried::of::<Settings>(), Carried::of::<Surfaces>(), Carried::of::<Injection>(), Carried::of::<Budget>()];
    own.into_iter().chain(KindId::all().flat_map(|kind| kind.handler().carried()))
}

/// `without` has the keys of kinds, `switches` or `settings`.
pub fn export(view: &View, with_secrets: bool, without: &BTreeSet<String>) -> Result<(Vec<File>, Vec<Text>)> {
    let mut gatherer = Gatherer::new(view, &LayerRef::default(), with_secrets)?;
    for part in without.iter().filter(|part| !["switches", "settings"].contains(&part.as_str())) {
        let kind = serde_json::from_value(json!(part));
        gatherer.without.insert(kind.map_err(|cause| error!(ArgsInvalid, "without: {cause}", "without：{cause}"))?);
    }
    let left = Vec::from_iter(without.iter().map(String::as_str)).join(", ");
    gatherer
        .notes
        .extend((!left.is_empty()).then(|| text!("Left out as you asked: {left}", "已按你的要求略去：{left}")));
    let mut manifest = Manifest::default();
    manifest.kind = PackKind::Snapshot;
    manifest.layers = view.all::<Layer>()?.into_iter().collect();
    for kind in KindId::all().filter(|kind| kind.travels()) {
        let names = kind.handler().kept(view)?;
        gatherer.notes.extend(kind.handler().unreadable(view).filter(|_| !gatherer.without.contains(&kind)));
        for (done, name) in names.iter().enumerate() {
            view.progress(done, names.len(), Text::verbatim(name))?;
            gatherer.take(kind, name, true);
        }
    }
    for name in scenes::names(view)? {
        gatherer.take_ticked(&scenes::require(view, &name)?);
    }
    for kind in KindId::all().filter(|kind| kind.source.is_some()) {
        adopt_borrowed(view, kind, &mut gatherer, &mut manifest.layers)?;
    }
    // An item may be off with no switch saying so.
    for (item, state) in gatherer.items.iter().filter_map(|item| Some((item, item.state?))) {
        let global = &mut manifest.layers.entry(LayerId::Global.key()).or_default().switches;
        global.set(item.kind, &item.name, global.on(item.kind, &item.name).or(Some(Opinion::Is(state))));
    }
    if without.contains("switches") {
        // What is off globally still arrives off.
        let Layer { mut switches, blocks, .. } = manifest.layers.remove(&LayerId::Global.key()).unwrap_or_default();
        switches.states.values_mut().for_each(|states| states.retain(|_, opinion| *opinion == Opinion::Is(State::Off)));
        manifest.layers = [(LayerId::Global.key(), Layer { switches, blocks, ..Layer::default() })].into();
    }
    for kind in KindId::all().filter(|kind| !without.contains("switches") && !gatherer.without.contains(kind)) {
        let applied = kind.handler().applied(view)?;
        manifest.records.extend(applied.map(|name| (applied_key(kind), [(String::new(), name.into())].into())));
    }
    let shares = manifest.layers.values().flat_map(|layer| &layer.snapshot).flat_map(|pin| &pin.shares);
    for key in shares.map(|share| &share.list).collect::<BTreeSet<_>>() {
        manifest.pin_lists.extend(view.get(key)?.map(|list| (key.clone(), list)));
    }
    for Carried { record, all, .. } in preferences().filter(|_| !without.contains("settings")) {
        manifest.records.extend(Some((record.to_owned(), all(view)?)).filter(|(_, records)| !records.is_empty()));
    }
    Ok((manifest.pack(gatherer.items)?, gatherer.notes))
}

/// Takes the items that other folders lend to some layer. They arrive as the new home's own and no longer follow their
/// source, so each layer gets the switches that keep them as they are.
fn adopt_borrowed(
    view: &View,
    kind: KindId,
    gatherer: &mut Gatherer,
    layers: &mut BTreeMap<String, Layer>,
) -> Result<()> {
    let mut ids: Vec<_> = layers.keys().map(|key| LayerId::from_key(key)).chain([LayerId::Global]).collect();
    ids.sort_by_key(|id| (id.depth() as u8, id.key().len(), id.key()));
    ids.dedup();
    let (mut lent, mut states, mut still_off) = (HashMap::new(), Vec::new(), None::<BTreeSet<_>>);
    for id in ids {
        let at = Resolver::load(view, &(&id).into())?;
        let print = at.fingerprint(kind);
        if let std::collections::hash_map::Entry::Vacant(slot) = lent.entry(print) {
            let borrowed = slot.insert(kind.handler().borrowed(view, &at, still_off.as_ref())?);
            let off = still_off.get_or_insert_with(|| borrowed.iter().map(|(name, _)| name.clone()).collect());
            for (name, _) in borrowed.iter().filter(|(_, state)| *state != State::Off) {
                gatherer.take(kind, name, true);
                off.remove(name);
            }
        }
        states.push((id, print));
    }
    let taken: HashSet<_> = gatherer.items.iter().filter(|item| item.kind == kind).map(|item| &item.name).collect();
    for (id, print) in states {
        let (chain, folder) = LayerRef::from(&id).chain(view)?;
        let chain = chain.into_iter().map(|id| (layers.get(&id.key()).cloned().unwrap_or_default(), id)).collect();
        let there = Resolver::new(view, chain, folder)?;
        for (name, state) in lent[&print].iter().filter(|(name, _)| taken.contains(name)) {
            if kind.handler().state_as_own(&there, name) != *state {
                layers.entry(id.key()).or_default().switch(kind, name, Some(*state));
            }
        }
    }
    Ok(())
}

/// Adds what a snapshot has beyond its items.
pub fn complete(bundle: &mut Bundle, manifest: Manifest) {
    let Manifest { layers, pin_lists, mut records, .. } = manifest;
    // So that what was off stays off even if the switches are not ticked.
    if let Some(global) = layers.get(&LayerId::Global.key()) {
        for item in &mut bundle.items {
            let is_off = global.switches.on(item.kind, &item.name) == Some(Opinion::Is(State::Off));
            item.state = is_off.then_some(State::Off);
            if global.blocks.get(&item.kind).is_some_and(|blocked| blocked.contains(&item.name)) {
                let kind = item.kind;
                item.sequel = Some(Box::new(move |tx, name| {
                    Layer::update(tx, &LayerId::Global, |it| it.blocks.entry(kind).or_default().extend([name.into()]))
                }));
            }
        }
    }
    for kind in KindId::all() {
        let Some(Value::String(name)) = records.remove(&applied_key(kind)).and_then(|mut only| only.remove("")) else {
            continue;
        };
        let [en, zh] = kind.noun;
        let title = text!("Apply {en} \"{name}\" everywhere", "在所有位置应用{zh}“{name}”");
        bundle.set_up(kind.key, title, (kind, name), |tx, names, (kind, name)| match names.brought(*kind, name) {
            Some(name) if kind.handler().applied(tx)?.is_none() => kind.handler().apply(tx, name),
            _ => Ok(()),
        });
    }
    records.retain(|kind, records| {
        let carried = preferences().find(|carried| carried.record == kind);
        let unknown = text!("This version does not know the settings \"{kind}\".", "此版本不认识设置“{kind}”。");
        bundle.notes.extend(carried.is_none().then_some(unknown));
        carried.is_some_and(|carried| bundle.attempt(records.values().try_for_each(carried.check)).is_some())
    });
    if !records.is_empty() {
        let title = text!("Settings, in place of those here", "设置（替换本机的设置）");
        bundle.set_up("settings", title, records, |tx, names, records| {
            for Carried { record: kind, key_here, .. } in preferences() {
                for (key, value) in records.get(kind).into_iter().flatten() {
                    let Some(key) = key_here(names, key) else { continue };
                    tx.put_raw(kind, &key, Some(value.clone()))?;
                }
            }
            Ok(())
        });
    }
    if !layers.is_empty() {
        let title = text!("Switches: for everywhere, of projects and of conversations", "所有位置、项目和对话的开关");
        bundle.set_up("switches", title, (layers, pin_lists), |tx, names, (layers, lists)| {
            let keys = bring_lists(tx, names, lists)?;
            layers.iter().try_for_each(|(key, layer)| {
                let mut layer = layer.clone();
                for share in layer.snapshot.iter_mut().flat_map(|pin| &mut pin.shares) {
                    share.list = keys.get(&share.list).cloned().unwrap_or_default();
                }
                merge_layer(tx, names, &LayerId::from_key(key), &layer)
            })
        });
    }
}

/// Tells the key that each list has here.
fn bring_lists(tx: &mut Tx, names: &Names, lists: &BTreeMap<String, PinList>) -> Result<HashMap<String, String>> {
    let (here, mut keys) = (tx.all::<PinList>()?, HashMap::new());
    for (key, mut list) in lists.clone() {
        list.respell(&|kind, id| names.brought(kind, id));
        let same = here.iter().find(|(_, ours)| *ours == list).map(|(key, _)| key.clone());
        keys.insert(key, same.map_or_else(|| list.add(tx), Ok)?);
    }
    Ok(keys)
}
