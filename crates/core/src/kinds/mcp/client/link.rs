//! Requests over an open connection, and the causes of their failures.

use std::time::Instant;

use rmcp::model::{ClientConfig, ErrorData, Implementation, ProtocolVersion, ServerPeerInfo};
use rmcp::service::{NotificationContext, PeerRequestOptions, RequestHandle};
use rmcp::transport::DynamicTransportError;
use rmcp::transport::streamable_http_client::StreamableHttpError;
use rmcp::{ClientHandler, Peer, RoleClient, ServiceError};
use tokio::runtime::Handle;
use tokio::sync::{Notify, SetOnce};
use tokio::time::{sleep, timeout};

use super::log::CallRecord;
use super::stdio::GRACE;
use super::{Target, wire};
use crate::prelude::*;

const DEFAULT_CALL_MS: u32 = 60_000;
const MAX_PAGES: usize = 200;
const MAX_LISTED: usize = 5_000;
/// What a server prints about a failure comes through another pipe than its answer, and may come a little later.
const OUTPUT_LAG: Duration = Duration::from_millis(30);

/// What the parts of one connection share.
pub struct Line {
    pub target: Arc<Target>,
    /// Where the log stood when it began.
    start: usize,
    lost: SetOnce<Error>,
    pub lists_changed: Notify,
    /// Nothing more will be read from the process, so it should end.
    pub hung_up: Notify,
}

impl Line {
    pub fn new(target: &Arc<Target>) -> Arc<Self> {
        let (lost, lists_changed, hung_up) = Default::default();
        Arc::new(Self { target: target.clone(), start: target.log.position(), lost, lists_changed, hung_up })
    }

    /// Ends the connection. The first cause is the one that counts.
    pub fn lose(&self, cause: Error) -> Error {
        let _ = self.lost.set(cause.clone());
        cause
    }

    pub async fn lost(&self) -> Error {
        self.lost.wait().await.clone()
    }

    /// A process that has hung up is given time to tell its exit code.
    pub async fn cause_of_end(&self) -> Error {
        let closed = || self.lose(error!(McpUnreachable, "The connection was closed.", "连接已关闭。"));
        timeout(4 * GRACE, self.lost()).await.unwrap_or_else(|_| closed())
    }

    pub async fn undelivered(&self, failure: &DynamicTransportError) -> Error {
        match (failure.error.downcast_ref::<Error>(), failure.error.downcast_ref::<StreamableHttpError<Error>>()) {
            (Some(own), _) | (_, Some(StreamableHttpError::Client(own))) => own.clone(),
            (_, Some(other)) => self.lost.get().cloned().unwrap_or_else(|| self.not_mcp(other)),
            _ => {
                self.hung_up.notify_one();
                self.cause_of_end().await
            }
        }
    }

    pub async fn refusal(&self, since: usize, error: &ErrorData) -> Error {
        sleep(OUTPUT_LAG).await;
        let (code, words) = (error.code.0, self.target.launch.quote(&error.message));
        self.with_output(since, error!(McpRefused, "MCP error {code}: {words}", "MCP 错误 {code}：{words}"))
    }

    pub fn not_mcp(&self, cause: &dyn std::fmt::Display) -> Error {
        let cause = self.target.launch.quote(&cause.to_string());
        error!(
            McpProtocol,
            "It answered, but not as an MCP server: {cause}", "它有应答，但不是 MCP 服务器的应答：{cause}"
        )
    }

    /// Adds what the server has printed on this connection since a position in its log.
    pub fn with_output(&self, since: usize, Error { code, message }: Error) -> Error {
        let (tail, Text { en, zh }) = (self.target.log.tail(since.max(self.start)), &message);
        let told = (!tail.is_empty()).then(|| text!("{en}\nIts last output:\n{tail}", "{zh}\n最后的输出：\n{tail}"));
        Error { code, message: told.unwrap_or(message) }
    }
}

/// Hears what a server says unasked.
pub struct Listener(pub Arc<Line>);

impl ClientHandler for Listener {
    fn get_info(&self) -> ClientConfig {
        ClientConfig::new(Default::default(), Implementation::new("dsh-toolroom", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::V_2025_11_25)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.lists_changed.notify_one();
    }

    async fn on_prompt_list_changed(&self, context: NotificationContext<RoleClient>) {
        self.on_tool_list_changed(context).await;
    }
}

/// The usable end of an open connection.
#[derive(Clone)]
pub struct Link {
    peer: Peer<RoleClient>,
    pub(super) line: Arc<Line>,
    /// Its requests must run here.
    pub runtime: Handle,
}

/// Tells the server to stop working on a request that nobody waits for any more.
struct Unanswered(Option<RequestHandle<RoleClient>>, Handle);

impl Drop for Unanswered {
    fn drop(&mut self) {
        if let Some(request) = self.0.take() {
            self.1.spawn(request.cancel(None));
        }
    }
}

impl Link {
    pub(super) fn new(peer: Peer<RoleClient>, line: Arc<Line>) -> Self {
        Self { peer, line, runtime: Handle::current() }
    }

