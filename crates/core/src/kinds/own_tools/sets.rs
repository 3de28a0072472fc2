//! Saved sets of model tools, which a layer can apply and a scene can take.

use base::text::name;
use kernel::layers::Opinion;

use super::{MODEL_TOOL, OwnTools};
use crate::prelude::*;

const BUILT_IN: [&str; 3] = ["default", "all", "none"];

#[derive(Serialize, Deserialize)]
pub struct ToolSet {
    tools: Vec<String>,
}

impl Record for ToolSet {
    const KIND: &str = "model-tool-set";
}

pub fn ops() -> Vec<Op> {
    vec![
        Op::read(
            "modelToolSet.list",
            "Lists the built-in and the saved sets of model tools.",
            |view, paging: Paging| paging.cut(all(view)?),
        ),
        Op::write("modelToolSet.save", "Saves a set of model tools under a name.", save),
        Op::write("modelToolSet.remove", "Deletes a saved set. Scenes that took it keep their tools.", remove),
        Op::write("modelToolSet.apply", "Turns a set's tools on in a layer, and all others off.", apply),
    ]
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolSetRow {
    pub name: String,
    pub tools: Vec<String>,
    is_built_in: bool,
}

pub fn all(view: &View) -> Result<Vec<ToolSetRow>> {
    let row = |name: &str, tools| ToolSetRow { name: name.into(), tools, is_built_in: BUILT_IN.contains(&name) };
    let built_in =
        [super::defaults().map(String::from).collect(), super::names().map(String::from).collect(), Vec::new()];
    let built_in = BUILT_IN.into_iter().zip(built_in).map(|(name, tools)| row(name, tools));
    Ok(built_in.chain(view.all::<ToolSet>()?.into_iter().map(|(name, set)| row(&name, set.tools))).collect())
}

fn require(view: &View, name: &str) -> Result<ToolSetRow> {
    let found = all(view)?.into_iter().find(|set| set.name == name);
    found.ok_or_else(|| error!(ToolSetMissing, "There is no tool set \"{name}\".", "没有名为“{name}”的工具组合。"))
}

/// Saves the tools that are on in a set.
pub fn save_set(tx: &mut Tx, name: &str, on: Vec<String>) -> Result<()> {
    name::check_among(name, all(tx)?.iter().map(|set| &set.name))?;
    if BUILT_IN.contains(&name) {
        fail!(NameTaken, "\"{name}\" is a built-in set. Choose another name.", "“{name}”是内置组合，请换一个名称。");
    }
    if let Some(unknown) = on.iter().find(|tool| super::names().all(|name| name != *tool)) {
        fail!(ArgsInvalid, "There is no model tool \"{unknown}\".", "没有名为“{unknown}”的模型工具。");
    }
    let tools = super::names().map(String::from).filter(|tool| on.contains(tool)).collect();
    tx.put(name, &ToolSet { tools })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct ToolSetSave {
    name: String,
    tools: Vec<String>,
}

fn save(tx: &mut Tx, ToolSetSave { name, tools }: ToolSetSave) -> Result<Receipt> {
    save_set(tx, &name, tools)?;
    Ok(tx.receipt(text!("Saved tool set \"{name}\"", "已保存工具组合“{name}”")))
}

fn remove(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    if require(tx, &name)?.is_built_in {
        fail!(ArgsInvalid, "A built-in set cannot be deleted.", "内置组合不能删除。");
    }
    tx.delete::<ToolSet>(&name)?;
    Ok(tx.receipt(text!("Deleted tool set \"{name}\"", "已删除工具组合“{name}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct ToolSetApply {
    name: String,
    layer: Option<LayerRef>,
}

/// Only the tools that would otherwise differ get a switch, so the rest go on following outer layers.
fn apply(tx: &mut Tx, ToolSetApply { name, layer }: ToolSetApply) -> Result<Receipt> {
    let (set, layer) = (require(tx, &name)?, layer.unwrap_or_default());
    let id = layer.id(tx)?;
    Layer::edit(tx, &layer, |layer| layer.writable().states.remove(&MODEL_TOOL))?;
    let inherited = OwnTools.items(tx, &Resolver::load(tx, &layer)?)?;
    Layer::edit(tx, &layer, |layer| {
        for item in inherited {
            let state = if set.tools.contains(&item.id) { State::On } else { State::Off };
            if state != item.decision.state {
                layer.writable().set(MODEL_TOOL, &item.id, Some(Opinion::Is(state)));
            }
        }
    })?;
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("Applied tool set \"{name}\" {en}", "已应用工具组合“{name}”（{zh}）")))
}
