//! What a scene holds, and what that says to the resolver.

use super::{Choice, Chosen, EVERYTHING, Opinion, Opinions, Sections};
use crate::names::Control;
use crate::prelude::*;

/// Stand-ins for a scene's name, whose items are in effect in every scene, in the order in which they are sent.
pub const EVERYWHERE: [&str; 2] = ["global", "_shared"];
const MAX_TEXT_BYTES: usize = 4096;

/// A section that is `null` leaves its domain alone. A list means these on and all others off, even if it is empty.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Scene {
    pub description: String,
    #[serde(flatten)]
    pub sections: Sections,
    #[serde(flatten)]
    pub chosen: Chosen,
    /// Replacements for items' notes, by name.
    pub notes: BTreeMap<String, String>,
    /// Single switches that leave the rest of their domain alone, such as one muted tool.
    #[ts(type = "{ [key in Kind]?: { [key in string]: State } }")]
    pub overrides: BTreeMap<KindId, BTreeMap<String, State>>,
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
    /// These of its parts on, and the others off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tools: Option<Vec<Pick>>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a name, or {name, state?, tools?}")]
enum PickSpelling {
    // What is stored comes first, as each spelling that does not fit costs an error.
    Full { name: String, state: Option<State>, tools: Option<Vec<Pick>> },
    Name(String),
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
    /// Gives an item a state: in the list that covers it if there is one, else as a single switch.
    pub fn set(&mut self, kind: KindId, id: &str, state: State) {
        let covering = match kind.owner.zip(id.split_once('/')) {
            Some((of, (owner, part))) if of.part() == Some(kind) => {
                let owner = self.sections.0.get_mut(&of).into_iter().flatten().find(|pick| pick.name == owner);
                owner.and_then(|owner| owner.tools.as_mut()).map(|parts| (parts, part))
            }
            _ => self.sections.0.get_mut(&kind).map(|picks| (picks, id)),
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

    /// Each list of parts, with their kind and their owner's name.
    fn part_lists(&self) -> impl Iterator<Item = (KindId, &str, &[Pick])> {
        let picks = self.sections.0.iter().flat_map(|(kind, picks)| picks.iter().map(move |pick| (kind, pick)));
        picks
            .filter_map(|(kind, pick)| pick.tools.as_deref().and_then(|parts| Some((kind.part()?, &*pick.name, parts))))
    }

    pub fn opinions(&self) -> Opinions {
        const OFF: Option<Opinion> = Some(Opinion::Is(State::Off));
        let choices = self.chosen.0.iter().map(|(kind, name)| (*kind, Choice::Named(name.clone()))).collect();
        let mut opinions = Opinions { choices, notes: self.notes.clone(), ..Opinions::default() };
        for (kind, states) in &self.overrides {
            states.iter().for_each(|(id, state)| opinions.set(*kind, id, Some(Opinion::Is(*state))));
        }
        for (kind, picks) in &self.sections.0 {
            opinions.set(*kind, EVERYTHING, OFF);
            picks.iter().for_each(|pick| opinions.set(*kind, &pick.name, pick.opinion()));
        }
        for (kind, owner, parts) in self.part_lists() {
            opinions.set(kind, &format!("{owner}/{EVERYTHING}"), OFF);
            parts.iter().for_each(|part| opinions.set(kind, &format!("{owner}/{}", part.name), part.opinion()));
        }
        opinions
    }

    /// Checked, and as it is stored.
    pub fn tidied(mut self) -> Result<Self> {
        if self.notes.values().chain([&self.description]).any(|text| text.len() > MAX_TEXT_BYTES) {
            fail!(
                LimitExceeded,
                "A scene's description, and each of its notes, can be at most 4 KiB.",
                "场景描述及每条备注最多 4 KiB。"
            );
        }
        self.chosen.0.retain(|_, name| !name.is_empty());
        self.chosen.0.values().try_for_each(|name| base::text::name::check(name))?;
        self.sections.0.iter_mut().try_for_each(|(kind, picks)| check_picks(*kind, picks))?;
        let mut overrides = std::mem::take(&mut self.overrides);
        for (kind, states) in &mut overrides {
            states.iter().try_for_each(|(id, state)| check_pick(*kind, id, Some(*state)))?;
            // A list says all there is to say about what it covers, so single switches on the same items go.
            for (_, owner, _) in self.part_lists().filter(|(of, ..)| of == kind) {
                states.retain(|id, _| id.split_once('/').is_none_or(|(of, _)| of != owner));
            }
        }
        overrides.retain(|kind, states| !self.sections.0.contains_key(kind) && !states.is_empty());
        Ok(Self { overrides, ..self })
    }
}

/// A name that is listed twice counts once.
fn check_picks(kind: KindId, picks: &mut Vec<Pick>) -> Result<()> {
    let mut seen = std::collections::BTreeSet::new();
    picks.retain(|pick| seen.insert(pick.name.clone()));
    for Pick { name, state, tools } in picks {
        check_pick(kind, name, *state)?;
        match (tools, kind.part()) {
            (Some(parts), Some(kind)) => check_picks(kind, parts)?,
            (Some(_), None) => fail!(ArgsInvalid, "\"{name}\" has no tools.", "“{name}”不能指定工具。"),
            (None, _) => {}
        }
    }
    Ok(())
}

fn check_pick(kind: KindId, name: &str, state: Option<State>) -> Result<()> {
    if name.trim().is_empty() || name == EVERYTHING || !kind.has_switch() {
        fail!(
            ArgsInvalid,
            "\"{name}\" names nothing. List the names, or use null to leave the domain alone.",
            "“{name}”不是有效的名称。请逐个列出名称，或用 null 表示保持不变。"
        );
    }
    if state.is_some_and(State::is_loading) && kind.control != Control::SwitchOrOnDemand {
        fail!(ArgsInvalid, "\"{name}\" can only be on or off.", "“{name}”只能开启或关闭。");
    }
    Ok(())
}
