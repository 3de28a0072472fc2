//! Messages as servers really write them, made fit for the protocol library.

use std::time::Instant;

use rmcp::model::{CustomResult, ServerJsonRpcMessage, ServerResult};

use super::link::Line;
use crate::prelude::*;

pub const MAX_BYTES: usize = 32 << 20;
/// The JSON parser takes 128 levels.
const MAX_DEPTH: usize = 100;
const FLOOD: (usize, Duration) = (50_000, Duration::from_secs(10));
/// A result travels under this key, where the library neither reshapes nor refuses it.
const VERBATIM: &str = "verbatim";

pub fn too_large() -> Error {
    let most = MAX_BYTES >> 20;
    error!(LimitExceeded, "It sent a message of more than {most} MB.", "它发送的一条消息超过 {most} MB。")
}

/// Reads one stream's messages.
pub struct Reader {
    line: Arc<Line>,
    lines: (usize, Instant),
}

impl Reader {
    pub fn new(line: &Arc<Line>) -> Self {
        Self { line: line.clone(), lines: (0, Instant::now()) }
    }

    /// `None` for what only belongs in the log. It fails if the server floods.
    pub fn read(&mut self, bytes: &[u8]) -> Result<Option<Value>> {
        let parse = base::text::json::parse::<Value>;
        let parsed = bytes.trim_ascii_start().first().filter(|first| matches!(first, b'{' | 0xef));
        let message = parsed.and_then(|_| parse(bytes).or_else(|_| parse(&pruned(bytes))).ok());
        let message =
            message.filter(|it| it.get("jsonrpc").is_some() || (it.get("id").is_some() && it.get("result").is_some()));
        self.count()?;
        let log = &self.line.target.log;
        let Some(mut message) = message else {
            log.say(bytes);
            return Ok(None);
        };
        if message["method"] == "notifications/message" {
            let data = &message["params"]["data"];
            log.say(data.as_str().map_or_else(|| data.to_string(), str::to_owned).as_bytes());
            return Ok(None);
        }
        message["jsonrpc"] = "2.0".into();
        if let Some(result) = message.get_mut("result") {
            shield(result);
        }
        Ok(Some(message))
    }

    fn count(&mut self) -> Result<()> {
        let (most, span) = FLOOD;
        self.lines = match self.lines {
            (_, since) if since.elapsed() > span => (0, Instant::now()),
            (count, since) => (count + 1, since),
        };
        if self.lines.0 <= most {
            return Ok(());
        }
        Err(self.line.lose(error!(
            LimitExceeded,
            "It floods the connection, with more than {most} lines in a few seconds.",
            "它在几秒内输出了超过 {most} 行，连接已被淹没。"
        )))
    }
}

/// The library itself must read a handshake, and the newer protocol's tools, which name headers to send.
fn shield(result: &mut Value) {
    let has = |key| result.get(key).is_some();
    if has("protocolVersion") {
        // What is not used must not be able to fail the handshake.
        let declared =
            ["tools", "prompts", "resources"].into_iter().filter(|key| result["capabilities"][key].is_object());
        result["capabilities"] = declared.map(|key| (key, json!({}))).collect();
        result["serverInfo"] = json!({ "name": "", "version": "" });
    } else if !(has("supportedVersions") || has("tools") && has("resultType")) {
        *result = Map::from_iter([(VERBATIM.to_owned(), result.take())]).into();
    }
}

/// A result is not tried against each of the library's types, which would take longer than parsing it did.
pub fn typed(mut message: Value) -> Option<ServerJsonRpcMessage> {
    if message["result"].get(VERBATIM).is_none() {
        return serde_json::from_value(message).ok();
    }
    let result = ServerResult::CustomResult(CustomResult::new(message["result"].take()));
    Some(ServerJsonRpcMessage::response(result, serde_json::from_value(message["id"].take()).ok()?))
}

pub fn result_of(result: ServerResult) -> Value {
    match result {
        ServerResult::CustomResult(CustomResult(mut value)) => {
            value.get_mut(VERBATIM).map(Value::take).unwrap_or(value)
        }
        typed => json!(typed),
    }
}

/// JSON with `null` for whatever is nested too deeply, so that one such schema does not cost the whole list.
fn pruned(json: &[u8]) -> Vec<u8> {
    let (mut kept, mut depth, mut is_text, mut is_escaped) = (Vec::new(), 0, false, false);
    for &byte in json {
        let opens = !is_text && matches!(byte, b'{' | b'[');
        depth += usize::from(opens);
        if depth <= MAX_DEPTH {
            kept.push(byte);
        } else if opens && depth == MAX_DEPTH + 1 {
            kept.extend(b"null");
        }
        depth = depth.saturating_sub(usize::from(!is_text && matches!(byte, b'}' | b']')));
        is_text ^= byte == b'"' && !is_escaped;
        is_escaped = is_text && byte == b'\\' && !is_escaped;
    }
    kept
}
