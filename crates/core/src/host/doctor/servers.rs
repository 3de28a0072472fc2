//! Checks of the MCP servers: their definitions and, on request, a real handshake with each one that is on.

use serde_json::json;

use super::{Check, Level};
use crate::prelude::*;

pub(super) fn definitions(call: &Call) -> Vec<Check> {
    Check::each("servers", &text!("MCP servers", "MCP 服务器"), call.read(crate::mcp::problems))
}

pub(super) fn handshakes(call: &Call) -> Result<Vec<Check>> {
    let listed = call.run_as(call.caller, "mcp.list", json!({}))?;
    let on = listed["items"].as_array().into_iter().flatten().filter(|server| server["state"] != "off");
    let names: Vec<_> = on.filter_map(|server| server["name"].as_str()).collect();
    let mut checks = Vec::new();
    for (done, name) in names.iter().enumerate() {
        call.progress(done, names.len(), text!("Connecting to {name}…", "正在连接 {name}…"))?;
        let outcome = match call.run_as(call.caller, "mcp.test", json!({ "name": name })) {
            Ok(test) if test["connected"] == true => {
                let count = test["tools"].as_array().map_or(0, Vec::len);
                (Level::Ok, text!("Connected, with {count} tools.", "已连接，共 {count} 个工具。"))
            }
            Ok(test) => {
                let problem = test["problem"].as_str().or(test["problem"]["message"].as_str());
                (Level::Error, Text::verbatim(problem.unwrap_or_default()))
            }
            Err(failure) if failure.code.starts_with("access.") || failure.code == "job.cancelled" => {
                return Err(failure);
            }
            Err(failure) => (Level::Unknown, failure.message),
        };
        checks.push(Check::new("server", text!("Server {name}", "服务器 {name}"), outcome));
    }
    Ok(checks)
}
