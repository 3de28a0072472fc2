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
        Op::read("modelToolSet.list", "Lists the built-in and the saved sets of model tools.", list),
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

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct ToolSetList {
    /// Asks which set has exactly these, in any order.
    tools: Option<BTreeSet<String>>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
struct ToolSetPage {
    #[serde(flatten)]
    page: Page<ToolSetRow>,
    /// A saved set comes before a built-in one with the same tools, so that it can be told and deleted.
    matching: Option<String>,
}

fn list(view: &View, ToolSetList { tools, paging }: ToolSetList) -> Result<ToolSetPage> {
    let sets = all(view)?;
    let same = sets.iter().rfind(|set| tools == Some(set.tools.iter().cloned().collect()));
    Ok(ToolSetPage { matching: same.map(|set| set.name.clone()), page: paging.cut(sets)? })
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

#[cfg(test)]
mod tests {
    use crate::prelude::*;
    use crate::testing::TestRoom;

    #[test]
    fn the_set_that_matches_has_exactly_the_tools_and_is_a_saved_one_if_there_is_one() {
        let t = TestRoom::new();
        let matching = |tools: &[&str]| t.ok("modelToolSet.list", json!({ "tools": tools }))["matching"].take();
        let [first, second] = ["mcp_manager_switch", "scene_manager_switch"];
        assert_eq!([matching(&[]), matching(&[first, second])], [json!("none"), Value::Null]);
        t.ok("modelToolSet.save", json!({"name": "pair", "tools": [first, second]}));
        t.ok("modelToolSet.save", json!({"name": "quiet", "tools": []}));
        assert_eq!([matching(&[second, first]), matching(&[])], ["pair", "quiet"]);
        assert_eq!(
            [matching(&[first]), t.ok("modelToolSet.list", json!({}))["matching"].take()],
            [Value::Null, Value::Null]
        );
    }
}
