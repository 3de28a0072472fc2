//! The whole toolroom as a pack: every item, every layer and the settings. History, the bin and the token stay.

use std::collections::BTreeMap;

use serde_json::Value;

use super::export::Gatherer;
use super::manifest::{Manifest, PackKind};
use crate::archive::File;
use crate::import::{Bundle, ItemKind, Names, library, merge_layer};
use crate::prelude::*;
use crate::scope::{Layer, Opinion};
use crate::{cli_tool, mcp, scene};

/// A kind of record that is a preference.
struct Carried {
    kind: &'static str,
    all: fn(&View) -> Result<BTreeMap<String, Value>>,
    /// One record of another shape would fail every later read of its kind.
    check: fn(&Value) -> Result<()>,
}

const fn carried<R: Record>() -> Carried {
    Carried {
        kind: R::KIND,
        all: |view| view.all::<R>()?.into_iter().map(|(key, it)| Ok((key, serde_json::to_value(it)?))).collect(),
        check: |value| Ok(R::deserialize(value).map(drop)?),
    }
}

const PREFERENCES: &[Carried] = &[
    carried::<crate::settings::Settings>(),
    carried::<crate::host::injection::Injection>(),
    carried::<crate::model_tool::ToolSet>(),
    carried::<crate::budget::Budget>(),
    carried::<crate::skill::Note>(),
    carried::<crate::skill::Origin>(),
    carried::<crate::skill::StoredSource>(),
];

pub(super) fn export(view: &View, with_secrets: bool) -> Result<(Vec<File>, Vec<Text>)> {
    let mut gatherer = Gatherer::new(view, &LayerRef::default(), with_secrets)?;
    let mut manifest = Manifest::default();
    manifest.kind = PackKind::Snapshot;
    manifest.layers = view.all::<Layer>()?.into_iter().collect();
    let in_use = mcp::known(view, &Resolver::load(view, &LayerRef::default())?)?;
    for server in mcp::names(view)? {
        if mcp::origin(view, &server)?.is_read_only() {
            continue;
        }
        gatherer.take(ItemKind::Mcp, &server);
        let Ok(draft) = mcp::portable_draft(view, &server) else { continue };
        manifest.servers.entry(server.clone()).or_default().archived = in_use.iter().all(|known| known.name != server);
        // A disabled patch row is off with no switch saying so.
        let global = &mut manifest.layers.entry(LayerId::Global.key()).or_default().switches;
        if draft.disabled && global.on(Kind::Mcp, &server).is_none() {
            global.set(Kind::Mcp, &server, Some(Opinion::Is(State::Off)));
        }
    }
    for kind in library::KINDS {
        let dir = view.room.home.data.join(library::folder_of(kind));
        for item in library::read_folder(kind, &dir, &mut gatherer.notes)? {
            gatherer.keep(item);
        }
    }
    view.keys::<cli_tool::Registered>()?.iter().for_each(|name| gatherer.take(ItemKind::Cli, name));
    for name in scene::names(view)? {
        let scene = scene::require(view, &name)?;
        gatherer.take_parts(&name, &scene)?;
        manifest.scenes.insert(name, scene);
    }
    for Carried { kind, all, .. } in PREFERENCES {
        manifest.records.extend(Some((kind.to_string(), all(view)?)).filter(|(_, records)| !records.is_empty()));
    }
    Ok((manifest.pack(gatherer.items)?, gatherer.notes))
}

/// Adds what a snapshot has beyond its items.
pub(super) fn complete(bundle: &mut Bundle, manifest: Manifest) {
    let Manifest { servers, layers, mut records, .. } = manifest;
    // So that what was off stays off even if the switches are not ticked.
    if let Some(global) = layers.get(&LayerId::Global.key()) {
        for item in &mut bundle.items {
            let Some(kind) = item.content.kind().switch() else { continue };
            let is_off = global.switches.on(kind, &item.name) == Some(Opinion::Is(State::Off));
            item.state = is_off.then_some(State::Off);
        }
    }
    let archived: Vec<_> = servers.into_iter().filter(|(_, server)| server.archived).map(|(name, _)| name).collect();
    if !archived.is_empty() {
        bundle.set_up(
            "archived",
            text!("Which servers are archived", "已归档的服务器"),
            archived,
            |tx, names, archived| {
                let here = mcp::names(tx)?;
                let mut archived =
                    archived.iter().map(|name| names.of(ItemKind::Mcp, name)).filter(|name| here.contains(name));
                archived.try_for_each(|name| mcp::set_archived(tx, &name, true))
            },
        );
    }
    records.retain(|kind, records| {
        let carried = PREFERENCES.iter().find(|carried| carried.kind == kind);
        carried.is_some_and(|carried| bundle.attempt(records.values().try_for_each(carried.check)).is_some())
    });
    if !records.is_empty() {
        bundle.set_up(
            "settings",
            text!("Settings, in place of those here", "设置（替换本机的设置）"),
            records,
            |tx, names, records| {
                for (kind, records) in records {
                    for (key, value) in records {
                        let Some(key) = key_here(names, kind, key) else { continue };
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

/// What is known of a skill follows it to a new name. Its repository must never update another skill of the old one.
fn key_here(names: &Names, kind: &str, key: &str) -> Option<String> {
    match kind {
        crate::skill::Origin::KIND => names.brought(ItemKind::Skill, key).map(String::from),
        crate::skill::Note::KIND => Some(names.of(ItemKind::Skill, key)),
        _ => Some(key.to_owned()),
    }
}
