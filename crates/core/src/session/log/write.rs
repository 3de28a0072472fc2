//! Messages as the events of a log. Only types, sources and fields that the host itself writes may appear here: it
//! accepts others, and then refuses to open the conversation.

use crate::prelude::*;
use crate::session::message::{Message, Part, Speaker, ToolUse, cut};

/// The host takes in an event at a stroke, so a larger one would stall it.
const MAX_PART_BYTES: usize = 1024 * 1024;
const BATCH_BYTES: usize = 256 * 1024;
/// What an event costs the host beyond its text, in the same measure.
const BYTES_PER_EVENT: usize = 600;

#[derive(Default)]
pub struct Writer {
    is_format_4: bool,
    /// Stands as the model of every reply.
    origin: String,
    title: Option<String>,
    seq: u64,
    time: i64,
    turn: u64,
    step: u64,
    is_step_open: bool,
    /// Each with its weight.
    events: std::collections::VecDeque<(Value, usize)>,
    weight: usize,
    /// How many texts were over the limit.
    pub cuts: usize,
}

impl Writer {
    pub fn new(version: u32, origin: String, title: String, created_at: i64) -> Result<Self> {
        if !matches!(version, 0 | 4) {
            fail!(
                SessionFormat,
                "This DSH saves conversations in format {version}, and Toolroom can write only 0 and 4. Update both.",
                "此 DSH 以第 {version} 版格式保存对话，而 Toolroom 只能写入第 0 版和第 4 版。请同时更新两者。"
            );
        }
        Ok(Self { is_format_4: version == 4, origin, title: Some(title), time: created_at, ..Self::default() })
    }

    pub fn add(&mut self, message: Message) {
        self.time = self.time.max(message.at.unwrap_or(0).min(crate::session::now()));
        let (content, tools) = self.content(message.role, message.parts);
        match message.role {
            _ if content.is_empty() => {}
            Speaker::User => self.prompt(content),
            Speaker::Assistant => self.reply(content, tools),
        }
    }

    /// The next events, once there are enough for a batch. After the last message, all that remain.
    pub fn batch(&mut self, is_ending: bool) -> Option<Vec<Value>> {
        if self.weight < BATCH_BYTES && (!is_ending || self.events.is_empty()) {
            return None;
        }
        let (mut batch, before) = (Vec::new(), self.weight);
        while before - self.weight < BATCH_BYTES
            && let Some((event, weight)) = self.events.pop_front()
        {
            self.weight -= weight;
            batch.push(event);
        }
        Some(batch)
    }

    pub fn end_turn(&mut self) {
        self.end_step();
        if self.turn > 0 {
            self.push("turn/end", json!({ "turn": self.turn, "reason": { "kind": "completed" } }), 0);
        }
    }

    fn prompt(&mut self, content: Vec<Value>) {
        self.end_turn();
        (self.turn, self.step) = (self.turn + 1, 0);
        self.push("turn/start", json!({ "turn": self.turn }), 0);
        self.start_step();
        if self.is_format_4 && self.turn == 1 {
            // Without it the conversation resumes once, and counts as corrupt after the next restart.
            let system = message("system", Vec::new(), json!({ "kind": "system-prompt" }));
            self.push_in_step("system/message", json!({ "message": system }), 0);
        }
        let bytes = bytes_of(&content);
        self.push("user/message", message("user", content, json!({ "kind": "user" })), bytes);
        if let Some(title) = self.title.take() {
            self.push("session/title", json!({ "title": title, "messageSeqs": [], "source": { "kind": "user" } }), 0);
        }
    }

