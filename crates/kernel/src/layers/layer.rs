//! What is stored for a layer.

use super::{Opinion, Opinions, Tier};
use crate::prelude::*;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub switches: Opinions,
    pub entered: Option<Entered>,
    /// "No scene here": the scenes of outer layers are skipped.
    pub detached: bool,
    /// Present while the layer is pinned.
    pub snapshot: Option<Snapshot>,
    pub locked: bool,
    /// The lock made the snapshot, so unlocking drops it.
    pub pinned_by_lock: bool,
    /// Off everywhere. Only the global layer has any.
    pub blocks: BTreeMap<KindId, BTreeSet<String>>,
}

impl Record for Layer {
    const KIND: &str = "layer";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    pub scene: String,
    /// Switches changed since entering. Leaving drops them.
    pub edits: Opinions,
}

/// A frozen copy of all that a layer inherited, which keeps its own switches and its scene removable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tiers: Vec<Tier>,
    /// The items that existed, with their default states. Any other is off.
    pub known: BTreeMap<KindId, BTreeMap<String, State>>,
}

impl Layer {
    pub fn load(view: &View, id: &LayerId) -> Result<Self> {
        Ok(view.get(&id.key())?.unwrap_or_default())
    }

    /// Changes a layer. One that ends up saying nothing keeps no record.
    pub fn update<T>(tx: &mut Tx, id: &LayerId, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut layer = Self::load(tx, id)?;
        let value = change(&mut layer);
        layer.drop_empty_groups();
        if layer == Self::default() { tx.delete::<Self>(&id.key()) } else { tx.put(&id.key(), &layer) }?;
        Ok(value)
    }

    /// Where a switch is written: among the scene's edits while one is entered.
    pub fn writable(&mut self) -> &mut Opinions {
        self.entered.as_mut().map_or(&mut self.switches, |entered| &mut entered.edits)
    }

    /// Sets an item's switch. `None` withdraws the nearest of this layer's own opinions on it.
    pub fn switch(&mut self, kind: KindId, id: &str, state: Option<State>) {
        let has = |opinions: &Opinions| opinions.states.get(&kind).is_some_and(|states| states.contains_key(id));
        if let Some(Entered { edits, .. }) = &mut self.entered
            && state.is_none()
            && !has(edits)
            && has(&self.switches)
        {
            edits.released.entry(kind).or_default().insert(id.to_owned());
        }
        self.writable().set(kind, id, state.map(Opinion::Is));
    }

    /// Entering the scene that it is already in keeps the edits made there.
    pub fn enter(&mut self, scene: &str) {
        if self.entered.as_ref().is_none_or(|entered| entered.scene != scene) {
            self.entered = Some(Entered { scene: scene.to_owned(), edits: Opinions::default() });
        }
    }

    /// The scene that it entered or, failing that, the one that its pin froze.
    pub fn held_scene(&self) -> Option<&str> {
        let mut frozen = self.snapshot.iter().filter(|_| !self.detached).flat_map(|pin| &pin.tiers);
        let entered = self.entered.as_ref().map(|entered| entered.scene.as_str());
        entered.or_else(|| frozen.find_map(|tier| tier.scene.as_deref()))
    }

    /// Takes over whatever another layer says and this one does not, apart from a lock.
    pub fn adopt(&mut self, theirs: Self) {
        for (kind, mut states) in theirs.switches.states {
            states.extend(self.switches.states.remove(&kind).unwrap_or_default());
            self.switches.states.insert(kind, states);
        }
        self.switches.preset = self.switches.preset.take().or(theirs.switches.preset);
        self.switches.notes =
            theirs.switches.notes.into_iter().chain(std::mem::take(&mut self.switches.notes)).collect();
        self.detached |= theirs.detached && self.entered.is_none();
        self.entered = self.entered.take().or(theirs.entered);
        self.pinned_by_lock |= theirs.pinned_by_lock && self.snapshot.is_none();
        self.snapshot = self.snapshot.take().or(theirs.snapshot);
        theirs.blocks.into_iter().for_each(|(kind, ids)| self.blocks.entry(kind).or_default().extend(ids));
    }

    /// Its own switches, its edits and its frozen tiers.
    pub fn all_opinions(&mut self) -> impl Iterator<Item = &mut Opinions> {
        let frozen = self.snapshot.iter_mut().flat_map(|pin| &mut pin.tiers).map(|tier| &mut tier.opinions);
        frozen.chain(self.entered.as_mut().map(|entered| &mut entered.edits)).chain([&mut self.switches])
    }

    fn drop_empty_groups(&mut self) {
        self.blocks.retain(|_, ids| !ids.is_empty());
        for opinions in self.all_opinions() {
            opinions.states.retain(|_, states| !states.is_empty());
            opinions.released.retain(|_, ids| !ids.is_empty());
        }
    }
}
