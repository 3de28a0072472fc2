//! A handshake of Toolroom's own with a server. It needs no host, and says exactly why it failed.

mod http;
mod stdio;

use rmcp::RoleClient;
use rmcp::transport::IntoTransport;

use super::launch::Launch;
use super::names::host_tool_name;
use super::seen::{KnownTool, Offer};
use super::{Transport, mask};
use crate::prelude::*;

pub use stdio::locate;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const MAX_PAGES: usize = 200;

type Cause = Box<dyn std::error::Error + Send + Sync>;

pub fn run(call: &Call, name: &str, launch: &Launch, timeout: Duration) -> Result<Offer> {
    let (home, patience) = (&call.room.home, Patience { call, limit: timeout });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().at(&home.data)?;
    let outcome = match launch.definition.transport {
        Transport::Stdio => runtime.block_on(stdio::connect(home, launch, patience)),
        _ => runtime.block_on(http::connect(launch, patience)),
    };
    // A name lookup that hangs must not hold up the answer.
    runtime.shutdown_background();
    let tool = |tool: rmcp::model::Tool| KnownTool {
        host_name: host_tool_name(name, &tool.name),
        name: tool.name.into_owned(),
        description: tool.description.unwrap_or_default().into_owned(),
        parameters: Arc::unwrap_or_clone(tool.input_schema).into(),
    };
    Ok(Offer { tools: Arc::new(outcome?.into_iter().map(tool).collect()), ..Offer::default() }.without(&launch.secrets))
}

async fn list_tools<T, E, A>(transport: T) -> Result<Vec<rmcp::model::Tool>, Cause>
where
    T: IntoTransport<RoleClient, E, A>,
    E: std::error::Error + Send + Sync + 'static,
{
    let client = rmcp::serve_client((), transport).await?;
    let has_tools = client.peer_info().is_none_or(|server| server.capabilities.tools.is_some());
    let tools = if has_tools {
        client.list_all_tools_with_max_pages(MAX_PAGES).await.map(|list| list.items)
    } else {
        Ok(Vec::new())
    };
    let _ = tokio::time::timeout(Duration::from_secs(1), client.cancel()).await;
    Ok(tools?)
}

/// Waits until the time is up or the user cancels.
struct Patience<'a> {
    call: &'a Call<'a>,
    limit: Duration,
}

impl Patience<'_> {
    async fn wait_for<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let (mut work, start) = (std::pin::pin!(work), std::time::Instant::now());
        while let Some(left) = self.limit.checked_sub(start.elapsed()) {
            match tokio::time::timeout(left.min(Duration::from_millis(200)), &mut work).await {
                Ok(done) => return Ok(done),
                Err(_) if self.call.is_cancelled() => fail!(JobCancelled, "The test was cancelled.", "测试已取消。"),
                Err(_) => {}
            }
        }
        let seconds = self.limit.as_secs_f32();
        fail!(
            McpTimeout,
            "Timed out: no answer within {seconds} s. Check that it is an MCP server; a first download may need longer.",
            "已超时：{seconds} 秒内没有应答。请确认它是 MCP 服务器；首次下载可能需要更长时间。"
        )
    }
}

/// A server's or a library's own words, without secrets and cut to a readable length.
fn quote(words: &str, launch: &Launch) -> String {
    one_line(&mask::scrub(words, &launch.secrets), 300)
}
