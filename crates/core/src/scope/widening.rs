//! What a change would make reachable that was off, told by comparing the resolved sets before and after it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::touched::{Touched, touched_by};
use super::{EVERYTHING, Layer, Subject, inventory};
use crate::history::bin::BinEntry;
use crate::prelude::*;
use crate::scene::Scene;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gain {
    Item(Kind, String),
    Preset(String),
    /// A server will run another command, or reach another address.
    Definition(String),
    /// A persona may use a tool that it could not.
    Limits(String),
    /// The user will no longer be asked about something.
    Waiver,
}

impl Gain {
    /// Full access stands for files and commands, and says nothing about the user's servers or a persona's limits.
    pub fn outranks_full_access(&self) -> bool {
        matches!(self, Self::Item(Kind::Mcp | Kind::McpTool, _) | Self::Definition(_) | Self::Limits(_))
    }
}

#[derive(Debug, Default)]
pub struct Widening {
    pub gains: BTreeSet<Gain>,
    /// What a lock keeps off for now, and would come on unasked once it is lifted.
    pub dormant: Option<(Gain, LayerId)>,
}

/// In the layer of one conversation.
pub fn in_conversation(tx: &Tx, layer: &LayerRef) -> Result<Widening> {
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

/// With `counts_off_items`, a server or a persona that is changed while it is off counts too: it is the user who will
/// turn it on, taking it for what it was.
fn compare(tx: &Tx, layers: &[LayerRef], counts_off_items: bool) -> Result<Widening> {
    tx.before(|before| {
        let mut change = Change { before, tx, touched: touched_by(tx)?, seen: HashSet::new() };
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
        for (kind, id, gain) in change.loosened()? {
            let is_on = |layer| {
                let decided = inventory::decide_each(tx, &Resolver::load(tx, layer)?.without_ceiling(), kind, &[&id])?
                    .iter()
                    .any(|(_, decision)| decision.state != State::Off);
                Ok::<_, crate::Error>(decided)
            };
            if counts_off_items || is_on(&layers[0])? {
                widening.gains.insert(gain);
            }
        }
        if tx.settings()?.asks_less_than(&before.settings()?) {
            widening.gains.insert(Gain::Waiver);
        }
        Ok(widening)
    })
}

struct Change<'a> {
    before: &'a View<'a>,
    tx: &'a Tx<'a>,
    touched: BTreeSet<Touched>,
    /// Most layers say the same, and are compared once.
    seen: HashSet<(Kind, u64, u64)>,
}

impl Change<'_> {
    fn gains(&mut self, old: &Resolver, new: &Resolver) -> Result<Vec<Gain>> {
        let mut gains = Vec::new();
        for kind in Kind::ALL {
            let (was, is) = (old.fingerprint(kind), new.fingerprint(kind));
            if (was != is || self.may_add(kind)) && self.seen.insert((kind, was, is)) {
                gains.extend(self.coming_on(old, new, kind)?.into_iter().map(|id| Gain::Item(kind, id)));
            }
        }
        let name = |resolver: &Resolver| resolver.preset().map(|(name, _)| name.to_owned());
        let preset = name(new).filter(|now| name(old) != Some(self.earlier_name(Subject::Preset, now)));
        Ok(gains.into_iter().chain(preset.map(Gain::Preset)).collect())
    }

    /// Whether items of a kind may come on although no switch has moved.
    fn may_add(&self, kind: Kind) -> bool {
        let is_of_kind =
            |touched: &Touched| matches!(touched, Touched::Item(of, _) if *of == kind || Some(*of) == kind.parent());
        let says_nothing = |record: &str| [Layer::KIND, Scene::KIND, BinEntry::KIND].contains(&record);
        let is_moved = !self.tx.renames.is_empty() || self.counts_new(kind);
        (is_moved && self.touched.iter().any(is_of_kind)) || self.tx.changed_records().any(|it| !says_nothing(&it.kind))
    }

    /// A text that has just been written was never off. One that is brought back was.
    fn counts_new(&self, kind: Kind) -> bool {
        let is_restored = self.tx.changed_records().any(|it| it.kind == BinEntry::KIND && it.after.is_none());
        is_restored || self.tx.undoes.is_some() || !matches!(kind, Kind::Memory | Kind::Skill | Kind::QuickPrompt)
    }

    fn coming_on(&self, old: &Resolver, new: &Resolver, kind: Kind) -> Result<Vec<String>> {
        if kind == Kind::McpTool {
            return self.tools_coming_on(old, new);
        }
        let (were, counts_new) = (reach(self.before, old, kind)?, self.counts_new(kind));
        let was_off = |id: &String| were.get(&self.earlier_name(Subject::Item(kind), id)).map_or(counts_new, |on| !on);
        Ok(reach(self.tx, new, kind)?.into_iter().filter(|(id, on)| *on && was_off(id)).map(|(id, _)| id).collect())
    }

    /// A tool that just comes along with its server is not named. `server/*` stands for those that nobody has seen.
    fn tools_coming_on(&self, old: &Resolver, new: &Resolver) -> Result<Vec<String>> {
        let mut gained = Vec::new();
        let earlier = crate::mcp::known(self.before, old)?;
        for server in crate::mcp::known(self.tx, new)? {
            let name = self.earlier_name(Subject::Item(Kind::Mcp), &server.name);
            let Some(was) = earlier.iter().find(|was| was.name == name) else { continue };
            let named = |resolver: &Resolver, server: &str| -> Vec<String> {
                let ids = resolver.named(Kind::McpTool).into_iter().chain(resolver.blocked(Kind::McpTool));
                ids.filter_map(|id| Some(id.strip_prefix(server)?.strip_prefix('/')?.to_owned())).collect()
            };
            let known = server.tools.iter().map(|tool| tool.name.clone());
            let tools: BTreeSet<_> = known.chain(named(old, &name)).chain(named(new, &server.name)).collect();
            for tool in tools.iter().map(String::as_str).chain([EVERYTHING]) {
                let (then, now) = (was.decide(old, tool), server.decide(new, tool));
                if then.state == State::Off && !then.via_parent && now.state != State::Off {
                    gained.push(format!("{}/{tool}", server.name));
                }
            }
        }
        Ok(gained)
    }

    fn loosened(&self) -> Result<Vec<(Kind, String, Gain)>> {
        let mut loosened = Vec::new();
        for touched in &self.touched {
            let Touched::Item(kind, id) = touched else { continue };
            let earlier = self.earlier_name(Subject::Item(*kind), id);
            let gain = match kind {
                Kind::Mcp if crate::mcp::is_redefined(self.before, &earlier, self.tx, id)? => Gain::Definition,
                Kind::Persona if crate::subagent::is_loosened(self.before, &earlier, self.tx, id)? => Gain::Limits,
                _ => continue,
            };
            loosened.push((*kind, id.clone(), gain(id.clone())));
        }
        Ok(loosened)
    }

    fn earlier_name(&self, of: Subject, name: &str) -> String {
        let back = |name: String, rename: &super::Rename| rename.clone().reversed().respell(of, &name).unwrap_or(name);
        self.tx.renames.iter().rev().fold(name.to_owned(), back)
    }
}

/// Whether each item of a kind can be reached.
fn reach(view: &View, resolver: &Resolver, kind: Kind) -> Result<BTreeMap<String, bool>> {
    let reached = |item: inventory::Item| {
        let is_on = item.decision.state != State::Off && (kind != Kind::Memory || resolver.is_in_effect(&item.id));
        (item.id, is_on)
    };
    Ok(inventory::items(view, resolver, kind)?.into_iter().map(reached).collect())
}
