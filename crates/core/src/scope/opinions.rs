//! The vocabulary of switches.

use std::collections::{BTreeMap, BTreeSet};

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Mcp,
    /// Its id is `server/tool`.
    McpTool,
    Skill,
    SkillSource,
    /// Its id is `scene/name`.
    Memory,
    Persona,
    QuickPrompt,
    Cli,
    ModelTool,
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Mcp,
        Self::McpTool,
        Self::Skill,
        Self::SkillSource,
        Self::Memory,
        Self::Persona,
        Self::QuickPrompt,
        Self::Cli,
        Self::ModelTool,
    ];

    /// The kind whose switches its own follow.
    pub fn parent(self) -> Option<Self> {
        match self {
            Self::McpTool => Some(Self::Mcp),
            Self::Skill => Some(Self::SkillSource),
            _ => None,
        }
    }

    /// For a memory, on demand means "listed only".
    pub fn can_be_on_demand(self) -> bool {
        matches!(self, Self::Mcp | Self::McpTool | Self::Skill | Self::SkillSource | Self::Memory)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    On,
    Off,
    OnDemand,
}

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Opinion {
    /// Listed by a scene without a state: on, but on demand if it inherits that.
    Ticked,
    #[serde(untagged)]
    Is(State),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum PresetChoice {
    /// No preset: the global `AGENTS.md` holds.
    Global,
    Named(String),
}

/// The id that stands for every item not named. `server/*` does the same for one server's tools.
pub const EVERYTHING: &str = "*";

/// What one tier of a layer says. Whatever it does not mention falls through to the next.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Opinions {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub states: BTreeMap<Kind, BTreeMap<String, Opinion>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preset: Option<PresetChoice>,
    /// Notes by server name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub notes: BTreeMap<String, String>,
    /// Among a scene's edits: items that inherit in spite of the layer's own switch, which leaving must find intact.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub released: BTreeMap<Kind, BTreeSet<String>>,
}

impl Opinions {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// How many things it says.
    pub fn len(&self) -> usize {
        let states: usize = self.states.values().map(BTreeMap::len).sum();
        let released: usize = self.released.values().map(BTreeSet::len).sum();
        states + released + self.notes.len() + usize::from(self.preset.is_some())
    }

    /// `None` withdraws the opinion.
    pub fn set(&mut self, kind: Kind, id: &str, opinion: Option<Opinion>) {
        let states = self.states.entry(kind).or_default();
        match opinion {
            Some(opinion) => states.insert(id.to_owned(), opinion),
            None => states.remove(id),
        };
        if states.is_empty() {
            self.states.remove(&kind);
        }
    }

    pub fn on(&self, kind: Kind, id: &str) -> Option<Opinion> {
        let states = self.states.get(&kind)?;
        let rest = || match id.split_once('/') {
            Some((server, _)) if kind == Kind::McpTool => states.get(&format!("{server}/{EVERYTHING}")),
            _ => states.get(EVERYTHING),
        };
        states.get(id).or_else(rest).copied()
    }
}
