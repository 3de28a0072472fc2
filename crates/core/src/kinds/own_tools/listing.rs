//! The tools as people see them: in the reference, and on the Host tab.

use kernel::audience::{Size, ToolFormat};

use super::{Declared, ToolSchema};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("modelTool.describe", "Describes every model tool with its parameters.", describe_all),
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

fn describe(Declared(schema, terms): &Declared, format: ToolFormat) -> ModelToolInfo {
    let Size { bytes, tokens } = schema.size(format);
    ModelToolInfo {
        schema: schema.clone(),
        is_default: terms.is_default,
        asks: terms.asks.map(Text::from),
        bytes,
        tokens,
    }
}

fn describe_all(call: &Call, paging: Paging) -> Result<Page<ModelToolInfo>> {
    let format = ToolFormat::of(call.room)?;
    paging.cut(super::all().map(|tool| describe(tool, format)).collect())
}

#[derive(Serialize, TS)]
struct ModelToolRow {
    #[serde(flatten)]
    info: ModelToolInfo,
    #[serde(flatten)]
    decision: Decision,
}

fn list(view: &View, Listing { layer, paging }: Listing) -> Result<Page<ModelToolRow>> {
    let (resolver, format) = (Resolver::load(view, &layer.unwrap_or_default())?, ToolFormat::of(view.room)?);
    let row = |tool| ModelToolRow { info: describe(tool, format), decision: tool.item(&resolver).decision };
    paging.cut(super::all().map(row).collect())
}

kernel::tasks! {
    /// The tools that every agent has.
    ListGlobalTools "tools.global" {} -> Vec<String>;
}

fn clashes(call: &Call, _: NoArgs) -> Result<Vec<&'static str>> {
    let global = call.ask(ListGlobalTools {})?;
    Ok(super::names().filter(|name| global.iter().any(|other| other == name)).collect())
}
