//! The rows of the `/` menu, and what picking one does.

use serde_json::{Value, json};

use super::catalog::{self, ChatLayer, GivenLayer, Item, ItemKind};
use super::surfaces::Surfaces;

use crate::prelude::*;
use crate::scope::{Layer, Reason, inventory};

/// The host draws every row that it is given. Typing narrows a longer list.
const MAX_ROWS: usize = 200;

const DOMAINS: [ItemKind; 6] =
    [ItemKind::Scene, ItemKind::Skill, ItemKind::Mcp, ItemKind::Persona, ItemKind::Preset, ItemKind::Memory];

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::task("menu.get", "Returns the top of the / menu: a summary of each domain, and the quick prompts.", top),
        Op::task("menu.list", "Lists one domain's rows in the / menu.", list),
        Op::task("menu.pick", "Turns an item on or off, or enters or leaves a scene or a preset.", pick).writes(),
    ]
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct MenuTop {
    domains: Vec<MenuDomain>,
    quick_prompts: Vec<MenuPrompt>,
}

#[derive(Serialize, TS)]
struct MenuDomain {
    kind: ItemKind,
    summary: Text,
}

#[derive(Serialize, Deserialize, TS)]
struct MenuPrompt {
    name: String,
    description: String,
    body: String,
}

fn top(call: &Call, ChatLayer { layer }: ChatLayer) -> Result<MenuTop> {
    let (layer, surfaces) = (layer.unwrap_or_default(), call.read(Surfaces::load)?);
    let mut top = MenuTop { domains: Vec::new(), quick_prompts: Vec::new() };
    for kind in DOMAINS.into_iter().filter(|_| surfaces.tools_menu) {
        // One domain that cannot be read must not take the others out of the menu.
        top.domains
            .push(MenuDomain { kind, summary: summary(call, &layer, kind).unwrap_or_else(|failure| failure.message) });
    }
    if surfaces.quick_prompts {
        let rows = catalog::rows(call, "quickPrompt.list", json!({ "layer": layer })).unwrap_or_default();
        let on = rows.into_iter().filter(|row| row["state"] == "on");
        top.quick_prompts = on.map(serde_json::from_value).collect::<Result<_, _>>()?;
    }
    Ok(top)
}

fn summary(call: &Call, layer: &GivenLayer, kind: ItemKind) -> Result<Text> {
    let Some(switch) = kind.switch() else {
        return Ok(match catalog::items(call, layer, kind)?.into_iter().find(|item| item.state == State::On) {
            Some(Item { title, .. }) => text!("now: {title}", "当前：{title}"),
            None => text!("now: none", "当前：无"),
        });
    };
    let mut items = call.read(|view| inventory::items(view, &Resolver::load(view, &layer.parsed()?)?, switch))?;
    let is_offered = offered(call, layer, kind)?;
    items.retain(|item| is_offered(&item.id));
    let count = |state| items.iter().filter(|item| item.decision.state == state).count();
    Ok(match (count(State::On), count(State::OnDemand), count(State::Off)) {
        (0, 0, 0) => text!("none yet", "暂无"),
        (on, 0, off) => text!("{on} on / {off} off", "{on} 开 / {off} 关"),
        (on, lazy, off) => text!("{on} on / {lazy} on demand / {off} off", "{on} 开 / {lazy} 按需 / {off} 关"),
    })
}

/// The memories of a scene that is not entered are left out: no switch would bring them into this conversation.
fn offered(call: &Call, layer: &GivenLayer, kind: ItemKind) -> Result<impl Fn(&str) -> bool + use<>> {
    let load = || call.read(|view| Resolver::load(view, &layer.parsed()?));
    let resolver = (kind == ItemKind::Memory).then(load).transpose()?;
    Ok(move |id: &str| resolver.as_ref().is_none_or(|here| here.is_in_effect(id)))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct MenuList {
    layer: Option<GivenLayer>,
    kind: ItemKind,
    query: Option<String>,
}

fn list(call: &Call, MenuList { layer, kind, query }: MenuList) -> Result<Page<Item>> {
    let (layer, query) = (layer.unwrap_or_default(), query.unwrap_or_default());
    let mut items = catalog::matching(catalog::items(call, &layer, kind)?, &query);
    let is_offered = offered(call, &layer, kind)?;
    items.retain(|item| is_offered(&item.id));
    let total = items.len();
    let mut groups: Vec<String> = Vec::new();
    for item in &items {
        if !groups.contains(&item.group) {
            groups.push(item.group.clone());
        }
    }
    // Each group gets its share of the rows, so that a large one does not push the others out.
    let mut room = vec![(MAX_ROWS / groups.len().max(1)).max(1); groups.len()];
    let place = |item: &Item| groups.iter().position(|group| *group == item.group);
    items.retain(|item| {
        let left = &mut room[place(item).unwrap_or_default()];
        total <= MAX_ROWS || std::mem::replace(left, left.saturating_sub(1)) > 0
    });
    if kind == ItemKind::Skill {
        let sources = catalog::items(call, &layer, ItemKind::SkillSource)?;
        // While the user types, Enter must reach the best match and not its whole source.
        let headers = sources.iter().filter(|source| query.is_empty() && place(source).is_some());
        items.splice(0..0, headers.cloned());
        items.sort_by_key(place);
        for item in &mut items {
            let source = sources.iter().find(|source| source.id == item.group);
            item.group = source.map_or_else(|| item.group.clone(), |source| source.title.clone());
        }
    } else {
        items.sort_by_key(place);
    }
    items.iter_mut().for_each(|item| item.note = catalog::shortened(&item.note));
    Ok(Page { total, items })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct MenuPick {
    pub layer: Option<GivenLayer>,
    pub kind: ItemKind,
    pub id: String,
    pub on: bool,
}

#[derive(Serialize, TS)]
pub(super) struct Picked(#[ts(as = "Receipt")] pub Value);

pub(super) fn pick(call: &Call, MenuPick { layer, kind, id, on }: MenuPick) -> Result<Picked> {
    let layer = layer.unwrap_or_default();
    let (op, args) = match (kind.switch(), kind) {
        (Some(switch), _) => {
            let state = if on { way_to_turn_on(call, &layer.parsed()?, switch, &id)? } else { "off" };
            ("switch.set", json!({ "layer": layer, "kind": switch, "ids": [id], "state": state }))
        }
        (None, ItemKind::Scene) if on => ("scene.enter", json!({ "layer": layer, "name": id })),
        (None, ItemKind::Scene) => ("scene.leave", json!({ "layer": layer })),
        (None, _) => ("preset.use", json!({ "layer": layer, "name": on.then_some(id) })),
    };
    call.run_as(call.caller, op, args).map(Picked)
}

/// Two picks must lead back to the start, so what was on demand before it was turned off is on demand again.
fn way_to_turn_on(call: &Call, layer: &LayerRef, kind: Kind, id: &str) -> Result<&'static str> {
    let inherited = call.rehearse(|tx| {
        Layer::update(tx, &layer.id(tx)?, |layer| layer.writable().set(kind, id, None))?;
        Ok(inventory::items(tx, &Resolver::load(tx, layer)?, kind)?.into_iter().find(|item| item.id == id))
    })?;
    match inherited.map(|item| item.decision) {
        Some(Decision { reason: Reason::Block, .. }) => fail!(
            "switch.blocked",
            "\"{id}\" is off everywhere. Lift that in the Tools panel first.",
            "“{id}”已被处处关闭。请先在“工具”面板中解除。"
        ),
        Some(Decision { state: State::OnDemand, .. }) => Ok("inherit"),
        _ => Ok("on"),
    }
}
