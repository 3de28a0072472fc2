//! A locked layer refuses whatever would change its set or the content in it.
//!
//! The commit function asks here, so no entrance can go round it. Locking also pins, so outer layers stay free.
//! Inner layers may narrow its set, and the resolver keeps off whatever they would add to it.

use super::{Touched, touched_by};
use crate::items::inventory;
use crate::layers::conversation::Conversation;
use crate::layers::{Chosen, Layer, PinList, Reason};
use crate::prelude::*;
use crate::settings::Settings;
use crate::store::{Deed, RecordChange, journal};

pub fn engage(tx: &mut Tx, layer: &LayerRef) -> Result<LayerId> {
    let was_pinned = Layer::load(tx, &layer.id(tx)?)?.snapshot.is_some();
    let id = inventory::pin(tx, layer)?;
    Layer::update(tx, &id, |layer| {
        layer.locked = true;
        layer.pinned_by_lock |= !was_pinned;
    })?;
    Ok(id)
}

pub fn release(tx: &mut Tx, id: &LayerId) -> Result<()> {
    if tx.caller.actor == Actor::Model {
        fail!(LayerLocked, "Only the user can unlock, in the Tools panel.", "只有用户才能在“工具”面板中解锁。");
    }
    Layer::update(tx, id, |layer| {
        layer.locked = false;
        if std::mem::take(&mut layer.pinned_by_lock) {
            layer.snapshot = None;
        }
    })
}

pub fn require_unlocked(view: &View, id: &LayerId) -> Result<()> {
    if Layer::load(view, id)?.locked { Err(refusal(id)) } else { Ok(()) }
}

/// The nearest locked layer, from this one outwards.
pub fn nearest(view: &View, resolver: &Resolver) -> Result<Option<LayerId>> {
    let own = Layer::load(view, &resolver.layer)?.locked.then_some(&resolver.layer);
    Ok(own.or(resolver.bound_by()).cloned())
}

/// Refuses a switch that was just set to on, if an outer lock would leave it without effect.
pub fn require_effect(view: &View, layer: &LayerRef, kind: KindId, ids: &[String]) -> Result<()> {
    let resolver = Resolver::load(view, layer)?;
    let Some(lock) = resolver.bound_by() else { return Ok(()) };
    let is_bound = |(_, decision): &(&str, Decision)| decision.reason == Reason::Lock;
    let decided = inventory::decide_each(view, &resolver, kind, ids)?;
    decided.iter().find(|decided| is_bound(decided)).map_or(Ok(()), |(id, _)| Err(kept_off(id, lock)))
}

pub(crate) fn kept_off(name: &str, lock: &LayerId) -> Error {
    let Text { en, zh } = lock.label();
    error!(
        LayerLocked,
        "\"{name}\" is off in {en}, which is locked. Unlock it in the Tools panel first.",
        "“{name}”在已锁定的{zh} 中处于关闭状态。请先在“工具”面板中解锁。"
    )
}

/// For a change to an item that the commit function cannot see, such as one row of a patch file.
pub fn guard(view: &View, kind: KindId, id: &str) -> Result<()> {
    guard_all(view, kind, [id])
}

pub fn guard_all<'a>(view: &View, kind: KindId, ids: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let touched = ids.into_iter().map(|id| (kind, id.to_owned())).collect();
    locked_layers(view)?.iter().try_for_each(|held| spare_content(view, held, &touched))
}

pub fn check(tx: &Tx, deed: &Deed) -> Result<()> {
    let is_layer = |change: &&RecordChange| change.kind == Layer::KIND;

    // A switch or a change of scene, which is most changes, concerns no layer but its own.
    if tx.changed_files().next().is_none() && tx.changed_records().all(|change| is_layer(&change)) {
        for change in tx.changed_records() {
            let (id, before) = (LayerId::from_key(&change.key), without_blocks(&change.before)?);
            if before.locked && before != without_blocks(&change.after)? && !lapses(tx, deed, &id)? {
                return Err(refusal(&id));
            }
        }
        return Ok(());
    }
    tx.before(|before| {
        let locked = locked_layers(before)?;
        let touched = if locked.is_empty() { Touched::new() } else { touched_by(tx)? };
        for held in &locked {
            if lapses(tx, deed, &held.layer)? {
                continue;
            }
            spare_content(before, held, &touched)?;
            spare_settings(before, tx, held)?;
            // Renaming or creating something that is off there rewrites the record, yet changes nothing.
            let is_shared = |change: &RecordChange| change.kind == PinList::KIND && change.before.is_some();
            let is_own = |change: &RecordChange| is_layer(&change) && change.key == held.layer.key();
            if tx.changed_records().any(|change| is_shared(change) || is_own(change)) {
                let after = resolve(tx, &held.layer)?;
                if !Layer::load(tx, &held.layer)?.locked || Set::of(held) != Set::of(&after) {
                    return Err(refusal(&held.layer));
                }
            }
        }
        Ok(())
    })
}

