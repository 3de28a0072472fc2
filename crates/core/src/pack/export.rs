//! Gathering a scene and all that it turns on.

use std::collections::BTreeSet;

use super::manifest::Manifest;
use crate::archive::File;
use crate::import::{Content, Item, ItemKind, about, library};
use crate::mcp;
use crate::prelude::*;
use crate::scene::{self, Scene};
use crate::scope::{EVERYTHING, Entered, Layer, Opinion};
use crate::skill::{self, Listed};

/// Collects items, with a note for each that has to stay out.
pub(super) struct Gatherer<'a, 'v> {
    view: &'a View<'v>,
    skills: Vec<Listed>,
    with_secrets: bool,
    taken: BTreeSet<(ItemKind, String)>,
    pub items: Vec<Item>,
    pub notes: Vec<Text>,
}

impl<'a, 'v> Gatherer<'a, 'v> {
    /// `layer` decides which project's skills can be found.
    pub fn new(view: &'a View<'v>, layer: &LayerRef, with_secrets: bool) -> Result<Self> {
        let skills = skill::catalog(view, &Resolver::load(view, layer)?)?;
        Ok(Self { view, skills, with_secrets, taken: BTreeSet::new(), items: Vec::new(), notes: Vec::new() })
    }

    pub fn take(&mut self, kind: ItemKind, name: &str) {
        if !self.taken.insert((kind, name.to_owned())) {
            return;
        }
        match self.load(kind, name) {
            Ok(Some(item)) => self.keep(Item { name: name.to_owned(), ..item }),
            // A skill's own CLI has no entry in the registry.
            Ok(None) if kind == ItemKind::Cli => {}
            Ok(None) => self.notes.push(text!(
                "\"{name}\" is not included: it is missing, or it comes with DSH or a plugin.",
                "未包含“{name}”：它已不存在，或由 DSH 或插件提供。"
            )),
            Err(error) => self.notes.push(about(name, error.message)),
        }
    }

    pub fn keep(&mut self, Item { name, content, left_out, .. }: Item) {
        self.taken.insert((content.kind(), name.clone()));
        self.notes.extend(left_out.into_iter().map(|note| about(&name, note)));
        let content = if self.with_secrets { content } else { self.without_secrets(&name, content) };
        self.items.push(Item::new(name, content));
    }

    /// Takes what a scene turns on, and its memories.
    pub fn take_parts(&mut self, name: &str, scene: &Scene) -> Result<()> {
        for (switch, states) in scene.opinions().states {
            let kinds = [ItemKind::Mcp, ItemKind::Skill, ItemKind::Persona, ItemKind::QuickPrompt, ItemKind::Cli];
            let Some(kind) = kinds.into_iter().find(|kind| kind.switch() == Some(switch)) else { continue };
            let on = states.iter().filter(|(id, opinion)| *id != EVERYTHING && **opinion != Opinion::Is(State::Off));
            on.for_each(|(id, _)| self.take(kind, id));
        }
        scene.preset.iter().for_each(|preset| self.take(ItemKind::Preset, preset));
        let memories = crate::memory::all(self.view)?.into_iter().filter(|memory| is_under(&memory.id, name));
        memories.for_each(|memory| self.take(ItemKind::Memory, &memory.id));
        Ok(())
    }

    fn load(&self, kind: ItemKind, name: &str) -> Result<Option<Item>> {
        name.split('/').try_for_each(crate::text::name::check)?;
        let listed = self.skills.iter().find(|skill| kind == ItemKind::Skill && skill.name == name);
        match listed {
            Some(Listed { source, .. }) if ["host", "plugins"].contains(&source.as_str()) => Ok(None),
            Some(Listed { path: Some(path), .. }) => library::skill_at(path),
            _ if kind == ItemKind::Mcp && mcp::names(self.view)?.iter().any(|other| other == name) => {
                Ok(Some(Item::new(name, Content::Server(Box::new(mcp::portable_draft(self.view, name)?)))))
            }
            _ => Ok(Content::load(self.view, kind, name)?.map(|content| Item::new(name, content))),
        }
    }

    fn without_secrets(&mut self, name: &str, mut content: Content) -> Content {
        match &mut content {
            Content::Server(draft) => (draft.definition, draft.secret_answers) = (draft.without_secrets(), Vec::new()),
            Content::Skill(files) | Content::Memory { attachments: files, .. } => {
                self.notes.extend(library::withhold_env_files(name, files));
            }
            _ => {}
        }
        content
    }
}

fn is_under(id: &str, parent: &str) -> bool {
    id.split_once('/').is_some_and(|(first, _)| first == parent)
}

pub(super) fn scene_pack(view: &View, name: &str, layer: &LayerRef) -> Result<(Vec<File>, Vec<Text>)> {
    let scene = self_contained(view, name)?;
    let mut gatherer = Gatherer::new(view, layer, false)?;
    gatherer.take_parts(name, &scene)?;
    gatherer.items.push(Item::new(name, Content::Scene(Box::new(scene))));
    Ok((Manifest::default().pack(gatherer.items)?, gatherer.notes))
}

/// A scene with the global switches that shape it written in: muted tools, memories that are off, and on demand.
pub(super) fn self_contained(view: &View, name: &str) -> Result<Scene> {
    let mut scene = scene::require(view, name)?;
    let entered = Some(Entered { scene: name.to_owned(), edits: Default::default() });
    let global = Layer { entered, snapshot: None, ..Layer::load(view, &LayerId::Global)? };
    let resolver = Resolver::new(view, vec![(global.clone(), LayerId::Global)], None)?;
    let state = |kind, id: &str| Some(resolver.decide(kind, id, State::On).state).filter(|state| *state != State::On);
    for kind in [Kind::Mcp, Kind::Skill] {
        scene
            .section_mut(kind)
            .into_iter()
            .flatten()
            .for_each(|pick| pick.state = state(kind, &pick.name).or(pick.state));
    }
    let stated = scene.opinions();
    let is_carried = |kind, id: &str| match (kind, id.split_once('/')) {
        (Kind::McpTool, Some((server, _))) => {
            stated.on(Kind::Mcp, server).is_some_and(|it| it != Opinion::Is(State::Off))
        }
        _ => is_under(id, name),
    };
    for kind in [Kind::McpTool, Kind::Memory] {
        let switched = global.switches.states.get(&kind).into_iter().flat_map(|states| states.keys());
        for id in switched.chain(global.blocks.get(&kind).into_iter().flatten()).filter(|id| is_carried(kind, id)) {
            let decided = resolver.decide(kind, id, State::On).state;
            if decided != State::On && stated.on(kind, id) != Some(Opinion::Is(decided))
                || decided == State::On && stated.on(kind, id).is_none()
            {
                scene.set(kind, id, decided);
            }
        }
    }
    Ok(scene)
}
