//! The names under which a bundle's items are here, and rewriting the references to them.

use std::collections::{BTreeMap, HashMap};

use super::ItemKind;
use crate::prelude::*;
use crate::scene::Scene;
use crate::scope::{Layer, Opinions, PresetChoice};
use crate::subagent::ServerMoves;

#[derive(Default)]
pub(crate) struct Names {
    here: HashMap<(ItemKind, String), String>,
}

impl Names {
    pub(super) fn note(&mut self, kind: ItemKind, at_source: &str, here: &str) {
        self.here.entry((kind, at_source.to_owned())).or_insert_with(|| here.to_owned());
    }

    /// The name here of an item that the bundle brought.
    pub fn brought(&self, kind: ItemKind, name: &str) -> Option<&str> {
        self.here.get(&(kind, name.to_owned())).map(String::as_str)
    }

    pub(super) fn servers(&self) -> ServerMoves {
        let servers = self.here.iter().filter(|((kind, _), _)| *kind == ItemKind::Mcp);
        ServerMoves::of(servers.map(|((_, from), to)| (from.as_str(), to.as_str())))
    }

    /// A name that the bundle did not bring is taken to mean what it means here.
    pub fn of(&self, kind: ItemKind, name: &str) -> String {
        match (self.brought(kind, name), name.split_once('/')) {
            (Some(here), _) => here.to_owned(),
            (None, Some((scene, rest))) if kind == ItemKind::Memory => {
                format!("{}/{rest}", self.of(ItemKind::Scene, scene))
            }
            _ => name.to_owned(),
        }
    }

    pub fn switch(&self, kind: Kind, id: &str) -> String {
        let item = match (kind, id.split_once('/')) {
            (Kind::McpTool, Some((server, tool))) => return format!("{}/{tool}", self.of(ItemKind::Mcp, server)),
            (Kind::Mcp, _) => ItemKind::Mcp,
            (Kind::Skill, _) => ItemKind::Skill,
            (Kind::Persona, _) => ItemKind::Persona,
            (Kind::QuickPrompt, _) => ItemKind::QuickPrompt,
            (Kind::Cli, _) => ItemKind::Cli,
            (Kind::Memory, _) => ItemKind::Memory,
            (Kind::McpTool | Kind::SkillSource | Kind::ModelTool, _) => return id.to_owned(),
        };
        self.of(item, id)
    }

    pub(super) fn scene(&self, scene: &Scene) -> Scene {
        let mut scene = scene.clone();
        for kind in Kind::ALL {
            scene.section_mut(kind).into_iter().flatten().for_each(|pick| pick.name = self.switch(kind, &pick.name));
        }
        scene.overrides.iter_mut().for_each(|(kind, states)| self.rekey(*kind, states));
        scene.preset = scene.preset.map(|name| self.of(ItemKind::Preset, &name));
        self.rekey(Kind::Mcp, &mut scene.notes);
        scene
    }

    pub fn layer(&self, layer: &Layer) -> Layer {
        let mut layer = layer.clone();
        self.opinions(&mut layer.switches);
        if let Some(entered) = &mut layer.entered {
            entered.scene = self.of(ItemKind::Scene, &entered.scene);
            self.opinions(&mut entered.edits);
        }
        for (kind, ids) in &mut layer.blocks {
            *ids = ids.iter().map(|id| self.switch(*kind, id)).collect();
        }
        if let Some(pin) = &mut layer.snapshot {
            pin.known.iter_mut().for_each(|(kind, known)| self.rekey(*kind, known));
            for tier in &mut pin.tiers {
                tier.scene = tier.scene.take().map(|name| self.of(ItemKind::Scene, &name));
                self.opinions(&mut tier.opinions);
            }
        }
        layer
    }

    fn opinions(&self, opinions: &mut Opinions) {
        opinions.states.iter_mut().for_each(|(kind, states)| self.rekey(*kind, states));
        self.rekey(Kind::Mcp, &mut opinions.notes);
        if let Some(PresetChoice::Named(name)) = &mut opinions.preset {
            *name = self.of(ItemKind::Preset, name);
        }
    }

    fn rekey<V>(&self, kind: Kind, map: &mut BTreeMap<String, V>) {
        *map = std::mem::take(map).into_iter().map(|(id, value)| (self.switch(kind, &id), value)).collect();
    }
}

/// A scene with the switches on its own memories moved to another scene name. While its name is still being
/// settled, that name is empty.
pub(super) fn rehomed(scene: &Scene, from: &str, to: &str) -> Scene {
    let moved = |(id, state): (String, State)| match id.split_once('/') {
        Some((folder, rest)) if folder == from => (format!("{to}/{rest}"), state),
        _ => (id, state),
    };
    let mut scene = scene.clone();
    if let Some(states) = scene.overrides.get_mut(&Kind::Memory) {
        *states = std::mem::take(states).into_iter().map(moved).collect();
    }
    scene
}
