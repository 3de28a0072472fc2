//! Codex, in all its eras: bare items, items in envelopes with an event for each, and `item_completed` events.

use serde_json::value::RawValue;

use super::Survey;
use super::blocks::{Block, blocks, inside, key, string, time};
use super::lines::{Line, Lines, Skip};
use super::source::Body;
use crate::prelude::*;
use crate::session::message::{Message, Part, Speaker};

/// How the blocks begin that the program, not the person, put into a user's item.
const INJECTED: &[&str] = &[
    "<recommended_plugins>",
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<user_shell_command>",
    "<turn_aborted>",
];

/// An envelope, an item or an event: their keys do not clash.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    r#type: Option<&'a str>,
    #[serde(borrow)]
    payload: Option<Box<Entry<'a>>>,
    item: Option<&'a RawValue>,
    timestamp: Option<&'a RawValue>,
    record_type: Option<&'a RawValue>,
    cwd: Option<&'a RawValue>,
    source: Option<&'a RawValue>,
    role: Option<&'a str>,
    content: Option<&'a RawValue>,
    summary: Option<&'a RawValue>,
    message: Option<&'a RawValue>,
    images: Option<Vec<&'a RawValue>>,
    name: Option<&'a RawValue>,
    call_id: Option<&'a str>,
    arguments: Option<&'a RawValue>,
    input: Option<&'a RawValue>,
    action: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    num_turns: Option<usize>,
}

/// The ways in which one prompt may be written down, the most reliable first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Writing {
    Event,
    CompletedItem,
    Item,
}

#[derive(Default)]
struct Thread {
    survey: Survey,
    at: Option<i64>,
    /// Every copy of the prompts since the model last spoke.
    prompts: Vec<(Writing, Message<Body>)>,
    has_events: bool,
    /// Further parts of a reply join the last message.
    is_reply_open: bool,
    /// The message and part of each tool call that has no result yet.
    calls: HashMap<u64, (usize, usize)>,
}

pub fn survey(lines: &mut Lines) -> std::io::Result<Survey> {
    let mut thread = Thread::default();
    lines.each(|line| thread.add(line))?;
    thread.settle_prompts();
    Ok(thread.survey)
}

impl Thread {
    fn add(&mut self, line: &Line) -> Result<(), Skip> {
        let entry: Entry = line.parse().ok_or(Skip::Unreadable)?;
        self.at = time(entry.timestamp).or(self.at);
        match (entry.r#type, &entry.payload) {
            (Some("response_item"), Some(item)) => self.item(line, item),
            (Some("event_msg"), Some(event)) => self.event(event),
            (Some("session_meta"), Some(meta)) if self.survey.folder.is_none() => {
                self.survey.folder = string(meta.cwd);
                self.survey.is_subagent = meta.source.is_some_and(|source| source.get().contains("\"subagent\""));
                Ok(())
            }
            (Some("session_meta" | "turn_context" | "compacted"), _) => Ok(()),
            (None, _) if entry.record_type.or(entry.timestamp).is_some() => Ok(()),
            _ => self.item(line, &entry),
        }
    }

