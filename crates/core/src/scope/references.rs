//! Renames. Every switch, block, pin, scene and recycle-bin entry that names the thing follows it.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use super::{Layer, PresetChoice, switches};
use crate::history::bin::BinEntry;
use crate::prelude::*;
use crate::scene::{Pick, Scene};

/// What a name is the name of.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    Item(Kind),
    Preset,
    Scene,
}

impl Subject {
    /// What follows `name` in a reference to it or to a part of it: a server has tools, and a scene has memories.
    pub(super) fn rest<'a>(self, name: &str, of: Subject, reference: &'a str) -> Option<&'a str> {
        let is_part = matches!(
            (self, of),
            (Self::Item(Kind::Mcp), Self::Item(Kind::McpTool)) | (Self::Scene, Self::Item(Kind::Memory))
        );
        reference
            .strip_prefix(name)
            .filter(|rest| if is_part { rest.starts_with('/') } else { self == of && rest.is_empty() })
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rename {
    subject: Subject,
    from: String,
    to: String,
}

/// Gives a reference's new spelling, or `None` to leave it.
pub(crate) type Respell<'a> = &'a dyn Fn(Subject, &str) -> Option<String>;

/// Carries every reference over to an item's new id. A server takes its tools and notes.
pub fn rename(tx: &mut Tx, kind: Kind, from: &str, to: &str) -> Result<()> {
    carry(tx, Subject::Item(kind), from, to)?;
    crate::budget::carry_uses(tx, kind, from, to);
    Ok(())
}

pub fn rename_preset(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    carry(tx, Subject::Preset, from, to)
}

/// The ids of the scene's memories change with it.
pub fn rename_scene(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    carry(tx, Subject::Scene, from, to)
}

fn carry(tx: &mut Tx, subject: Subject, from: &str, to: &str) -> Result<()> {
    if from == to {
        return Ok(());
    }
    switches::clear(tx, |kind, id| subject.rest(to, Subject::Item(kind), id).is_some())?;
    let rename = Rename { subject, from: from.to_owned(), to: to.to_owned() };
    let respell: Respell = &|of, reference| rename.respell(of, reference);
    for key in tx.keys::<Layer>()? {
        Layer::update(tx, &LayerId::from_key(&key), |layer| respell_layer(layer, respell))?;
    }
    for (name, mut scene) in tx.all::<Scene>()? {
        respell_scene(&mut scene, respell);
        tx.put(&name, &scene)?;
    }
    for (id, mut entry) in tx.all::<BinEntry>()? {
        // What lies in the bin under the old name is an earlier thing, and keeps its own switches.
        if entry.subject() != Some(subject) || entry.name != from {
            respell_entry(tx, &mut entry, subject, respell)?;
            tx.put(&id, &entry)?;
        }
    }
    crate::budget::respell_moves(tx, respell)?;
    crate::on_demand::Loaded::carry(tx, respell)?;
    tx.renames.push(rename);
    Ok(())
}

impl Rename {
    /// A reference's new spelling, if the rename concerns it.
    pub(crate) fn respell(&self, of: Subject, reference: &str) -> Option<String> {
        Some(format!("{}{}", self.to, self.subject.rest(&self.from, of, reference)?))
    }
    pub(crate) fn subject(&self) -> Subject {
        self.subject
    }

    pub(crate) fn reversed(self) -> Self {
        Self { subject: self.subject, from: self.to, to: self.from }
    }

    /// The new name, if it is a scene's.
    pub(crate) fn new_scene(&self) -> Option<&str> {
        (self.subject == Subject::Scene).then_some(&self.to)
    }

    /// How often the layers and scenes name the new name.
    pub(crate) fn references(&self, view: &View) -> Result<usize> {
        let count = Cell::new(0);
        let tally: Respell = &|of, reference| {
            count.set(count.get() + usize::from(self.subject.rest(&self.to, of, reference).is_some()));
            None
        };
        view.all::<Layer>()?.iter_mut().for_each(|(_, layer)| respell_layer(layer, tally));
        view.all::<Scene>()?.iter_mut().for_each(|(_, scene)| respell_scene(scene, tally));
        Ok(count.get())
    }
}

