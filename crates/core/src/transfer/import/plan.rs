//! The one rule for a name that is taken: what becomes of each item, and what it will be called.

use base::text::name::{self, fold};
use kernel::items::{Content, Find};

use super::arrival::{Arrival, has_print, is_unedited, owner_of};
use super::bundle::Offer;
use super::{Bundle, IfTaken, Outcome, Tracking};
use crate::prelude::*;

/// The names of one kind as the import found them.
struct InUse {
    exact: HashSet<String>,
    folded: HashMap<String, String>,
    /// Those that this toolroom keeps itself.
    own: HashSet<String>,
}

#[derive(Default)]
pub struct Planner {
    /// By kind, and by whether the item starts off.
    in_use: HashMap<(KindId, bool), InUse>,
    /// The prints of what this import has written, by folded name.
    claimed: HashMap<(KindId, String), String>,
}

impl Planner {
    pub fn claim(&mut self, kind: KindId, name: &str, print: String) {
        self.claimed.insert((kind, fold(name)), print);
    }

    /// What becomes of an item that this source gave before.
    pub fn as_earlier(
        &mut self,
        view: &View,
        bundle: &Bundle,
        offer: &Offer,
        content: &Content,
        wanted: &str,
        is_chosen: bool,
    ) -> Result<Option<(String, Outcome)>> {
        let arrival = view.get::<Arrival>(&offer.id)?.filter(|arrival| owner_of(&arrival.name) == owner_of(wanted));
        let Some(Arrival { name, source_print, print, secrets }) = arrival else { return Ok(None) };
        let kind = offer.find.handler();
        let is_unchanged = has_print(offer.find.kind.handler(), &name, content, bundle.is_public, &source_print)?
            && secrets.as_ref().is_none_or(|[at_source, _]| *at_source == kind.secret_print(content));
        let keeps_secrets = || {
            secrets.as_ref().is_none_or(|[_, stored]| {
                bundle.is_public || secret_print_of(view, offer.find, &name).as_ref() == Some(stored)
            })
        };
        Ok(match self.is_taken(view, offer.find, &name)? && self.is_own(offer.find, &name) {
            false if is_chosen || bundle.tracking == Tracking::Mirror => None,
            false => Some((name, Outcome::Removed)),
            true if is_unchanged => Some((name, Outcome::Same)),
            true => (is_unedited(view, kind, &name, &print)? && keeps_secrets()).then_some((name, Outcome::Update)),
        })
    }

    /// The first of `name`, `name-2`, `name-3`… that is free or already holds the same thing, as far as the bundle's
    /// policy lets it go.
    pub fn as_new(
        &mut self,
        view: &View,
        bundle: &Bundle,
        offer: &Offer,
        content: &Content,
        wanted: &str,
    ) -> Result<(String, Outcome)> {
        let (find, kind) = (offer.find, offer.find.kind);
        // Of two files with one name the user wants both, and cannot rename either.
        let may_number = bundle.if_taken == IfTaken::Number
            || (offer.is_repeat && kind.owner.is_none() && kind.handler().library().is_some())
            || find.tie.project.is_some()
            || find.is_needed;
        for name in name::numbered(wanted, kind.max_name) {
            let new = if name == wanted { Outcome::Add } else { Outcome::Rename };
            let outcome = match self.holder(view, find, &name)? {
                None => new,
                Some(_) if bundle.if_taken == IfTaken::Refuse => return Err(self.refusal(find, &name)),
                Some(here)
                    if is_same(view, bundle, find, &name, content, &here)?
                        && self.holds_owned(view, bundle, find, &name)? =>
                {
                    // A twin in another folder goes when whatever put it there does, so moving in still copies it.
                    let is_kept =
                        self.is_own(find, &name) || bundle.if_taken == IfTaken::Skip || find.state == Some(State::Off);
                    if is_kept { Outcome::Same } else { new }
                }
                Some(_) if may_number => continue,
                Some(_) => Outcome::Taken,
            };
            return Ok((name, outcome));
        }
        unreachable!("the names never run out")
    }

