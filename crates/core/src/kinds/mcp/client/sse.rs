//! The older web transport: one stream of events, whose first names the address to post to.

use futures::StreamExt;
use rmcp::RoleClient;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use url::Url;

use super::http::{EVENTS, Events, Web, is_event_stream};
use super::link::Line;
use super::wire::{self, Reader};
use crate::prelude::*;

const ENDPOINT_WAIT: Duration = Duration::from_secs(10);

pub struct Stream {
    web: Web,
    events: Events,
    endpoint: Url,
    reader: Reader,
}

pub async fn connect(line: &Arc<Line>) -> Result<Stream> {
    let web = Web::new(line).await?;
    let response = web.send(web.client.get(&line.target.launch.definition.url).header("accept", EVENTS)).await?;
    if !response.status().is_success() {
        return Err(web.refused(response).await);
    }
    if !is_event_stream(&response) {
        return Err(line.not_mcp(&"no stream of events"));
    }
    let (base, mut events) = (response.url().clone(), web.events(response));
    let named = async {
        while let Some(Ok(event)) = events.next().await {
            if event.event.as_deref() == Some("endpoint") {
                return base.join(event.data?.trim()).ok();
            }
        }
        None
    };
    match tokio::time::timeout(ENDPOINT_WAIT, named).await.ok().flatten() {
        Some(endpoint) if endpoint.origin() == base.origin() => {
            Ok(Stream { web, events, endpoint, reader: Reader::new(line) })
        }
        Some(_) => fail!(
            McpProtocol,
            "It wants its messages sent to another site, which would get its keys too. Enter that site's address instead.",
            "它要求把消息发往另一个站点，而那样会连同密钥一起发出。请改填该站点的地址。"
        ),
        None => Err(line.not_mcp(&"no endpoint event")),
    }
}

impl rmcp::transport::Transport<RoleClient> for Stream {
    type Error = Error;

    fn send(&mut self, message: ClientJsonRpcMessage) -> impl Future<Output = Result<()>> + Send + 'static {
        let (web, endpoint) = (self.web.clone(), self.endpoint.clone());
        async move {
            let response = web.send(web.client.post(endpoint).json(&message)).await?;
            match response.status().as_u16() {
                200..=299 => Ok(()),
                // Its session is gone, and only a new stream gets another.
                404 | 410 => Err(web.line.lose(web.refused(response).await)),
                _ => Err(web.refused(response).await),
            }
        }
    }

    async fn receive(&mut self) -> Option<ServerJsonRpcMessage> {
        while let Some(Ok(event)) = self.events.next().await {
            let Some(data) = event.data.filter(|_| event.event.is_none_or(|name| name == "message")) else { continue };
            if let Some(message) = self.reader.read(data.as_bytes()).ok()?.and_then(wire::typed) {
                return Some(message);
            }
        }
        self.web.line.lose(error!(McpUnreachable, "The server closed the connection.", "服务器关闭了连接。"));
        None
    }

    async fn close(&mut self) -> Result<()> {
        Ok(())
    }
}
