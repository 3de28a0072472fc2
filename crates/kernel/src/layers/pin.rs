//! What a pinned layer has frozen. Pins say much the same, so a long list of names is stored once and shared.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Layer, Opinion, Tier};
use crate::prelude::*;
use crate::store::journal;

/// The most names that a pin keeps for itself, for one kind in one tier. Most pins then stay under the thousand bytes
/// beyond which SQLite gives a record a page of its own.
const MAX_OWN: usize = 16;
/// A new pin is compared with this many of the latest lists of a kind.
const CANDIDATES: usize = 8;

type States = BTreeMap<String, Opinion>;

/// A frozen copy of all that a layer inherited, which keeps its own switches and its scene removable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tiers: Vec<Tier>,
    /// The items that existed, with their default states. Any other is off.
    pub known: BTreeMap<KindId, States>,
    /// Where there is one, `known` or the tier holds only what differs from it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shares: Vec<Share>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// The key of a [`PinList`].
    pub list: String,
    pub kind: KindId,
    /// The tier that it belongs to. With none, it belongs to `known`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tier: Option<usize>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub without: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct PinList {
    pub kind: KindId,
    pub states: States,
}

impl Record for PinList {
    const KIND: &str = "pin-list";
}

#[derive(Debug)]
struct Loaded {
    states: States,
    print: u64,
}

impl PinList {
    fn load(view: &View, key: &str) -> Result<Arc<Loaded>> {
        view.once(Self::KIND, key, || {
            let (states, mut hasher) =
                (view.get::<Self>(key)?.map(|it| it.states).unwrap_or_default(), DefaultHasher::new());
            states.hash(&mut hasher);
            Ok(Loaded { states, print: hasher.finish() })
        })
    }

    /// Stores it under a new key, and drops the lists that neither a pin nor an undo needs.
    pub fn add(&self, tx: &mut Tx) -> Result<String> {
        let fresh: HashSet<_> =
            tx.changed_records().filter(|it| it.kind == Self::KIND).map(|it| it.key.clone()).collect();
        for key in tx.keys::<Self>()?.into_iter().filter(|key| !fresh.contains(key)) {
            if tx.keys_holding(Layer::KIND, &key)?.is_empty() && !journal::holds(tx, &key)? {
                tx.delete::<Self>(&key)?;
            }
        }
        let (now, unique) = (jiff::Timestamp::now().as_second(), uuid::Uuid::new_v4().as_fields().0);
        let key = format!("{}:{now:x}{unique:08x}", self.kind.key);
        tx.put(&key, self).map(|()| key)
    }
}

/// The items of one kind that a pin knows.
#[derive(Debug, Clone, Default)]
pub(super) struct Known {
    own: States,
    shared: Option<(Arc<Loaded>, BTreeSet<String>)>,
}

impl Known {
    pub fn get(&self, id: &str) -> Option<Opinion> {
        let shared = || self.shared.as_ref().filter(|(_, without)| !without.contains(id))?.0.states.get(id);
        self.own.get(id).or_else(shared).copied()
    }

    /// A name that comes twice has its state the second time.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Opinion)> {
        let shared = self.shared.iter();
        shared.flat_map(|(list, without)| list.states.iter().filter(|(id, _)| !without.contains(*id))).chain(&self.own)
    }

    pub fn whole(&self) -> States {
        self.iter().map(|(id, opinion)| (id.clone(), *opinion)).collect()
    }
}

impl Hash for Known {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.own, self.shared.as_ref().map(|(list, without)| (list.print, without))).hash(hasher);
    }
}

impl Snapshot {
    /// Its tiers in full, and the items that it knows.
    pub(super) fn unfold(self, view: &View) -> Result<(Vec<Tier>, BTreeMap<KindId, Known>)> {
        let mut tiers = self.tiers;
        let mut known: BTreeMap<_, _> =
            self.known.into_iter().map(|(kind, own)| (kind, Known { own, shared: None })).collect();
        for Share { list, kind, tier, without } in self.shares {
            let shared = Some((PinList::load(view, &list)?, without));
            match tier.map(|at| tiers.get_mut(at)) {
                Some(Some(tier)) => {
                    let states = tier.opinions.states.entry(kind).or_default();
                    *states = Known { own: std::mem::take(states), shared }.whole();
                }
                Some(None) => {}
                None => known.entry(kind).or_default().shared = shared,
            }
        }
        Ok((tiers, known))
    }

    /// Moves each long list of names out of the pin.
    pub(super) fn fold(&mut self, tx: &mut Tx) -> Result<()> {
        let in_tiers = self.tiers.iter_mut().enumerate().map(|(at, tier)| (Some(at), &mut tier.opinions.states));
        for (tier, by_kind) in in_tiers.chain([(None, &mut self.known)]) {
            for (kind, states) in by_kind.iter_mut().filter(|(_, states)| states.len() > MAX_OWN) {
                if self.shares.iter().all(|share| (share.tier, share.kind) != (tier, *kind)) {
                    let (list, without) = share_out(tx, *kind, states)?;
                    self.shares.push(Share { list, kind: *kind, tier, without });
                }
            }
        }
        Ok(())
    }
}

/// Finds or makes a list that is nearly `states`, leaves there what the list lacks, and tells what it has too much.
fn share_out(tx: &mut Tx, kind: KindId, states: &mut States) -> Result<(String, BTreeSet<String>)> {
    let prefix = format!("{}:", kind.key);
    for key in tx.keys::<PinList>()?.into_iter().rev().filter(|key| key.starts_with(&prefix)).take(CANDIDATES) {
        let list = &PinList::load(tx, &key)?.states;
        let is_own = |id: &String, opinion: &Opinion| list.get(id) != Some(opinion);
        let without: BTreeSet<_> =
            list.keys().filter(|id| !states.contains_key(*id)).take(MAX_OWN + 1).cloned().collect();
        if without.len() + states.iter().filter(|(id, opinion)| is_own(id, opinion)).take(MAX_OWN + 1).count()
            <= MAX_OWN
        {
            states.retain(|id, opinion| is_own(id, opinion));
            return Ok((key, without));
        }
    }
    Ok((PinList { kind, states: std::mem::take(states) }.add(tx)?, BTreeSet::new()))
}

/// The layers whose pins hold long lists themselves, as those of the first release do.
pub(crate) fn unfolded(view: &View) -> Result<Vec<LayerId>> {
    let mut due = Vec::new();
    let folded: HashSet<_> = view.keys_holding(Layer::KIND, r#""shares":["#)?.into_iter().collect();
    for key in view.keys_over(Layer::KIND, 4096)?.into_iter().filter(|key| !folded.contains(key)) {
        let is_long = |by_kind: &BTreeMap<KindId, States>| by_kind.values().any(|states| states.len() > MAX_OWN);
        let pin = view.get::<Layer>(&key)?.and_then(|layer| layer.snapshot);
        if pin.is_some_and(|pin| is_long(&pin.known) || pin.tiers.iter().any(|tier| is_long(&tier.opinions.states))) {
            due.push(LayerId::from_key(&key));
        }
    }
    Ok(due)
}
