//! Passing a request to a running server. Its own thread makes the request, so that none has to wait for the answer.

use std::sync::mpsc;
use std::time::Instant;

use tokio::task::AbortHandle;

use super::client::{self, Link, POLL};
use super::live::MountKey;
use super::pool;
use super::runner::{Phase, Runner};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ServerMethod")]
pub enum Method {
    #[serde(rename = "tools/call")]
    Call,
    #[serde(rename = "prompts/get")]
    Prompt,
    #[serde(rename = "resources/list")]
    Resources,
    #[serde(rename = "resources/templates/list")]
    Templates,
    #[serde(rename = "resources/read")]
    Read,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ServerRequest {
    pub key: MountKey,
    pub session: Option<String>,
    pub method: Method,
    pub params: Value,
}

impl ServerRequest {
    pub async fn over(self, link: &Link) -> Result<Value> {
        link.ask(json!(self.method).as_str().unwrap_or_default(), self.params, self.session).await
    }
}

/// A request under way.
pub struct Relayed(AbortHandle);

impl Relayed {
    pub fn cancel(&self) {
        self.0.abort();
    }
}

/// Answers even if its request is dropped, as it is when it is cancelled or its server is stopped.
struct Promised<F: FnOnce(Result<Value>)>(Option<F>, Arc<Runner>);

impl<F: FnOnce(Result<Value>)> Promised<F> {
    fn keep(&mut self, outcome: Result<Value>) {
        if let Some(done) = self.0.take() {
            done(outcome);
        }
    }
}

impl<F: FnOnce(Result<Value>)> Drop for Promised<F> {
    fn drop(&mut self) {
        if self.0.is_some() {
            let cause = match self.1.phase.lock().clone() {
                Phase::Down(cause) => cause,
                _ => error!(McpExited, "The call was stopped before it ended.", "调用在结束前被停止。"),
            };
            self.keep(Err(cause));
        }
    }
}

/// The connection that is open now, if there is one.
fn open_link(room: &Toolroom, key: &MountKey) -> Option<(Arc<Runner>, Link)> {
    let runner = pool::get(room, key)?;
    let Phase::Up(link) = runner.phase.lock().clone() else { return None };
    link.is_open().then_some((runner, link))
}

/// For a conversation, whose plan has already decided that it may. It returns at once. After `mcp.not-connected`
/// nothing has been sent.
pub fn relay(
    room: &Arc<Toolroom>,
    request: ServerRequest,
    done: impl FnOnce(Result<Value>) + Send + 'static,
) -> Option<Relayed> {
    let Some((runner, link)) = open_link(room, &request.key) else {
        done(Err(error!(McpNotConnected, "The server is not connected.", "服务器未连接。")));
        return None;
    };
    *runner.last_used.lock() = Instant::now();
    let (room, mut promised) = (room.clone(), Promised(Some(done), runner));
    let asking = link.runtime.clone().spawn(async move {
        let outcome = request.over(&link).await;
        pool::note_outcome(&room, &promised.1, outcome.as_ref().err());
        promised.keep(outcome);
    });
    Some(Relayed(asking.abort_handle()))
}

/// As [`relay`], but it waits. Cancelling the call cancels the request.
pub fn relay_and_wait(call: &Call, request: ServerRequest) -> Result<Value> {
    let (sender, answer) = mpsc::channel();
    let relayed = relay(call.room, request, move |outcome| drop(sender.send(outcome)));
    while !call.is_cancelled() {
        if let Ok(outcome) = answer.recv_timeout(POLL) {
            return outcome;
        }
    }
    relayed.iter().for_each(Relayed::cancel);
    Err(client::cancellation())
}
