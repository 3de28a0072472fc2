//! Checks of the MCP servers: their definitions and, on request, a real handshake with each one that is on.

use super::{Check, Level};
use crate::kinds::mcp::checking::{self, ServerTest, ServerTested};
use crate::kinds::mcp::listing::{self, ServerList};
use crate::prelude::*;

pub fn definitions(call: &Call) -> Vec<Check> {
    let title = text!("MCP servers", "MCP 服务器");
    let mut checks = Check::each("servers", &title, call.read(crate::kinds::mcp::problems));
    if checks.iter().all(|check| check.level == Level::Ok) {
        let servers = call.run(listing::list, ServerList::default()).map(|page| page.items).unwrap_or_default();
        let down = servers.into_iter().filter(|it| it.decision.state != State::Off);
        let down = down
            .filter_map(|it| Some(Check::new("servers", title.clone(), (Level::Warn, it.problem?.about(&it.name)))));
        checks = Some(Vec::from_iter(down)).filter(|down| !down.is_empty()).unwrap_or(checks);
    }
    checks
}

pub fn handshakes(call: &Call) -> Result<Vec<Check>> {
    let servers = call.run(listing::list, ServerList::default())?.items.into_iter();
    let names: Vec<_> =
        servers.filter(|server| server.decision.state != State::Off).map(|server| server.name).collect();
    let mut checks = Vec::new();
    for (done, name) in names.iter().enumerate() {
        call.progress(done, names.len(), text!("Connecting to {name}…", "正在连接 {name}…"))?;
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
