//! What the model sees in a layer, part by part.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::advice::{self, Advice};
use super::items::{Item, Meter};
use super::limit::{self, BudgetState};
use super::size::Size;
use super::usage::Uses;
use crate::context::{Audience, Injected};
use crate::prelude::*;

#[derive(Serialize, TS)]
#[ts(rename = "ContextPart")]
struct Part {
    part: &'static str,
    title: Text,
    #[serde(flatten)]
    size: Size,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct ContextOverview {
    layer: LayerId,
    /// All that Toolroom manages. The host's own prompt and tools, and the chat itself, come on top.
    total: Size,
    /// Those that cost anything.
    parts: Vec<Part>,
    /// Costliest first.
    items: Vec<Item>,
    item_count: usize,
    /// Each domain's message, exactly as it is sent.
    messages: Vec<Injected>,
    advice: Vec<Advice>,
    budget: BudgetState,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub(super) struct ContextGet {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

pub(super) fn get(view: &View, ContextGet { layer, paging }: ContextGet) -> Result<ContextOverview> {
    let layer = layer.unwrap_or_default();
    let audience = Audience::in_layer(view, &layer)?;
    let meter = Meter::new(&audience)?;
    let (mut items, messages) = (meter.all()?, crate::context::all_messages(&audience)?);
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

fn parts(meter: &Meter, items: &[Item], messages: &[Injected]) -> Result<Vec<Part>> {
    let of_kind = |kind| items.iter().filter(|item| item.kind == kind).map(|item| item.size).sum::<Size>();
    let message = |domain| messages.iter().filter(|m| m.domain == domain).map(|m| Size::of(&m.text)).sum::<Size>();
    let search = crate::on_demand::offered(meter.audience)?;
    let search =
        search.map(|tool| meter.format.size(tool.name, tool.description, &tool.parameters)).unwrap_or_default();
    let (schemas, servers) = (of_kind(Kind::McpTool), of_kind(Kind::Mcp));
    let instructions = Size { bytes: servers.bytes - schemas.bytes, tokens: servers.tokens - schemas.tokens };
    let parts = [
        ("mcp", text!("MCP tools", "MCP 工具"), schemas),
        ("mcp-notes", text!("Server notes", "服务器说明"), instructions + message("mcp")),
        ("on-demand", text!("On-demand search", "按需搜索"), search + message("on-demand")),
        ("skills", text!("Skill catalog", "技能目录"), of_kind(Kind::Skill)),
        ("memory", text!("Memories", "记忆"), message("memory")),
        ("subagents", text!("Personas", "角色"), message("subagents")),
        ("prompt", text!("Prompt and scene", "提示词与场景"), message("prompt") + message("scene")),
        ("cli", text!("CLI tools", "命令行工具"), message("cli")),
        ("model-tools", text!("Toolroom's tools", "Toolroom 的工具"), of_kind(Kind::ModelTool)),
    ];
    let parts = parts.into_iter().map(|(part, title, size)| Part { part, title, size });
    Ok(parts.filter(|part| part.size.bytes > 0).collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ContextTotal {
    layer: Option<LayerRef>,
    scene: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct Totals {
    now: Size,
    /// After entering the scene, if one was named.
    in_scene: Option<Size>,
}

pub(super) fn total(view: &View, ContextTotal { layer, scene }: ContextTotal) -> Result<Totals> {
    let layer = layer.unwrap_or_default();
    let sum = |audience: &Audience| -> Result<Size> {
        let meter = Meter::new(audience)?;
        let parts = parts(&meter, &meter.all()?, &crate::context::all_messages(audience)?)?;
        Ok(parts.iter().map(|part| part.size).sum())
    };
    let now = Audience::in_layer(view, &layer)?;
    let entered = |name: String| {
        crate::scene::require(view, &name)?;
        sum(&Audience::under(view, now.session, Resolver::supposing(view, &layer, |layer| layer.enter(&name))?)?)
    };
    Ok(Totals { now: sum(&now)?, in_scene: scene.map(entered).transpose()? })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct ContextCosts {
    layer: Option<LayerRef>,
    kind: Kind,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct ItemCost {
    /// In a request now.
    tokens: u32,
    tokens_when_on: u32,
    #[serde(flatten)]
    uses: Uses,
}

pub(super) fn costs(view: &View, ContextCosts { layer, kind }: ContextCosts) -> Result<BTreeMap<String, ItemCost>> {
    let layer = layer.unwrap_or_default();
    let audience = Audience::in_layer(view, &layer)?;
    let mut costs = BTreeMap::new();
    if kind == Kind::Memory {
        // Those of other scenes are on the tab too.
        for memory in crate::memory::all(view)? {
            let tokens_when_on = super::tokens(memory.document.body.trim());
            costs.insert(memory.id.clone(), ItemCost { tokens: 0, tokens_when_on, uses: Uses::default() });
        }
    }
    for Item { id, size, tokens_when_on, uses, .. } in Meter::new(&audience)?.items(kind)? {
        costs.insert(id, ItemCost { tokens: size.tokens, tokens_when_on, uses });
    }
    Ok(costs)
}
