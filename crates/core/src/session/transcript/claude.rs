//! Claude Code. Its file is a tree of lines: a rewind leaves a dead branch, and one reply spans several lines.

use serde_json::value::RawValue;

use super::Survey;
use super::blocks::{Block, ByKey, blocks, inside, key, string, time, without};
use super::lines::{Line, Lines, Skip};
use super::source::Body;
use crate::prelude::*;
use crate::session::message::{Message, Part, Speaker};

const LINES_PER_THREAD: usize = 200;
/// Tags around what the program, not the person, put into a user's line.
const INJECTED: &[&str] = &[
    "system-reminder",
    "local-command-caveat",
    "local-command-stdout",
    "local-command-stderr",
    "task-notification",
    "ide_opened_file",
    "ide_selection",
    "bash-input",
    "bash-stdout",
    "bash-stderr",
];
const BOOKKEEPING: &[&str] = &[
    "attachment",
    "system",
    "progress",
    "summary",
    "custom-title",
    "ai-title",
    "file-history-snapshot",
    "queue-operation",
    "last-prompt",
    "permission-mode",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry<'a, Content> {
    #[serde(default)]
    r#type: &'a str,
    subtype: Option<&'a str>,
    uuid: Option<&'a str>,
    parent_uuid: Option<&'a str>,
    logical_parent_uuid: Option<&'a str>,
    leaf_uuid: Option<&'a str>,
    is_sidechain: Option<bool>,
    is_meta: Option<bool>,
    is_compact_summary: Option<bool>,
    is_api_error_message: Option<bool>,
    timestamp: Option<&'a RawValue>,
    cwd: Option<&'a RawValue>,
    summary: Option<&'a RawValue>,
    custom_title: Option<&'a RawValue>,
    ai_title: Option<&'a RawValue>,
    #[serde(borrow)]
    message: Option<Said<'a, Content>>,
    #[serde(borrow)]
    attachment: Option<Queued<'a>>,
}

/// Blocks that are read along with their line save a second pass over their text.
enum Parsed<'a> {
    WithBlocks(Entry<'a, Vec<Block<'a>>>),
    Other(Entry<'a, &'a RawValue>),
}

impl<'a> Parsed<'a> {
    fn of(line: &'a Line) -> Option<Self> {
        let with_blocks = line.seems_to_have_blocks().then(|| line.parse()).flatten();
        with_blocks.map(Self::WithBlocks).or_else(|| line.parse().map(Self::Other))
    }
}

#[derive(Deserialize)]
struct Said<'a, Content> {
    id: Option<&'a str>,
    model: Option<&'a RawValue>,
    content: Option<Content>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Queued<'a> {
    r#type: &'a str,
    prompt: Option<&'a RawValue>,
}

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Prompt,
    /// A slash command, which is a prompt only if the model answers it.
    Command,
    LocalOutput,
    /// With the key of the reply that the line is a piece of.
    Reply(u64),
    Nothing,
}

#[derive(Clone, Copy)]
enum Parent {
    Root,
    Node(usize),
    /// Not seen yet when the line was read.
    Uuid(u64),
    PreviousLine,
    /// The line has no uuid, so nothing points to it. It counts if the line before it does.
    Aside,
}

struct Node {
    parent: Parent,
    meaning: Meaning,
    at: Option<i64>,
    parts: Box<[Part<Body>]>,
}

#[derive(Default)]
struct Tree {
    nodes: Vec<Node>,
    by_uuid: ByKey<usize>,
    /// The last line that anyone said.
    leaf: Option<usize>,
    has_links: bool,
    has_sidechain: bool,
    /// The node and part of each tool call that has no result yet.
    calls: ByKey<(usize, usize)>,
    folder: Option<String>,
    custom_title: Option<String>,
    ai_title: Option<String>,
    /// Each with the uuid that it is about, which may belong to another file.
    summaries: Vec<(u64, String)>,
}

pub fn survey(lines: &mut Lines) -> std::io::Result<Survey> {
    let mut tree = Tree::default();
    lines.each_batch(|batch| {
        let parsed = base::threads::map(batch, LINES_PER_THREAD, Parsed::of);
        batch.iter().zip(parsed).map(|(line, parsed)| tree.add(line, parsed)).collect()
    })?;
    let summary = tree.summaries.drain(..).rfind(|(leaf, _)| tree.by_uuid.contains_key(leaf));
    Ok(Survey {
        title: tree.custom_title.take().or(tree.ai_title.take()).or(summary.map(|(_, summary)| summary)),
        folder: tree.folder.take(),
        is_subagent: tree.has_sidechain && tree.leaf.is_none(),
        messages: tree.messages(),
    })
}

impl Tree {
    fn add(&mut self, line: &Line, parsed: Option<Parsed>) -> Result<(), Skip> {
        match parsed.ok_or(Skip::Unreadable)? {
            Parsed::WithBlocks(entry) => self.add_entry(line, entry, |read| Ok(read.unwrap_or_default())),
            Parsed::Other(entry) => self.add_entry(line, entry, blocks),
        }
    }

