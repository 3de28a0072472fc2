//! The plan for an agent's next request. The shim makes the host match it, and decides nothing itself.

use super::Audience;
use crate::mcp::WantedServer;
use crate::model_tool::ToolSchema;
use crate::prelude::*;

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
    Ok(Plan {
        servers: crate::mcp::wanted(&audience)?,
        model_tools: crate::model_tool::offered(&audience)?,
        denied_tools: request.host_tools.into_iter().filter(|tool| !audience.permits(tool)).collect(),
        hidden_skills: crate::skill::hidden(&audience)?,
        persona: audience.role().map(|role| role.prompt.clone()),
    })
}
