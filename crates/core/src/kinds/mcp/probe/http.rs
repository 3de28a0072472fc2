//! Probing a server over streamable HTTP.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use rmcp::service::ClientInitializeError;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransport, StreamableHttpClientTransportConfig, StreamableHttpError,
};

use super::{Cause, Launch, Patience, list_tools, quote};
use crate::prelude::*;

const MAX_REDIRECTS: usize = 5;

pub async fn connect(launch: &Launch, patience: Patience<'_>) -> Result<Vec<rmcp::model::Tool>> {
    let config = StreamableHttpClientTransportConfig::with_uri(launch.definition.url.as_str());
    let transport = StreamableHttpClientTransport::with_client(client(launch)?, config);
    patience.wait_for(list_tools(transport)).await?.map_err(|cause| explain(&cause, launch))
}

fn client(launch: &Launch) -> Result<reqwest::Client> {
    let mut headers = HeaderMap::new();
    for (name, value) in &launch.definition.headers {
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
    // The headers are meant for this origin alone.
    let redirects = reqwest::redirect::Policy::custom(|attempt| {
        let stays = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
        if stays && attempt.previous().len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
    });
    #[allow(deprecated, reason = "its successor needs more than a C compiler to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut builder = reqwest::Client::builder().default_headers(headers).redirect(redirects);
    let host = url::Url::parse(&launch.definition.url).ok().and_then(|url| url.host_str().map(str::to_owned));
    if host.is_some_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.as_str())) {
        builder = builder.no_proxy();
    }
    builder.build().map_err(|cause| unreachable_server(&cause, launch))
}

fn explain(cause: &Cause, launch: &Launch) -> Error {
    let failure = match (cause.downcast_ref(), cause.downcast_ref()) {
        (Some(ClientInitializeError::TransportError { error, .. }), _)
        | (_, Some(rmcp::ServiceError::TransportSend(error))) => {
            error.error.downcast_ref::<StreamableHttpError<reqwest::Error>>()
        }
        _ => None,
    };
    match failure {
        Some(StreamableHttpError::Client(cause)) => unreachable_server(cause, launch),
        Some(StreamableHttpError::AuthRequired(_)) => refused(401, ""),
        Some(StreamableHttpError::InsufficientScope(_)) => refused(403, ""),
        Some(StreamableHttpError::HttpStatus(error)) => refused(error.status, ""),
        Some(StreamableHttpError::UnexpectedServerResponse(words)) if words.starts_with("HTTP ") => {
            let status = words.get(5..8).and_then(|status| status.parse().ok()).unwrap_or_default();
            let body = words.split_once(": ").map(|(_, body)| body).filter(|body| !body.trim_start().starts_with('<'));
            refused(status, &quote(body.unwrap_or_default(), launch))
        }
        _ => {
            let cause = quote(&failure.map_or_else(|| cause.to_string(), ToString::to_string), launch);
            error!(
                McpProtocol,
                "It answered, but not as an MCP server: {cause}", "它有应答，但不是 MCP 服务器的应答：{cause}"
            )
        }
    }
}

/// The innermost cause says most, and does not quote the URL.
fn unreachable_server(cause: &reqwest::Error, launch: &Launch) -> Error {
    let innermost = std::iter::successors(Some(cause as &dyn std::error::Error), |cause| cause.source()).last();
    let cause = quote(&innermost.map(ToString::to_string).unwrap_or_default(), launch);
    error!(
        McpUnreachable,
        "Could not connect: {cause}. Check the URL, and that the server is running.",
        "无法连接：{cause}。请检查 URL，并确认服务器正在运行。"
    )
}

fn refused(status: u16, body: &str) -> Error {
    let Text { en, zh } = match status {
        401 | 403 => text!(
            "Check its key or header, or turn on signing in through the browser.",
            "请检查密钥或请求头，或开启通过浏览器登录。"
        ),
        404 | 405 => text!(
            "Check the URL's path. An older server may need the SSE transport.",
            "请检查 URL 的路径。较旧的服务器可能需要 SSE 传输方式。"
        ),
        300..=399 => {
            text!("It points to another site. Enter that address instead.", "它指向另一个站点，请改填那个地址。")
        }
        _ => text!("Try again later, or ask whoever runs it.", "请稍后重试，或联系其运营者。"),
    };
    let body = if body.is_empty() { String::new() } else { format!("\n{body}") };
    let message = text!("The server answered HTTP {status}. {en}{body}", "服务器返回 HTTP {status}。{zh}{body}");
    Error { code: if status == 401 { Code::McpSignIn } else { Code::McpHttp }, message }
}
