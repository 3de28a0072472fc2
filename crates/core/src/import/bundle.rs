//! What one source offers, held in memory.

use std::collections::BTreeMap;

use super::{Content, Names};
use crate::mcp::Draft;
use crate::prelude::*;
use crate::text::digest;

/// In the order in which they are settled: each may refer to those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "MovedKind")]
pub(crate) enum ItemKind {
    Mcp,
    Skill,
    Persona,
    Preset,
    QuickPrompt,
    Cli,
    Scene,
    Memory,
    /// Switches, settings and whatever else has no name of its own.
    Setup,
}

impl ItemKind {
    pub fn switch(self) -> Option<Kind> {
        match self {
            Self::Mcp => Some(Kind::Mcp),
            Self::Skill => Some(Kind::Skill),
            Self::Persona => Some(Kind::Persona),
            Self::QuickPrompt => Some(Kind::QuickPrompt),
            Self::Cli => Some(Kind::Cli),
            Self::Memory => Some(Kind::Memory),
            Self::Preset | Self::Scene | Self::Setup => None,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Mcp => "mcp",
            Self::Skill => "skill",
            Self::Persona => "persona",
            Self::Preset => "preset",
            Self::QuickPrompt => "quick-prompt",
            Self::Cli => "cli",
            Self::Scene => "scene",
            Self::Memory => "memory",
            Self::Setup => "setup",
        }
    }
}

pub(crate) struct Item {
    pub name: String,
    pub content: Content,
    /// Its global switch once it is added. `None` leaves it at its kind's default.
    pub state: Option<State>,
    /// For a server: global switches of its tools.
    pub tools: BTreeMap<String, State>,
    /// Other sources that hold the same thing.
    pub also_in: Vec<String>,
    /// Why some of its files at the source are not in it.
    pub left_out: Vec<Text>,
}

impl Item {
    pub fn new(name: impl Into<String>, content: Content) -> Self {
        Self {
            name: name.into(),
            content,
            state: None,
            tools: BTreeMap::new(),
            also_in: Vec::new(),
            left_out: Vec::new(),
        }
    }

    pub fn server(mut draft: Draft) -> Self {
        // Gives variables the spelling in which they are stored.
        draft.answer(&BTreeMap::new());
        let state = std::mem::take(&mut draft.disabled).then_some(State::Off);
        let tools = std::mem::take(&mut draft.tools);
        Self { state, tools, ..Self::new(draft.host_name(), Content::Server(Box::new(draft))) }
    }

    pub fn starting(self, state: State) -> Self {
        Self { state: Some(state), ..self }
    }
}

/// Whether Toolroom remembers what a source gave it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Tracking {
    #[default]
    None,
    /// An item is offered again only if it changed at the source. It then updates a copy that nobody edited.
    Once,
    /// As `Once`, but a deleted item comes back and a memory that the source dropped is taken out.
    Mirror,
}

#[derive(Default)]
pub(crate) struct Bundle {
    /// Stable, as item ids and the record of past imports start with it.
    pub source: String,
    pub title: String,
    pub tracking: Tracking,
    /// An item whose name is taken is left out, where otherwise it would get a new name.
    pub skips_taken: bool,
    /// It holds no secret, so its servers are shown without masks.
    pub is_public: bool,
    pub items: Vec<Item>,
    /// The source's own names for servers that go by another: each with the source and the name of that one.
    pub twins: Vec<(String, (String, String))>,
    /// What the user should know about how it was understood.
    pub notes: Vec<Text>,
    /// What could not be read.
    pub problems: Vec<Text>,
}

impl Bundle {
    pub fn new(source: impl Into<String>, title: impl Into<String>, tracking: Tracking) -> Self {
        Self { source: source.into(), title: title.into(), tracking, ..Self::default() }
    }

    /// Turns a failure into a line of the report, so that it costs one entry alone.
    pub fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.problems.push(error.message)).ok()
    }

    /// Adds a step that runs once the named items are in. `data` also tells whether the source has changed.
    pub fn set_up<T: Serialize + 'static>(
        &mut self,
        name: &str,
        title: Text,
        data: T,
        run: fn(&mut Tx, &Names, &T) -> Result<()>,
    ) {
        let print = digest(serde_json::to_vec(&data).unwrap_or_default());
        let run = Box::new(move |tx: &mut Tx, names: &Names| run(tx, names, &data));
        self.items.push(Item::new(name, Content::Setup { title, print, run }));
    }

    /// Tells whether an item has changed at the source. Where nothing is secret, every value counts.
    pub(super) fn source_print(&self, content: &Content, name: &str) -> Result<String> {
        match content {
            Content::Server(draft) if self.is_public => {
                Ok(digest(serde_json::to_vec(&(&draft.definition, &draft.note))?))
            }
            _ => content.print(name),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.problems.is_empty() && self.notes.is_empty()
    }
}