    /// A scene is the same only if it already has the bundle's memories, which would otherwise slip into it.
    fn holds_owned(&mut self, view: &View, bundle: &Bundle, owner: &Find, name: &str) -> Result<bool> {
        let owns_any = KindId::all().any(|kind| kind.owner == Some(owner.kind) && kind.travels());
        for item in bundle.items.iter().take_while(|_| owns_any).filter(|item| item.kind.owner == Some(owner.kind)) {
            let Some(id) = owner.kind.rest(&owner.name, item.kind, &item.name).map(|rest| format!("{name}{rest}"))
            else {
                continue;
            };
            if check_name(item.kind, &id).is_ok()
                && self.holder(view, item, &id)? != Some(item.kind.handler().print(&id, &item.content, false)?)
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether something has this name, or one that a file system would confuse with it.
    pub fn is_taken(&mut self, view: &View, find: &Find, name: &str) -> Result<bool> {
        let (kind, key) = (find.handler(), key_of(find));
        if let std::collections::hash_map::Entry::Vacant(e) = self.in_use.entry(key) {
            let names = kind.names_in_use(view, key.1)?;
            let folded = names.iter().map(|name| (fold(name), name.clone())).collect();
            e.insert(InUse { folded, exact: HashSet::from_iter(names), own: HashSet::from_iter(kind.names(view)?) });
        }
        Ok(self.claimed.contains_key(&(find.kind, fold(name))) || self.in_use[&key].folded.contains_key(&fold(name)))
    }

    /// The print of whatever has taken a name.
    pub fn holder(&mut self, view: &View, find: &Find, name: &str) -> Result<Option<String>> {
        if !self.is_taken(view, find, name)? {
            return Ok(None);
        }
        let (kind, key) = (find.handler(), key_of(find));
        if let Some(print) = self.claimed.get(&(find.kind, fold(name))) {
            return Ok(Some(print.clone()));
        }
        // One that cannot be read still has its name.
        let here = self.in_use[&key].exact.contains(name).then(|| kind.load(view, name).ok()?).flatten();
        let print = here.map(|here| kind.print(name, &here.content, false)).transpose()?;
        Ok(Some(print.unwrap_or_default()))
    }

    fn is_own(&self, find: &Find, name: &str) -> bool {
        let InUse { exact, own, .. } = &self.in_use[&key_of(find)];
        own.contains(name) || !exact.contains(name)
    }

    fn refusal(&self, find: &Find, name: &str) -> Error {
        match self.in_use[&key_of(find)].folded.get(&fold(name)).filter(|other| *other != name) {
            Some(other) => name::clash(name, other),
            None => find.kind.handler().taken(name),
        }
    }
}

/// Whether what is here under a name, with the print `here`, can stand for a find.
fn is_same(view: &View, bundle: &Bundle, find: &Find, name: &str, content: &Content, here: &str) -> Result<bool> {
    let (kind, home) = (find.kind.handler(), &view.room.home);
    let print = kind.print(name, content, false)?;
    if kernel::layers::Tie::of(view, find.kind, name)?.project.is_some_and(|own| Some(own) != find.tie.project)
        && !bundle.is_public
    {
        return Ok(false);
    }
    if bundle.is_public && here != print {
        // A pack spells this machine's paths with placeholders.
        let stored = kind.load(view, name).ok().flatten();
        let portable = stored.and_then(|stored| kind.portable(home, bundle.project.as_deref(), &stored.content));
        return portable.map_or(Ok(false), |(portable, _)| Ok(kind.print(name, &portable, false)? == print));
    }
    // The same program with another password is another account. A rehearsal cannot read back what it has just added.
    let secrets = kind.secret_print(content);
    let has_own =
        bundle.tracking == Tracking::Once && !secrets.is_empty() && kind.summary(name, content, false).asks.is_empty();
    Ok(here == print && (!has_own || secret_print_of(view, find, name) == Some(secrets)))
}

fn secret_print_of(view: &View, find: &Find, name: &str) -> Option<String> {
    let kind = find.handler();
    Some(if kind.library().is_some() {
        String::new()
    } else {
        kind.secret_print(&kind.load(view, name).ok()??.content)
    })
}

fn key_of(find: &Find) -> (KindId, bool) {
    (find.kind, find.state == Some(State::Off))
}

pub fn check_name(kind: KindId, name: &str) -> Result<()> {
    if kind.owner.is_some() { name.split('/').try_for_each(name::check) } else { name::check(name) }
}
