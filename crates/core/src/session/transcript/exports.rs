//! Conversations that are saved as one JSON document: the web exports of DeepSeek, ChatGPT and Claude, Gemini CLI's
//! chats and OpenCode's exports. One file may hold many.

use super::lines::{Lines, Skip};
use super::source::Body;
use super::{Skipped, Survey, TranscriptFormat};
use crate::prelude::*;
use crate::session::message::{Message, Part, Speaker, ToolUse};

/// Whether the start of a file is worth reading on for [`survey`].
pub fn may_begin(head: &str) -> bool {
    let marks = ["\"mapping\"", "\"chat_messages\"", "\"projectHash\"", "\"projectID\"", "\"sessionID\"", "\"parts\""];
    head.trim_start().starts_with(['[', '{']) && marks.iter().any(|mark| head.contains(mark))
}

pub fn survey(conversation: &Value) -> Option<(TranscriptFormat, Survey, Skipped)> {
    let (mut reader, list) = (Reader::default(), |key: &str| conversation[key].as_array());
    let format = if let Some(nodes) = conversation["mapping"].as_object() {
        let is_deepseek = nodes.values().any(|node| node["message"].is_object() && node["message"]["author"].is_null());
        for (at, message) in branch(nodes, conversation["current_node"].as_str()).into_iter().enumerate() {
            if is_deepseek { reader.deepseek(message, at) } else { reader.chatgpt(message) }
        }
        if is_deepseek { TranscriptFormat::Deepseek } else { TranscriptFormat::Chatgpt }
    } else if let Some(messages) = list("chat_messages") {
        messages.iter().for_each(|it| reader.say(it["sender"] == "human", &it["created_at"], texts(&it["text"])));
        TranscriptFormat::ClaudeWeb
    } else if let Some(messages) = list("messages").filter(|_| conversation["projectHash"].is_string()) {
        messages.iter().for_each(|message| reader.gemini(message));
        TranscriptFormat::Gemini
    } else {
        let messages = list("messages").filter(|_| conversation["info"].is_object())?;
        messages.iter().for_each(|message| reader.opencode(message));
        TranscriptFormat::Opencode
    };
    let word = |pointer: &str| conversation.pointer(pointer)?.as_str().map(String::from);
    let title = ["/title", "/name", "/summary", "/info/title"].into_iter().find_map(word);
    let (folder, is_subagent) = (word("/info/directory"), conversation["kind"] == "subagent");
    Some((format, Survey { title, folder, messages: reader.messages, is_subagent }, reader.skipped))
}

/// Newer builds of Gemini CLI append lines. A message is written again when it grows, and a rewind cuts the list.
pub fn gemini_lines(lines: &mut Lines) -> std::io::Result<Survey> {
    let (mut whole, mut messages) = (Map::new(), Vec::<Value>::new());
    lines.each(|line| {
        let entry: Map<String, Value> = line.parse().ok_or(Skip::Unreadable)?;
        let place = |id: &Value| messages.iter().rposition(|message| message["id"] == *id);
        match (entry.get("$rewindTo"), entry.get("id")) {
            (Some(id), _) => messages.truncate(place(id).unwrap_or(0)),
            (None, Some(id)) => match place(id) {
                Some(at) => messages[at] = entry.into(),
                None => messages.push(entry.into()),
            },
            (None, None) => {
                whole.extend(entry.get("$set").and_then(Value::as_object).cloned().unwrap_or(entry));
                if let Some(Value::Array(all)) = whole.remove("messages") {
                    messages = all;
                }
            }
        }
        Ok(())
    })?;
    whole.insert("messages".into(), messages.into());
    Ok(survey(&whole.into()).map(|(_, survey, _)| survey).unwrap_or_default())
}

/// The messages from the root to the one that was shown last: the named one, else the newest answer of each.
fn branch<'a>(nodes: &'a Map<String, Value>, current: Option<&'a str>) -> Vec<&'a Value> {
    let walk = |from: Option<&'a Value>, next: fn(&'a Value) -> Option<&'a str>| {
        Vec::from_iter(std::iter::successors(from, |node| nodes.get(next(node)?)).take(nodes.len()))
    };
    let path = match current.and_then(|id| nodes.get(id)) {
        Some(leaf) => walk(Some(leaf), |node| node["parent"].as_str()).into_iter().rev().collect(),
        None => walk(nodes.values().find(|node| node["parent"].is_null()), |node| {
            node["children"].as_array()?.last()?.as_str()
        }),
    };
    path.into_iter().map(|node| &node["message"]).filter(|message| message.is_object()).collect()
}

fn body(value: &Value) -> Option<Body> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(|text| text.to_owned().into())
}

