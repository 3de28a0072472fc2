//! The list of scenes, and what in them has gone missing.

use kernel::items::scenes;
use kernel::layers::{declare, root_of};

use crate::prelude::*;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SceneRow {
    pub name: String,
    #[serde(flatten)]
    pub scene: Scene,
    #[serde(flatten)]
    owned: OwnCounts,
    used_by: Vec<LayerId>,
}

/// How many items of its own it has, by their library's folder.
#[derive(Serialize)]
struct OwnCounts(BTreeMap<&'static str, usize>);

fn folders() -> impl Iterator<Item = &'static str> {
    scenes::libraries().map(|library| library.layout().folder)
}

kernel::registered_type!(OwnCounts, "OwnCounts", declare(folders(), "number"));

pub fn list(view: &View, paging: Paging) -> Result<Page<SceneRow>> {
    let (users, page) = (scenes::users(view)?, paging.cut(Vec::from_iter(scenes::names(view)?))?);
    let mut counts = HashMap::<_, usize>::new();
    for library in scenes::libraries() {
        for id in library.names(view).unwrap_or_default() {
            *counts.entry((library.layout().folder, root_of(&id).to_owned())).or_default() += 1;
        }
    }
    let mut used_by = HashMap::<_, Vec<_>>::new();
    users.into_iter().for_each(|(layer, scene)| used_by.entry(scene).or_default().push(layer));
    let row = |name: String| {
        Ok(SceneRow {
            scene: view.get(&name)?.unwrap_or_default(),
            owned: OwnCounts(folders().map(|it| (it, counts.remove(&(it, name.clone())).unwrap_or(0))).collect()),
            used_by: used_by.remove(&name).unwrap_or_default(),
            name,
        })
    };
    Ok(Page { total: page.total, items: page.items.into_iter().map(row).collect::<Result<_>>()? })
}

/// The names in some scenes that nothing answers to, by scene.
pub fn missing(view: &View, args: InLayer) -> Result<BTreeMap<String, Vec<String>>> {
    let mut stock = Stock::new(view, Resolver::load(view, &args.layer.unwrap_or_default())?);
    view.all::<Scene>()?.into_iter().map(|(name, scene)| Ok((name, stock.lacks(&scene)?))).collect()
}

/// What exists for a layer. Each kind is looked up once, and only if some scene asks for it.
pub struct Stock<'a> {
    view: &'a View<'a>,
    resolver: Resolver,
    ids: BTreeMap<KindId, BTreeSet<String>>,
}

impl<'a> Stock<'a> {
    pub fn new(view: &'a View<'a>, resolver: Resolver) -> Self {
        Self { view, resolver, ids: BTreeMap::new() }
    }

    pub fn lacks(&mut self, scene: &Scene) -> Result<Vec<String>> {
        let picks = scene.sections.0.iter().flat_map(|(kind, picks)| picks.iter().map(|pick| (*kind, &pick.name)));
        let mut missing = Vec::new();
        for (kind, name) in picks.chain(scene.chosen.0.iter().map(|(kind, name)| (*kind, name))) {
            if !self.ids.contains_key(&kind) {
                let items = kind.handler().items(self.view, &self.resolver)?;
                self.ids.insert(kind, items.into_iter().map(|item| item.id).collect());
            }
            missing.extend((!self.ids[&kind].contains(name)).then(|| name.clone()));
        }
        Ok(missing)
    }
}
