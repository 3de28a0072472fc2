//! What a subagent was started as, and which tools that leaves it. Whatever is in doubt is taken away.

use crate::prelude::*;

/// What a child was started as. It is stored with the child, so that it holds after a resume too.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Role {
    pub persona: String,
    pub prompt: String,
    #[serde(flatten)]
    pub limit: ToolLimit,
    /// Its parent's tools when it started.
    #[ts(optional)]
    pub ceiling: Option<BTreeSet<String>>,
    #[serde(default)]
    pub equipment: Equipment,
}

/// The items that a persona gets even where its parent has them off. Kept under its name, it is what the user confirmed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(type = "{ [key in Kind]?: Array<string> }")]
pub struct Equipment(pub BTreeMap<KindId, BTreeSet<String>>);

impl Record for Equipment {
    const KIND: &str = "equipment";
}

impl<'a> FromIterator<(KindId, &'a str)> for Equipment {
    fn from_iter<I: IntoIterator<Item = (KindId, &'a str)>>(items: I) -> Self {
        let mut all = Self::default();
        items.into_iter().for_each(|(kind, id)| _ = all.0.entry(kind).or_default().insert(id.to_owned()));
        all
    }
}

impl Equipment {
    pub fn items(&self) -> impl Iterator<Item = (KindId, &str)> {
        self.0.iter().flat_map(|(kind, ids)| ids.iter().map(|id| (*kind, id.as_str())))
    }

    pub fn has(&self, kind: KindId, id: &str) -> bool {
        self.0.get(&kind).is_some_and(|ids| ids.contains(id))
    }

    pub fn within(&self, other: &Self) -> Self {
        self.items().filter(|(kind, id)| other.has(*kind, id)).collect()
    }

    /// What `other` lacks, in words.
    pub fn beyond(&self, other: &Self) -> Vec<Text> {
        let words = |(kind, id): (KindId, &str)| Text::join([kind.noun.into(), Text::verbatim(id)], " ", " ");
        self.items().filter(|(kind, id)| !other.has(*kind, id)).map(words).collect()
    }
}

impl Role {
    /// What it was given, less what the user has taken back since.
    pub(super) fn confirmed_equipment(&self, view: &View) -> Result<Equipment> {
        Ok(self.equipment.within(&view.get(&self.persona)?.unwrap_or_default()))
    }

    pub fn permits(&self, tool: &str) -> bool {
        // What servers offer comes and goes, and is decided for child and parent alike.
        let is_from_server = tool.starts_with("mcp__") || tool.contains("_mcp_resource");
        self.limit.permits(tool) && (is_from_server || self.ceiling.as_ref().is_none_or(|tools| tools.contains(tool)))
    }
}

/// Names ignore case, and one that ends in `*` stands for all that start like it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ToolLimit {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub allow: Option<Vec<String>>,
    pub deny: Vec<String>,
}

impl ToolLimit {
    pub fn permits(&self, tool: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|name| matches(name, tool));
        self.allow.as_deref().is_none_or(is_in) && !is_in(&self.deny)
    }

    /// What both limits permit.
    pub fn within(mut self, other: Self) -> Self {
        let more: Vec<_> = other.deny.into_iter().filter(|name| !self.deny.contains(name)).collect();
        self.deny.extend(more);
        let allow = match (self.allow, other.allow) {
            (Some(own), Some(other)) => Some(own.into_iter().filter(|name| covers(&other, name)).collect()),
            (own, other) => own.or(other),
        };
        Self { allow, deny: self.deny }
    }

    /// Whether it permits no tool that `other` does not. In doubt it says no.
    pub fn is_within(&self, other: &Self) -> bool {
        let allowed = self.allow.clone().unwrap_or_else(|| vec!["*".into()]);
        let allowed: Vec<_> = allowed.into_iter().filter(|name| !covers(&self.deny, name)).collect();
        let stays_out = |denied: &String| {
            covers(&self.deny, denied) || allowed.iter().all(|name| !matches(name, denied) && !matches(denied, name))
        };
        other.allow.as_ref().is_none_or(|theirs| allowed.iter().all(|name| covers(theirs, name)))
            && other.deny.iter().all(stays_out)
    }
}

/// Whether a list has every tool that a name or a pattern stands for.
fn covers(list: &[String], name: &str) -> bool {
    list.iter().any(|listed| matches(listed, name))
}

pub fn matches(name: &str, tool: &str) -> bool {
    match name.strip_suffix('*') {
        Some(start) => tool.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start)),
        None => name.eq_ignore_ascii_case(tool),
    }
}
