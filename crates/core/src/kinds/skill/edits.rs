//! Hand edits in the skill folders that only we read. Nobody watches those, so each turn starts with a look.

use kernel::audience::standing::Standing;
use kernel::store::Glance;

use super::SKILL;
use super::freshness::{Look, look_at};
use super::source::{self, Source};
use crate::prelude::*;

/// The folders as they were at the agent's last look.
#[derive(Default)]
struct LastLook(Mutex<Option<Glance>>);

/// Whether any of the agent's folders differs from its last scan.
pub fn look_for(audience: &Audience, look: Look) -> Result<bool> {
    let sources = unwatched(audience)?;
    let mut glance = Glance::take(sources.iter().filter_map(|source| source.root.clone()).collect());
    let mut is_edited = false;
    for source in &sources {
        let Some(root) = &source.root else { continue };
        let (listing, has_changed) = look_at(audience.view, source, root, look)?;
        is_edited |= has_changed;
        // What could not be read is tried again at the next turn, though no file may have changed.
        glance = glance.filter(|_| listing.problems.is_empty());
    }
    *audience.cached(|| Ok(LastLook::default()))?.0.lock() = glance;
    Ok(is_edited)
}

#[derive(Deserialize, TS)]
pub struct SkillHolder {
    session: String,
}

/// Whether [`look_for`] would find none.
pub fn are_none(call: &Call, SkillHolder { session }: SkillHolder) -> Result<bool> {
    let last = Standing::in_step(call.room, &session).and_then(|standing| standing.recall::<LastLook>());
    Ok(last.is_some_and(|last| last.0.lock().as_ref().is_some_and(Glance::still_holds)))
}

/// A folder of which the agent has nothing, as is usual for Codex's and Claude's, is left out.
fn unwatched(Audience { view, resolver, .. }: &Audience) -> Result<Vec<Source>> {
    let (sources, mut used) = (source::all(view, resolver.folder.as_deref())?, Vec::new());
    for source in sources.into_iter().filter(|source| !source.is_native && !source.is_removed) {
        let is_had = |name: &str| resolver.decide_from(SKILL, name, &source.key, source.default).state != State::Off;
        if source.decide(resolver).state != State::Off
            || source.listing(view, Look::Remembered)?.skills.iter().any(|skill| is_had(&skill.header.name))
        {
            used.push(source);
        }
    }
    Ok(used)
}
