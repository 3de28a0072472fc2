use std::collections::BTreeMap;

use super::live::{self, Status};
use super::server::Transport;
use super::{Server, secrets};
use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("mcp.list", "Lists the servers with their states in a layer and their live status.", list),
        Op::write("mcp.save", "Creates or updates a server.", save).confirms(),
        Op::read("mcp.config", "Returns what the host's client needs to start a server.", config).internal(),
        Op::task("mcp.report", "Records a mounted server's status and tools.", live::report).internal(),
    ]
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct ServerList {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
struct ServerRow {
    name: String,
    status: Status,
    #[serde(flatten)]
    decision: Decision,
}

fn list(view: &View, args: ServerList) -> Result<Page<ServerRow>> {
    let servers = super::inventory(view, &Resolver::load(view, &args.layer.unwrap_or_default())?)?;
    let rows = servers.into_iter().map(|item| ServerRow {
        status: live::of(view.room, &item.id).map_or(Status::Stopped, |mount| mount.status),
        name: item.id,
        decision: item.decision,
    });
    args.paging.cut(rows.collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct ServerSave {
    name: String,
    transport: Option<Transport>,
    command: Option<String>,
    args: Option<Vec<String>>,
    env: Option<BTreeMap<String, String>>,
    cwd: Option<String>,
    url: Option<String>,
    headers: Option<BTreeMap<String, String>>,
    note: Option<String>,
}

fn save(tx: &mut Tx, given: ServerSave) -> Result<Receipt> {
    let name = given.name;
    if !(1..=32).contains(&name.len()) || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b)) {
        fail!(
            "name.invalid",
            "A server's name is 1 to 32 letters, digits, - or _.",
            "服务器名称须为 1 到 32 个字母、数字、- 或 _。"
        );
    }
    let old = tx.get::<Server>(&name)?.unwrap_or_default();
    let server = Server {
        transport: given.transport.unwrap_or(old.transport),
        command: given.command.unwrap_or(old.command),
        args: given.args.unwrap_or(old.args),
        cwd: given.cwd.unwrap_or(old.cwd),
        url: given.url.unwrap_or(old.url),
        env: given.env.map_or(Ok(old.env), |values| secrets::store(tx, values))?,
        headers: given.headers.map_or(Ok(old.headers), |values| secrets::store(tx, values))?,
        note: given.note.unwrap_or(old.note),
    };
    if (if server.transport == Transport::Stdio { &server.command } else { &server.url }).trim().is_empty() {
        fail!("mcp.incomplete", "\"{name}\" needs a command or a URL.", "“{name}”需要填写命令或 URL。");
    }
    tx.put(&name, &server)?;
    Ok(tx.receipt(text!("Saved server \"{name}\"", "已保存服务器“{name}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
struct ServerName {
    name: String,
}

fn config(view: &View, ServerName { name }: ServerName) -> Result<serde_json::Value> {
    let missing = || error!("mcp.missing", "There is no server \"{name}\".", "没有名为“{name}”的服务器。");
    view.get::<Server>(&name)?.ok_or_else(missing)?.host_config(view, &name)
}
