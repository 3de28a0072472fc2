//! Reading a log of any format version, from any point at which an earlier reading stopped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use base::text::json::mend_surrogates;
use serde_json::value::RawValue;
use zstd::zstd_safe::DCtx;

use crate::prelude::*;
use crate::session::message::{Detail, Message, Part, Speaker};

const MAX_FRAME_BYTES: u64 = 1024 * 1024 * 1024;

pub enum Event {
    Header(Header),
    Title(String),
    /// With the id of each tool call in it.
    Said(Message, Vec<String>),
    Result {
        call: String,
        text: String,
        is_error: bool,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub id: String,
    pub created_at: i64,
    pub cwd: Option<PathBuf>,
    pub parent_session: Option<String>,
    pub origin: Option<String>,
}

pub struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    /// `None` for a log that is not compressed.
    context: Option<DCtx<'static>>,
    detail: Detail,
    /// The end of the last batch that was whole.
    pub position: u64,
    /// How many lines or frames could not be read.
    pub damaged: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    r#type: &'a str,
    time: Option<f64>,
    data: Option<&'a RawValue>,
    surface_op: Option<&'a RawValue>,
}

/// An event's data, a message or a block: their keys do not clash.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Data {
    r#type: String,
    message: Option<Box<Data>>,
    source: Option<Box<Data>>,
    attachment: Option<Box<Data>>,
    content: Vec<Data>,
    kind: String,
    title: String,
    text: String,
    id: String,
    call_id: String,
    name: Option<String>,
    arguments: String,
    is_error: bool,
}

impl Reader {
    pub fn open(path: &Path, position: u64, detail: Detail) -> Result<Self> {
        let mut file = BufReader::with_capacity(64 * 1024, File::open(path).at(path)?);
        file.seek(SeekFrom::Start(position)).at(path)?;
        let context = path.extension().is_some_and(|ending| ending == "zstd").then(DCtx::create);
        Ok(Self { path: path.to_owned(), file, context, detail, position, damaged: 0 })
    }

    /// The events of the next frame, or of the next line of a plain log. `None` at the end of what is whole.
    pub fn batch(&mut self) -> Result<Option<Vec<Event>>> {
        let mut bytes = Vec::new();
        match self.fill(&mut bytes) {
            Ok(true) => {}
            Ok(false) => return Ok(None),
            // The host is still writing this frame, or was killed while it did.
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
            Err(cause) if cause.raw_os_error().is_some() => return Err(cause).at(&self.path),
            Err(_) => {
                self.damaged += 1;
                return Ok(None);
            }
        }
        self.position = self.file.stream_position().at(&self.path)?;
        let mut text = String::from_utf8_lossy(&bytes);
        mend_surrogates(&mut text);
        let mut events = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty()) {
            match event(line, self.detail) {
                Ok(event) => events.extend(event),
                Err(_) => self.damaged += 1,
            }
        }
        Ok(Some(events))
    }

    /// Hands over each message with its tools' results, until `take` returns `false`.
    pub fn messages(&mut self, mut take: impl FnMut(Message) -> Result<bool>) -> Result<()> {
        let mut waiting: Option<(Message, Vec<String>)> = None;
        while let Some(events) = self.batch()? {
            for event in events {
                match (event, &mut waiting) {
                    (Event::Said(message, calls), _) => {
                        if let Some((whole, _)) = waiting.replace((message, calls))
                            && !take(whole)?
                        {
                            return Ok(());
                        }
                    }
                    (Event::Result { call, text, is_error }, Some((message, calls))) => {
                        let tools = message.parts.iter_mut().filter(|part| matches!(part, Part::Tool(_)));
                        if let Some((Part::Tool(tool), _)) = tools.zip(calls).find(|(_, id)| **id == call) {
                            (tool.result, tool.is_error) = (Some(text), is_error);
                        }
                    }
                    _ => {}
                }
            }
        }
        waiting.map_or(Ok(()), |(last, _)| take(last).map(drop))
    }

    fn fill(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        let Some(context) = &mut self.context else {
            return self.file.read_until(b'\n', bytes).map(|_| bytes.ends_with(b"\n"));
        };
        if self.file.fill_buf()?.is_empty() {
            return Ok(false);
        }
        let frame = zstd::Decoder::with_context(&mut self.file, context).single_frame();
        match frame.take(MAX_FRAME_BYTES).read_to_end(bytes)? as u64 {
            MAX_FRAME_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
            _ => Ok(true),
        }
    }
}

fn event(line: &str, detail: Detail) -> serde_json::Result<Option<Event>> {
    let envelope: Envelope = serde_json::from_str(line)?;
    let data = || serde_json::from_str::<Data>(envelope.data.map_or("null", RawValue::get));
    let message = || data().map(|data| *data.message.unwrap_or_default());
    let said = |role, message: Data| {
        let calls = message.content.iter().filter(|block| block.r#type == "tool-call");
        let calls = calls.map(|block| block.id.clone()).collect();
        let parts: Vec<_> =
            message.content.into_iter().filter_map(part).filter(|part| part.detail() <= detail).collect();
        let at = envelope.time.map(|time| time as i64);
        (!parts.is_empty()).then_some(Event::Said(Message { role, at, parts }, calls))
    };
    // What replaces earlier messages, as a compaction's summary does, is for the model: the originals are shown.
    let is_replacement = envelope.surface_op.is_some_and(|op| op.get() != "\"append\"");
    Ok(match envelope.r#type {
        _ if is_replacement => None,
        "session" => Some(Event::Header(serde_json::from_str(line)?)),
        "session/title" => Some(Event::Title(data()?.title)),
        "user/message" => {
            // Typed by a person, sent through a messenger, or written by the agent that delegated.
            let is_spoken = |source: &Data| matches!(&*source.kind, "user" | "im" | "agent-message");
            let is_typed = |message: &Data| message.source.as_deref().is_some_and(is_spoken);
            Some(data()?).filter(is_typed).and_then(|message| said(Speaker::User, message))
        }
        "assistant/message" => said(Speaker::Assistant, message()?),
        "tool/result" if detail >= Detail::Tools => {
            let mut message = message()?;
            let call = message.source.take().unwrap_or_default().call_id;
            // Format 0 wraps the result in a block.
            let result = message.content.pop_if(|block| block.r#type == "tool-result").unwrap_or(message);
            let texts = result.content.into_iter().filter_map(|block| match part(block)? {
                Part::Text { text } => Some(text),
                Part::Attachment { name } => Some(format!("[{name}]")),
                _ => None,
            });
            Some(Event::Result { call, text: texts.collect::<Vec<_>>().join("\n"), is_error: result.is_error })
        }
        _ => None,
    })
}

fn part(block: Data) -> Option<Part> {
    match block.r#type.as_str() {
        "text" if !block.text.is_empty() => Some(Part::Text { text: block.text }),
        "reasoning" if !block.text.is_empty() => Some(Part::Reasoning { text: block.text }),
        "tool-call" => Some(Part::tool(block.name?, block.arguments)),
        _ => Some(Part::Attachment { name: block.attachment?.name.unwrap_or(block.r#type) }),
    }
}
