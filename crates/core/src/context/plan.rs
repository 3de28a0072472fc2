//! The plan for an agent's next request. The shim makes the host match it, and decides nothing itself.

use kernel::audience::standing::{self, AgentFacts};

use crate::kinds::mcp::WantedServer;
use crate::kinds::own_tools::{self, ToolSchema};
use crate::prelude::*;

/// The host adds these to an agent as soon as it is given a server.
const RESOURCE_TOOLS: [&str; 3] = ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"];

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PlanRequest {
    session: String,
    /// Sent at first, and whenever they have changed.
    facts: Option<AgentFacts>,
}

#[derive(Deserialize, TS)]
pub struct HeldPlan {
    session: String,
    version: u32,
}

#[derive(Serialize, TS)]
pub struct Step {
    version: u32,
    plan: Plan,
    /// The fingerprint of the agent's skills.
    skills: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Plan {
    servers: Vec<WantedServer>,
    model_tools: Vec<ToolSchema>,
    /// Present while something is on demand.
    search_tool: Option<ToolSchema>,
    /// The host's tools to hide and refuse.
    denied_tools: Vec<String>,
    /// Text that takes the place of the host's persona section.
    persona: Option<String>,
}

/// `None` asks for the agent's facts.
pub fn plan(call: &Call, PlanRequest { session, facts }: PlanRequest) -> Result<Option<Step>> {
    match facts {
        Some(facts) => {
            let noted = facts.tool_format.map_or(Ok(()), |format| kernel::audience::note_format(call.room, format));
            noted.unwrap_or_else(|failure| call.room.report(failure));
            standing::learn(call.room, &session, facts);
        }
        None if standing::facts(call.room, &session).is_none() => return Ok(None),
        None => {}
    }
    call.read(|view| {
        let audience = Audience::at_step(view, &session)?;
        let (plan, skills) = (Plan::of(&audience)?, crate::kinds::skill::fingerprint(&audience)?);
        crate::kinds::mcp::note_step(&audience, &plan.servers)?;
        Ok(Some(Step { version: audience.standing.version, plan, skills }))
    })
}

pub fn is_held(call: &Call, HeldPlan { session, version }: HeldPlan) -> Result<bool> {
    let is_held = |view: &View| {
        let held = Audience::unchanged(view, &session)?.filter(|audience| audience.standing.version == version);
        Ok(held.map(|audience| crate::kinds::mcp::note_step(&audience, &[])).transpose()?.is_some())
    };
    Ok(call.room.is_open() && call.read(is_held)?)
}

impl Plan {
    fn of(audience: &Audience) -> Result<Self> {
        let servers = crate::kinds::mcp::wanted(audience)?;
        // Whoever registered it, a server's tool is there only if that server's share has it.
        let shared: HashSet<_> = servers.iter().flat_map(WantedServer::hosted_tools).map(String::as_str).collect();
        let is_kept =
            |tool: &&str| if tool.starts_with("mcp__") { shared.contains(tool) } else { audience.permits(tool) };
        let host_tools = audience.host_tools().iter().map(String::as_str).chain(RESOURCE_TOOLS);
        Ok(Self {
            denied_tools: host_tools.filter(|tool| !is_kept(tool)).map(String::from).collect(),
            servers,
            model_tools: own_tools::offered(audience),
            search_tool: crate::context::on_demand::offered(audience)?,
            persona: audience.role().map(|role| role.prompt.clone()),
        })
    }
}
