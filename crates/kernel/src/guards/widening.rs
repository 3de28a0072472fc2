//! What a change would make reachable that was off, told by comparing the resolved sets before and after it.

use super::{Touched, touched_by};
use crate::items::bin::BinEntry;
use crate::items::{Item, inventory};
use crate::layers::{Layer, PinList, Scene, root_of};
use crate::names::Rename;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    Item(KindId, String),
    /// An item can do more than it did, as these words say.
    Loosened(KindId, String, Text),
    /// The user will no longer be asked about something.
    Waiver,
}

impl Gain {
    /// Full access stands for files and commands, and says nothing about what the user has set up here.
    pub fn outranks_full_access(&self) -> bool {
        matches!(self, Self::Item(kind, _) if kind.is_guarded) || matches!(self, Self::Loosened(..))
    }
}

#[derive(Debug, Default)]
pub struct Widening {
    pub gains: BTreeSet<Gain>,
    /// What a lock keeps off for now, and would come on unasked once it is lifted.
    pub dormant: Option<(Gain, LayerId)>,
}

/// In the layer of one conversation.
pub(crate) fn in_conversation(tx: &Tx, layer: &LayerRef) -> Result<Widening> {
    compare(tx, std::slice::from_ref(layer), false)
}

/// In every layer that the change can reach.
pub fn anywhere(tx: &Tx) -> Result<Widening> {
    let changed = tx.changed_records().map(|it| (it.kind == Layer::KIND).then(|| LayerId::from_key(&it.key)));
    let conversations: Option<Vec<_>> = changed.map(|id| id.filter(|id| matches!(id, LayerId::Session(_)))).collect();
    let mut ids = match conversations.filter(|_| tx.changed_files().next().is_none()) {
        Some(conversations) => conversations,
        None => {
            let keys = tx.before(|before| before.keys::<Layer>())?.into_iter().chain(tx.keys::<Layer>()?);
            keys.map(|key| LayerId::from_key(&key)).chain([LayerId::Global]).collect()
        }
    };
    ids.extend(tx.caller.session.clone().map(LayerId::Session));
    ids.sort();
    ids.dedup();

    compare(tx, &ids.iter().map(LayerRef::from).collect::<Vec<_>>(), true)
}

/// With `counts_off_items`, an item that is loosened while it is off counts too: it is the user who will
/// turn it on, taking it for what it was.
fn compare(tx: &Tx, layers: &[LayerRef], counts_off_items: bool) -> Result<Widening> {
    tx.before(|before| {
        let touched = touched_by(tx)?;
        let mut change = Change { before, tx, about: about(tx, &touched)?, touched, seen: HashSet::new() };
        let mut widening = Widening::default();
        for layer in layers {
            let (old, new) = (Resolver::load(before, layer)?, Resolver::load(tx, layer)?);
            widening.gains.extend(change.gains(&old, &new)?);
            if let Some(lock) = new.bound_by().cloned() {
                let unbound = change.gains(&old.without_ceiling(), &new.clone().without_ceiling())?;
                let dormant = unbound.into_iter().find(|gain| !widening.gains.contains(gain));
                widening.dormant = widening.dormant.or(dormant.map(|gain| (gain, lock)));
            }
        }
        for (kind, id) in &change.touched {
            let Some(words) = kind.handler().loosening(before, &change.earlier_name(*kind, id), tx, id)? else {
                continue;
            };
            let here = Resolver::load(tx, &layers[0])?.without_ceiling();
            if counts_off_items || inventory::decide_each(tx, &here, *kind, &[id])?[0].1.state != State::Off {
                widening.gains.insert(Gain::Loosened(*kind, id.clone(), words));
            }
        }
        if tx.settings()?.asks_less_than(&before.settings()?) {
            widening.gains.insert(Gain::Waiver);
        }
        Ok(widening)
    })
}