/// A string, or a list of strings and of objects with a `text`.
fn texts(value: &Value) -> Vec<Part<Body>> {
    let part = |item: &Value| match body(item).or(body(&item["text"])) {
        Some(text) => Some(Part::Text { text }),
        None => (item["asset_pointer"].is_string() || item["inlineData"].is_object())
            .then(|| Part::Attachment { name: String::from("image").into() }),
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(part).collect()
}

fn reasoning(value: &Value) -> Option<Part<Body>> {
    Some(Part::Reasoning { text: body(value)? })
}

fn tool(name: &Value, arguments: &Value, result: &Value, is_error: bool) -> Part<Body> {
    let result = body(result).or_else(|| (!result.is_null()).then(|| result.to_string().into()));
    let arguments = if arguments.is_null() { "{}".to_owned() } else { arguments.to_string() };
    let name = name.as_str().unwrap_or("tool").into();
    Part::Tool(Box::new(ToolUse { name, arguments: arguments.into(), result, is_error }))
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[derive(Default)]
struct Reader {
    messages: Vec<Message<Body>>,
    skipped: Skipped,
}

impl Reader {
    fn say(&mut self, is_user: bool, time: &Value, parts: Vec<Part<Body>>) {
        let spelled = || Some(time.as_str()?.parse::<jiff::Timestamp>().ok()?.as_millisecond());
        // ChatGPT counts seconds, and OpenCode milliseconds.
        let at = time.as_f64().map(|count| if count < 1e11 { count * 1000.0 } else { count } as i64).or_else(spelled);
        let role = if is_user { Speaker::User } else { Speaker::Assistant };
        self.messages.extend((!parts.is_empty()).then_some(Message { role, at, parts }));
    }

    /// Older exports have no fragments, and their speakers take turns.
    fn deepseek(&mut self, message: &Value, at: usize) {
        let mut is_user = message["fragments"].is_null() && at.is_multiple_of(2);
        let mut parts =
            Vec::from_iter(reasoning(&message["thinking_content"]).into_iter().chain(texts(&message["content"])));
        for fragment in each(&message["fragments"]) {
            is_user |= fragment["type"] == "REQUEST";
            match fragment["type"].as_str() {
                Some("REQUEST" | "RESPONSE") => parts.extend(texts(&fragment["content"])),
                Some("THINK") => parts.extend(reasoning(&fragment["content"])),
                Some("SEARCH") => parts.push(tool(&json!("web_search"), &Value::Null, &fragment["results"], false)),
                _ => self.skipped.unknown += 1,
            }
        }
        parts.extend(
            each(&message["files"]).filter_map(|file| Some(Part::Attachment { name: body(&file["file_name"])? })),
        );
        self.say(is_user, &message["inserted_at"], parts);
    }

    fn chatgpt(&mut self, message: &Value) {
        let (role, content) = (&message["author"]["role"], &message["content"]);
        let is_to_user = message["recipient"].as_str().is_none_or(|recipient| recipient == "all");
        let parts = match content["content_type"].as_str().unwrap_or("text") {
            _ if role == "system" || message["metadata"]["is_visually_hidden_from_conversation"] == true => return,
            "reasoning_recap" | "model_editable_context" | "user_editable_context" => return,
            "thoughts" => each(&content["thoughts"]).filter_map(|thought| reasoning(&thought["content"])).collect(),
            "text" | "multimodal_text" if role != "tool" && is_to_user => texts(&content["parts"]),
            _ => return self.skipped.unknown += 1,
        };
        self.say(role == "user", &message["create_time"], parts);
    }

    fn gemini(&mut self, message: &Value) {
        if message["type"] == "user" || message["type"] == "gemini" {
            let thoughts = each(&message["thoughts"]).filter_map(|thought| reasoning(&thought["description"]));
            let calls = each(&message["toolCalls"]).map(|call| {
                let output = &call["result"][0]["functionResponse"]["response"]["output"];
                let result = if output.is_null() { &call["result"] } else { output };
                tool(&call["name"], &call["args"], result, call["status"] == "error")
            });
            let parts = thoughts.chain(texts(&message["content"])).chain(calls).collect();
            self.say(message["type"] == "user", &message["timestamp"], parts);
        }
    }

    fn opencode(&mut self, message: &Value) {
        let part = |part: &Value| match (part["type"].as_str()?, &part["state"]) {
            ("text", _) if part["synthetic"] != true => texts(&part["text"]).pop(),
            ("reasoning", _) => reasoning(&part["text"]),
            ("file", _) => Some(Part::Attachment { name: body(&part["filename"])? }),
            ("tool", state) if state["status"] == "error" => {
                Some(tool(&part["tool"], &state["input"], &state["error"], true))
            }
            ("tool", state) => Some(tool(&part["tool"], &state["input"], &state["output"], false)),
            _ => None,
        };
        let parts = each(&message["parts"]).filter_map(part).collect();
        self.say(message["info"]["role"] == "user", &message["info"]["time"]["created"], parts);
    }
}
