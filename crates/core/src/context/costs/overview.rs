//! What the model sees in a layer, part by part.

use std::cmp::Reverse;

use kernel::audience::{Size, ToolFormat};

use super::advice::{self, Advice};
use super::items::{Item, Meter};
use super::limit::{self, BudgetState};
use super::usage::Uses;
use crate::context::messages::Injected;
use crate::prelude::*;

#[derive(Serialize, TS)]
#[ts(rename = "ContextPart")]
pub struct Part {
    part: &'static str,
    pub title: Text,
    #[serde(flatten)]
    pub size: Size,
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
}

pub fn get(view: &View, Listing { layer, paging }: Listing) -> Result<ContextOverview> {
    let layer = layer.unwrap_or_default();
    let audience = Audience::in_layer(view, &layer)?;
    let meter = Meter::new(&audience)?;
    let (mut items, messages) = (meter.all()?, crate::context::messages::all_messages(&audience)?);
    items.sort_by_key(|item| Reverse((item.size.tokens, item.tokens_when_on)));
    let parts = parts(&meter, &items, &messages)?;
    let (advice, budget) = (advice::on(&items, &meter.usage), limit::state(view, &layer, &items)?);
    let Page { total: item_count, items } = paging.cut(items)?;
    let total = parts.iter().map(|part| part.size).sum();
    Ok(ContextOverview {
        layer: audience.resolver.layer.clone(),
        total,
        parts,
        items,
        item_count,
        messages,
        advice,
        budget,
    })
}

fn parts(Meter { audience, .. }: &Meter, items: &[Item], messages: &[Injected]) -> Result<Vec<Part>> {
    let of_kind = |kind| items.iter().filter(|item| Some(item.kind) == kind).map(|item| item.size).sum::<Size>();
    let sent = |domains: &[&str]| {
        messages.iter().filter(|it| domains.contains(&it.domain)).map(|it| Size::of(&it.text)).sum::<Size>()
    };
    let part = |kind: KindId| {
        // An item's size includes that of its parts, which have a line of their own.
        let (bill, whole, parts) = (kind.0.bill.as_ref()?, of_kind(Some(kind)), of_kind(kind.part()));
        let own = Size { bytes: whole.bytes - parts.bytes, tokens: whole.tokens - parts.tokens };
        Some(Part { part: bill.part, title: bill.title.into(), size: own.when(bill.has_items) + sent(bill.messages) })
    };
    let in_order = KindId::all().filter(|kind| !kind.is_part()).flat_map(|kind| kind.part().into_iter().chain([kind]));
    let mut parts: Vec<_> = in_order.filter_map(part).collect();
    let search = crate::context::on_demand::offered(audience)?
        .map(|tool| ToolFormat::of(audience.view.room).map(|it| tool.size(it)));
    let size = search.transpose()?.unwrap_or_default() + sent(&["on-demand"]);
    // It follows the servers, which are most of what is on demand.
    parts.insert(2, Part { part: "on-demand", title: text!("On-demand search", "按需搜索"), size });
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
    /// After entering the scene, if one was named.
    in_scene: Option<Size>,
}

pub fn total(view: &View, ContextTotal { layer, scene }: ContextTotal) -> Result<Totals> {
    let layer = layer.unwrap_or_default();
    let sum = |audience: &Audience| -> Result<Size> {
        let meter = Meter::new(audience)?;
        let parts = parts(&meter, &meter.all()?, &crate::context::messages::all_messages(audience)?)?;
        Ok(parts.iter().map(|part| part.size).sum())
    };
    let now = Audience::in_layer(view, &layer)?;
    let entered = |name: String| {
        kernel::items::scenes::require(view, &name)?;
        sum(&Audience::under(view, now.session, Resolver::supposing(view, &layer, |layer| layer.enter(&name))?)?)
    };
    Ok(Totals { now: sum(&now)?, in_scene: scene.map(entered).transpose()? })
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
    #[serde(flatten)]
    uses: Uses,
}

pub fn costs(view: &View, ContextCosts { layer, kind }: ContextCosts) -> Result<BTreeMap<String, ItemCost>> {
    let layer = layer.unwrap_or_default();
    let audience = Audience::in_layer(view, &layer)?;
    let (meter, mut costs) = (Meter::new(&audience)?, BTreeMap::<_, ItemCost>::new());
    // A source costs what its items do.
    if let Some(of) = KindId::all().find(|of| of.source == Some(kind)) {
        costs.extend(
            kind.handler().items(view, &audience.resolver)?.into_iter().map(|source| (source.id, ItemCost::default())),
        );
        let sources: BTreeMap<_, _> =
            of.handler().rows(view, &audience.resolver)?.into_iter().map(|row| (row.id, row.group)).collect();
        for item in meter.of([of])? {
            let Some(sum) = sources.get(&item.id).and_then(|source| costs.get_mut(source)) else { continue };
            (sum.tokens, sum.tokens_when_on) =
                (sum.tokens + item.size.tokens, sum.tokens_when_on + item.tokens_when_on);
            sum.uses = Uses {
                uses: sum.uses.uses + item.uses.uses,
                recent_uses: sum.uses.recent_uses + item.uses.recent_uses,
            };
        }
    }
    let elsewhere = kind.handler().costs_elsewhere(view)?.into_iter();
    costs.extend(elsewhere.map(|(id, size)| (id, ItemCost { tokens_when_on: size.tokens, ..ItemCost::default() })));
    for Item { id, size, tokens_when_on, uses, .. } in meter.of([kind])? {
        costs.insert(id, ItemCost { tokens: size.tokens, tokens_when_on, uses });
    }
    Ok(costs)
}