    fn item(&mut self, line: &Line, item: &Entry) -> Result<(), Skip> {
        match (item.r#type.unwrap_or_default(), item.role) {
            ("message", Some("user")) => self.prompt(Writing::Item, &blocks(item.content)?),
            ("message", Some("assistant")) => {
                blocks(item.content)?.iter().filter_map(|block| block.part(line)).for_each(|part| self.reply(part));
            }
            ("message" | "ghost_snapshot" | "compaction", _) => {}
            ("reasoning", _) => {
                let texts =
                    blocks(item.summary)?.into_iter().chain(blocks(item.content)?).filter_map(|block| block.text);
                texts.for_each(|text| self.reply(Part::Reasoning { text: line.body(text) }));
            }
            (kind @ ("function_call" | "custom_tool_call" | "local_shell_call" | "web_search_call"), _) => {
                let name = string(item.name).unwrap_or_else(|| kind.trim_end_matches("_call").to_owned());
                let arguments = item.arguments.or(item.input).or(item.action);
                self.reply(Part::tool(name, arguments.map_or_else(|| String::from("{}").into(), |raw| line.body(raw))));
                let message = self.survey.messages.len() - 1;
                let part = self.survey.messages[message].parts.len() - 1;
                self.calls.extend(item.call_id.map(|id| (key(id), (message, part))));
            }
            (kind, _) if kind.ends_with("_call_output") => {
                self.is_reply_open = false;
                let call = item.call_id.and_then(|id| self.calls.remove(&key(id)));
                if let Some(Part::Tool(tool)) = call.map(|(at, part)| &mut self.survey.messages[at].parts[part]) {
                    tool.result = item.output.map(|output| line.body(output));
                }
            }
            _ => return Err(Skip::Unknown),
        }
        Ok(())
    }

    fn event(&mut self, event: &Entry) -> Result<(), Skip> {
        match event.r#type.unwrap_or_default() {
            "user_message" => {
                let images = event.images.iter().flatten().map(|_| Block { r#type: "image", ..Block::default() });
                self.prompt(Writing::Event, &blocks(event.message)?.into_iter().chain(images).collect::<Vec<_>>());
            }
            "item_completed" => {
                let item = event.item.and_then(|item| serde_json::from_str::<Entry>(item.get()).ok());
                if let Some(item) = item.filter(|item| item.r#type == Some("UserMessage")) {
                    self.prompt(Writing::CompletedItem, &blocks(item.content)?);
                }
            }
            "thread_rolled_back" => self.roll_back(event.num_turns.unwrap_or(0)),
            _ => {}
        }
        Ok(())
    }

    fn prompt(&mut self, writing: Writing, content: &[Block]) {
        let mut parts = Vec::new();
        for block in content {
            parts.extend(block.attachment());
            let Some(text) = string(block.text) else { continue };
            let text = text.trim();
            // Early versions wrote events for the tagged ones too.
            let may_be_injected = writing == Writing::Item || (text.starts_with('<') && text.ends_with('>'));
            if may_be_injected && INJECTED.iter().any(|start| text.starts_with(start)) {
                self.survey.folder = self.survey.folder.take().or_else(|| inside(text, "cwd").map(String::from));
            } else if !text.is_empty() {
                let from_ide = text.strip_prefix("# Context from my IDE setup:");
                let request = from_ide.and_then(|context| context.rsplit_once("## My request for Codex:"));
                parts.push(Part::Text { text: request.map_or(text, |(_, typed)| typed.trim()).to_owned().into() });
            }
        }
        if !parts.is_empty() {
            self.has_events |= writing != Writing::Item;
            self.prompts.push((writing, Message { role: Speaker::User, at: self.at, parts }));
        }
    }

    /// Keeps one copy of each prompt. Once a file has events, an item without one was injected.
    fn settle_prompts(&mut self) {
        let best = self.prompts.iter().map(|(writing, _)| *writing).min();
        let best = best.filter(|&best| best != Writing::Item || !self.has_events);
        self.is_reply_open &= best.is_none();
        let kept = self.prompts.drain(..).filter(|(writing, _)| Some(*writing) == best);
        self.survey.messages.extend(kept.map(|(_, message)| message));
    }

    fn reply(&mut self, part: Part<Body>) {
        self.settle_prompts();
        match self.survey.messages.last_mut().filter(|_| self.is_reply_open) {
            Some(last) => last.parts.push(part),
            None => self.survey.messages.push(Message { role: Speaker::Assistant, at: self.at, parts: vec![part] }),
        }
        self.is_reply_open = true;
    }

    fn roll_back(&mut self, mut turns: usize) {
        self.settle_prompts();
        self.is_reply_open = false;
        self.calls.clear();
        while turns > 0
            && let Some(message) = self.survey.messages.pop()
        {
            turns -= usize::from(message.role == Speaker::User);
        }
    }
}
