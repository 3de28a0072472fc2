//! What a scene holds, and what that says to the resolver.

use std::collections::BTreeMap;

use crate::prelude::*;
use crate::scope::{EVERYTHING, Opinion, Opinions, PresetChoice};

/// A section that is `null` leaves its domain alone. A list means these on and all others off, even if it is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Scene {
    pub description: String,
    pub mcp: Option<Vec<Pick>>,
    pub skills: Option<Vec<Pick>>,
    pub personas: Option<Vec<Pick>>,
    pub clis: Option<Vec<Pick>>,
    pub quick_prompts: Option<Vec<Pick>>,
    pub model_tools: Option<Vec<Pick>>,
    pub preset: Option<String>,
    /// Replacements for servers' notes, by server name.
    pub notes: BTreeMap<String, String>,
}

impl Record for Scene {
    const KIND: &str = "scene";
}

/// A ticked item. Callers may write just its name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(from = "PickSpelling")]
#[ts(rename = "ScenePick", optional_fields)]
pub struct Pick {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// For a server: these tools on and its others off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<Pick>>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a name, or {name, state?, tools?}")]
enum PickSpelling {
    Name(String),
    Full { name: String, state: Option<State>, tools: Option<Vec<Pick>> },
}

impl From<PickSpelling> for Pick {
    fn from(spelling: PickSpelling) -> Self {
        match spelling {
            PickSpelling::Name(name) => Self::named(name),
            PickSpelling::Full { name, state, tools } => Self { name, state, tools },
        }
    }
}

impl Pick {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), state: None, tools: None }
    }

    fn opinion(&self) -> Option<Opinion> {
        Some(self.state.map_or(Opinion::Ticked, Opinion::Is))
    }
}

impl Scene {
    pub fn sections(&self) -> [(Kind, &Option<Vec<Pick>>); 6] {
        [
            (Kind::Mcp, &self.mcp),
            (Kind::Skill, &self.skills),
            (Kind::Persona, &self.personas),
            (Kind::Cli, &self.clis),
            (Kind::QuickPrompt, &self.quick_prompts),
            (Kind::ModelTool, &self.model_tools),
        ]
    }

    pub fn section_mut(&mut self, kind: Kind) -> Option<&mut Vec<Pick>> {
        match kind {
            Kind::Mcp => self.mcp.as_mut(),
            Kind::Skill => self.skills.as_mut(),
            Kind::Persona => self.personas.as_mut(),
            Kind::Cli => self.clis.as_mut(),
            Kind::QuickPrompt => self.quick_prompts.as_mut(),
            Kind::ModelTool => self.model_tools.as_mut(),
            Kind::McpTool | Kind::SkillSource | Kind::Memory => None,
        }
    }

    pub fn opinions(&self) -> Opinions {
        const OFF: Option<Opinion> = Some(Opinion::Is(State::Off));
        let preset = self.preset.clone().map(PresetChoice::Named);
        let mut opinions = Opinions { preset, notes: self.notes.clone(), ..Opinions::default() };
        for (kind, picks) in self.sections() {
            let Some(picks) = picks else { continue };
            opinions.set(kind, EVERYTHING, OFF);
            picks.iter().for_each(|pick| opinions.set(kind, &pick.name, pick.opinion()));
        }
        for Pick { name: server, tools, .. } in self.mcp.iter().flatten() {
            let Some(tools) = tools else { continue };
            opinions.set(Kind::McpTool, &format!("{server}/{EVERYTHING}"), OFF);
            tools
                .iter()
                .for_each(|tool| opinions.set(Kind::McpTool, &format!("{server}/{}", tool.name), tool.opinion()));
        }
        opinions
    }
}
