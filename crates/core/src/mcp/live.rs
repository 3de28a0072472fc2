//! Servers at run time: what the shim reports about them, and which of them an agent should have.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::Server;
use crate::Toolroom;
use crate::context::Audience;
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ServerStatus")]
pub enum Status {
    Running,
    Connecting,
    Failed,
    Stopped,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub(super) struct MountReport {
    name: String,
    pub status: Status,
    /// As the host names them: `mcp__<server>__<tool>`.
    pub tools: Vec<String>,
}

#[derive(Default)]
struct Mounts(Mutex<HashMap<String, MountReport>>);

pub(super) fn report(call: &Call, report: MountReport) -> Result<()> {
    call.room.shared::<Mounts>().0.lock().insert(report.name.clone(), report);
    Ok(())
}

pub(super) fn of(room: &Toolroom, server: &str) -> Option<MountReport> {
    room.shared::<Mounts>().0.lock().get(server).cloned()
}

pub(super) fn bare_name<'a>(server: &str, host_name: &'a str) -> &'a str {
    host_name.strip_prefix(&format!("mcp__{server}__")).unwrap_or(host_name)
}

#[derive(Serialize, TS)]
pub(crate) struct WantedServer {
    name: String,
    /// Changes with the definition, and the process with it.
    version: String,
    /// The tools to show, as the host names them.
    tools: Vec<String>,
}

pub(crate) fn wanted(audience: &Audience) -> Result<Vec<WantedServer>> {
    let mut wanted = Vec::new();
    for (name, server) in audience.view.all::<Server>()? {
        let decision = audience.resolver.decide(Kind::Mcp, &name, State::On);
        if decision.state == State::Off {
            continue;
        }
        let mut tools = of(audience.view.room, &name).map(|mount| mount.tools).unwrap_or_default();
        tools.retain(|tool| {
            let id = format!("{name}/{}", bare_name(&name, tool));
            audience.resolver.decide_tool(&decision, &id).state != State::Off && audience.permits(tool)
        });
        let version = crate::text::digest(serde_json::to_vec(&Server { note: String::new(), ..server })?);
        wanted.push(WantedServer { name, version, tools });
    }
    Ok(wanted)
}
