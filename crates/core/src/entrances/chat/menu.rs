//! The rows of the `/` menu, and what picking one does.

use kernel::items::Prompt;
use kernel::names::Control;
use kernel::operations::choosing;
use kernel::operations::layers::{SwitchSet, SwitchTo, set_switch};

use super::catalog::{self, Item, ItemKind};
use super::surfaces::Surfaces;
use crate::prelude::*;

/// The host draws every row that it is given. Typing narrows a longer list.
const MAX_ROWS: usize = 200;

pub fn ops() -> Vec<Op> {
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
    quick_prompts: Vec<Prompt>,
    /// Those of the servers that are not off here.
    server_prompts: Vec<Prompt>,
}

#[derive(Serialize, TS)]
struct MenuDomain {
    #[ts(as = "ItemKind")]
    kind: KindId,
    summary: Text,
}

fn top(call: &Call, InLayer { layer }: InLayer) -> Result<MenuTop> {
    let (layer, surfaces) = (layer.unwrap_or_default(), call.read(Surfaces::load)?);
    let mut top = MenuTop { domains: Vec::new(), quick_prompts: Vec::new(), server_prompts: Vec::new() };
    let mut kinds: Vec<_> = KindId::all().filter(|kind| surfaces.tools_menu && kind.menu_rank.is_some()).collect();
    kinds.sort_by_key(|kind| kind.menu_rank);
    for kind in kinds {
        // One domain that cannot be read must not take the others out of the menu.
        let summary = summary(call, &layer, kind).unwrap_or_else(|failure| failure.message);
        top.domains.push(MenuDomain { kind, summary });
    }
    if surfaces.quick_prompts {
        let prompts = call.read(|view| {
            let here = Resolver::load(view, &layer)?;
            Ok(Vec::from_iter(KindId::all().flat_map(|kind| kind.handler().prompts(view, &here).unwrap_or_default())))
        });
        (top.quick_prompts, top.server_prompts) = prompts.into_iter().flatten().partition(|it| it.maker.is_none());
    }
    Ok(top)
}

fn summary(call: &Call, layer: &LayerRef, kind: KindId) -> Result<Text> {
    if !kind.has_switch() {
        let on = catalog::items(call, layer, kind)?.into_iter().filter(|item| item.state == State::On);
        let titles = Vec::from_iter(on.map(|item| item.title)).join(" + ");
        return Ok(if titles.is_empty() {
            text!("now: none", "当前：无")
        } else {
            text!("now: {titles}", "当前：{titles}")
        });
    }
    let here = call.read(|view| Resolver::load(view, layer))?;
    let mut items = call.read(|view| kind.handler().items(view, &here))?;
    items.retain(|item| here.is_in_effect(kind, &item.id));
    let count = |state| items.iter().filter(|item| item.decision.state == state).count();
    Ok(match (count(State::On) + count(State::Always), count(State::OnDemand), count(State::Off)) {
        (0, 0, 0) => text!("none yet", "暂无"),
        (on, 0, off) => text!("{on} on / {off} off", "{on} 开 / {off} 关"),
        (on, lazy, off) => text!("{on} on / {lazy} on demand / {off} off", "{on} 开 / {lazy} 按需 / {off} 关"),
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct MenuList {
    layer: Option<LayerRef>,
    #[ts(as = "ItemKind")]
    kind: KindId,
    query: Option<String>,
}

fn list(call: &Call, MenuList { layer, kind, query }: MenuList) -> Result<Page<Item>> {
    let (layer, query) = (layer.unwrap_or_default(), query.unwrap_or_default());
    base::search::check_length(&query)?;
    let mut items = catalog::matching(catalog::items(call, &layer, kind)?, &query);
    // No switch would bring in what belongs to a scene that is not entered.
    let here = call.read(|view| Resolver::load(view, &layer))?;
    items.retain(|item| here.is_in_effect(kind, &item.id));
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
    let sources = kind.source.map(|source| catalog::items(call, &layer, source)).transpose()?.unwrap_or_default();
    // While the user types, Enter must reach the best match and not its whole source.
    let headers = sources.iter().filter(|source| query.is_empty() && place(source).is_some());
    items.splice(0..0, headers.cloned());
    items.sort_by_key(place);
    for item in &mut items {
        if let Some(source) = sources.iter().find(|source| source.id == item.group) {
            item.group = source.title.clone();
        }
        item.note = catalog::shortened(&item.note);
    }
    Ok(Page { total, items })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MenuPick {
    pub layer: Option<LayerRef>,
    #[ts(as = "ItemKind")]
    pub kind: KindId,
    pub id: String,
    pub on: bool,
}

pub fn pick(call: &Call, MenuPick { layer, kind, id, on }: MenuPick) -> Result<Receipt> {
    if let Some(choose) = kernel::ops::chooser(kind) {
        return choose(call, layer, id, on);
    }
    if kind.control == Control::Choice {
        return call.commit(|tx| choosing::choose(tx, &layer.unwrap_or_default(), kind, on.then_some(id)));
    }
    let state = if on { way_to_turn_on(call, &layer.clone().unwrap_or_default(), kind, &id)? } else { SwitchTo::Off };
    call.run(set_switch, SwitchSet { layer, kind, ids: vec![id], state })
}

/// Two picks must lead back to the start, so what was on demand before it was turned off is on demand again.
fn way_to_turn_on(call: &Call, layer: &LayerRef, kind: KindId, id: &str) -> Result<SwitchTo> {
    let inherited = call.rehearse(|tx| {
        Layer::update(tx, &layer.id(tx)?, |layer| layer.writable().set(kind, id, None))?;
        Ok(kind.handler().items(tx, &Resolver::load(tx, layer)?)?.into_iter().find(|item| item.id == id))
    })?;
    match inherited.map(|item| item.decision) {
        Some(Decision { state: State::OnDemand | State::Always, .. }) => Ok(SwitchTo::Inherit),
        _ => Ok(SwitchTo::On),
    }
}