pub fn refusal(id: &LayerId) -> Error {
    let Text { en, zh } = id.label();
    error!(
        LayerLocked,
        "That would change {en}, which is locked. Unlock it in the Tools panel first.",
        "此操作会改变已锁定的{zh}。请先在“工具”面板中解锁。"
    )
}

/// Blocks apply in spite of a lock.
fn without_blocks(value: &Option<Value>) -> Result<Layer> {
    let stored = value.as_ref().map(Layer::deserialize).transpose()?;
    Ok(Layer { blocks: BTreeMap::new(), ..stored.unwrap_or_default() })
}

/// A lock does not stand in the way of what it came with or belongs to going away.
fn lapses(tx: &Tx, deed: &Deed, id: &LayerId) -> Result<bool> {
    Ok(is_erased(tx, deed, id)? || is_import_undone(tx, id)?)
}

/// Locking cannot be undone, so an undo that lifts a lock takes back the import that brought it.
fn is_import_undone(tx: &Tx, id: &LayerId) -> Result<bool> {
    let Some(entry) = tx.undoes.filter(|_| tx.caller.actor != Actor::Model) else { return Ok(false) };
    let locked_since = journal::select(tx, "WHERE op = 'layer.lock' AND id > ?1 AND layer = ?2", (entry, id.key()))?;
    Ok(locked_since.is_empty() && !Layer::load(tx, id)?.locked)
}

/// Its conversation is being deleted for good.
fn is_erased(tx: &Tx, deed: &Deed, id: &LayerId) -> Result<bool> {
    let LayerId::Session(session) = id else { return Ok(false) };
    Ok(!deed.can_be_undone && tx.get::<Layer>(&id.key())?.is_none() && tx.get::<Conversation>(session)?.is_none())
}

fn locked_layers(view: &View) -> Result<Vec<Resolver>> {
    let keys = view.keys_holding(Layer::KIND, r#""locked":true"#)?;
    keys.iter().map(|key| resolve(view, &LayerId::from_key(key))).collect()
}

/// A block or an outer lock can be lifted at any time, so what it hides stays protected.
fn resolve(view: &View, id: &LayerId) -> Result<Resolver> {
    Ok(Resolver::load(view, &id.into())?.without_blocks().without_ceiling())
}

/// All that a pinned layer has on.
#[derive(PartialEq)]
struct Set<'a> {
    scenes: Vec<&'a str>,
    chosen: Chosen,
    items: Vec<(KindId, &'a str, State, Option<&'a str>)>,
}

impl<'a> Set<'a> {
    fn of(resolver: &'a Resolver) -> Self {
        let mut items = Vec::new();
        for kind in KindId::switched() {
            for id in resolver.named(kind).into_iter().filter(|id| kind.handler().is_in_use(resolver, id)) {
                let note = resolver.note(id).filter(|_| kind.has_notes);
                items.push((kind, id, resolver.decide(kind, id, State::On).state, note));
            }
        }
        let scenes = resolver.scenes().map(|(name, _)| name).collect();
        Self { scenes, chosen: resolver.chosen(), items }
    }
}

fn spare_content(view: &View, held: &Resolver, touched: &Touched) -> Result<()> {
    // Only its list tells that an item is off with its source.
    let mut off = Touched::new();
    for kind in touched.iter().map(|(kind, _)| *kind).filter(|kind| kind.source.is_some()).collect::<BTreeSet<_>>() {
        let items = kind.handler().items(view, held)?.into_iter();
        off.extend(items.filter(|item| item.decision.state == State::Off).map(|item| (kind, item.id)));
    }
    let used = touched.difference(&off).find(|(kind, id)| kind.handler().is_in_use(held, id)).map(|(_, id)| id);
    let (Some(name), Text { en, zh }) = (used, held.layer.label()) else { return Ok(()) };
    fail!(
        LayerLocked,
        "\"{name}\" is in use by {en}, which is locked. Unlock it in the Tools panel first.",
        "已锁定的{zh} 正在使用“{name}”。请先在“工具”面板中解锁。"
    )
}

fn spare_settings(before: &View, tx: &Tx, held: &Resolver) -> Result<()> {
    if !tx.changed_records().any(|change| change.kind == Settings::KIND) {
        return Ok(());
    }
    let given = |view: &View| -> Result<Vec<_>> {
        let lists = KindId::switched().map(|kind| kind.handler().given(view, held)).collect::<Result<Vec<_>>>()?;
        Ok(lists.into_iter().flatten().filter(|item| item.decision.state != State::Off).map(|item| item.id).collect())
    };
    let is_same = before.settings()?.scope == tx.settings()?.scope && given(before)? == given(tx)?;
    if is_same { Ok(()) } else { Err(refusal(&held.layer)) }
}
