//! The plan for an agent's next request. The shim makes the host match it, and decides nothing itself.

use std::collections::BTreeSet;

use super::Audience;
use crate::mcp::WantedServer;
use crate::model_tool::ToolSchema;
use crate::prelude::*;

/// The host adds these to an agent as soon as it is given a server.
const RESOURCE_TOOLS: [&str; 3] = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct PlanRequest {
    session: String,
    /// The tools that the agent would have without Toolroom.
    host_tools: Vec<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct Plan {
    /// The servers that Toolroom runs for it.
    servers: Vec<WantedServer>,
    model_tools: Vec<ToolSchema>,
    /// The host's tools to hide and refuse.
    denied_tools: Vec<String>,
    hidden_skills: Vec<String>,
    /// Text that takes the place of the host's persona section.
    persona: Option<String>,
}

pub(super) fn plan(view: &View, request: PlanRequest) -> Result<Plan> {
    let audience = Audience::load(view, &request.session)?;
    let host_tools: BTreeSet<_> = request.host_tools.into_iter().chain(RESOURCE_TOOLS.map(String::from)).collect();
    Ok(Plan {
        servers: crate::mcp::wanted(&audience)?,
        model_tools: crate::model_tool::offered(&audience)?,
        denied_tools: host_tools.into_iter().filter(|tool| !audience.permits(tool)).collect(),
        hidden_skills: crate::skill::hidden(&audience)?,
        persona: audience.role().map(|role| role.prompt.clone()),
    })
}