    fn reply(&mut self, content: Vec<Value>, tools: Vec<(String, ToolUse)>) {
        if self.turn == 0 {
            // Models refuse a conversation that opens with a reply.
            self.prompt(vec![text_block("[The transcript begins here.]".into())]);
        }
        self.start_step();
        let bytes = bytes_of(&content);
        let source = json!({ "kind": "model", "provider": "import", "model": self.origin });
        let mut data = json!({ "message": message("assistant", content, source) });
        if self.is_format_4 {
            data["stream"] = json!([]);
        }
        self.push_in_step("assistant/message", data, bytes);
        for (id, tool) in tools {
            let call = json!({ "callId": id, "name": tool.name, "arguments": tool.arguments });
            self.push_in_step("tool/call", call, tool.arguments.len());
            // Models refuse a call that has no result.
            let text = tool.result.filter(|text| !text.trim().is_empty()).unwrap_or_else(|| "[No output.]".into());
            let (bytes, source) = (text.len(), json!({ "kind": "tool", "callId": id }));
            let mut result = json!({ "toolCallId": id, "content": [text_block(text)], "isError": tool.is_error });
            if self.is_format_4 {
                (result["id"], result["role"], result["source"]) = (new_id(), "tool".into(), source);
            } else {
                result["type"] = "tool-result".into();
                result = message("user", vec![result], source);
            }
            self.push_in_step("tool/result", json!({ "message": result }), bytes);
        }
        self.end_step();
    }

    fn content(&mut self, role: Speaker, parts: Vec<Part>) -> (Vec<Value>, Vec<(String, ToolUse)>) {
        let (mut content, mut tools) = (Vec::<Value>::new(), Vec::new());
        for part in parts {
            let (kind, mut text) = match part {
                Part::Text { text } => ("text", text),
                Part::Attachment { name } => ("text", format!("[Attachment, not imported: {name}]")),
                _ if role == Speaker::User => continue,
                Part::Reasoning { text } => ("reasoning", text),
                Part::Tool(tool) => {
                    let (id, tool) = (format!("call_import_{}_{}", self.seq, tools.len()), self.acceptable(*tool));
                    content
                        .push(json!({ "type": "tool-call", "id": id, "name": tool.name, "arguments": tool.arguments }));
                    tools.push((id, tool));
                    continue;
                }
            };
            self.cuts += usize::from(cut(&mut text, MAX_PART_BYTES));
            // The host joins neighbouring blocks with nothing between them.
            match content.last_mut().filter(|last| last["type"] == kind).map(|last| &mut last["text"]) {
                _ if text.trim().is_empty() => {}
                Some(Value::String(last)) => last.extend(["\n\n", &text]),
                _ => content.push(json!({ "type": kind, "text": text })),
            }
        }
        (content, tools)
    }

    /// Model services want a plain name, and arguments that are a JSON object.
    fn acceptable(&mut self, mut tool: ToolUse) -> ToolUse {
        let name = tool.name.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
        tool.name = Some(name.collect()).filter(|name: &String| !name.is_empty()).unwrap_or_else(|| "tool".into());
        for text in tool.result.iter_mut().chain([&mut tool.arguments]) {
            self.cuts += usize::from(cut(text, MAX_PART_BYTES));
        }
        if serde_json::from_str::<Map<String, Value>>(&tool.arguments).is_err() {
            tool.arguments = json!({ "input": tool.arguments }).to_string();
        }
        tool
    }

    fn start_step(&mut self) {
        if !std::mem::replace(&mut self.is_step_open, true) {
            self.step += 1;
            self.push_in_step("step/start", json!({}), 0);
        }
    }

    fn end_step(&mut self) {
        if std::mem::take(&mut self.is_step_open) {
            self.push_in_step("step/end", json!({}), 0);
        }
    }

    fn push_in_step(&mut self, kind: &str, mut data: Value, bytes: usize) {
        (data["turn"], data["step"]) = (self.turn.into(), self.step.into());
        self.push(kind, data, bytes);
    }

    fn push(&mut self, kind: &str, data: Value, bytes: usize) {
        let mut event = json!({ "type": kind, "seq": self.seq, "time": self.time });
        event["data"] = data;
        if kind.ends_with("/message") || kind == "tool/result" {
            event["surfaceOp"] = "append".into();
        }
        self.seq += 1;
        self.weight += bytes + BYTES_PER_EVENT;
        self.events.push_back((event, bytes + BYTES_PER_EVENT));
    }
}

fn message(role: &str, content: Vec<Value>, source: Value) -> Value {
    let mut message = json!({ "id": new_id(), "role": role, "source": source });
    message["content"] = content.into();
    message
}

fn text_block(text: String) -> Value {
    json!({ "type": "text", "text": text })
}

fn bytes_of(content: &[Value]) -> usize {
    content.iter().filter_map(|block| block["text"].as_str().or(block["arguments"].as_str())).map(str::len).sum()
}

fn new_id() -> Value {
    uuid::Uuid::new_v4().to_string().into()
}
