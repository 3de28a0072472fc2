//! A server on the web, and the streamable HTTP transport.

use std::sync::atomic::{AtomicUsize, Ordering};

use futures::StreamExt;
use futures::stream::BoxStream;
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, WWW_AUTHENTICATE};
use reqwest::{RequestBuilder, Response};
use rmcp::model::ClientJsonRpcMessage;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
    StreamableHttpPostResponse as Posted,
};
use sse_stream::{Sse, SseStream};

use super::link::Line;
use super::oauth::{self, Tokens};
use super::wire::{self, Reader};
use crate::prelude::*;

const MAX_REDIRECTS: usize = 5;
const MAX_ERROR_BYTES: usize = 64 << 10;
pub const EVENTS: &str = "text/event-stream";
const SESSION: &str = "mcp-session-id";

pub type Events = BoxStream<'static, Result<Sse, sse_stream::Error>>;
type Headers = HashMap<HeaderName, HeaderValue>;
type Outcome<T> = Result<T, StreamableHttpError<Error>>;

/// It follows no redirect to another origin, so whatever it is given to send stays with the first.
pub fn builder(home: &Home, url: &str) -> reqwest::ClientBuilder {
    let redirects = reqwest::redirect::Policy::custom(|attempt| {
        let stays = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
        if stays && attempt.previous().len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
    });
    #[allow(deprecated, reason = "its successor needs more than a C compiler to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder().redirect(redirects).user_agent("dsh-toolroom");
    let bundle = home.var("NODE_EXTRA_CA_CERTS").and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
    // As in Node, a bundle that cannot be read is done without.
    let builder = builder.tls_certs_merge(reqwest::Certificate::from_pem_bundle(&bundle).unwrap_or_default());
    if is_loopback(url) { builder.no_proxy() } else { builder }
}

fn is_loopback(url: &str) -> bool {
    url::Url::parse(url)
        .is_ok_and(|url| url.host_str().is_some_and(|it| ["localhost", "127.0.0.1", "[::1]"].contains(&it)))
}

#[derive(Clone)]
pub struct Web {
    pub client: reqwest::Client,
    pub line: Arc<Line>,
    tokens: Option<Arc<Tokens>>,
}

impl Web {
    pub async fn new(line: &Arc<Line>) -> Result<Self> {
        let (target, mut headers) = (&line.target, HeaderMap::new());
        let definition = &target.launch.definition;
        for (name, value) in &definition.headers {
            let header =
                name.parse::<HeaderName>().ok().zip(value.parse::<HeaderValue>().ok().filter(|_| value.is_ascii()));
            let Some((key, value)) = header else {
                fail!(
                    McpInvalid,
                    "The header {name} holds characters that HTTP does not allow. Is a placeholder still in it?",
                    "请求头 {name} 含有 HTTP 不允许的字符。是否还留着占位文字？"
                );
            };
            headers.insert(key, value);
        }
        let mut builder = builder(&target.room.home, &definition.url).default_headers(headers);
        if definition.url.starts_with("http:") && is_loopback(&definition.url) {
            // Reading the system's certificates takes longer than such a server takes to answer.
            builder = builder.tls_certs_only([]);
        }
        let client = builder.build().map_err(|cause| unreachable_server(line, &cause))?;
        Ok(Self { client, line: line.clone(), tokens: Tokens::of(target).await?.map(Arc::new) })
    }

    /// A request that was turned away for its token has not run, so it is sent once more with a fresh one.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let attempt = async |token: &Option<String>| {
            let request = request.try_clone().expect("no body is a stream");
            let request = token.iter().fold(request, RequestBuilder::bearer_auth);
            request.send().await.map_err(|cause| self.line.lose(unreachable_server(&self.line, &cause)))
        };
        let Some(tokens) = &self.tokens else { return self.admitted(attempt(&None).await?).await };
        let token = tokens.current().await?;
        let mut response = attempt(&token).await?;
        if response.status() == 401
            && let Some(fresh) = tokens.renewed(token).await
        {
            response = attempt(&Some(fresh)).await?;
        }
        self.admitted(response).await
    }

    async fn admitted(&self, response: Response) -> Result<Response> {
        let challenge = response.headers().get(WWW_AUTHENTICATE).and_then(|value| value.to_str().ok());
        let status = response.status().as_u16();
        if status != 401 && !(status == 403 && challenge.is_some_and(|it| it.contains("insufficient_scope"))) {
            return Ok(response);
        }
        oauth::note_challenge(&self.line.target, challenge);
        let failure = Error { code: Code::McpSignIn, ..self.refused(response).await };
        Err(if status == 401 { self.line.lose(failure) } else { failure })
    }

    pub async fn refused(&self, response: Response) -> Error {
        let status = response.status().as_u16();
        self.explained(status, &self.body(response, MAX_ERROR_BYTES).await.unwrap_or_default())
    }

    fn explained(&self, status: u16, body: &[u8]) -> Error {
        let Text { en, zh } = match status {
            401 => text!("Sign in, or check its key or header.", "请登录，或检查密钥和请求头。"),
            403 => text!("Sign in again to allow more, or check its key.", "请重新登录以授予更多权限，或检查密钥。"),
            404 | 405 => text!("Check the URL's path.", "请检查 URL 的路径。"),
            300..=399 => {
                text!("It points to another site. Enter that address instead.", "它指向另一个站点，请改填那个地址。")
            }
            _ => text!("Try again later, or ask whoever runs it.", "请稍后重试，或联系其运营者。"),
        };
        let words = self.line.target.launch.quote(&String::from_utf8_lossy(body));
        let body = if words.is_empty() || words.starts_with('<') { String::new() } else { format!("\n{words}") };
        error!(McpHttp, "The server answered HTTP {status}. {en}{body}", "服务器返回 HTTP {status}。{zh}{body}")
    }

    async fn body(&self, response: Response, most: usize) -> Result<Vec<u8>> {
        let body = first_bytes(response, most).await.map_err(|cause| broken_off(&self.line, &cause))?;
        if body.len() > most { Err(wire::too_large()) } else { Ok(body) }
    }

    pub fn events(&self, response: Response) -> Events {
        let (line, pending) = (self.line.clone(), Arc::new(AtomicUsize::new(0)));
        let counted = pending.clone();
        let bytes = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|cause| broken_off(&line, &cause))?;
            let is_over = counted.fetch_add(chunk.len(), Ordering::Relaxed) > wire::MAX_BYTES;
            if is_over { Err(line.lose(wire::too_large())) } else { Ok(chunk) }
        });
        SseStream::from_bytes_stream(bytes).inspect(move |_| pending.store(0, Ordering::Relaxed)).boxed()
    }

    /// With each message as the library can read it.
    fn messages(&self, response: Response) -> Events {
        let mut reader = Reader::new(&self.line);
        let mend = move |event: Result<Sse, _>| {
            let mut event = event?;
            let read = event.data.take().map(|data| reader.read(data.as_bytes())).transpose();
            event.data =
                read.map_err(|flood| sse_stream::Error::Body(flood.into()))?.flatten().map(|it| it.to_string());
            Ok(event)
        };
        self.events(response).map(mend).boxed()
    }

    async fn exchange(&self, request: RequestBuilder, session: Option<&str>, headers: Headers) -> Outcome<Response> {
        let request = session.iter().fold(request, |request, id| request.header(SESSION, *id));
        self.send(request.headers(headers.into_iter().collect())).await.map_err(StreamableHttpError::Client)
    }
}

