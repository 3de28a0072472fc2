//! What the host knows about conversations: asked of it while it runs, and read from its files otherwise.

use std::collections::HashSet;
use std::path::PathBuf;

use serde_json::json;

use crate::home::Home;
use crate::prelude::*;
use crate::store::disk;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registry {
    pub archived: HashSet<String>,
    pub workspaces: Vec<Workspace>,
}

#[derive(Deserialize)]
pub struct Workspace {
    pub path: String,
    pub title: String,
}

#[derive(Default, Deserialize)]
pub struct Activity {
    /// The folder of all logs.
    pub root: Option<PathBuf>,
    /// The folders of the logs that have grown since the last time of asking.
    pub touched: Vec<PathBuf>,
    /// Every conversation, from a host that keeps them in a database and has no logs to read.
    pub listed: Option<Vec<Listed>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Listed {
    pub id: String,
    pub cwd: Option<String>,
    pub parent: Option<String>,
    pub title: Option<String>,
    pub created_at: i64,
    pub updated_at: i64,
}

pub fn activity(call: &Call) -> Result<Activity> {
    if call.has_host() { call.ask("session.activity", ()) } else { Ok(Activity::default()) }
}

/// With `among`, only those conversations are looked up in the archive.
pub fn registry(call: &Call, among: Option<&[&str]>) -> Result<Registry> {
    match live_registry(call, among)? {
        Some(registry) => Ok(registry),
        None => Ok(stored_registry(&call.room.home)?.unwrap_or_default()),
    }
}

/// `None` without a host, and in a profile that has no workspaces.
pub fn live_registry(call: &Call, among: Option<&[&str]>) -> Result<Option<Registry>> {
    if call.has_host() { call.ask("session.registry", json!({ "among": among })) } else { Ok(None) }
}

/// The registry as any host on this home last saved it. `None` if there is none in a form that we know.
pub fn stored_registry(home: &Home) -> Result<Option<Registry>> {
    let bytes = disk::read(&home.dsh.join("storages").join("workspace.json"))?;
    let parse = |bytes: Vec<u8>| {
        let stored: serde_json::Value = serde_json::from_slice(&bytes).ok()?;
        let workspaces = stored["tables"]["workspaces"].as_object().into_iter().flat_map(|table| table.values());
        Some(Registry {
            archived: HashSet::deserialize(&stored["global"]["archivedSessionIds"]).ok()?,
            workspaces: workspaces.flat_map(Workspace::deserialize).collect(),
        })
    };
    Ok(bytes.and_then(parse))
}

/// Has the host forget a conversation and remove its folder. `false` if it holds the conversation open.
pub fn remove(call: &Call, id: &str, dir: &std::path::Path) -> Result<bool> {
    call.ask("session.remove", json!({ "id": id, "dir": dir }))
}
