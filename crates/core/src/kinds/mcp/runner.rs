//! One server that Toolroom runs, on a thread of its own, from its start to its stop.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use tokio::sync::SetOnce;
use tokio::time::sleep;

use super::client::{Client, Link, Target};
use super::definition::{Definition, Reconnect, Transport};
use super::live::MountKey;
use super::seen::Offer;
use crate::prelude::*;

const IDLE_STOP: Duration = Duration::from_secs(30 * 60);
/// The log is saved, and lists are read again, at most this often.
const PACE: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub enum Phase {
    /// The first attempt is under way.
    Starting,
    Up(Link),
    Down(Error),
}

pub enum News {
    Up(Link, Offer),
    Down(Error),
    /// It has printed something while starting.
    Output,
    Idle,
}

pub struct Runner {
    pub key: MountKey,
    pub version: String,
    /// The sign-in that it started with.
    pub grant: Option<String>,
    pub shown: Definition,
    pub target: Result<Arc<Target>>,
    pub started: Instant,
    /// The user started it, and no conversation has wanted it since.
    pub is_requested: AtomicBool,
    pub last_used: Mutex<Instant>,
    /// The conversation that was last seen to want it.
    pub last_user: Mutex<String>,
    pub phase: Mutex<Phase>,
    pub stop: SetOnce<()>,
    /// Its process is gone, and it makes no more attempts.
    pub ended: SetOnce<()>,
}

impl Runner {
    /// Keeps the server connected until it is stopped, lies idle or has failed too often.
    pub async fn run(&self, target: &Arc<Target>, tell: &dyn Fn(News)) {
        let mut client = Client::new(target);
        let logging = async {
            loop {
                target.log.written.notified().await;
                sleep(PACE).await;
                let saved = target.clone();
                let _ = tokio::task::spawn_blocking(move || saved.log.save(&saved.room)).await;
                if matches!(*self.phase.lock(), Phase::Starting) {
                    tell(News::Output);
                }
            }
        };
        tokio::select! {
            _ = self.stop.wait() => {}
            () = self.until_idle() => tell(News::Idle),
            () = keep_connected(&mut client, target, tell) => {}
            () = logging => {}
        }
        client.close().await;
        target.log.save(&target.room);
    }

    async fn until_idle(&self) {
        let limit = base::fault::shortened("idle", IDLE_STOP);
        while let Some(left) = { limit.checked_sub(self.last_used.lock().elapsed()) } {
            sleep(left).await;
        }
    }
}

async fn keep_connected(client: &mut Client, target: &Arc<Target>, tell: &dyn Fn(News)) {
    let definition = &target.launch.definition;
    let Reconnect { enabled, initial_delay_ms, max_delay_ms, max_attempts } = definition.reconnect;
    let [first, longest] =
        [initial_delay_ms.unwrap_or(500), max_delay_ms.unwrap_or(30_000)].map(|ms| Duration::from_millis(ms.into()));
    let (mut failures, mut was_up) = (0, false);
    loop {
        let cause = match client.open(definition.startup_limit()).await {
            Err(cause) => cause,
            Ok((link, offer)) => {
                let since = Instant::now();
                let cause = follow(client, link, offer, tell).await;
                // One that keeps dying soon after its start still runs out of attempts.
                (failures, was_up) = (if since.elapsed() >= longest { 0 } else { failures }, true);
                cause
            }
        };
        target.log.say(format!("[Toolroom] {}", cause.message.en.lines().next().unwrap_or_default()).as_bytes());
        // Trying again does not help where the user must act, or where a command has had all its time.
        let is_final = cause.code == Code::McpSignIn
            || (cause.code == Code::McpTimeout && definition.transport == Transport::Stdio);
        tell(News::Down(cause));
        client.close().await;
        failures += 1;
        if is_final
            || enabled == Some(false)
            || failures > max_attempts.unwrap_or(10)
            || (definition.fail_on_startup_error && !was_up)
        {
            return;
        }
        sleep(first.saturating_mul(2u32.saturating_pow(failures - 1)).min(longest)).await;
        *client = Client::new(target);
    }
}

/// Passes on each new list of tools, and returns why the connection ended.
async fn follow(client: &Client, link: Link, first: Offer, tell: &dyn Fn(News)) -> Error {
    tell(News::Up(link.clone(), first));
    loop {
        match client.next_offer(&link).await {
            Ok(offer) => tell(News::Up(link.clone(), offer)),
            Err(cause) => return cause,
        }
        sleep(PACE).await;
    }
}
