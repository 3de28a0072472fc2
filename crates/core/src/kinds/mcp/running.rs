//! Starting and stopping: what the shim needs to mount a server, and which of its processes should go.

use super::catalog::{self, Entry, Source};
use super::launch::{Launch, Surroundings};
use super::live::{self, MountKey, Status};
use super::patch::{Expectation, PatchFault};
use super::{probe, row_config};
use crate::prelude::*;

kernel::tasks! {
    /// Those of these variables that the host has stored.
    ReadCredentials "mcp.credentials" { names: Vec<String> } -> HashMap<String, String>;
    EvaluateRow "mcp.evaluate" { config: Value } -> Value;
    /// A row that the host runs has no version.
    RestartServer "mcp.restart" { key: MountKey, version: Option<String> } -> ();
    StopServer "mcp.stop" { key: MountKey } -> ();
    /// Waits until the host has loaded its patch files, and tells what went wrong, if anything did.
    ConfirmPatch "patch.confirm" { expected: Vec<Expectation>, files: Vec<PathBuf> } -> Option<PatchFault>;
}

/// A row's config as the host would use it, which only the host can work out where it holds JavaScript.
fn evaluated(call: &Call, name: &str, config: &Value) -> Result<Value> {
    match row_config::untranslatable(config) {
        _ if call.has_host() && row_config::has_code(config) => call.ask(EvaluateRow { config: config.clone() }),
        Some(key) if row_config::has_code(&config[key]) => {
            fail!(
                HostNeeded,
                "\"{name}\" has JavaScript in {key}, which only a running DSH can work out.",
                "“{name}”的 {key} 含有 JavaScript，只有正在运行的 DSH 才能求值。"
            )
        }
        _ => Ok(config.clone()),
    }
}

pub fn launch(call: &Call, entry: &Entry, workspace: Option<&Path>) -> Result<Launch> {
    entry.require_definition()?;
    if let Source::Row { config, .. } = &entry.source {
        return launch_row(call, &entry.name, config);
    }
    let (definition, secrets) = call.read(|view| Ok((entry.definition(view)?, entry.secret_values(view)?)))?;
    Surroundings::of(call, &definition, workspace)?.launch(&definition, &secrets)
}

pub fn launch_row(call: &Call, name: &str, config: &Value) -> Result<Launch> {
    let definition = row_config::read(&evaluated(call, name, config)?);
    Surroundings::of(call, &definition, None)?.launch(&definition, &[])
}

/// `None` if it cannot be started. The reason is kept for the server's card.
pub fn config(call: &Call, MountKey { name, workspace }: MountKey) -> Result<Option<Value>> {
    let Some(entry) = call.read(|view| catalog::find(view, &name))? else { return Ok(None) };
    let config = match &entry.source {
        // A private copy of a row gets every key, also those that Toolroom does not know.
        Source::Row { config, .. } => evaluated(call, &name, config),
        Source::Stored(_) => launch(call, &entry, workspace.as_deref().map(Path::new))
            .map(|launch| row_config::plain(&name, &launch.mounted).into()),
    };
    live::set_diagnosis(call.room, &entry, config.as_ref().err().map(|failure| failure.message.clone()));
    Ok(config.ok())
}

/// The host's client keeps a server's exit code and output to itself, so a handshake of our own looks for the cause.
pub fn diagnose(call: &Call, MountKey { name, workspace }: MountKey) -> Result<bool> {
    let Some(entry) = call.read(|view| catalog::find(view, &name))? else { return Ok(false) };
    let launch = launch(call, &entry, workspace.as_deref().map(Path::new));
    let outcome = launch.and_then(|launch| probe::run(call, &name, &launch, probe::DEFAULT_TIMEOUT));
    live::set_diagnosis(call.room, &entry, outcome.as_ref().err().map(|failure| failure.message.clone()));
    Ok(outcome.is_ok())
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct MountInUse {
    key: MountKey,
    /// The user started it, so it stays although no conversation wants it.
    is_requested: bool,
}

#[derive(Deserialize, TS)]
pub struct MountReview {
    mounts: Vec<MountInUse>,
    /// The conversations that are open in the host.
    sessions: Vec<String>,
}

/// For each process, the version that should run now, or `None` if it should stop.
pub fn review(view: &View, MountReview { mounts, sessions }: MountReview) -> Result<Vec<Option<String>>> {
    let global = Resolver::load(view, &LayerRef::default())?;
    let (mut versions, mut undecided) = (vec![None; mounts.len()], Vec::new());
    for (index, mount) in mounts.iter().enumerate() {
        let is_ours =
            |entry: &Entry| !entry.is_hosted() && entry.decide(&global).reason != kernel::layers::Reason::Block;
        match catalog::find(view, &mount.key.name)?.filter(is_ours) {
            Some(entry) if mount.is_requested && entry.decide(&global).state != State::Off => {
                versions[index] = Some(entry.version())
            }
            Some(_) => undecided.push(index),
            None => {}
        }
    }
    for session in sessions {
        if undecided.is_empty() {
            break;
        }
        for server in super::wanted(&Audience::load(view, &session)?)? {
            let found = undecided.iter().position(|index| mounts[*index].key == server.key);
            if let Some(index) = found.map(|found| undecided.swap_remove(found)) {
                versions[index] = server.version;
            }
        }
    }
    Ok(versions)
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerInLayer {
    pub name: String,
    /// Says which workspace is meant, for a server that runs once in each.
    pub layer: Option<LayerRef>,
}

#[derive(Serialize, TS)]
pub struct ServerOutcome {
    pub status: Status,
    pub problem: Option<Text>,
}

pub fn restart(call: &Call, args: ServerInLayer) -> Result<ServerOutcome> {
    control(call, args, |entry, key| {
        let name = &entry.name;
        if entry.marks.archived {
            fail!(McpArchived, "\"{name}\" is archived. Bring it back first.", "“{name}”已归档，请先取消归档。");
        }
        live::set_diagnosis(call.room, entry, None);
        call.ask(RestartServer { key, version: (!entry.is_hosted()).then(|| entry.version()) })
    })
}

pub fn stop(call: &Call, args: ServerInLayer) -> Result<ServerOutcome> {
    control(call, args, |entry, key| {
        let name = &entry.name;
        if entry.is_hosted() {
            fail!(
                McpHosted,
                "DSH itself runs \"{name}\". Disable its row, or move it into Toolroom.",
                "“{name}”由 DSH 自己运行。请停用它所在的行，或将它移入 Toolroom。"
            );
        }
        call.ask(StopServer { key })
    })
}

fn control(call: &Call, args: ServerInLayer, act: impl Fn(&Entry, MountKey) -> Result<()>) -> Result<ServerOutcome> {
    let layer = args.layer.unwrap_or_default();
    let (entry, resolver) = call.read(|view| Ok((catalog::get(view, &args.name)?, Resolver::load(view, &layer)?)))?;
    entry.require_definition()?;
    act(&entry, MountKey { name: args.name, workspace: entry.workspace(&resolver) })?;
    let mount = live::mount(call.room, &entry, &resolver);
    let problem = live::problem(call.room, &entry, mount.as_ref());
    Ok(ServerOutcome { status: mount.map_or(Status::Stopped, |mount| mount.status), problem })
}
