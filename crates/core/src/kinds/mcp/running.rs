//! Starting and stopping: for the conversations that want a server, and at the user's request.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::catalog::{self, Entry, Source};
use super::client::{self, Target, oauth};
use super::launch::{Launch, Surroundings};
use super::live::{self, MountKey, Status};
use super::patch::{Expectation, PatchFault};
use super::pool::{self, START_WAIT};
use super::row_config;
use super::runner::{Phase, Runner};
use super::seen::KnownTool;
use crate::prelude::*;

pub const TEST_LIMIT: Duration = Duration::from_secs(20);

kernel::tasks! {
    /// Those of these variables that the host has stored.
    ReadCredentials "mcp.credentials" { names: Vec<String> } -> HashMap<String, String>;
    EvaluateRow "mcp.evaluate" { config: Value } -> Value;
    RestartRow "mcp.restartRow" { name: String, wait_ms: u32 } -> ();
    /// Has the shim call `mcp.watch` for as long as a server runs.
    WatchServers "mcp.watchLater" {} -> ();
    /// Waits until the host has loaded its patch files, and tells what went wrong, if anything did.
    ConfirmPatch "patch.confirm" { expected: Vec<Expectation>, files: Vec<PathBuf> } -> Option<PatchFault>;
}

/// Those of some variables that the host has stored. Without a host there are none.
pub fn credentials(call: &Call, names: Vec<String>) -> Result<HashMap<String, String>> {
    if call.has_host() && !names.is_empty() { call.ask(ReadCredentials { names }) } else { Ok(HashMap::new()) }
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
    Surroundings::of(call, &entry.name, &definition, workspace)?.launch(&definition, &secrets)
}

pub fn launch_row(call: &Call, name: &str, config: &Value) -> Result<Launch> {
    let definition = row_config::read(&evaluated(call, name, config)?);
    Surroundings { is_for_row: true, ..Surroundings::of(call, "", &definition, None)? }.launch(&definition, &[])
}

/// The host's client keeps a row's exit code and output to itself, so a handshake of our own looks for the cause.
pub fn diagnose(call: &Call, Named { name }: Named) -> Result<bool> {
    let Some(entry) = call.read(|view| catalog::find(view, &name))? else { return Ok(false) };
    let target = launch(call, &entry, None).map(|launch| Target::new(call.room, &name, launch));
    let outcome = target.and_then(|target| client::once(call, &target, TEST_LIMIT, async |_, _| Ok(())));
    match &outcome {
        Ok(()) => live::forget_diagnosis(call.room, &name),
        Err(failure) => live::set_diagnosis(call.room, &entry, failure),
    }
    Ok(outcome.is_ok())
}

#[derive(Deserialize, TS)]
pub struct MountKeys {
    keys: Vec<MountKey>,
}

/// Starts those that do not run in their present version. Each is waited for once.
pub fn start(call: &Call, MountKeys { keys }: MountKeys) -> Result<()> {
    let mut runners = Vec::new();
    for key in keys {
        let Some(entry) = call.read(|view| catalog::find(view, &key.name))?.filter(|it| !it.is_hosted()) else {
            continue;
        };
        runners.push(match pool::get(call.room, &key) {
            Some(runner) if runner.version == entry.version() => runner,
            other => pool::start(call, &entry, key, other.as_ref(), false),
        });
    }
    runners.iter().for_each(|runner| pool::until_started(call.room, runner, runner.started + START_WAIT));
    Ok(())
}

#[derive(Default, Serialize, TS)]
pub struct ServerOffer {
    revision: u32,
    tools: Vec<KnownTool>,
    instructions: String,
}

pub fn offer(call: &Call, key: MountKey) -> Result<ServerOffer> {
    let told = |it: live::Mount| ServerOffer {
        revision: it.revision,
        tools: it.offer.tools.to_vec(),
        instructions: it.offer.instructions,
    };
    Ok(live::own(call.room, &key).map(told).unwrap_or_default())
}

#[derive(Deserialize, TS)]
pub struct MountReview {
    /// The conversations that are open in the host.
    sessions: Vec<String>,
}

/// Stops what nobody wants any more, and restarts what was edited or signed in to. It tells whether any is left.
pub fn review(call: &Call, MountReview { sessions }: MountReview) -> Result<bool> {
    let runners = pool::runners(call.room);
    let (entries, seen) = call.read(|view| Ok((still_wanted(view, &runners, &sessions)?, view.revision()?)))?;
    for (runner, entry) in runners.iter().zip(entries) {
        match entry {
            // A conversation may have loaded it meanwhile. That change brings a review of its own.
            None if call.read(|view| view.revision())? != seen => {}
            None => pool::stop(call.room, runner),
            Some(it)
                if it.version() == runner.version && oauth::grant_id(&call.room.home, &it.name) == runner.grant => {}
            Some(entry) => drop(replace(call, &entry, runner)),
        }
    }
    Ok(!pool::runners(call.room).is_empty())
}