/// It stops reading once it has more than `most`, whatever length the server has announced.
pub async fn first_bytes(mut response: Response, most: usize) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() <= most
        && let Some(chunk) = response.chunk().await?
    {
        body.extend(chunk);
    }
    Ok(body)
}

pub fn is_event_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    kind.is_some_and(|kind| kind.as_bytes().to_ascii_lowercase().starts_with(EVENTS.as_bytes()))
}

pub async fn streamable(line: &Arc<Line>) -> Result<StreamableHttpClientTransport<Web>> {
    let config = StreamableHttpClientTransportConfig::with_uri(line.target.launch.definition.url.as_str());
    Ok(StreamableHttpClientTransport::with_client(Web::new(line).await?, config))
}

impl StreamableHttpClient for Web {
    type Error = Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Posted> {
        let request = self.client.post(&*uri).header(ACCEPT, format!("application/json, {EVENTS}")).json(&message);
        let response = self.exchange(request, session.as_deref(), headers).await?;
        let given = response.headers().get(SESSION).and_then(|id| id.to_str().ok()).map(str::to_owned);
        let (status, is_request) = (response.status(), matches!(message, ClientJsonRpcMessage::Request(_)));
        if status.is_success() && (status == 202 || !is_request) {
            return Ok(Posted::Accepted);
        }
        if status.is_success() && is_event_stream(&response) {
            return Ok(Posted::Sse(self.messages(response), given));
        }
        let body = self.body(response, wire::MAX_BYTES).await.map_err(StreamableHttpError::Client)?;
        let answer = Reader::new(&self.line).read(&body).ok().flatten().filter(|it| !it["id"].is_null());
        let words = &body[..body.len().min(MAX_ERROR_BYTES)];
        match answer.and_then(wire::typed) {
            // Many servers turn an unknown session away with 400. Either way the request has not run.
            _ if session.is_some() && status == 404 => Err(StreamableHttpError::SessionExpired),
            None if session.is_some() && status == 400 => Err(StreamableHttpError::SessionExpired),
            Some(answer) => Ok(Posted::Json(answer, given)),
            None if status.is_success() => {
                Err(StreamableHttpError::Client(self.line.not_mcp(&String::from_utf8_lossy(words))))
            }
            None => Err(StreamableHttpError::Client(self.explained(status.as_u16(), words))),
        }
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Events> {
        let request = self.client.get(&*uri).header(ACCEPT, EVENTS);
        let request = last_event.iter().fold(request, |request, id| request.header("last-event-id", id));
        let response = self.exchange(request, session.as_deref(), headers).await?;
        match response.status().is_success() && is_event_stream(&response) {
            true => Ok(self.messages(response)),
            false if last_event.is_some() => Err(StreamableHttpError::SessionExpired),
            false => Err(StreamableHttpError::ServerDoesNotSupportSse),
        }
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<()> {
        self.exchange(self.client.delete(&*uri), Some(&session), headers).await.map(drop)
    }
}

/// The innermost cause says most, and does not quote the URL.
fn innermost(line: &Line, cause: &reqwest::Error) -> String {
    let innermost = std::iter::successors(Some(cause as &dyn std::error::Error), |cause| cause.source()).last();
    line.target.launch.quote(&innermost.map(ToString::to_string).unwrap_or_default())
}

fn unreachable_server(line: &Line, cause: &reqwest::Error) -> Error {
    let cause = innermost(line, cause);
    error!(
        McpUnreachable,
        "Could not connect: {cause}. Check the URL, and that the server is running.",
        "无法连接：{cause}。请检查 URL，并确认服务器正在运行。"
    )
}

fn broken_off(line: &Line, cause: &reqwest::Error) -> Error {
    let cause = innermost(line, cause);
    error!(McpProtocol, "Its answer broke off: {cause}.", "它的应答中断了：{cause}。")
}
