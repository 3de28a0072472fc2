//! The vocabulary of switches.

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Opinion {
    /// Listed by a scene without a state: on, and travelling as it does around the scene.
    Ticked,
    #[serde(untagged)]
    Is(State),
}

impl Opinion {
    pub fn state(self) -> State {
        if let Self::Is(state) = self { state } else { State::On }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Choice {
    /// None, whatever the outer layers chose.
    #[serde(rename = "global")]
    Nothing,
    Named(String),
}

impl Choice {
    pub fn name(&self) -> Option<&str> {
        if let Self::Named(name) = self { Some(name) } else { None }
    }
}

/// The id that stands for every item not named. `owner/*` does the same for one item's parts.
pub const EVERYTHING: &str = "*";

/// The owner in an id that has one, else the id.
pub fn root_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(owner, _)| owner)
}

/// What one tier of a layer says. Whatever it does not mention falls through to the next.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Opinions {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<KindId, BTreeMap<String, Opinion>>,
    #[serde(flatten, deserialize_with = "super::fields::read_choices")]
    pub choices: BTreeMap<KindId, Choice>,
    /// By the name of the item that each is about.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<String, String>,
    /// Among a scene's edits: items that inherit in spite of the layer's own switch, which leaving must find intact.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub released: BTreeMap<KindId, BTreeSet<String>>,
}

impl Opinions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// How many things it says.
    pub fn len(&self) -> usize {
        let states: usize = self.states.values().map(BTreeMap::len).sum();
        let released: usize = self.released.values().map(BTreeSet::len).sum();
        states + released + self.notes.len() + self.choices.len()
    }

    pub(super) fn each(&self) -> impl Iterator<Item = (KindId, &String, Opinion)> {
        self.states.iter().flat_map(|(kind, states)| states.iter().map(|(id, opinion)| (*kind, id, *opinion)))
    }

    /// `None` withdraws the opinion.
    pub fn set(&mut self, kind: KindId, id: &str, opinion: Option<Opinion>) {
        let states = self.states.entry(kind).or_default();
        match opinion {
            Some(opinion) => states.insert(id.to_owned(), opinion),
            None => states.remove(id),
        };
        if states.is_empty() {
            self.states.remove(&kind);
        }
    }

    /// `None` withdraws the choice.
    pub fn choose(&mut self, kind: KindId, choice: Option<Choice>) {
        self.choices.remove(&kind);
        self.choices.extend(choice.map(|choice| (kind, choice)));
    }

    /// Withdraws the opinions on whatever a scene's edits let inherit.
    pub fn release(&mut self, edits: &Self) {
        edits.released.iter().for_each(|(kind, ids)| ids.iter().for_each(|id| self.set(*kind, id, None)));
    }

    /// Whether it speaks of this very item.
    pub fn names(&self, kind: KindId, id: &str) -> bool {
        self.states.get(&kind).is_some_and(|states| states.contains_key(id))
    }

    pub fn on(&self, kind: KindId, id: &str) -> Option<Opinion> {
        let states = self.states.get(&kind)?;
        let rest = || match id.split_once('/') {
            Some((owner, _)) if kind.is_part() => states.get(&format!("{owner}/{EVERYTHING}")),
            _ => states.get(EVERYTHING),
        };
        states.get(id).or_else(rest).copied()
    }
}
