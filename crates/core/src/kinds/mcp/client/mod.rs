//! The one MCP client. Tests, the command line and conversations all connect through it.

pub mod http;
mod link;
pub mod log;
pub mod oauth;
mod offer;
mod sse;
mod stdio;
mod wire;

use rmcp::RoleClient;
use rmcp::model::{ProtocolVersion, SubscriptionFilter};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::Transport;
use super::launch::Launch;
use super::seen::Offer;
use crate::prelude::*;
use link::{Line, Listener};
use log::Log;

pub use link::Link;
pub use stdio::locate;

/// How often a thread that waits looks whether its caller has cancelled.
pub const POLL: Duration = Duration::from_millis(50);

/// A server that is about to be reached.
pub struct Target {
    pub room: Arc<Toolroom>,
    pub name: String,
    pub launch: Launch,
    pub log: Log,
}

impl Target {
    pub fn new(room: &Arc<Toolroom>, name: &str, launch: Launch) -> Arc<Self> {
        Arc::new(Self { room: room.clone(), name: name.into(), log: Log::new(name, &launch.secrets), launch })
    }
}

/// One connection, from its first attempt to its end. Always [`Client::close`] it.
pub struct Client {
    line: Arc<Line>,
    service: Option<RunningService<RoleClient, Listener>>,
    /// Ends with the process tree.
    process: Option<JoinHandle<()>>,
}

impl Client {
    pub fn new(target: &Arc<Target>) -> Self {
        Self { line: Line::new(target), service: None, process: None }
    }

    /// Shakes hands and asks what the server has.
    pub async fn open(&mut self, limit: Duration) -> Result<(Link, Offer)> {
        let opening = async {
            let link = self.negotiate().await?;
            offer::read(&link).await.map(|offer| (link, offer))
        };
        timeout(limit, opening).await.unwrap_or_else(|_| {
            let seconds = limit.as_secs_f32();
            Err(self.line.with_output(0, error!(
                McpTimeout,
                "Timed out: no answer within {seconds} s. Check that it is an MCP server; a first download may need longer.",
                "已超时：{seconds} 秒内没有应答。请确认它是 MCP 服务器；首次下载可能需要更长时间。"
            )))
        })
    }

    /// The older handshake goes first: nearly every server takes it, and some of those die of the newer one.
    async fn negotiate(&mut self) -> Result<Link> {
        use Transport::{Sse, Stdio, StreamableHttp};
        let stated = self.line.target.launch.definition.transport;
        let others: &[_] = match stated {
            Stdio => &[(Stdio, true)],
            StreamableHttp => &[(StreamableHttp, true), (Sse, false)],
            Sse => &[(StreamableHttp, false)],
        };
        let first = match self.shake_hands(stated, false).await {
            Err(refusal) if matches!(refusal.code, Code::McpRefused | Code::McpHttp) => refusal,
            outcome => return outcome,
        };
        for (transport, is_modern) in others {
            self.close().await;
            self.line = Line::new(&self.line.target);
            match self.shake_hands(*transport, *is_modern).await {
                Err(failure) if failure.code != Code::McpSignIn => {}
                outcome => return outcome,
            }
        }
        Err(first)
    }

    async fn shake_hands(&mut self, transport: Transport, is_modern: bool) -> Result<Link> {
        let (line, listener) = (self.line.clone(), Listener(self.line.clone()));
        let lifecycle = match is_modern {
            true => ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] },
            false => ClientLifecycleMode::Initialize,
        };
        let served = match transport {
            Transport::Stdio => {
                let (pipes, process) = stdio::start(&line)?;
                self.process = Some(process);
                serve_client_with_lifecycle(listener, pipes, lifecycle).await
            }
            Transport::Sse => serve_client_with_lifecycle(listener, sse::connect(&line).await?, lifecycle).await,
            Transport::StreamableHttp => {
                serve_client_with_lifecycle(listener, http::streamable(&line).await?, lifecycle).await
            }
        };
        let service = match served {
            Ok(service) => self.service.insert(service),
            Err(ClientInitializeError::TransportError { error, .. }) => return Err(line.undelivered(&error).await),
            Err(ClientInitializeError::ConnectionClosed(_)) => return Err(line.cause_of_end().await),
            Err(ClientInitializeError::JsonRpcError(error)) => return Err(line.refusal(0, &error).await),
            Err(cause) => return Err(line.with_output(0, line.not_mcp(&cause))),
        };
        if is_modern {
            tokio::spawn(follow_lists(service.peer().clone(), line.clone()));
        }
        Ok(Link::new(service.peer().clone(), line))
    }

    /// Waits until the server's lists have changed, and gives the new ones. It fails once the connection is gone.
    pub async fn next_offer(&self, link: &Link) -> Result<Offer> {
        let changed = async {
            loop {
                self.line.lists_changed.notified().await;
                match offer::read(link).await {
                    Ok(offer) => return offer,
                    Err(failure) => self.line.target.log.say(failure.message.en.as_bytes()),
                }
            }
        };
        tokio::select! {
            cause = self.line.lost() => Err(cause),
            offer = changed => Ok(offer),
        }
    }

    pub async fn close(&mut self) {
        if let Some(service) = self.service.take() {
            let _ = timeout(stdio::GRACE, service.cancel()).await;
        }
        // It stays in place meanwhile, so that a wait that is given up can be taken up again.
        if let Some(process) = &mut self.process {
            self.line.hung_up.notify_one();
            let _ = process.await;
        }
        self.process = None;
    }
}

/// In the newer protocol, a server tells of changes only while it is asked to.
async fn follow_lists(peer: rmcp::Peer<RoleClient>, line: Arc<Line>) {
    let filter = SubscriptionFilter::builder().tools_list_changed().prompts_list_changed().build();
    let Ok(mut changes) = peer.listen(filter).await else { return };
    while let Ok(Some(_)) = changes.next().await {
        line.lists_changed.notify_one();
    }
}

/// Runs on the calling thread, so that nothing is left at work afterwards.
pub fn block_on<T>(room: &Toolroom, work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().at(&room.home.data)?;
    let outcome = runtime.block_on(work);
    // A name lookup that hangs must not hold up the answer.
    runtime.shutdown_background();
    outcome
}

/// Connects for one piece of work, which the caller may cancel.
pub fn once<T>(
    call: &Call,
    target: &Arc<Target>,
    limit: Duration,
    work: impl AsyncFnOnce(Link, Offer) -> Result<T>,
) -> Result<T> {
    let outcome = block_on(call.room, async {
        let mut client = Client::new(target);
        let cancelled = async {
            while !call.is_cancelled() {
                tokio::time::sleep(POLL).await;
            }
        };
        let outcome = tokio::select! {
            outcome = async { let (link, offer) = client.open(limit).await?; work(link, offer).await } => outcome,
            () = cancelled => Err(cancellation()),
        };
        client.close().await;
        outcome
    });
    target.log.save(call.room);
    outcome
}

pub fn cancellation() -> Error {
    error!(JobCancelled, "Cancelled.", "已取消。")
}
