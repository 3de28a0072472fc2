//! How the running servers are: those that Toolroom runs, and the host's own rows, of which the shim reports.

use std::sync::atomic::{AtomicU32, Ordering};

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

impl MountKey {
    /// Named without a workspace, a server that runs once in each is meant in all of them.
    pub fn is_of(&self, name: &str, workspace: Option<&str>) -> bool {
        self.name == name && (workspace.is_none() || self.workspace.as_deref() == workspace)
    }
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct RowReport {
    name: String,
    status: Status,
    /// The host's words for a failure.
    cause: Option<String>,
    tools: Vec<KnownTool>,
}

#[derive(Clone)]
pub struct Mount {
    /// Absent for a row that the host runs.
    version: Option<String>,
    pub status: Status,
    pub offer: Offer,
    /// Changes with the offer. It is 0 until there is one.
    pub revision: u32,
    /// Why it is down or, while it runs, why its last call failed.
    pub cause: Option<Error>,
    /// What it has printed while starting.
    pub output: String,
}

#[derive(Default)]
struct Facts {
    rows: Vec<HostRow>,
    /// By key, and by whether the host runs it.
    mounts: HashMap<(MountKey, bool), Mount>,
    /// The cause that a handshake of our own found, by name, with the version that it was found in.
    diagnoses: HashMap<String, (String, Error)>,
}

fn with<T>(room: &Toolroom, work: impl FnOnce(&mut Facts) -> T) -> T {
    work(&mut room.shared::<Mutex<Facts>>().lock())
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

pub fn report(view: &View, RowReport { name, status, cause, mut tools }: RowReport) -> Result<()> {
    let entry = catalog::find(view, &name)?;
    // The host's client drops hints and prompts, so they are those of the last Test.
    let tested = entry.as_ref().and_then(|entry| seen::get(view.room, &name, &entry.shown).ok()?).unwrap_or_default();
    for tool in tools.iter_mut().filter(|tool| host_tool_name(&name, &tool.name) != tool.host_name) {
        tool.name = without_server(&name, &tool.host_name).to_owned();
    }
    // For a moment after a rename, the host runs the row under its old name.
    let renamed = entry.is_none().then(|| catalog::all(view)).transpose()?;
    let renamed = renamed.into_iter().flatten().find(|entry| entry.running_name() == name);
    let secrets = entry.as_ref().or(renamed.as_ref()).and_then(|it| it.secret_values(view).ok()).unwrap_or_default();
    let offer = Offer { tools: Arc::new(tools), ..Offer::default() }.without(&secrets).informed_by(&tested);
    let cause = cause.map(|cause| super::mask::scrub(&cause, &secrets));
    let cause = cause.map(|cause| error!(McpFailed, "DSH reports: {cause}", "DSH 报告：{cause}"));
    let mount = Mount { offer: offer.clone(), cause, ..Mount::new(None, status) };
    with(view.room, |facts| {
        if status == Status::Running {
            facts.diagnoses.remove(&name);
        }
        let key = (MountKey { name, workspace: None }, true);
        if status == Status::Stopped { facts.mounts.remove(&key) } else { facts.mounts.insert(key, mount) }
    });
    kernel::audience::touch(view.room);
    match entry.filter(|entry| status == Status::Running && entry.is_hosted() && !offer.tools.is_empty()) {
        Some(entry) => seen::put(view.room, &entry.name, &entry.shown, &offer),
        None => Ok(()),
    }
}

/// Gives a row that the host runs what only a Test can learn.
pub fn inform(room: &Toolroom, name: &str, tested: &Offer) {
    with(room, |facts| {
        let row = facts.mounts.get_mut(&(MountKey { name: name.into(), workspace: None }, true));
        row.into_iter().for_each(|mount| mount.offer = mount.offer.clone().informed_by(tested));
    });
}

/// Changes what is known of a process of our own. What another version of the server offered is dropped.
pub fn amend(room: &Toolroom, key: &MountKey, version: &str, change: impl FnOnce(&mut Mount)) {
    with(room, |facts| {
        let known =
            facts.mounts.remove(&(key.clone(), false)).filter(|mount| mount.version.as_deref() == Some(version));
        let mut mount = known.unwrap_or_else(|| Mount::new(Some(version.into()), Status::Connecting));
        change(&mut mount);
        facts.mounts.insert((key.clone(), false), mount);
    });
}

pub fn withdraw(room: &Toolroom, key: &MountKey) {
    with(room, |facts| facts.mounts.remove(&(key.clone(), false)));
    kernel::audience::touch(room);
}

pub fn own(room: &Toolroom, key: &MountKey) -> Option<Mount> {
    with(room, |facts| facts.mounts.get(&(key.clone(), false)).cloned())
}

pub fn has_cause(room: &Toolroom, key: &MountKey) -> bool {
    with(room, |facts| facts.mounts.get(&(key.clone(), false)).is_some_and(|mount| mount.cause.is_some()))
}

impl Mount {
    fn new(version: Option<String>, status: Status) -> Self {
        Self { version, status, offer: Offer::default(), revision: 0, cause: None, output: String::new() }
    }

    pub fn connected(&mut self, offer: Offer) {
        static REVISIONS: AtomicU32 = AtomicU32::new(1);
        if self.revision == 0 || self.offer != offer {
            self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
        }
        (self.status, self.offer, self.cause, self.output) = (Status::Running, offer, None, String::new());
    }

    fn serves(&self, entry: &Entry) -> bool {
        self.version == (!entry.is_hosted()).then(|| entry.version())
    }
}

/// The process that serves the resolver's layer. Seen from no workspace, it is the healthiest of any.
pub fn mount(room: &Toolroom, entry: &Entry, resolver: &Resolver) -> Option<Mount> {
    let workspace = entry.workspace(resolver);
    let is_it = |key: &MountKey| key.is_of(entry.running_name(), workspace.as_deref());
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

pub fn set_diagnosis(room: &Toolroom, entry: &Entry, problem: &Error) {
    with(room, |facts| facts.diagnoses.insert(entry.name.clone(), (entry.version(), problem.clone())));
}

pub fn forget_diagnosis(room: &Toolroom, name: &str) {
    with(room, |facts| facts.diagnoses.remove(name));
}

/// What is wrong with it, as precisely as is known. A Test says more than the host does of its own rows.
pub fn problem(room: &Toolroom, entry: &Entry, mount: Option<&Mount>) -> Option<Error> {
    let (cause, diagnosis) =
        (mount.and_then(|it| it.cause.clone()), with(room, |it| it.diagnoses.get(&entry.name).cloned()));
    let is_running = mount.is_some_and(|mount| mount.status == Status::Running);
    let diagnosis =
        diagnosis.filter(|(version, _)| *version == entry.version() && !is_running).map(|(_, problem)| problem);
    if entry.is_hosted() { diagnosis.or(cause.filter(|_| !is_running)) } else { cause.or(diagnosis) }
}