    fn add_entry<'a, C>(
        &mut self,
        line: &Line,
        mut entry: Entry<'a, C>,
        as_blocks: impl FnOnce(Option<C>) -> Result<Vec<Block<'a>>, Skip>,
    ) -> Result<(), Skip> {
        if entry.is_sidechain == Some(true) {
            self.has_sidechain = true;
            return Ok(());
        }
        self.note_facts(&entry);
        let queued = entry.attachment.as_ref().filter(|queued| queued.r#type == "queued_command");
        let said = entry.message.as_mut().and_then(|said| said.content.take());
        let content = queued.map_or_else(|| as_blocks(said), |queued| blocks(queued.prompt))?;
        let is_said = matches!(entry.r#type, "user" | "assistant") || queued.is_some();
        let (meaning, parts) = match entry.r#type {
            "assistant" => self.reply(line, &entry, &content),
            _ if !is_said || entry.is_meta == Some(true) || entry.is_compact_summary == Some(true) => {
                (Meaning::Nothing, Vec::new())
            }
            _ => prompt(line, &content),
        };
        let node = Node { parent: self.parent_of(&entry), meaning, at: time(entry.timestamp), parts: parts.into() };
        let uuid = entry.uuid.map(key);
        let earlier = uuid.and_then(|uuid| self.by_uuid.get(&uuid)).map(|&at| &self.nodes[at]);
        let is_repeat = earlier.is_some_and(|earlier| (earlier.at, earlier.meaning) == (node.at, node.meaning));
        if !is_repeat && (is_said || uuid.is_some()) {
            let index = self.nodes.len();
            self.leaf = if is_said { Some(index) } else { self.leaf };
            self.by_uuid.extend(uuid.map(|uuid| (uuid, index)));
            self.nodes.push(node);
            self.pair_tools(line, &content, index);
        }
        if is_said || BOOKKEEPING.contains(&entry.r#type) { Ok(()) } else { Err(Skip::Unknown) }
    }

    fn note_facts<C>(&mut self, entry: &Entry<C>) {
        self.folder = self.folder.take().or_else(|| string(entry.cwd));
        self.custom_title = string(entry.custom_title).or(self.custom_title.take());
        self.ai_title = string(entry.ai_title).or(self.ai_title.take());
        self.summaries.extend(entry.leaf_uuid.map(key).zip(string(entry.summary)));
        self.has_links |= entry.parent_uuid.is_some();
    }

    fn parent_of<C>(&self, entry: &Entry<C>) -> Parent {
        let is_compaction = entry.subtype == Some("compact_boundary") || entry.is_compact_summary == Some(true);
        let goes_on = is_compaction || entry.r#type == "assistant";
        match entry.parent_uuid.or(entry.logical_parent_uuid).map(key) {
            _ if entry.uuid.is_none() => Parent::Aside,
            Some(uuid) => self.by_uuid.get(&uuid).map_or(Parent::Uuid(uuid), |&at| Parent::Node(at)),
            None if goes_on => Parent::PreviousLine,
            None => Parent::Root,
        }
    }

    fn reply<C>(&self, line: &Line, entry: &Entry<C>, content: &[Block]) -> (Meaning, Vec<Part<Body>>) {
        let said = entry.message.as_ref();
        let is_made_up = said.and_then(|said| said.model).is_some_and(|model| model.get() == "\"<synthetic>\"");
        if is_made_up || entry.is_api_error_message == Some(true) {
            return (Meaning::Nothing, Vec::new());
        }
        let id = said.and_then(|said| said.id).or(entry.uuid).map_or_else(|| key(self.nodes.len()), key);
        let mut parts = Vec::with_capacity(content.len());
        parts.extend(content.iter().filter_map(|block| block.part(line)));
        (Meaning::Reply(id), parts)
    }

    /// Results of parallel calls hang off the path, so they are matched by id wherever they stand.
    fn pair_tools(&mut self, line: &Line, content: &[Block], node: usize) {
        let ids = content.iter().filter(|block| block.r#type == "tool_use").map(|block| block.id);
        let tools = self.nodes[node].parts.iter().enumerate().filter(|(_, part)| matches!(part, Part::Tool(_)));
        self.calls.extend(ids.zip(tools).filter_map(|(id, (part, _))| Some((key(id?), (node, part)))));
        for block in content {
            let Some((node, part)) = block.tool_use_id.and_then(|id| self.calls.remove(&key(id))) else { continue };
            if let Part::Tool(tool) = &mut self.nodes[node].parts[part] {
                tool.result = Some(block.content.map_or_else(|| String::new().into(), |result| line.body(result)));
                tool.is_error = block.is_error == Some(true);
            }
        }
    }

    /// Which lines belong to the conversation as it ended.
    fn living(&self) -> Vec<bool> {
        let mut living = vec![!self.has_links; self.nodes.len()];
        let mut next = self.leaf;
        while let Some(at) = next.filter(|&at| !living[at]) {
            living[at] = true;
            next = match self.nodes[at].parent {
                Parent::Root => None,
                Parent::Node(parent) => Some(parent),
                Parent::Uuid(uuid) => {
                    let later = self.by_uuid.get(&uuid).copied().filter(|&parent| !living[parent]);
                    later.or(at.checked_sub(1))
                }
                Parent::PreviousLine | Parent::Aside => at.checked_sub(1),
            };
        }
        let reply_of = |node: &Node| if let Meaning::Reply(id) = node.meaning { Some(id) } else { None };
        let on_path = self.nodes.iter().zip(&living).filter(|(_, is_living)| **is_living);
        let replies: ByKey<()> = on_path.filter_map(|(node, _)| Some((reply_of(node)?, ()))).collect();
        // iFlow hangs every reply of a turn on its prompt. A rewind, in contrast, always brings a new prompt.
        let mut prompt = None;
        for (at, node) in self.nodes.iter().enumerate() {
            prompt = if node.meaning == Meaning::Prompt { living[at].then_some(at) } else { prompt };
            let has_result = node.parts.iter().any(|part| matches!(part, Part::Tool(tool) if tool.result.is_some()));
            living[at] |= has_result && matches!(node.parent, Parent::Node(parent) if Some(parent) == prompt);
            let follows = matches!(node.parent, Parent::Aside) && (at == 0 || living[at - 1]);
            living[at] |= follows || reply_of(node).is_some_and(|id| replies.contains_key(&id));
        }
        living
    }

    fn messages(self) -> Vec<Message<Body>> {
        let living = self.living();
        drop(self.by_uuid);
        let mut messages: Vec<Message<Body>> = Vec::new();
        let (mut command, mut last_reply) = (None, None);
        for (node, _) in self.nodes.into_iter().zip(living).filter(|(_, is_living)| *is_living) {
            let mut message = Message { role: Speaker::User, at: node.at, parts: node.parts.into() };
            match node.meaning {
                Meaning::Nothing => {}
                Meaning::Command => command = Some(message),
                Meaning::LocalOutput => command = None,
                Meaning::Prompt => {
                    (command, last_reply) = (None, None);
                    messages.push(message);
                }
                Meaning::Reply(_) if message.parts.is_empty() => {}
                Meaning::Reply(id) => match messages.last_mut() {
                    Some(last) if last_reply == Some(id) && command.is_none() => last.parts.append(&mut message.parts),
                    _ => {
                        last_reply = Some(id);
                        messages.extend(command.take());
                        messages.push(Message { role: Speaker::Assistant, ..message });
                    }
                },
            }
        }
        messages
    }
}

fn prompt(line: &Line, content: &[Block]) -> (Meaning, Vec<Part<Body>>) {
    let (mut meaning, mut parts) = (Meaning::Prompt, Vec::with_capacity(content.len()));
    for block in content {
        parts.extend(block.attachment());
        if let Some(raw) = block.text.filter(|raw| is_plain(raw)) {
            parts.push(Part::Text { text: line.body(raw) });
            continue;
        }
        let Some((raw, whole)) = block.text.zip(string(block.text)) else { continue };
        let stripped = without(&whole, INJECTED);
        let typed = stripped.as_deref().unwrap_or(&whole).trim();
        if let Some(name) = typed.starts_with("<command-").then(|| inside(typed, "command-name")).flatten() {
            let command = format!("/{} {}", name.trim_start_matches('/'), inside(typed, "command-args").unwrap_or(""));
            parts.push(Part::Text { text: command.trim_end().to_owned().into() });
            meaning = Meaning::Command;
        } else if !typed.is_empty() && !typed.starts_with("[Request interrupted") {
            parts.push(Part::Text { text: stripped.map_or_else(|| line.body(raw), Body::from) });
        } else if whole.trim_start().starts_with("<local-command-std") {
            meaning = Meaning::LocalOutput;
        }
    }
    (if meaning == Meaning::Prompt && parts.is_empty() { Meaning::Nothing } else { meaning }, parts)
}

/// Whether it is a string that opens with a word and has no tag, which shows without decoding it.
fn is_plain(raw: &RawValue) -> bool {
    let Some(text) = raw.get().strip_prefix('"').filter(|text| text.starts_with(char::is_alphanumeric)) else {
        return false;
    };
    memchr::memchr2_iter(b'<', b'\\', text.as_bytes())
        .all(|at| text[at..].starts_with('\\') && !text[at..].starts_with("\\u003"))
}

/// Claude Code adds instructions for its own model to what a tool returned.
pub fn drop_reminders(part: &mut Part) {
    if let Part::Tool(tool) = part {
        tool.result = tool.result.take().map(|result| without(&result, &["system-reminder"]).unwrap_or(result));
    }
}
