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
    /// Single switches that leave the rest of their domain alone, such as one muted tool.
    pub overrides: BTreeMap<Kind, BTreeMap<String, State>>,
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

    pub fn sections_mut(&mut self) -> [(Kind, &mut Option<Vec<Pick>>); 6] {
        [
            (Kind::Mcp, &mut self.mcp),
            (Kind::Skill, &mut self.skills),
            (Kind::Persona, &mut self.personas),
            (Kind::Cli, &mut self.clis),
            (Kind::QuickPrompt, &mut self.quick_prompts),
            (Kind::ModelTool, &mut self.model_tools),
        ]
    }

    pub fn section_mut(&mut self, kind: Kind) -> Option<&mut Vec<Pick>> {
        self.sections_mut().into_iter().find(|(of, _)| *of == kind)?.1.as_mut()
    }

    /// Gives an item a state: in the list that covers it if there is one, else as a single switch.
    pub fn set(&mut self, kind: Kind, id: &str, state: State) {
        let covering = match id.split_once('/') {
            Some((server, tool)) if kind == Kind::McpTool => {
                let server = self.mcp.iter_mut().flatten().find(|pick| pick.name == server);
                server.and_then(|server| server.tools.as_mut()).map(|tools| (tools, tool))
            }
            _ => self.section_mut(kind).map(|picks| (picks, id)),
        };
        let Some((picks, name)) = covering else {
            self.overrides.entry(kind).or_default().insert(id.to_owned(), state);
            return;
        };
        match picks.iter().position(|pick| pick.name == name) {
            Some(at) if state == State::Off => drop(picks.remove(at)),
            Some(at) => picks[at].state = Some(state),
            None if state == State::Off => {}
            None => picks.push(Pick { state: Some(state), ..Pick::named(name) }),
        }
    }

    /// A list says all there is to say about what it covers, so single switches on the same items go.
    pub(super) fn drop_covered_overrides(&mut self) {
        let listed: Vec<_> =
            self.sections().into_iter().filter(|(_, picks)| picks.is_some()).map(|(kind, _)| kind).collect();
        if let Some(tools) = self.overrides.get_mut(&Kind::McpTool) {
            for server in self.mcp.iter().flatten().filter(|server| server.tools.is_some()) {
                tools.retain(|id, _| id.split_once('/').is_none_or(|(of, _)| of != server.name));
            }
        }
        self.overrides.retain(|kind, states| !listed.contains(kind) && !states.is_empty());
    }

    pub fn opinions(&self) -> Opinions {
        const OFF: Option<Opinion> = Some(Opinion::Is(State::Off));
        let preset = self.preset.clone().map(PresetChoice::Named);
        let mut opinions = Opinions { preset, notes: self.notes.clone(), ..Opinions::default() };
        for (kind, states) in &self.overrides {
            states.iter().for_each(|(id, state)| opinions.set(*kind, id, Some(Opinion::Is(*state))));
        }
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
