//! What is stored for a layer.

use super::{Opinion, Opinions, Snapshot, Tier};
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    /// The one that was entered last.
    pub scene: String,
    /// Those that it was added to, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<String>,
    #[serde(default, skip_serializing_if = "Stance::is_usual")]
    pub stance: Stance,
    /// Switches changed since entering. Leaving drops them.
    pub edits: Opinions,
}

/// How a layer's scenes stand to those of the layers around it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stance {
    #[default]
    Replaces,
    Adds,
    /// The layer has entered none. It only has edits in the scene that it inherits.
    Inherits,
}

impl Stance {
    fn is_usual(&self) -> bool {
        *self == Self::Replaces
    }
}

impl Entered {
    pub fn of(scene: &str) -> Self {
        Self { scene: scene.to_owned(), ..Self::default() }
    }

    /// The scenes that the layer itself has entered, oldest first.
    pub fn own(&self) -> Vec<&str> {
        let all = self.earlier.iter().chain([&self.scene]);
        all.filter(|_| self.stance != Stance::Inherits).map(String::as_str).collect()
    }
}

impl Layer {
    pub fn load(view: &View, id: &LayerId) -> Result<Self> {
        Ok(view.get(&id.key())?.unwrap_or_default())
    }

    /// Changes a layer. One that ends up saying nothing keeps no record.
    pub fn update<T>(tx: &mut Tx, id: &LayerId, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut layer = Self::load(tx, id)?;
        let value = change(&mut layer);
        layer.snapshot.iter_mut().try_for_each(|pin| pin.fold(tx))?;
        layer.drop_empty_groups();
        if layer == Self::default() { tx.delete::<Self>(&id.key()) } else { tx.put(&id.key(), &layer) }?;
        Ok(value)
    }

    /// As [`Layer::update`], for a change that counts as an edit if the layer is in a scene, its own or an inherited one.
    pub fn edit<T>(tx: &mut Tx, layer: &LayerRef, change: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let at = Resolver::load(tx, layer)?;
        let scenes: Vec<_> = at.scenes().map(|(name, _)| name).collect();
        Self::update(tx, &at.layer, |layer| {
            layer.settle_edits(&scenes);
            if layer.entered.is_none() {
                layer.entered = scenes.first().map(|scene| Entered { stance: Stance::Inherits, ..Entered::of(scene) });
            }
            change(layer)
        })
    }

    /// Edits in a scene that an outer layer has left since stay, as plain switches.
    pub fn settle_edits(&mut self, in_effect: &[&str]) {
        let is_stale = |it: &mut Entered| it.stance == Stance::Inherits && !in_effect.contains(&it.scene.as_str());
        if let Some(Entered { edits, .. }) = self.entered.take_if(is_stale) {
            self.switches.release(&edits);
            for (kind, states) in edits.states {
                self.switches.states.entry(kind).or_default().extend(states);
            }
            self.switches.choices.extend(edits.choices);
        }
    }

    /// Where a switch is written: among the scene's edits while one is entered.
    pub fn writable(&mut self) -> &mut Opinions {
        self.entered.as_mut().map_or(&mut self.switches, |entered| &mut entered.edits)
    }

    /// Sets an item's switch. `None` withdraws the nearest of this layer's own opinions on it.
    pub fn switch(&mut self, kind: KindId, id: &str, state: Option<State>) {
        if let Some(Entered { edits, .. }) = &mut self.entered
            && state.is_none()
            && !edits.names(kind, id)
            && self.switches.names(kind, id)
        {
            edits.released.entry(kind).or_default().insert(id.to_owned());
        }
        self.writable().set(kind, id, state.map(Opinion::Is));
    }

    pub fn own_scenes(&self) -> Vec<&str> {
        self.entered.as_ref().map(Entered::own).unwrap_or_default()
    }

    /// Entering the one scene that it is already in keeps the edits made there.
    pub fn enter(&mut self, scene: &str) {
        let is_in_it = |it: &Entered| it.scene == scene && it.earlier.is_empty();
        let edits = self.entered.take().filter(is_in_it).map(|it| it.edits).unwrap_or_default();
        self.entered = Some(Entered { edits, ..Entered::of(scene) });
    }

    /// Keeps its edits, and the scenes that it is in. With `inherits`, it gets some from outside.
    pub fn add(&mut self, scene: &str, inherits: bool) {
        let earlier: Vec<_> = self.own_scenes().into_iter().filter(|it| *it != scene).map(String::from).collect();
        let stance = match self.entered.as_ref().map(|it| it.stance).filter(|stance| *stance != Stance::Inherits) {
            None if inherits => Stance::Adds,
            stance => stance.unwrap_or_default(),
        };
        let edits = self.entered.take().map(|it| it.edits).unwrap_or_default();
        self.entered = Some(Entered { earlier, stance, edits, ..Entered::of(scene) });
    }

    /// Leaves one of its own scenes. The edits go with the last.
    pub fn leave(&mut self, scene: &str) {
        let mut earlier: Vec<_> = self.own_scenes().into_iter().filter(|it| *it != scene).map(String::from).collect();
        self.entered = self.entered.take().and_then(|was| Some(Entered { scene: earlier.pop()?, earlier, ..was }));
    }

    /// The scenes that it entered, last first, and those that its pin froze and that are still in effect.
    pub fn held_scenes(&self) -> Vec<&str> {
        let mut held: Vec<_> = self.own_scenes().into_iter().rev().collect();
        if self.entered.as_ref().is_none_or(|it| it.stance != Stance::Replaces) && !self.detached {
            held.extend(self.snapshot.iter().flat_map(|pin| Tier::scenes(&pin.tiers)).map(|(name, _)| name));
        }
        held
    }

    /// Takes over whatever another layer says and this one does not, apart from a lock.
    pub fn adopt(&mut self, theirs: Self) {
        for (kind, mut states) in theirs.switches.states {
            states.extend(self.switches.states.remove(&kind).unwrap_or_default());
            self.switches.states.insert(kind, states);
        }
        self.switches.choices =
            theirs.switches.choices.into_iter().chain(std::mem::take(&mut self.switches.choices)).collect();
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
        self.entered.take_if(|it| it.stance == Stance::Inherits && it.edits.is_empty());
    }
}