fn still_wanted(view: &View, runners: &[Arc<Runner>], sessions: &[String]) -> Result<Vec<Option<Entry>>> {
    let global = Resolver::load(view, &LayerRef::default())?;
    let (mut entries, mut undecided) = (Vec::new(), HashSet::new());
    for runner in runners {
        let is_ours =
            |entry: &Entry| !entry.is_hosted() && entry.decide(&global).reason != kernel::layers::Reason::Block;
        let entry = catalog::find(view, &runner.key.name)?.filter(is_ours);
        let is_requested = runner.is_requested.load(Ordering::Relaxed);
        let is_open = entry.as_ref().is_some_and(|entry| !is_requested || entry.decide(&global).state == State::Off);
        undecided.extend(is_open.then_some(&runner.key));
        entries.push(entry);
    }
    // Asking a conversation takes working out its plan, so the likeliest come first: the last users, then the latest.
    let users: HashSet<_> = runners.iter().map(|runner| runner.last_user.lock().clone()).collect();
    let mut sessions = Vec::from_iter(sessions.iter().rev());
    sessions.sort_by_key(|session| !users.contains(*session));
    for session in sessions {
        if undecided.is_empty() {
            break;
        }
        let audience = match Audience::load(view, session) {
            // It is being opened, and has asked for nothing yet.
            Err(failure) if failure.code == Code::LayerUnknown => continue,
            loaded => loaded?,
        };
        let may_want = |entry: &Entry| entry.decide(&audience.resolver).state != State::Off;
        let mut open = runners.iter().zip(&entries).filter(|(runner, _)| undecided.contains(&runner.key));
        if open.any(|(_, entry)| entry.as_ref().is_some_and(may_want)) {
            let wanted = super::wanted(&audience)?;
            for runner in runners.iter().filter(|runner| wanted.iter().any(|server| server.key == runner.key)) {
                undecided.remove(&runner.key);
                session.clone_into(&mut runner.last_user.lock());
            }
        }
    }
    Ok(runners.iter().zip(entries).map(|(runner, entry)| entry.filter(|_| !undecided.contains(&runner.key))).collect())
}

fn replace(call: &Call, entry: &Entry, runner: &Arc<Runner>) -> Arc<Runner> {
    pool::start(call, entry, runner.key.clone(), Some(runner), runner.is_requested.load(Ordering::Relaxed))
}

/// After a Test that passed, a server that was down gets a fresh start.
pub fn revive(call: &Call, entry: &Entry) -> Result<()> {
    let at = call.read(|view| Resolver::load(view, &LayerRef::default()))?;
    if entry.is_hosted() && live::mount(call.room, entry, &at).is_some_and(|mount| mount.status == Status::Failed) {
        return restart_row(call, &entry.name);
    }
    let mut down = pool::runners_of(call.room, &entry.name, None);
    down.retain(|runner| matches!(*runner.phase.lock(), Phase::Down(_)));
    wait_for(call, down.iter().map(|runner| replace(call, entry, runner)).collect());
    Ok(())
}

fn restart_row(call: &Call, name: &str) -> Result<()> {
    call.ask(RestartRow { name: name.into(), wait_ms: START_WAIT.as_millis() as u32 })
}

fn wait_for(call: &Call, runners: Vec<Arc<Runner>>) {
    let deadline = Instant::now() + START_WAIT;
    runners.iter().for_each(|runner| pool::until_started(call.room, runner, deadline));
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
        live::forget_diagnosis(call.room, name);
        if entry.is_hosted() {
            return restart_row(call, name);
        }
        let running = pool::runners_of(call.room, name, key.workspace.as_deref());
        let mut runners: Vec<_> = running.iter().map(|runner| replace(call, entry, runner)).collect();
        if runners.is_empty() {
            runners.push(pool::start(call, entry, key, None, true));
        }
        wait_for(call, runners);
        Ok(())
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
        let runners = pool::runners_of(call.room, name, key.workspace.as_deref());
        runners.iter().for_each(|runner| pool::stop(call.room, runner));
        runners.iter().for_each(|runner| pool::until_ended(call.room, runner));
        Ok(())
    })
}

fn control(call: &Call, args: ServerInLayer, act: impl Fn(&Entry, MountKey) -> Result<()>) -> Result<ServerOutcome> {
    let layer = args.layer.unwrap_or_default();
    let (entry, resolver) = call.read(|view| Ok((catalog::get(view, &args.name)?, Resolver::load(view, &layer)?)))?;
    entry.require_definition()?;
    act(&entry, MountKey { name: args.name, workspace: entry.workspace(&resolver) })?;
    let mount = live::mount(call.room, &entry, &resolver);
    let problem = live::problem(call.room, &entry, mount.as_ref()).map(|problem| problem.message);
    Ok(ServerOutcome { status: mount.map_or(Status::Stopped, |mount| mount.status), problem })
}
