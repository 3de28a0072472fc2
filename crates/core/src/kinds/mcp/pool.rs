//! The servers that Toolroom runs: one process each, shared by the conversations that want it.

use parking_lot::Condvar;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::catalog::Entry;
use super::client::{self, Target, oauth};
use super::live::{self, Mount, MountKey, Status};
use super::runner::{News, Phase, Runner};
use super::seen;
use crate::prelude::*;

/// How long anybody waits for a server to start. It goes on starting afterwards.
pub const START_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Members {
    current: HashMap<MountKey, Arc<Runner>>,
    /// Those whose threads have not ended, stopped ones included.
    alive: Vec<Arc<Runner>>,
    /// Grows whenever a card would look different.
    news: u32,
    is_closed: bool,
}

#[derive(Default)]
struct Pool {
    members: Mutex<Members>,
    changed: Condvar,
}

fn change<T>(room: &Toolroom, work: impl FnOnce(&mut Members) -> T) -> T {
    let pool = room.shared::<Pool>();
    let mut members = pool.members.lock();
    let value = work(&mut members);
    members.news = members.news.wrapping_add(1);
    pool.changed.notify_all();
    value
}

fn wait_while(room: &Toolroom, until: Instant, goes_on: impl Fn(&Members) -> bool) {
    let pool = room.shared::<Pool>();
    pool.changed.wait_while_until(&mut pool.members.lock(), |members| !members.is_closed && goes_on(members), until);
}

pub fn runners(room: &Toolroom) -> Vec<Arc<Runner>> {
    room.shared::<Pool>().members.lock().current.values().cloned().collect()
}

pub fn runners_of(room: &Toolroom, name: &str, workspace: Option<&str>) -> Vec<Arc<Runner>> {
    runners(room).into_iter().filter(|runner| runner.key.is_of(name, workspace)).collect()
}

pub fn get(room: &Toolroom, key: &MountKey) -> Option<Arc<Runner>> {
    room.shared::<Pool>().members.lock().current.get(key).cloned()
}

/// Starts a server in place of `replaced`, which is what the caller found. Of two callers at once, one starts it.
pub fn start(
    call: &Call,
    entry: &Entry,
    key: MountKey,
    replaced: Option<&Arc<Runner>>,
    is_requested: bool,
) -> Arc<Runner> {
    let (room, launch) = (call.room, super::running::launch(call, entry, key.workspace.as_deref().map(Path::new)));
    let runner = Arc::new(Runner {
        version: entry.version(),
        grant: oauth::grant_id(&room.home, &entry.name),
        shown: entry.shown.clone(),
        target: launch.map(|launch| Target::new(room, &entry.name, launch)),
        started: Instant::now(),
        is_requested: is_requested.into(),
        last_user: Mutex::default(),
        last_used: Instant::now().into(),
        phase: Phase::Starting.into(),
        stop: Default::default(),
        ended: Default::default(),
        key,
    });
    let started = change(room, |members| {
        let other = members.current.get(&runner.key).filter(|now| replaced.is_none_or(|old| !Arc::ptr_eq(old, now)));
        if let Some(other) =
            other.filter(|other| other.version == runner.version).or(members.is_closed.then_some(&runner))
        {
            return other.clone();
        }
        let _ = members.current.insert(runner.key.clone(), runner.clone()).map(|old| old.stop.set(()));
        live::amend(room, &runner.key, &runner.version, |mount| {
            (mount.status, mount.cause) = (Status::Connecting, None)
        });
        // It waits for its predecessors, as both may need one port or file.
        let before: Vec<_> = members.alive.iter().filter(|old| old.key == runner.key).cloned().collect();
        members.alive.push(runner.clone());
        let (room, own) = (room.clone(), runner.clone());
        std::thread::spawn(move || attend(&room, &own, &before));
        runner.clone()
    });
    live::forget_diagnosis(room, &entry.name);
    kernel::audience::touch(room);
    // Without a host to tell, nobody is looking.
    let _ = call.ask(super::running::WatchServers {});
    started
}

