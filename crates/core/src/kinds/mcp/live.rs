//! What the shim reports about running servers: those that Toolroom mounts, and the host's own rows.

use super::catalog::{self, Entry};
use super::names::{host_tool_name, without_server};
use super::seen::{self, KnownTool, Offer};
use crate::prelude::*;

/// In the order of which to show for a server that has several processes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ServerStatus")]
pub enum Status {
    /// A handshake happened, and the connection has not been seen to drop since.
    Running,
    Connecting,
    Failed,
    Stopped,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct HostRow {
    pub id: String,
    pub name: String,
    pub disabled: bool,
    /// As written, with its expressions. `null` for a server that no row of the loader names.
    pub config: Value,
}

/// One process.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MountKey {
    pub name: String,
    /// Set for a server that runs once per workspace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct MountReport {
    key: MountKey,
    /// Absent for a row that the host runs.
    version: Option<String>,
    status: Status,
    /// The host's words for a failure.
    cause: Option<String>,
    tools: Vec<KnownTool>,
    instructions: String,
}

#[derive(Clone)]
pub struct Mount {
    version: Option<String>,
    pub status: Status,
    pub offer: Offer,
    cause: Option<String>,
}

#[derive(Default)]
struct Facts {
    rows: Vec<HostRow>,
    /// By key, and by whether the host runs it.
    mounts: HashMap<(MountKey, bool), Mount>,
    /// The cause that a handshake of our own found, by name, with the version that it was found in.
    diagnoses: HashMap<String, (String, Text)>,
}

#[derive(Default)]
struct Live(Mutex<Facts>);

fn with<T>(room: &Toolroom, work: impl FnOnce(&mut Facts) -> T) -> T {
    work(&mut room.shared::<Live>().0.lock())
}

#[derive(Deserialize, TS)]
pub struct HostRows {
    rows: Vec<HostRow>,
}

pub fn learn_rows(call: &Call, HostRows { rows }: HostRows) -> Result<()> {
    with(call.room, |facts| {
        let is_run = |name: &str| rows.iter().any(|row| row.name == name && !row.disabled);
        facts.mounts.retain(|(key, is_hosted), _| !is_hosted || is_run(&key.name));
        facts.rows = rows;
    });
    kernel::audience::touch(call.room);
    Ok(())
}

pub fn host_rows(room: &Toolroom) -> Vec<HostRow> {
    with(room, |facts| facts.rows.clone())
}

pub fn report(view: &View, report: MountReport) -> Result<()> {
    let MountReport { key, version, status, cause, mut tools, instructions } = report;
    for tool in tools.iter_mut().filter(|tool| host_tool_name(&key.name, &tool.name) != tool.host_name) {
        tool.name = without_server(&key.name, &tool.host_name).to_owned();
    }
    let entry = catalog::find(view, &key.name)?;
    let secrets = entry.as_ref().and_then(|entry| entry.secret_values(view).ok()).unwrap_or_default();
    let offer = Offer { tools: Arc::new(tools), instructions }.without(&secrets);
    let mount = Mount { version, status, offer, cause: cause.map(|cause| super::mask::scrub(&cause, &secrets)) };
    with(view.room, |facts| {
        if status == Status::Running {
            facts.diagnoses.remove(&key.name);
        }
        let key = (key, mount.version.is_none());
        if status == Status::Stopped { facts.mounts.remove(&key) } else { facts.mounts.insert(key, mount.clone()) }
    });
    kernel::audience::touch(view.room);
    match entry.filter(|entry| status == Status::Running && mount.serves(entry)) {
        Some(entry) => seen::put(view.room, &entry.name, &entry.shown, &mount.offer),
        None => Ok(()),
    }
}

impl Mount {
    fn serves(&self, entry: &Entry) -> bool {
        self.version == (!entry.is_hosted()).then(|| entry.version())
    }
}

/// The process that serves the resolver's layer. Seen from no workspace, it is the healthiest of any.
pub fn mount(room: &Toolroom, entry: &Entry, resolver: &Resolver) -> Option<Mount> {
    let workspace = entry.workspace(resolver);
    let is_it =
        |key: &MountKey| key.name == entry.running_name() && (workspace.is_none() || key.workspace == workspace);
    with(room, |facts| {
        let mounts = facts.mounts.iter().filter(|((key, _), mount)| is_it(key) && mount.serves(entry));
        mounts.map(|(_, mount)| mount).min_by_key(|mount| mount.status).cloned()
    })
}

/// What a server offers now or, failing that, offered last. `None` if it has never connected.
pub fn offer(room: &Toolroom, entry: &Entry, mount: Option<&Mount>) -> Option<Offer> {
    match mount.filter(|mount| mount.status == Status::Running || !mount.offer.tools.is_empty()) {
        Some(mount) => Some(mount.offer.clone()),
        // The cache can be done without.
        None => seen::get(room, &entry.name, &entry.shown).ok().flatten(),
    }
}

pub fn set_diagnosis(room: &Toolroom, entry: &Entry, problem: Option<Text>) {
    with(room, |facts| match problem {
        Some(problem) => facts.diagnoses.insert(entry.name.clone(), (entry.version(), problem)),
        None => facts.diagnoses.remove(&entry.name),
    });
}

/// Why it is not running, as precisely as is known.
pub fn problem(room: &Toolroom, entry: &Entry, mount: Option<&Mount>) -> Option<Text> {
    if mount.is_some_and(|mount| mount.status == Status::Running) {
        return None;
    }
    let diagnosis = with(room, |facts| facts.diagnoses.get(&entry.name).cloned());
    diagnosis.filter(|(version, _)| *version == entry.version()).map(|(_, problem)| problem).or_else(|| {
        let cause = mount?.cause.as_ref()?;
        Some(text!("DSH reports: {cause}", "DSH 报告：{cause}"))
    })
}
