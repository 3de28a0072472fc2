//! Deciding, without writing, what becomes of each item: the preview and the import both use this plan.

use std::collections::{BTreeSet, HashMap};

use super::{Bundle, Content, Item, ItemKind, Names, Outcome, Tracking, library};
use crate::prelude::*;
use crate::text::name;
use crate::{mcp, scene, skill};

/// The shortest limit on any kind's names, which is the host's on a server's.
const MAX_SERVER_NAME: usize = 32;
const MAX_NAME: usize = 64;

/// An item that a tracked source gave, under the item's id.
#[derive(Serialize, Deserialize)]
pub(super) struct Arrival {
    pub name: String,
    pub source_print: String,
    /// Its print as it was stored.
    pub print: String,
}

impl Record for Arrival {
    const KIND: &str = "arrival";
}

pub(super) struct Placement<'a> {
    pub id: String,
    pub item: &'a Item,
    /// For a scene or a persona, its content with the references rewritten.
    rewritten: Option<Content>,
    pub name: String,
    pub outcome: Outcome,
    pub is_ticked: bool,
}

impl Placement<'_> {
    pub fn content(&self) -> &Content {
        self.rewritten.as_ref().unwrap_or(&self.item.content)
    }

    pub fn is_written(&self) -> bool {
        self.is_ticked && self.outcome.writes()
    }
}

pub(super) struct Plan<'a> {
    pub bundle: &'a Bundle,
    pub placements: Vec<Placement<'a>>,
    pub names: Names,
    pub problems: Vec<Text>,
}

/// `ticked` is a list of item ids. `None` ticks all that is new.
pub(super) fn plan<'a>(view: &View, bundles: &'a [Bundle], ticked: Option<&BTreeSet<String>>) -> Result<Vec<Plan<'a>>> {
    let skills = skill::catalog(view, &Resolver::load(view, &LayerRef::default())?)?;
    let skills = skills.into_iter().map(|listed| (listed.name.clone(), listed)).collect();
    let mut planner =
        Planner { view, ticked, skills, claimed: HashMap::new(), landed: HashMap::new(), spellings: HashMap::new() };
    bundles.iter().map(|bundle| planner.bundle(bundle)).collect()
}

struct Planner<'a, 'v> {
    view: &'a View<'v>,
    ticked: Option<&'a BTreeSet<String>>,
    /// The skills of every source.
    skills: HashMap<String, skill::Listed>,
    /// The prints of what earlier items of this import will add, by folded name.
    claimed: HashMap<(ItemKind, String), String>,
    /// Where each server has come to be, by its source and its name there.
    landed: HashMap<(String, String), String>,
    /// The names in use, by kind and folded name.
    spellings: HashMap<ItemKind, HashMap<String, String>>,
}

