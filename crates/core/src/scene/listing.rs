//! The list of scenes, and what in them has gone missing.

use std::collections::{BTreeMap, BTreeSet};

use super::Scene;
use crate::prelude::*;
use crate::scope::inventory;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct SceneRow {
    name: String,
    #[serde(flatten)]
    scene: Scene,
    /// How many memories it has.
    memories: usize,
    used_by: Vec<LayerId>,
}

pub(super) fn list(view: &View, paging: Paging) -> Result<Page<SceneRow>> {
    let (users, page) = (super::users(view)?, paging.cut(Vec::from_iter(super::names(view)?))?);
    let row = |name: String| {
        Ok(SceneRow {
            scene: view.get(&name)?.unwrap_or_default(),
            memories: crate::memory::count(view, &name),
            used_by: users.iter().filter(|(_, scene)| *scene == name).map(|(layer, _)| layer.clone()).collect(),
            name,
        })
    };
    Ok(Page { total: page.total, items: page.items.into_iter().map(row).collect::<Result<_>>()? })
}

/// The names in some scenes that nothing answers to, by scene.
pub(super) fn missing(view: &View, args: super::entering::SceneLeave) -> Result<BTreeMap<String, Vec<String>>> {
    let mut stock = Stock::new(view, Resolver::load(view, &args.layer.unwrap_or_default())?);
    view.all::<Scene>()?.into_iter().map(|(name, scene)| Ok((name, stock.lacks(&scene)?))).collect()
}

/// What exists for a layer. Each kind is looked up once, and only if some scene asks for it.
pub(super) struct Stock<'a> {
    view: &'a View<'a>,
    resolver: Resolver,
    ids: BTreeMap<Kind, BTreeSet<String>>,
}

impl<'a> Stock<'a> {
    pub fn new(view: &'a View<'a>, resolver: Resolver) -> Self {
        Self { view, resolver, ids: BTreeMap::new() }
    }

    pub fn lacks(&mut self, scene: &Scene) -> Result<Vec<String>> {
        let mut missing = Vec::new();
        for (kind, picks) in scene.sections() {
            for pick in picks.iter().flatten() {
                if !self.ids.contains_key(&kind) {
                    let items = inventory::items(self.view, &self.resolver, kind)?;
                    self.ids.insert(kind, items.into_iter().map(|item| item.id).collect());
                }
                missing.extend((!self.ids[&kind].contains(&pick.name)).then(|| pick.name.clone()));
            }
        }
        if let Some(preset) = &scene.preset
            && !crate::prompt::PRESETS.names(self.view)?.contains(preset)
        {
            missing.push(preset.clone());
        }
        Ok(missing)
    }
}
