//! What the editor offers: the host's models, agent presets and tools.

use super::limits::{BUILT_IN, is_known};
use crate::prelude::*;

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PersonaChoices {
    models: Vec<HostModel>,
    agent_presets: Vec<HostChoice>,
    tools: BTreeSet<String>,
}

#[derive(Serialize, Deserialize, TS)]
struct HostModel {
    provider: HostChoice,
    model: HostChoice,
    efforts: Vec<HostChoice>,
}

#[derive(Serialize, Deserialize, TS)]
struct HostChoice {
    id: String,
    name: String,
}

pub fn choices(call: &Call, _: NoArgs) -> Result<PersonaChoices> {
    let mut choices = call.ask(super::run::ListChoices {})?;
    choices.tools.extend(BUILT_IN.iter().map(|tool| tool.to_string()));
    Ok(choices)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ToolCheck {
    names: Vec<String>,
    /// The host's tools, from `persona.choices`.
    offered: BTreeSet<String>,
    layer: Option<LayerRef>,
}

pub fn unknown_tools(view: &View, ToolCheck { names, offered, layer }: ToolCheck) -> Result<Vec<String>> {
    let servers = crate::kinds::mcp::known(view, &Resolver::load(view, &layer.unwrap_or_default())?)?;
    Ok(names.into_iter().filter(|name| !is_known(name, &offered, &servers)).collect())
}