/// The scenes and layers that choose a preset.
pub fn preset_users(view: &View, name: &str) -> Result<Vec<Text>> {
    let scenes = view.all::<Scene>()?.into_iter().filter(|(_, scene)| scene.preset.as_deref() == Some(name));
    let mut users: Vec<_> = scenes.map(|(scene, _)| text!("scene \"{scene}\"", "场景“{scene}”")).collect();
    let choice = Some(PresetChoice::Named(name.to_owned()));
    for (key, mut layer) in view.all::<Layer>()? {
        if layer.all_opinions().any(|opinions| opinions.preset == choice) {
            users.push(LayerId::from_key(&key).label());
        }
    }
    Ok(users)
}

fn respell_layer(layer: &mut Layer, respell: Respell) {
    respell_sets(&mut layer.blocks, respell);
    if let Some(pin) = &mut layer.snapshot {
        respell_groups(&mut pin.known, respell);
        pin.tiers
            .iter_mut()
            .flat_map(|tier| &mut tier.scene)
            .for_each(|name| respell_name(name, Subject::Scene, respell));
    }
    if let Some(entered) = &mut layer.entered {
        respell_name(&mut entered.scene, Subject::Scene, respell);
    }
    for opinions in layer.all_opinions() {
        respell_groups(&mut opinions.states, respell);
        respell_sets(&mut opinions.released, respell);
        respell_keys(&mut opinions.notes, Kind::Mcp, respell);
        if let Some(PresetChoice::Named(name)) = &mut opinions.preset {
            respell_name(name, Subject::Preset, respell);
        }
    }
}

fn respell_scene(scene: &mut Scene, respell: Respell) {
    respell_groups(&mut scene.overrides, respell);
    respell_keys(&mut scene.notes, Kind::Mcp, respell);
    scene.preset.iter_mut().for_each(|name| respell_name(name, Subject::Preset, respell));
    for (kind, picks) in scene.sections_mut() {
        let Some(picks) = picks else { continue };
        let moved = |(at, pick): (usize, &Pick)| Some((at, respell(Subject::Item(kind), &pick.name)?));
        if let Some((at, name)) = picks.iter().enumerate().filter_map(moved).last() {
            let stale = picks.iter().position(|pick| pick.name == name);
            picks[at].name = name;
            stale.map(|stale| picks.remove(stale));
        }
    }
}

fn respell_entry(view: &View, entry: &mut BinEntry, subject: Subject, respell: Respell) -> Result<()> {
    for (_, _, value) in entry.records.iter_mut().filter(|(kind, ..)| kind == Scene::KIND) {
        let mut scene = serde_json::from_value(value.take())?;
        respell_scene(&mut scene, respell);
        *value = serde_json::to_value(scene)?;
    }
    let is_memory = entry.subject() == Some(Subject::Item(Kind::Memory));
    entry.switches.iter_mut().flatten().for_each(|switch| switch.respell(respell));
    // A deleted memory comes back to its scene, whatever that is called by then.
    if let Some(id) =
        respell(Subject::Item(Kind::Memory), &entry.name).filter(|_| is_memory && subject == Subject::Scene)
    {
        let home = &view.room.home;
        let folder = |id: &str| home.portable(&crate::memory::dir(home).join(crate::memory::scene_of(id)));
        let (old, new) = (folder(&entry.name), folder(&id));
        for path in entry.files.iter_mut().map(|(path, _)| path).chain(&mut entry.roots) {
            *path = path.replacen(&old, &new, 1);
        }
        entry.name = id;
    }
    Ok(())
}

pub(crate) fn respell_name(name: &mut String, subject: Subject, respell: Respell) {
    if let Some(new) = respell(subject, name) {
        *name = new;
    }
}

fn respell_sets(sets: &mut BTreeMap<Kind, BTreeSet<String>>, respell: Respell) {
    for (kind, ids) in sets {
        *ids = std::mem::take(ids).into_iter().map(|id| respell(Subject::Item(*kind), &id).unwrap_or(id)).collect();
    }
}

fn respell_groups<V>(groups: &mut BTreeMap<Kind, BTreeMap<String, V>>, respell: Respell) {
    groups.iter_mut().for_each(|(kind, group)| respell_keys(group, *kind, respell));
}

pub(crate) fn respell_keys<V>(map: &mut BTreeMap<String, V>, kind: Kind, respell: Respell) {
    let moves: Vec<_> = map.keys().filter_map(|key| Some((respell(Subject::Item(kind), key)?, key.clone()))).collect();
    for (to, from) in moves {
        map.remove(&from).map(|value| map.insert(to, value));
    }
}
