//! How the host's own list of skills must be overridden for one agent.
//!
//! A skill that the host would serve rightly by itself is left to it. Any other name is hidden, or served by us.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::freshness::Look;
use super::scan::Place;
use super::shelf::{Edition, Shelf, by_name};
use super::{SKILL, edits};
use crate::prelude::*;

#[derive(Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ServedSkill {
    name: String,
    description: String,
    when_to_use: Option<String>,
    model_invocable: bool,
    user_invocable: bool,
    /// Without one, the host's own provider has the text.
    file: Option<PathBuf>,
    /// That provider is one that every preset has.
    is_global: bool,
}

#[derive(Serialize, TS)]
pub struct SkillOverrides {
    /// Equal for two answers only if the agent has the same skills in both.
    fingerprint: String,
    /// As `skill.menus` gives it.
    menu: String,
    hidden: BTreeSet<String>,
    served: Vec<ServedSkill>,
}

fn overrides(audience: &Audience, look: Look) -> Result<SkillOverrides> {
    let shelf = Shelf::load(audience.view, &audience.resolver, look)?;
    // The host goes on reading a removed source of its own, so the names in it must be known to be hidden.
    let mut hidden = BTreeSet::new();
    for (source, _) in shelf.sources.iter().filter(|(source, _)| source.is_removed && source.is_native) {
        hidden.extend(source.listing(audience.view, look)?.skills.iter().map(|skill| skill.header.name.clone()));
    }
    let (mut served, mut hasher) = (Vec::new(), DefaultHasher::new());
    for copies in by_name(&shelf.editions()) {
        let winner = shelf.winner(copies);
        let (header, state) = (&winner.skill.header, shelf.decide(&winner).state);
        if state == State::Off {
            hidden.extend(copies.iter().any(|copy| copy.source.is_native).then(|| header.name.clone()));
            continue;
        }
        let in_catalog = audience.has(SKILL, &header.name, state);
        if !hidden.remove(&header.name) && in_catalog && !header.needs_filling && host_picks(&shelf, copies, &winner) {
            // The host's watcher reports a deleted or restored skill later than the next request may come.
            winner.skill.file().inspect(|_| header.name.hash(&mut hasher));
            continue;
        }
        served.push(ServedSkill {
            name: header.name.clone(),
            description: header.served_description().into_owned(),
            when_to_use: header.when_to_use.clone(),
            model_invocable: header.model_invocable && in_catalog,
            user_invocable: header.user_invocable,
            file: winner.skill.file().map(Into::into),
            is_global: matches!(winner.skill.place, Place::Provided { is_global: true, .. }),
        });
    }
    (&hidden, &served).hash(&mut hasher);
    Ok(SkillOverrides {
        fingerprint: format!("{:016x}", hasher.finish()),
        menu: menu_print(audience.view, &shelf)?,
        hidden,
        served,
    })
}

/// Whether the host, left to itself, loads the winner and no copy that it should not.
fn host_picks(shelf: &Shelf, copies: &[Edition], winner: &Edition) -> bool {
    let mut seen = copies.iter().filter(|copy| copy.source.is_native && copy.skill.header.repairs.is_empty());
    seen.next().is_some_and(|first| first.is(winner))
        && seen.all(|other| {
            other.rank != winner.rank && !shelf.is_preferred(winner) && shelf.decide(other).state != State::Off
        })
}

/// For an agent's plan.
pub fn fingerprint(audience: &Audience) -> Result<String> {
    edits::look_for(audience, Look::Quick)?;
    Ok(overrides(audience, Look::Quick)?.fingerprint)
}

/// Whom the host lists skills for.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SkillViewer {
    session: Option<String>,
    /// For a list that belongs to no live conversation.
    cwd: Option<String>,
}

impl SkillViewer {
    fn audience<'a>(&'a self, view: &'a View<'a>) -> Result<Audience<'a>> {
        let layer = match (&self.session, &self.cwd) {
            (Some(session), _) => return Audience::at_step(view, session),
            // A conversation that has no layer of its own.
            (None, Some(cwd)) => LayerRef::chat("-").in_folder(Some(cwd.clone())),
            (None, None) => LayerRef::default(),
        };
        Audience::under(view, "", Resolver::load(view, &layer)?)
    }
}

/// The host asks only when it reads all its own folders again, beside which a thorough look costs little.
pub fn serve(view: &View, viewer: SkillViewer) -> Result<SkillOverrides> {
    overrides(&viewer.audience(view)?, Look::Thorough)
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SkillRecheck {
    #[serde(flatten)]
    viewer: SkillViewer,
    /// Looks for edits in the folders that the host does not watch, and answers only if there are any.
    if_edited: Option<bool>,
}

pub fn recheck(view: &View, SkillRecheck { viewer, if_edited }: SkillRecheck) -> Result<Option<String>> {
    let audience = viewer.audience(view)?;
    if if_edited == Some(true) && !edits::look_for(&audience, Look::Thorough)? {
        return Ok(None);
    }
    Ok(Some(overrides(&audience, Look::Quick)?.fingerprint))
}

/// Differs whenever the `/` menu would. It decides no skill, so that it can be taken for every live conversation.
fn menu_print(view: &View, shelf: &Shelf) -> Result<String> {
    struct Print(u64);
    let mut hasher = DefaultHasher::new();
    for (source, listing) in &shelf.sources {
        let print = || {
            let mut hasher = DefaultHasher::new();
            for skill in &listing.skills {
                (skill.ware().print, skill.header.user_invocable).hash(&mut hasher);
            }
            Ok(Print(hasher.finish()))
        };
        let print = view.once("", &format!("{} {:?}", source.key, source.root), print)?;
        (&source.key, source.is_removed, print.0).hash(&mut hasher);
    }
    for (name, note) in shelf.notes.iter().filter(|(_, note)| note.preferred.is_some()) {
        (name, &note.preferred).hash(&mut hasher);
    }
    shelf.resolver.fingerprint(SKILL).hash(&mut hasher);
    Ok(format!("{:016x}", hasher.finish()))
}

#[derive(Deserialize, TS)]
pub struct SkillViewers {
    viewers: Vec<SkillViewer>,
}

pub fn menus(view: &View, SkillViewers { viewers }: SkillViewers) -> Result<Vec<String>> {
    let print =
        |viewer: &SkillViewer| menu_print(view, &Shelf::load(view, &viewer.audience(view)?.resolver, Look::Quick)?);
    viewers.iter().map(print).collect()
}