impl Planner<'_, '_> {
    fn bundle<'a>(&mut self, bundle: &'a Bundle) -> Result<Plan<'a>> {
        let mut plan = Plan { bundle, placements: Vec::new(), names: Names::default(), problems: Vec::new() };
        let mut items: Vec<_> = bundle.items.iter().collect();
        let mut twins = bundle.twins.iter().collect::<Vec<_>>();
        items.sort_by_key(|item| item.content.kind());
        let mut seen = HashMap::<String, usize>::new();
        for item in items {
            let kind = item.content.kind();
            let mut id = format!("{}:{}:{}", bundle.source, kind.key(), item.name);
            let count = seen.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1);
            if *count > 1 {
                id = format!("{id}#{count}");
            }
            if kind > ItemKind::Mcp {
                twins.drain(..).for_each(|(own, twin)| self.note_twin(&mut plan.names, own, twin));
            }
            match self.place(&plan, item, id) {
                Ok(placement) => {
                    if placement.is_written() {
                        let print = placement.content().print(&placement.name)?;
                        self.claimed.insert((kind, name::fold(&placement.name)), print);
                    }
                    // Unticking an item whose name is taken means using the one that is here.
                    if placement.is_ticked || !placement.outcome.writes() {
                        plan.names.note(kind, &item.name, &placement.name);
                    }
                    if kind == ItemKind::Mcp {
                        self.landed.insert((bundle.source.clone(), item.name.clone()), placement.name.clone());
                    }
                    plan.placements.push(placement);
                }
                Err(error) => plan.problems.push(about(&item.name, error.message)),
            }
        }
        Ok(plan)
    }

    fn note_twin(&self, names: &mut Names, own: &str, twin: &(String, String)) {
        names.note(ItemKind::Mcp, own, self.landed.get(twin).unwrap_or(&twin.1));
    }

    fn place<'a>(&mut self, plan: &Plan<'a>, item: &'a Item, id: String) -> Result<Placement<'a>> {
        let rewritten = match &item.content {
            Content::Scene(scene) => {
                Some(Content::Scene(Box::new(plan.names.scene(&super::names::rehomed(scene, &item.name, "")))))
            }
            Content::Persona(text) => plan.names.servers().persona(text).map(|text| Content::Persona(text.into())),
            _ => None,
        };
        let (content, kind) = (rewritten.as_ref().unwrap_or(&item.content), item.content.kind());
        let wanted = match item.name.split_once('/') {
            Some((scene, rest)) if kind == ItemKind::Memory => {
                format!("{}/{rest}", plan.names.of(ItemKind::Scene, scene))
            }
            _ => item.name.clone(),
        };
        check_name(kind, &wanted)?;
        let is_chosen = self.ticked.is_some_and(|ticked| ticked.contains(&id));
        let earlier = self.as_earlier(plan.bundle, item, content, &id, &wanted, is_chosen)?;
        let (name, outcome) = match earlier {
            Some(settled) => settled,
            None => self.as_new(plan.bundle, item, content, &wanted)?,
        };
        let is_ticked = is_chosen || self.ticked.is_none();
        Ok(Placement { id, item, rewritten, name, outcome, is_ticked })
    }

    /// What becomes of an item that this source gave before.
    fn as_earlier(
        &mut self,
        bundle: &Bundle,
        item: &Item,
        content: &Content,
        id: &str,
        wanted: &str,
        is_chosen: bool,
    ) -> Result<Option<(String, Outcome)>> {
        let scene_of = |name: &str| name.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let arrival = self.view.get::<Arrival>(id)?.filter(|arrival| scene_of(&arrival.name) == scene_of(wanted));
        let Some(Arrival { name, source_print, print }) = arrival else { return Ok(None) };
        let is_unchanged = bundle.source_print(content, &name)? == source_print;
        if content.kind() == ItemKind::Setup {
            return Ok(is_unchanged.then_some((name, Outcome::Same)));
        }
        Ok(match self.holder(item, &name)? {
            None if is_chosen || bundle.tracking == Tracking::Mirror => None,
            None => Some((name, Outcome::Removed)),
            Some(_) if is_unchanged => Some((name, Outcome::Same)),
            Some(here) => (here == print).then_some((name, Outcome::Update)),
        })
    }

    /// The first of `name`, `name-2`, `name-3`… that is free or already holds the same thing.
    fn as_new(&mut self, bundle: &Bundle, item: &Item, content: &Content, wanted: &str) -> Result<(String, Outcome)> {
        if content.kind() == ItemKind::Setup {
            return Ok((wanted.to_owned(), Outcome::Add));
        }
        let mut name = wanted.to_owned();
        for number in 2.. {
            match self.holder(item, &name)? {
                None => break,
                Some(here) if here == content.print(&name)? && self.holds_memories(bundle, item, &name)? => {
                    return Ok((name, Outcome::Same));
                }
                Some(_) if bundle.skips_taken => return Ok((name, Outcome::Taken)),
                Some(_) => name = numbered(content.kind(), wanted, number),
            }
        }
        let outcome = if name == wanted { Outcome::Add } else { Outcome::Rename };
        Ok((name, outcome))
    }

    /// A scene is the same only if it already has the bundle's memories, which would otherwise slip into it.
    fn holds_memories(&mut self, bundle: &Bundle, scene: &Item, name: &str) -> Result<bool> {
        let memories = bundle.items.iter().filter(|item| item.content.kind() == ItemKind::Memory);
        for memory in memories.filter(|_| scene.content.kind() == ItemKind::Scene) {
            let Some(rest) = memory.name.strip_prefix(&format!("{}/", scene.name)) else { continue };
            let id = format!("{name}/{rest}");
            if check_name(ItemKind::Memory, &id).is_ok()
                && self.holder(memory, &id)? != Some(memory.content.print(&id)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The print of whatever has this name or one that a file system would confuse with it.
    fn holder(&mut self, item: &Item, name: &str) -> Result<Option<String>> {
        let (kind, folded) = (item.content.kind(), name::fold(name));
        if let Some(print) = self.claimed.get(&(kind, folded.clone())) {
            return Ok(Some(print.clone()));
        }
        let spelling = self.spellings(kind)?.get(&folded).cloned();
        let mut here = match spelling.as_deref() {
            Some(other) if other != name => None,
            _ => Content::load(self.view, kind, name)?,
        };
        let mut is_taken = spelling.is_some();
        // Switches go by name, so a skill that starts off would turn off its namesake in another source.
        let namesake = self
            .skills
            .get(name)
            .filter(|other| kind == ItemKind::Skill && (item.state == Some(State::Off) || other.source == "library"));
        if let (None, Some(skill::Listed { path, .. })) = (&here, namesake) {
            is_taken = true;
            here = path.as_deref().and_then(|path| library::skill_at(path).ok()?).map(|skill| skill.content);
        }
        Ok(here.map(|content| content.print(name)).transpose()?.or(is_taken.then(String::new)))
    }

    fn spellings(&mut self, kind: ItemKind) -> Result<&HashMap<String, String>> {
        if !self.spellings.contains_key(&kind) {
            let view = self.view;
            let names = match kind {
                ItemKind::Mcp => mcp::names(view)?.into_iter().collect(),
                ItemKind::Scene => scene::names(view)?.into_iter().chain(scene::EVERYWHERE.map(String::from)).collect(),
                ItemKind::Memory => crate::memory::all(view)?.into_iter().map(|memory| memory.id).collect(),
                ItemKind::Cli | ItemKind::Setup => Vec::new(),
                _ => {
                    let entries = crate::store::disk::entries(&view.room.home.data.join(library::folder_of(kind)))?;
                    entries.into_iter().map(|(name, _)| name.trim_end_matches(".md").to_owned()).collect()
                }
            };
            self.spellings.insert(kind, names.into_iter().map(|name| (name::fold(&name), name)).collect());
        }
        Ok(&self.spellings[&kind])
    }
}

pub(crate) fn about(name: &str, Text { en, zh }: Text) -> Text {
    text!("{name}: {en}", "{name}：{zh}")
}

fn check_name(kind: ItemKind, name: &str) -> Result<()> {
    match kind {
        ItemKind::Setup => Ok(()),
        ItemKind::Memory => name.split('/').try_for_each(name::check),
        _ => name::check(name),
    }
}

fn numbered(kind: ItemKind, name: &str, number: usize) -> String {
    let last = library::last_part(name);
    let (folder, ending) = (&name[..name.len() - last.len()], format!("-{number}"));
    let room = if kind == ItemKind::Mcp { MAX_SERVER_NAME } else { MAX_NAME } - ending.len();
    let stem: String = last.chars().take(room).collect();
    format!("{folder}{}{ending}", stem.trim_end_matches('-'))
}
