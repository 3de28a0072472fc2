//! Every domain's items in one shape, read through the domains' own list operations.

use serde_json::{Value, json};

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub(super) enum ItemKind {
    Scene,
    Skill,
    SkillSource,
    Mcp,
    Persona,
    Preset,
    QuickPrompt,
    Memory,
    Cli,
}

impl ItemKind {
    /// Scenes and presets are chosen, one at a time. The rest have switches.
    pub fn switch(self) -> Option<Kind> {
        match self {
            Self::Scene | Self::Preset => None,
            Self::Skill => Some(Kind::Skill),
            Self::SkillSource => Some(Kind::SkillSource),
            Self::Mcp => Some(Kind::Mcp),
            Self::Persona => Some(Kind::Persona),
            Self::QuickPrompt => Some(Kind::QuickPrompt),
            Self::Memory => Some(Kind::Memory),
            Self::Cli => Some(Kind::Cli),
        }
    }
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CatalogItem")]
pub(super) struct Item {
    pub kind: ItemKind,
    pub id: String,
    pub title: String,
    pub note: String,
    /// A skill's source, or a memory's scene.
    pub group: String,
    pub state: State,
    /// A server that is wanted but has failed.
    pub is_down: bool,
}

/// A layer as the caller wrote it, to be handed on to other operations.
#[derive(Clone, Serialize, Deserialize, TS)]
pub(super) struct GivenLayer(#[ts(as = "LayerRef")] pub Value);

impl Default for GivenLayer {
    fn default() -> Self {
        Self(json!("global"))
    }
}

impl GivenLayer {
    pub fn parsed(&self) -> Result<LayerRef> {
        crate::ops::parse_args(self.0.clone())
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ChatLayer {
    pub layer: Option<GivenLayer>,
}

const NOTE_CHARS: usize = 120;

pub(super) fn rows(call: &Call, op: &str, args: Value) -> Result<Vec<Value>> {
    Ok(serde_json::from_value(call.run_as(call.caller, op, args)?["items"].take())?)
}

pub(super) fn items(call: &Call, layer: &GivenLayer, kind: ItemKind) -> Result<Vec<Item>> {
    let here = json!({ "layer": layer });
    let (op, args) = match kind {
        ItemKind::Scene => ("scene.list", json!({})),
        ItemKind::Skill => ("skill.list", json!({ "layer": layer, "shadowed": false })),
        ItemKind::SkillSource => ("skillSource.list", here),
        ItemKind::Mcp => ("mcp.list", here),
        ItemKind::Persona => ("persona.list", here),
        ItemKind::Preset => ("preset.list", here),
        ItemKind::QuickPrompt => ("quickPrompt.list", here),
        ItemKind::Memory => ("memory.list", here),
        ItemKind::Cli => ("cli.list", here),
    };
    let scene = if kind == ItemKind::Scene { current_scene(call, layer)? } else { None };
    let item = |row: Value| {
        let first =
            |fields: &[&str]| fields.iter().find_map(|field| row[field].as_str()).unwrap_or_default().to_owned();
        let id = first(match kind {
            ItemKind::Memory => &["id"],
            ItemKind::SkillSource => &["key"],
            _ => &["name"],
        });
        let chosen = |is_chosen: bool| if is_chosen { State::On } else { State::Off };
        let state = match kind {
            ItemKind::Scene => chosen(scene.as_ref() == Some(&id)),
            ItemKind::Preset => chosen(row["inEffect"] == true),
            _ => serde_json::from_value(row["state"].clone())?,
        };
        let group = match kind {
            ItemKind::Skill => first(&["source"]),
            ItemKind::SkillSource => id.clone(),
            ItemKind::Memory => first(&["scene"]),
            _ => String::new(),
        };
        let (title, note) = (first(&["label", "name"]), first(&["description", "note"]));
        Ok(Item { kind, id, title, note, group, state, is_down: state != State::Off && row["status"] == "failed" })
    };
    rows(call, op, args)?.into_iter().map(item).collect()
}

pub(super) fn current_scene(call: &Call, layer: &GivenLayer) -> Result<Option<String>> {
    call.read(|view| Ok(Resolver::load(view, &layer.parsed()?)?.scene().map(|(name, _)| name.to_owned())))
}

/// The items that match what was typed, or all of them if nothing was.
pub(super) fn matching(mut items: Vec<Item>, typed: &str) -> Vec<Item> {
    let (query, part) = (crate::search::Query::new(typed), typed.trim().to_lowercase());
    let is_named = |item: &Item| item.id.to_lowercase().contains(&part);
    items.retain(|item| is_named(item) || query.matches(&[&item.title, &item.note]));
    items.sort_by_key(|item| (item.title.to_lowercase() != part, !is_named(item)));
    items
}

/// A note as one short line.
pub(super) fn shortened(note: &str) -> String {
    crate::context::one_line(note, NOTE_CHARS)
}