/// The names of the items, or of their owners, that a change writes or switches. `None` if it may concern any.
fn about(tx: &Tx, touched: &Touched) -> Result<Option<HashSet<String>>> {
    let is_an_items = |record: &str| KindId::all().any(|kind| kind.handler().records().contains(&record));
    if !tx.renames.is_empty() || tx.changed_records().any(|it| !says_nothing(&it.kind) && !is_an_items(&it.kind)) {
        return Ok(None);
    }
    let mut ids = Vec::from_iter(touched.iter().map(|(_, id)| id.clone()));
    for change in tx.changed_records().filter(|it| it.kind == Layer::KIND) {
        let switches = |record: &Option<Value>| {
            let mut layer = record.as_ref().map(Layer::deserialize).transpose()?.unwrap_or_default();
            let states = layer.all_opinions().flat_map(|opinions| std::mem::take(&mut opinions.states));
            Ok::<_, Error>(HashSet::<_>::from_iter(states.flat_map(|(_, states)| states)))
        };
        ids.extend(switches(&change.before)?.symmetric_difference(&switches(&change.after)?).map(|(id, _)| id.clone()));
    }
    Ok(Some(ids.iter().map(|id| root_of(id).to_owned()).collect()))
}

/// Whether a kind of record acts only through the resolver.
fn says_nothing(record: &str) -> bool {
    [Layer::KIND, PinList::KIND, Scene::KIND, BinEntry::KIND].contains(&record)
}

struct Change<'a> {
    before: &'a View<'a>,
    tx: &'a Tx<'a>,
    touched: Touched,
    about: Option<HashSet<String>>,
    /// Most layers say the same of what the change is about, and are compared once.
    seen: HashSet<(KindId, [u64; 2], bool)>,
}

impl Change<'_> {
    fn gains(&mut self, old: &Resolver, new: &Resolver) -> Result<Vec<Gain>> {
        let mut gains = Vec::new();
        for kind in KindId::switched() {
            let prints = |is_meant: &dyn Fn(&str) -> bool| [old, new].map(|at| at.fingerprint_of(kind, is_meant));
            let is_same = |[was, is]: [u64; 2]| was == is;
            let about = self.about.as_ref().filter(|names| is_same(prints(&|name| !names.contains(name))));
            let own = prints(&|name| about.is_none_or(|names| names.contains(name)));
            if (!is_same(own) || self.may_add(kind)) && self.seen.insert((kind, own, about.is_some())) {
                gains.extend(self.coming_on(old, new, kind)?.into_iter().map(|id| Gain::Item(kind, id)));
            }
        }
        let is_new = |(kind, now): &(KindId, String)| old.choice(*kind) != Some(&self.earlier_name(*kind, now));
        gains.extend(new.chosen().0.into_iter().filter(is_new).map(|(kind, name)| Gain::Item(kind, name)));
        Ok(gains)
    }

    /// Whether items of a kind may come on although no switch has moved.
    fn may_add(&self, kind: KindId) -> bool {
        let is_of_kind = |(of, _): &(KindId, String)| *of == kind || Some(*of) == kind.parent();
        let is_moved = !self.tx.renames.is_empty() || self.counts_new(kind);
        (is_moved && self.touched.iter().any(is_of_kind)) || self.tx.changed_records().any(|it| !says_nothing(&it.kind))
    }

    /// A text that has just been written was never off. One that is brought back was.
    fn counts_new(&self, kind: KindId) -> bool {
        let is_restored = self.tx.changed_records().any(|it| it.kind == BinEntry::KIND && it.after.is_none());
        is_restored || self.tx.undoes.is_some() || !kind.is_text
    }

    fn coming_on(&self, old: &Resolver, new: &Resolver, kind: KindId) -> Result<Vec<String>> {
        let earlier = |kind, id: &str| self.earlier_name(kind, id);
        if let Some(own) = kind.handler().coming_on((self.before, old), (self.tx, new), &earlier)? {
            return Ok(own);
        }
        let (were, counts_new) = (reach(self.before, old, kind)?, self.counts_new(kind));
        let was_off = |id: &String| were.get(&earlier(kind, id)).map_or(counts_new, |on| !on);
        Ok(reach(self.tx, new, kind)?.into_iter().filter(|(id, on)| *on && was_off(id)).map(|(id, _)| id).collect())
    }

    fn earlier_name(&self, of: KindId, name: &str) -> String {
        let back = |name: String, rename: &Rename| rename.clone().reversed().respell(of, &name).unwrap_or(name);
        self.tx.renames.iter().rev().fold(name.to_owned(), back)
    }
}

/// Whether each item of a kind can be reached.
fn reach(view: &View, resolver: &Resolver, kind: KindId) -> Result<BTreeMap<String, bool>> {
    let reached = |item: Item| {
        let is_on = item.decision.state != State::Off && resolver.is_in_effect(kind, &item.id);
        (item.id, is_on)
    };
    Ok(kind.handler().items(view, resolver)?.into_iter().map(reached).collect())
}