fn attend(room: &Arc<Toolroom>, runner: &Arc<Runner>, before: &[Arc<Runner>]) {
    let tell = |news| hear(room, runner, news);
    let run = || {
        client::block_on(room, async {
            for old in before {
                old.ended.wait().await;
            }
            runner.run(runner.target.as_ref().map_err(Error::clone)?, &tell).await;
            Ok(())
        })
    };
    let bug = |_| {
        Err(error!(
            InternalPanic,
            "Toolroom hit a bug while it ran this server. Please report it.",
            "Toolroom 在运行此服务器时遇到程序错误，欢迎反馈。"
        ))
    };
    if let Err(failure) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).unwrap_or_else(bug) {
        tell(News::Down(failure));
    }
    let _ = runner.ended.set(());
    change(room, |members| members.alive.retain(|other| !Arc::ptr_eq(other, runner)));
}

fn hear(room: &Toolroom, runner: &Runner, news: News) {
    match news {
        News::Idle => stop(room, runner),
        News::Output => {
            amend(room, runner, |mount| mount.output = runner.target.iter().map(|it| it.log.tail(0)).collect())
        }
        News::Down(cause) => amend(room, runner, |mount| {
            (mount.status, mount.cause) = (Status::Failed, Some(cause.clone()));
            *runner.phase.lock() = Phase::Down(cause);
            kernel::audience::touch(room);
        }),
        News::Up(link, offer) => {
            amend(room, runner, |mount| {
                mount.connected(offer.clone());
                *runner.phase.lock() = Phase::Up(link);
                kernel::audience::touch(room);
            });
            // The cache can be done without.
            let _ = seen::put(room, &runner.key.name, &runner.shown, &offer);
            change(room, |_| ());
        }
    }
}

/// What a runner says once it has been stopped or replaced no longer counts.
fn amend(room: &Toolroom, runner: &Runner, work: impl FnOnce(&mut Mount)) {
    change(room, |_| (!runner.stop.initialized()).then(|| live::amend(room, &runner.key, &runner.version, work)));
}

/// It returns at once, while the process is still ending.
pub fn stop(room: &Toolroom, runner: &Runner) {
    change(room, |members| {
        if runner.stop.set(()).is_ok() {
            members.current.remove(&runner.key);
            live::withdraw(room, &runner.key);
        }
    });
}

pub fn until_ended(room: &Toolroom, runner: &Runner) {
    wait_while(room, Instant::now() + START_WAIT, |_| !runner.ended.initialized());
}

pub fn until_started(room: &Toolroom, runner: &Runner, deadline: Instant) {
    wait_while(room, deadline, |_| matches!(*runner.phase.lock(), Phase::Starting) && !runner.stop.initialized());
}

/// A conversation that wants these servers has taken a step.
pub fn note_use(room: &Toolroom, session: &str, keys: &[MountKey]) {
    for runner in keys.iter().filter_map(|key| get(room, key)) {
        *runner.last_used.lock() = Instant::now();
        session.clone_into(&mut runner.last_user.lock());
        runner.is_requested.store(false, Ordering::Relaxed);
    }
}

/// A call has ended. The card shows why the last one failed, until one succeeds.
pub fn note_outcome(room: &Toolroom, runner: &Runner, failure: Option<&Error>) {
    if failure.is_some() || live::has_cause(room, &runner.key) {
        amend(room, runner, |mount| {
            if mount.status == Status::Running {
                mount.cause = failure.cloned();
            }
        });
    }
}

#[derive(Deserialize, TS)]
pub struct ServerWatch {
    seen: u32,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerNews {
    seen: u32,
    /// Nothing more can happen until a server is started.
    is_idle: bool,
}

pub fn watch(call: &Call, ServerWatch { seen }: ServerWatch) -> Result<ServerNews> {
    let pool = call.room.shared::<Pool>();
    let (mut members, is_idle) =
        (pool.members.lock(), |members: &Members| members.alive.is_empty() || members.is_closed);
    pool.changed.wait_while(&mut members, |members| members.news == seen && !is_idle(members));
    Ok(ServerNews { seen: members.news, is_idle: is_idle(&members) })
}

/// Stops every server, and starts none from now on.
pub fn close(room: &Toolroom) {
    change(room, |members| members.is_closed = true);
    runners(room).iter().for_each(|runner| stop(room, runner));
}
