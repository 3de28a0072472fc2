//! Checks of the MCP servers: their definitions and, on request, a real handshake with each one that is on.

use super::{Check, Level};
use crate::kinds::mcp::checking::{self, ServerTest, ServerTested};
use crate::kinds::mcp::listing::{self, ServerList, ServerRow};
use crate::prelude::*;

fn wanted(call: &Call) -> Result<Vec<ServerRow>> {
    let servers = call.run(listing::list, ServerList::default())?.items;
    Ok(servers.into_iter().filter(|server| server.decision.state != State::Off).collect())
}

pub fn definitions(call: &Call) -> Vec<Check> {
    let title = text!("MCP servers", "MCP 服务器");
    let checks = Check::each("servers", &title, call.read(crate::kinds::mcp::problems));
    if checks.iter().any(|check| check.level != Level::Ok) {
        return checks;
    }
    let problems = wanted(call).unwrap_or_default().into_iter().filter_map(|it| Some(it.problem?.about(&it.name)));
    let down: Vec<_> = problems.map(|problem| Check::new("servers", title.clone(), (Level::Warn, problem))).collect();
    if down.is_empty() { checks } else { down }
}

pub fn handshakes(call: &Call) -> Result<Vec<Check>> {
    let (servers, mut checks) = (wanted(call)?, Vec::new());
    for (done, ServerRow { name, .. }) in servers.iter().enumerate() {
        call.progress(done, servers.len(), text!("Connecting to {name}…", "正在连接 {name}…"))?;
        let outcome = match call.run(checking::test, ServerTest { name: Some(name.clone()), ..ServerTest::default() }) {
            Ok(ServerTested { problem: Some(problem), .. }) => (Level::Error, problem),
            Ok(ServerTested { tools, .. }) => {
                let count = tools.len();
                (Level::Ok, text!("Connected. Tools: {count}.", "已连接，共 {count} 个工具。"))
            }
            Err(failure) if failure.is_denial() || failure.code == Code::JobCancelled => return Err(failure),
            Err(failure) => (Level::Unknown, failure.message),
        };
        checks.push(Check::new("server", text!("Server {name}", "服务器 {name}"), outcome));
    }
    Ok(checks)
}
