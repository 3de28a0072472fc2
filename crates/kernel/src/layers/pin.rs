//! What a pinned layer has frozen. Pins say much the same, so a long list of names is stored once and shared.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Layer, Opinion, Tier};
use crate::prelude::*;
use crate::store::journal;

/// The most names that a pin keeps for itself, for one kind in one tier. Most pins then stay under the thousand bytes
/// beyond which SQLite gives a record a page of its own.
const MAX_OWN: usize = 8;
/// A pin shares a list from which it differs by up to a quarter of its names, and by no more than this.
const MAX_DIFFERENCE: usize = 256;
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
    /// The list holds what the pin has beyond the share before this one. Pins of about one moment have the same.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    amends: bool,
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

    /// Stores it under a new key.
    pub fn add(&self, tx: &mut Tx) -> Result<String> {
        self.add_as(tx, &format!("{}:", self.kind.key))
    }

    fn add_as(&self, tx: &mut Tx, prefix: &str) -> Result<String> {
        let (now, unique) = (jiff::Timestamp::now().as_second(), uuid::Uuid::new_v4().as_fields().0);
        let key = format!("{prefix}{now:x}{unique:08x}");
        tx.put(&key, self).map(|()| key)
    }

    fn latest(view: &View, prefix: &str) -> Result<Vec<String>> {
        Ok(view.keys::<Self>()?.into_iter().rev().filter(|key| key.starts_with(prefix)).take(CANDIDATES).collect())
    }

    /// After a pin that made a list, drops those that neither a pin nor an undo needs. The pin must be stored by then.
    pub(crate) fn sweep(tx: &mut Tx) -> Result<()> {
        if tx.changed_records().all(|it| it.kind != Self::KIND) {
            return Ok(());
        }
        let mut needed = HashSet::new();
        tx.each_text(Layer::KIND, |json| {
            needed.extend(json.split(r#""list":""#).skip(1).filter_map(|rest| Some(rest.split_once('"')?.0.to_owned())))
        })?;
        for key in tx.keys::<Self>()?.into_iter().filter(|key| !needed.contains(key)) {
            if !journal::holds(tx, &key)? {
                tx.delete::<Self>(&key)?;
            }
        }
        Ok(())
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
        // An amendment comes after its list, and must be among the pin's own names before that is spread under them.
        for Share { list, kind, tier, without, amends } in self.shares.into_iter().rev() {
            let list = PinList::load(view, &list)?;
            let states = match tier {
                Some(at) if at >= tiers.len() => continue,
                Some(at) => tiers[at].opinions.states.entry(kind).or_default(),
                None if amends => &mut known.entry(kind).or_default().own,
                None => {
                    known.entry(kind).or_default().shared = Some((list, without));
                    continue;
                }
            };
            *states = Known { own: std::mem::take(states), shared: Some((list, without)) }.whole();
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
                    self.shares.push(Share { list, kind: *kind, tier, without, amends: false });
                    if states.len() > MAX_OWN {
                        let list = amendment(tx, PinList { kind: *kind, states: std::mem::take(states) })?;
                        self.shares.push(Share { list, kind: *kind, tier, without: BTreeSet::new(), amends: true });
                    }
                }
            }
        }
        self.known.retain(|_, states| !states.is_empty());
        Ok(())
    }
}

/// Finds or makes a list that is nearly `states`, leaves there what the list lacks, and tells what it has too much.
fn share_out(tx: &mut Tx, kind: KindId, states: &mut States) -> Result<(String, BTreeSet<String>)> {
    let most = (states.len() / 4).min(MAX_DIFFERENCE);
    for key in PinList::latest(tx, &format!("{}:", kind.key))? {
        let list = &PinList::load(tx, &key)?.states;
        let is_own = |id: &String, opinion: &Opinion| list.get(id) != Some(opinion);
        let without: BTreeSet<_> = list.keys().filter(|id| !states.contains_key(*id)).take(most + 1).cloned().collect();
        let beyond = states.iter().filter(|(id, opinion)| is_own(id, opinion)).take(most + 1).count();
        // What the list has too much stays in each pin, so there may be less of that.
        if without.len() + beyond <= most && without.len() <= MAX_DIFFERENCE / 4 {
            states.retain(|id, opinion| is_own(id, opinion));
            return Ok((key, without));
        }
    }
    Ok((PinList { kind, states: std::mem::take(states) }.add(tx)?, BTreeSet::new()))
}

fn amendment(tx: &mut Tx, list: PinList) -> Result<String> {
    let prefix = format!("{}+", list.kind.key);
    for key in PinList::latest(tx, &prefix)? {
        if PinList::load(tx, &key)?.states == list.states {
            return Ok(key);
        }
    }
    list.add_as(tx, &prefix)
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
