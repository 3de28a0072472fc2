//! What the model sees in a layer, part by part.

use std::cmp::Reverse;

use kernel::audience::{Size, ToolFormat};

use super::advice::{self, Advice};
use super::items::{self, Item};
use crate::context::allowance::Tokens;
use crate::context::messages::{Injected, all_messages};
use crate::context::notes;
use crate::context::on_demand::{self, Shelf};
use crate::context::requests::{self, Request};
use crate::context::usage::{Usage, Uses};
use crate::prelude::*;

#[derive(Serialize, TS)]
#[ts(rename = "ContextPart")]
pub struct Part {
    part: &'static str,
    pub title: Text,
    #[serde(flatten)]
    pub size: Size,
    #[serde(skip)]
    is_allowed_for: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ContextOverview {
    layer: LayerId,
    /// All that Toolroom manages. The host's own prompt and tools, and the chat itself, come on top.
    pub total: Size,
    /// Those that cost anything.
    pub parts: Vec<Part>,
    /// Costliest first.
    pub items: Vec<Item>,
    item_count: usize,
    /// Each domain's message, exactly as it is sent.
    messages: Vec<Injected>,
    pub advice: Vec<Advice>,
    budget: BudgetState,
    /// Estimated tokens that each request is spared by what is on demand.
    saved: u32,
    /// Of a conversation, as the provider reported them.
    requests: Vec<Request>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BudgetState {
    tokens: Tokens,
    /// `null` for the usual allowance.
    set_in: Option<LayerId>,
    /// It was set in the first release, and counts MCP tools alone.
    is_for_tools_only: bool,
    spent: u32,
    /// Memories, prompts, notes, and what is always loaded or was loaded by a search.
    on_top: u32,
    /// The servers that it keeps on demand, wholly or in part.
    moved: Vec<String>,
}

fn budget(shelf: &Shelf, items: &[Item], parts: &[Part], messages: &[Injected]) -> BudgetState {
    let (counted, others): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_allowed_for);
    let is_extra = |item: &&Item| {
        shelf.groups.iter().any(|it| it.kind == item.kind) && (item.is_loaded || item.decision.state == State::Always)
    };
    let extra: u32 = items.iter().filter(is_extra).map(|item| item.size.tokens).sum();
    let [counted, others] = [counted, others].map(|parts| parts.iter().map(|part| part.size.tokens).sum::<u32>());
    let learned = messages.iter().find(|it| it.domain == notes::DOMAIN).map_or(0, |it| Size::of(&it.text).tokens);
    BudgetState {
        tokens: shelf.allowance.tokens,
        set_in: shelf.allowance.set_in.clone(),
        is_for_tools_only: shelf.allowance.tools_only.is_some(),
        spent: counted.saturating_sub(extra) + learned,
        on_top: others + extra - learned,
        moved: items
            .iter()
            .filter(|item| item.is_deferred && item.kind.part().is_some())
            .map(|item| item.id.clone())
            .collect(),
    }
}

fn saved(audience: &Audience, parts: &[Part]) -> Result<u32> {
    let shelf = Shelf::of(audience)?;
    let waiting = shelf.entries().filter(|it| !audience.has(it.kind(), &it.ware.id, it.state)).map(|it| it.ware.size);
    Ok(waiting.sum::<Size>().less(parts.iter().filter(|it| it.part == "on-demand").map(|it| it.size).sum()).tokens)
}

pub fn get(view: &View, Listing { layer, paging }: Listing) -> Result<ContextOverview> {
    let layer = layer.unwrap_or_default();
    let audience = Audience::in_layer(view, &layer)?;
    let usage = Usage::load(view.room)?;
    let (mut items, messages) = (items::all(&audience, &usage)?, all_messages(&audience)?);
    items.sort_by_key(|item| Reverse((item.size.tokens, item.tokens_when_on)));
    let parts = parts(&audience, &items, &messages)?;
    let (advice, budget) = (advice::on(&items, &usage), budget(&*Shelf::of(&audience)?, &items, &parts, &messages));
    let Page { total: item_count, items } = paging.cut(items)?;
    let total = parts.iter().map(|part| part.size).sum();
    Ok(ContextOverview {
        layer: audience.resolver.layer.clone(),
        saved: saved(&audience, &parts)?,
        requests: requests::of(view.room, audience.session).unwrap_or_default(),
        total,
        parts,
        items,
        item_count,
        messages,
        advice,
        budget,
    })
}

fn parts(audience: &Audience, items: &[Item], messages: &[Injected]) -> Result<Vec<Part>> {
    let of_kind = |kind| items.iter().filter(|item| Some(item.kind) == kind).map(|item| item.size).sum::<Size>();
    let sent = |domains: &[&str]| {
        messages.iter().filter(|it| domains.contains(&it.domain)).map(|it| Size::of(&it.text)).sum::<Size>()
    };
    let part = |kind: KindId| {
        // An item's size includes that of its parts, which have a line of their own.
        let (bill, whole, parts) = (kind.0.bill.as_ref()?, of_kind(Some(kind)), of_kind(kind.part()));
        let own = Size { bytes: whole.bytes - parts.bytes, tokens: whole.tokens - parts.tokens };
        let size = own.when(bill.has_items) + sent(bill.messages);
        Some(Part { part: bill.part, title: bill.title.into(), size, is_allowed_for: bill.is_allowed_for })
    };
    let in_order = KindId::all().filter(|kind| !kind.is_part()).flat_map(|kind| kind.part().into_iter().chain([kind]));
    let mut parts: Vec<_> = in_order.filter_map(part).collect();
    let search = on_demand::offered(audience)?.map(|tool| ToolFormat::of(audience.view.room).map(|it| tool.size(it)));
    let size = search.transpose()?.unwrap_or_default() + sent(&["on-demand"]);
    // It follows the servers, which are most of what is on demand.
    parts.insert(
        2,
        Part { part: "on-demand", title: text!("On-demand search", "按需搜索"), size, is_allowed_for: true },
    );
    parts.retain(|part| part.size.bytes > 0);
    Ok(parts)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ContextTotal {
    layer: Option<LayerRef>,
    scene: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    now: Size,
    /// Estimated tokens that each request is spared by what is on demand.
    saved: u32,
    /// After entering the scene, if one was named.
    in_scene: Option<Size>,
}

pub fn total(view: &View, ContextTotal { layer, scene }: ContextTotal) -> Result<Totals> {
    let layer = layer.unwrap_or_default();
    let usage = Usage::load(view.room)?;
    let parts_of = |audience: &Audience| parts(audience, &items::all(audience, &usage)?, &all_messages(audience)?);
    let sum = |parts: Vec<Part>| parts.iter().map(|part| part.size).sum();
    let now = Audience::in_layer(view, &layer)?;
    let entered = |name: String| {
        kernel::items::scenes::require(view, &name)?;
        let resolver = Resolver::supposing(view, &layer, |layer| layer.enter(&name))?;
        parts_of(&Audience::under(view, now.session, resolver)?).map(sum)
    };
    let parts = parts_of(&now)?;
    Ok(Totals { saved: saved(&now, &parts)?, now: sum(parts), in_scene: scene.map(entered).transpose()? })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ContextCosts {
    layer: Option<LayerRef>,
    kind: KindId,
}

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ItemCost {
    /// In a request now.
    tokens: u32,
    tokens_when_on: u32,
    /// The allowance keeps it, or some of it, on demand.
    is_deferred: bool,
    #[serde(flatten)]
    uses: Uses,
}

pub fn costs(view: &View, ContextCosts { layer, kind }: ContextCosts) -> Result<BTreeMap<String, ItemCost>> {
    let layer = layer.unwrap_or_default();
    let audience = Audience::in_layer(view, &layer)?;
    let (usage, mut costs) = (Usage::load(view.room)?, BTreeMap::<_, ItemCost>::new());
    // A source costs what its items do.
    if let Some(of) = KindId::all().find(|of| of.source == Some(kind)) {
        let listed = kind.handler().items(view, &audience.resolver)?;
        costs.extend(listed.into_iter().map(|source| (source.id, ItemCost::default())));
        let sources: BTreeMap<_, _> =
            of.handler().rows(view, &audience.resolver)?.into_iter().map(|row| (row.id, row.group)).collect();
        for item in items::of(&audience, &usage, [of])? {
            let Some(sum) = sources.get(&item.id).and_then(|source| costs.get_mut(source)) else { continue };
            sum.tokens += item.size.tokens;
            sum.tokens_when_on += item.tokens_when_on;
            sum.is_deferred |= item.is_deferred;
            sum.uses.uses += item.uses.uses;
            sum.uses.recent_uses += item.uses.recent_uses;
        }
    }
    let elsewhere = kind.handler().costs_elsewhere(view)?.into_iter();
    costs.extend(elsewhere.map(|(id, size)| (id, ItemCost { tokens_when_on: size.tokens, ..ItemCost::default() })));
    for Item { id, size, tokens_when_on, is_deferred, uses, .. } in items::of(&audience, &usage, [kind])? {
        costs.insert(id, ItemCost { tokens: size.tokens, tokens_when_on, is_deferred, uses });
    }
    Ok(costs)
}
