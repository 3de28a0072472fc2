//! The tools as people see them: in the reference, and on the Host tab.

use super::tool::{Tool, ToolSchema};
use super::tools;
use crate::prelude::*;

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::read("modelTool.describe", "Describes every model tool with its parameters.", |_, paging: Paging| {
            paging.cut(tools::all().map(describe).collect())
        }),
        Op::read("modelTool.list", "Lists the model tools with their costs and their states in a layer.", list),
        Op::task("modelTool.clashes", "Lists our tool names that another plugin has registered too.", clashes)
            .needs_host(),
    ]
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ModelToolInfo {
    #[serde(flatten)]
    schema: ToolSchema,
    is_default: bool,
    /// When it asks the user first.
    asks: Option<Text>,
    /// Of its schema, in every request.
    bytes: usize,
    tokens: u32,
}

fn describe(tool: &Tool) -> ModelToolInfo {
    let schema = tool.schema();
    let json = serde_json::json!(schema).to_string();
    let (bytes, tokens) = (json.len(), crate::budget::tokens(&json));
    ModelToolInfo { schema, is_default: tool.is_default, asks: tool.asks.map(|asks| asks()), bytes, tokens }
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct ModelToolList {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
struct ModelToolRow {
    #[serde(flatten)]
    info: ModelToolInfo,
    #[serde(flatten)]
    decision: Decision,
}

fn list(view: &View, ModelToolList { layer, paging }: ModelToolList) -> Result<Page<ModelToolRow>> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let row = |tool| ModelToolRow { info: describe(tool), decision: super::decide(&resolver, tool) };
    paging.cut(tools::all().map(row).collect())
}

fn clashes(call: &Call, _: NoArgs) -> Result<Vec<&'static str>> {
    let global: Vec<String> = call.ask("tools.global", serde_json::json!({}))?;
    Ok(super::names().filter(|name| global.iter().any(|other| other == name)).collect())
}
