//! What the host knows about conversations: asked of it while it runs, and read from its files otherwise.

use crate::prelude::*;

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SessionRegistry", optional_fields = nullable)]
pub struct Registry {
    pub archived: HashSet<String>,
    pub workspaces: Vec<Workspace>,
}

#[derive(Deserialize, TS)]
#[ts(rename = "HostWorkspace", optional_fields = nullable)]
pub struct Workspace {
    pub path: String,
    pub title: String,
}

#[derive(Default, Deserialize, TS)]
#[ts(rename = "SessionActivity", optional_fields = nullable)]
pub struct Activity {
    /// The folder of all logs.
    pub root: Option<PathBuf>,
    /// The folders of the logs that have grown since the last time of asking.
    pub touched: Vec<PathBuf>,
    /// Every conversation, from a host that keeps them in a database and has no logs to read.
    pub listed: Option<Vec<Listed>>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ListedSession", optional_fields = nullable)]
pub struct Listed {
    pub id: String,
    pub cwd: Option<String>,
    pub parent: Option<String>,
    pub title: Option<String>,
    pub created_at: i64,
    pub updated_at: i64,
}

/// What a conversation is made with.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "NewSession")]
pub struct Header {
    pub id: String,
    pub cwd: PathBuf,
    pub created_at: i64,
}

#[derive(Deserialize, TS)]
#[ts(rename = "LogPlace")]
pub struct Place {
    pub version: u32,
    pub dir: PathBuf,
}

kernel::tasks! {
    ReadActivity "session.activity" {} -> Activity;
    ReadRegistry "session.registry" { among: Option<Vec<String>> } -> Option<Registry>;
    /// Has the host forget a conversation and remove its folder. `false` if it holds the conversation open.
    RemoveSession "session.remove" { id: String, dir: PathBuf } -> bool;
    SetArchived "session.setArchived" { id: String, is_archived: bool } -> ();
    AttachSessions "session.attach" { workspace: PathBuf, ids: Vec<String> } -> ();
    IsAnyOpen "session.isAnyOpen" { ids: Vec<String> } -> bool;
    LocateLog "session.locate" { header: Header } -> Place;
    AppendEvents "session.append" { header: Header, events: Vec<Value> } -> ();
    CloseLog "session.close" { id: String } -> ();
    /// Has the shim call `session.index` in the background.
    IndexLater "session.indexLater" {} -> ();
}

pub fn activity(call: &Call) -> Result<Activity> {
    if call.has_host() { call.ask(ReadActivity {}) } else { Ok(Activity::default()) }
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
    let among = among.map(|ids| ids.iter().map(|id| id.to_string()).collect());
    if call.has_host() { call.ask(ReadRegistry { among }) } else { Ok(None) }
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

pub fn remove(call: &Call, id: &str, dir: &std::path::Path) -> Result<bool> {
    call.ask(RemoveSession { id: id.into(), dir: dir.into() })
}
