//! What becomes of a plugin that is imported whole, for the first time or again.

use base::text::name;
use kernel::items::{Content, Find};
use kernel::layers::{Member, Tie};

use super::arrival::{has_print, is_unedited};
use super::plan::Planner;
use super::{Bundle, Outcome};
use crate::kinds::bundle::{self, BUNDLE, Facts};
use crate::prelude::*;

impl Planner {
    /// The bundle that came from the same place under this name, or under a numbered one.
    pub fn as_known_bundle(&mut self, view: &View, find: &Find) -> Result<Option<(String, Outcome)>> {
        let source = Facts::parse(&base::text::decode(&find.content.text)).source;
        let is_it = |name: &String| name::numbered(&find.name, BUNDLE.max_name).take(20).any(|it| it == *name);
        let known = bundle::all(view)?.into_iter().find(|(name, facts)| facts.source == source && is_it(name));
        let Some((name, _)) = known else { return Ok(None) };
        let is_same = self.holder(view, find, &name)? == Some(find.handler().print(&name, &find.content, false)?);
        Ok(Some((name, if is_same { Outcome::Same } else { Outcome::Update })))
    }

    /// A member never stands for an item that was here, as it goes when its bundle does.
    pub fn as_member(
        &mut self,
        view: &View,
        (bundle, whole): &(String, Outcome),
        find: &Find,
        content: &Content,
    ) -> Result<(String, Outcome)> {
        let earlier = if matches!(whole, Outcome::Add | Outcome::Rename) {
            Vec::new()
        } else {
            Tie::members(view, BUNDLE, bundle)?
        };
        if let Some((_, name, member)) = earlier.into_iter().find(|(kind, _, member)| is_member(find, *kind, member)) {
            let outcome = match self.is_taken(view, find, &name)? {
                _ if has_print(find.handler(), &name, content, true, &member.source_print)? => Outcome::Same,
                false => Outcome::Removed,
                true if is_unedited(view, find.handler(), &name, &member.print)? => Outcome::Update,
                true => Outcome::Edited,
            };
            return Ok((name, outcome));
        }
        if !whole.writes() {
            return Ok((find.name.clone(), Outcome::Same));
        }
        let (folder, own) = find.name.split_at(find.name.rfind('/').map_or(0, |at| at + 1));
        let longer = format!("{folder}{bundle}-{own}");
        let stem = if longer.len() <= find.kind.max_name && own != bundle { &longer } else { &find.name };
        for name in [find.name.clone()].into_iter().chain(name::numbered(stem, find.kind.max_name)) {
            if !self.is_taken(view, find, &name)? {
                let outcome = if name == find.name { Outcome::Add } else { Outcome::Rename };
                return Ok((name, outcome));
            }
        }
        unreachable!("the names never run out")
    }
}

/// Whether a find is what an earlier import stored as this member.
fn is_member(find: &Find, kind: KindId, member: &Member) -> bool {
    find.kind == kind && find.tie.member.as_ref().is_some_and(|own| own.key == member.key)
}

/// Moves what a plugin no longer has to the recycle bin.
pub fn drop_withdrawn(tx: &mut Tx, name: &str, source: &Bundle) -> Result<Vec<Text>> {
    let mut notes = Vec::new();
    for (kind, id, member) in Tie::members(tx, BUNDLE, name)? {
        if !source.items.iter().any(|find| is_member(find, kind, &member)) {
            bundle::remove_member(tx, kind, &id)?;
            notes.push(text!(
                "{name} no longer has \"{id}\", which goes to the recycle bin.",
                "{name} 中已没有“{id}”，它将移入回收站。"
            ));
        }
    }
    Ok(notes)
}
