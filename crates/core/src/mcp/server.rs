//! A stored server.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::secrets;
use crate::prelude::*;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Transport {
    #[default]
    Stdio,
    StreamableHttp,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Server {
    pub transport: Transport,
    pub command: String,
    pub args: Vec<String>,
    pub cwd: String,
    pub url: String,
    /// Secret ids by variable name.
    pub env: BTreeMap<String, String>,
    /// Secret ids by header name.
    pub headers: BTreeMap<String, String>,
    pub note: String,
}

impl Record for Server {
    const KIND: &str = "mcp";
}

impl Server {
    /// The configuration for the host's MCP client, secrets included.
    pub(super) fn host_config(&self, view: &View, name: &str) -> Result<Value> {
        let secrets = secrets::load(&view.room.home)?;
        let reveal = |ids: &BTreeMap<String, String>| -> Result<BTreeMap<String, String>> {
            let value = |key: &String, id| {
                secrets.get(id).cloned().ok_or_else(|| {
                    error!(
                        "secrets.missing",
                        "The value of {key} is gone. Enter it again.", "{key} 的值已丢失，请重新填写。"
                    )
                })
            };
            ids.iter().map(|(key, id)| Ok((key.clone(), value(key, id)?))).collect()
        };
        Ok(match self.transport {
            Transport::Stdio => json!({
                "serverName": name, "transport": self.transport,
                "command": self.command, "args": self.args, "cwd": self.cwd, "env": reveal(&self.env)?,
            }),
            Transport::StreamableHttp => json!({
                "serverName": name, "transport": self.transport, "url": self.url, "headers": reveal(&self.headers)?,
            }),
        })
    }
}