    pub fn is_open(&self) -> bool {
        !self.line.lost.initialized()
    }

    pub(super) fn server(&self) -> Option<Arc<ServerPeerInfo>> {
        self.peer.peer_info()
    }

    /// A request on someone's behalf, within the server's time limit. A tool's call is recorded.
    pub async fn ask(&self, method: &str, params: Value, session: Option<String>) -> Result<Value> {
        let Target { launch, log, .. } = &*self.line.target;
        let (ms, since) = (launch.definition.tool_call_timeout_ms.unwrap_or(DEFAULT_CALL_MS), log.position());
        let (tool, started) = (params["name"].as_str().map(str::to_owned), Instant::now());
        let has_resources = self.server().is_some_and(|server| server.capabilities.resources.is_some());
        let list = match method {
            "resources/list" => Some("resources"),
            "resources/templates/list" => Some("resourceTemplates"),
            _ => None,
        };
        let asked = async {
            match list.filter(|_| params["cursor"].is_null()) {
                Some(key) if has_resources => Ok(json!({ key: self.list(method, key).await?.0 })),
                Some(key) => Ok(json!({ key: [] })),
                None => self.request(method, params).await,
            }
        };
        let outcome = timeout(Duration::from_millis(ms.into()), asked).await.unwrap_or_else(|_| {
            let seconds = f64::from(ms) / 1000.0;
            Err(self.line.with_output(
                since,
                error!(
                    McpTimeout,
                    "Timed out: no answer within {seconds} s. It may still have run.",
                    "已超时：{seconds} 秒内没有应答。该调用可能已经执行。"
                ),
            ))
        });
        let Some(tool) = tool.filter(|_| method == "tools/call") else { return outcome };
        let outcome = outcome.map(with_content);
        log.record(CallRecord::new(tool, session, started.elapsed(), &outcome));
        outcome
    }

    /// It is sent once: whatever fails afterwards, it may have run.
    async fn request(&self, method: &str, params: Value) -> Result<Value> {
        let mut request = json!({ "method": method });
        request["params"] = params;
        let (request, since) = (serde_json::from_value(request)?, self.line.target.log.position());
        let answered = async {
            let sent = self.peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await?;
            let mut waiting = Unanswered(None, self.runtime.clone());
            let answer = (&mut waiting.0.insert(sent).rx).await;
            waiting.0 = None;
            answer.unwrap_or(Err(ServiceError::TransportClosed))
        };
        let answer = tokio::select! {
            biased;
            answer = answered => answer,
            cause = self.line.lost() => return Err(cause),
        };
        match answer.map(wire::result_of) {
            Ok(result) if result["resultType"] == "input_required" => fail!(
                McpProtocol,
                "The server wants to ask questions of its own, which Toolroom cannot pass on.",
                "服务器想要自行提问，而 Toolroom 无法转达。"
            ),
            Ok(result) => Ok(result),
            Err(ServiceError::McpError(error)) => Err(self.line.refusal(since, &error).await),
            Err(ServiceError::TransportSend(failure)) => Err(self.line.undelivered(&failure).await),
            Err(ServiceError::TransportClosed) => Err(self.line.cause_of_end().await),
            Err(other) => Err(self.line.not_mcp(&other)),
        }
    }

    /// Every page of a list, and whether it ended with a cursor of `null`, which stricter clients refuse.
    pub(super) async fn list(&self, method: &str, key: &str) -> Result<(Vec<Value>, bool)> {
        let (mut items, mut cursors, mut params) = (Vec::new(), HashSet::new(), json!({}));
        loop {
            let mut page = self.request(method, params).await?;
            let cursor = page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()).map(str::to_owned);
            let is_null = page.get("nextCursor").is_some_and(Value::is_null);
            if let Some(Value::Array(listed)) = page.get_mut(key).map(Value::take) {
                // A cursor that never moves gives the same page again.
                let is_repeat = !cursors.is_empty() && items.ends_with(&listed);
                items.extend(listed.into_iter().filter(|_| !is_repeat));
            }
            if items.len() > MAX_LISTED || cursors.len() > MAX_PAGES {
                fail!(
                    LimitExceeded,
                    "It lists more than {MAX_LISTED} {key}, or more than {MAX_PAGES} pages of them.",
                    "它列出的 {key} 超过 {MAX_LISTED} 项或 {MAX_PAGES} 页。"
                );
            }
            match cursor.filter(|cursor| cursors.insert(cursor.clone())) {
                Some(cursor) => params = json!({ "cursor": cursor }),
                None => return Ok((items, is_null)),
            }
        }
    }
}

/// The oldest servers answer with `toolResult`, and some with nothing but `structuredContent`.
fn with_content(result: Value) -> Value {
    let Value::Object(mut fields) = result else { return with_content(json!({ "toolResult": result })) };
    if !fields.get("content").is_some_and(Value::is_array) {
        let text = ["toolResult", "structuredContent"].iter().find_map(|key| fields.get(*key)).map(Value::to_string);
        fields.insert("content".into(), json!([{ "type": "text", "text": text.as_deref().unwrap_or("(no output)") }]));
    }
    fields.into()
}
