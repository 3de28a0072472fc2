//! The shapes in which a kind lists its items.

use crate::audience::Size;
use crate::prelude::*;

/// An item as it stands in a layer.
pub struct Item {
    pub id: String,
    /// Its state where nobody has an opinion.
    pub default: State,
    pub decision: Decision,
}

impl Item {
    /// An item that has no parent.
    pub fn plain(resolver: &Resolver, kind: KindId, id: String, default: State) -> Self {
        Self { decision: resolver.decide(kind, &id, default), id, default }
    }

    pub fn costing(self, when_on: Size, is_sent: bool) -> Cost {
        Cost { id: self.id, decision: self.decision, when_on, sent: when_on.when(is_sent) }
    }
}

/// An item as menus and searches show it.
#[derive(Clone)]
pub struct Row {
    pub id: String,
    pub title: String,
    pub note: String,
    /// The id of its source or its owner.
    pub group: String,
    pub state: State,
    /// It is wanted, but has failed.
    pub is_down: bool,
    /// Its text in full, and more words to find it by.
    pub text: String,
    pub keywords: String,
}

impl Row {
    /// Of an item that has no parent.
    pub fn plain(resolver: &Resolver, kind: KindId, id: String, note: String) -> Self {
        let state = resolver.decide(kind, &id, kind.default).state;
        Self::new(id, note, state)
    }

    pub fn new(id: String, note: String, state: State) -> Self {
        let (group, text, keywords) = Default::default();
        Self { title: id.clone(), id, note, state, is_down: false, group, text, keywords }
    }
}

#[derive(Clone)]
pub struct Cost {
    pub id: String,
    pub decision: Decision,
    pub when_on: Size,
    /// What it adds to a request now, its parts included.
    pub sent: Size,
}

/// The costs of items that each take a line of one message, which is sent or not.
pub fn line_costs(items: Vec<Item>, lines: &[(String, String)], is_sent: impl Fn(&Item) -> bool) -> Vec<Cost> {
    let sizes: HashMap<_, _> = lines.iter().map(|(id, line)| (id, Size::of(line))).collect();
    let cost = |item: Item| {
        let (size, is_sent) = (sizes.get(&item.id).copied().unwrap_or_default(), is_sent(&item));
        item.costing(size, is_sent)
    };
    items.into_iter().map(cost).collect()
}

/// A row of the `/` menu that puts a text in the composer.
#[derive(Default, Serialize, TS)]
#[ts(rename = "MenuPrompt")]
pub struct Prompt {
    pub name: String,
    pub description: String,
    pub body: String,
    /// The item that makes the text on request, in place of a body.
    pub maker: Option<String>,
    pub arguments: Vec<PromptArgument>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct PromptArgument {
    pub name: String,
    pub description: String,
    pub required: bool,
}
