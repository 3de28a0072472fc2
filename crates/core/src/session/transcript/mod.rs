//! Conversations as other programs save them.
//!
//! Reading one surveys the file: it decides which messages count and notes where their text lies. The text is
//! fetched a message at a time, so a transcript of any size takes little memory.

mod blocks;
mod claude;
mod codex;
mod cursor;
mod exports;
mod lines;
pub mod own;
mod plain;
mod source;
#[cfg(test)]
mod tests;

use std::io::BufRead;

use lines::Lines;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use source::Body;

use super::message::{Detail, Message, Speaker, cut, headline};
use crate::prelude::*;

pub use lines::Skipped;
pub use source::{MAX_FILE_BYTES, Source};

/// How many lines may pass before one gives the format away.
const LINES_TO_RECOGNISE: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum TranscriptFormat {
    ClaudeCode,
    Codex,
    Cursor,
    CursorMarkdown,
    Chatgpt,
    ClaudeWeb,
    Deepseek,
    Gemini,
    Opencode,
    Text,
    Toolroom,
}

pub struct Transcript {
    pub format: TranscriptFormat,
    /// Its own title or, failing that, its first words.
    pub title: String,
    /// Where it was held, perhaps on another machine.
    pub folder: Option<String>,
    pub skipped: Skipped,
    pub source: Source,
    outline: Vec<Message<Body>>,
}

/// What the reader of one format finds.
#[derive(Default)]
struct Survey {
    title: Option<String>,
    folder: Option<String>,
    messages: Vec<Message<Body>>,
    is_subagent: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TranscriptPreview {
    pub format: TranscriptFormat,
    pub title: String,
    pub folder: Option<String>,
    pub user_turns: usize,
    pub messages: Vec<SpokenText>,
    /// `messages` holds only the beginning.
    pub is_cut: bool,
    pub skipped: Skipped,
}

#[derive(Debug, PartialEq, Serialize, TS)]
pub struct SpokenText {
    pub role: Speaker,
    pub text: String,
}

impl Transcript {
    /// Empty if the content is no transcript. One that has nothing to import is an error, unless it is among others.
    pub fn read(source: Source) -> Result<Vec<Self>> {
        let head = source.head(64 << 10)?;
        refuse_unread_format(&head)?;
        let exported =
            if exports::may_begin(&base::text::decode(&head)) { Self::exported(&source)? } else { Vec::new() };
        if !exported.is_empty() {
            return Ok(exported);
        }
        Ok(Vec::from_iter(survey(source)?))
    }

    fn exported(source: &Source) -> Result<Vec<Self>> {
        // Lines of JSON are streamed instead, however long they go on.
        let mut values = serde_json::Deserializer::from_reader(source.stream()?).into_iter::<IgnoredAny>();
        if values.next().is_some_and(|first| first.is_ok()) && values.next().is_some() {
            return Ok(Vec::new());
        }
        let too_large = || source.failure(std::io::ErrorKind::FileTooLarge.into());
        let mut text = source.text(source::MAX_UNPACKED_BYTES)?.ok_or_else(too_large)?.into();
        base::text::json::mend_surrogates(&mut text);
        let conversations = serde_json::from_str::<Vec<&RawValue>>(&text)
            .map_or_else(|_| vec![&*text], |all| all.into_iter().map(RawValue::get).collect());
        let surveys = conversations.into_iter().filter_map(|json| exports::survey(&serde_json::from_str(json).ok()?));
        let (read, failed): (Vec<_>, Vec<_>) = surveys
            .map(|(format, survey, skipped)| Self::of(source.clone(), format, survey, skipped))
            .partition(Result::is_ok);
        if read.is_empty() { failed } else { read }.into_iter().collect()
    }

    fn of(source: Source, format: TranscriptFormat, survey: Survey, skipped: Skipped) -> Result<Self> {
        if survey.is_subagent {
            fail!(
                TranscriptSubagent,
                "This is a subagent's part of a conversation. Import the conversation that started it.",
                "这是子代理的对话片段。请导入发起它的那段对话。"
            );
        }
        if !survey.messages.iter().any(|message| message.role == Speaker::User) {
            let problem = skipped.problem().map(|problem| format!(" {problem}")).unwrap_or_default();
            fail!(
                TranscriptEmpty,
                "This transcript holds no message from a user.{problem}",
                "这份对话记录中没有用户消息。{problem}"
            );
        }
        let Survey { title, folder, messages: outline, .. } = survey;
        let mut transcript = Self { format, title: String::new(), folder, skipped, source, outline };
        let title = match title.as_deref().and_then(headline) {
            Some(title) => Some(title),
            None => transcript.first_words()?,
        };
        transcript.title = title.unwrap_or_else(|| text!("Untitled", "未命名").to_string());
        Ok(transcript)
    }

    /// As [`Transcript::read`], for a file that the user named as a transcript.
    pub fn require(source: Source) -> Result<Vec<Self>> {
        Some(Self::read(source)?).filter(|all| !all.is_empty()).ok_or_else(|| {
            error!(
                TranscriptUnknown,
                "This is not a transcript of Claude, Codex, Cursor, Gemini CLI, OpenCode, DeepSeek, ChatGPT or Toolroom. \
                 Plain text needs lines that start with \"User:\" and \"Assistant:\".",
                "这不是 Claude、Codex、Cursor、Gemini CLI、OpenCode、DeepSeek、ChatGPT 或 Toolroom 的对话记录。纯文本需要有以“用户：”和“助手：”开头的行。"
            )
        })
    }

    pub fn user_turns(&self) -> usize {
        self.outline.iter().filter(|message| message.role == Speaker::User).count()
    }

    pub fn message_count(&self) -> usize {
        self.outline.len()
    }

    pub fn started_at(&self) -> Option<i64> {
        self.outline.iter().find_map(|message| message.at)
    }

    /// The messages that have something to show at this level of detail.
    pub fn messages(&self, detail: Detail) -> Result<impl Iterator<Item = Result<Message>>> {
        let mut bodies = self.source.bodies()?;
        let shown = self.outline.iter().filter(move |message| message.parts.iter().any(|part| part.detail() <= detail));
        Ok(shown.map(move |message| {
            let parts = message.parts.iter().filter(|part| part.detail() <= detail);
            let mut parts = parts.map(|part| part.try_map(|body| bodies.load(body))).collect::<Result<Vec<_>>>()?;
            if self.format == TranscriptFormat::ClaudeCode {
                parts.iter_mut().for_each(claude::drop_reminders);
            }
            Ok(Message { role: message.role, at: message.at, parts })
        }))
    }

    /// The text of the first messages, up to about `max_bytes`.
    pub fn preview(&self, max_bytes: usize) -> Result<TranscriptPreview> {
        const BYTES_AROUND_A_MESSAGE: usize = 32;
        let (mut messages, mut room, mut is_cut) = (Vec::new(), max_bytes, false);
        for message in self.messages(Detail::Text)? {
            if room == 0 {
                is_cut = true;
                break;
            }
            let message = message?;
            let mut text = message.text();
            is_cut = cut(&mut text, room);
            room = room.saturating_sub(text.len() + BYTES_AROUND_A_MESSAGE);
            messages.push(SpokenText { role: message.role, text });
        }
        let (format, title, folder, skipped) = (self.format, self.title.clone(), self.folder.clone(), self.skipped);
        Ok(TranscriptPreview { format, title, folder, user_turns: self.user_turns(), messages, is_cut, skipped })
    }

    fn first_words(&self) -> Result<Option<String>> {
        let is_prompt = |message: &Result<Message>| !matches!(message, Ok(said) if said.role != Speaker::User);
        let first = self.messages(Detail::Text)?.find(is_prompt).transpose()?;
        Ok(first.and_then(|message| headline(&message.text())))
    }
}

fn refuse_unread_format(head: &[u8]) -> Result<()> {
    let has = |mark: &str| memchr::memmem::find(head, mark.as_bytes()).is_some();
    let name = match () {
        () if head.starts_with(b"SQLite format 3\0") && has("ItemTable") => "Cursor / VS Code (state.vscdb)",
        () if head.starts_with(b"SQLite format 3\0") => "SQLite (opencode.db)",
        () if head.starts_with(b"{") && has("\"requesterUsername\"") => "GitHub Copilot Chat",
        () if head.starts_with(b"{\"type\":\"session.start\"") => "Copilot CLI",
        () if head.trim_ascii_start().starts_with(b"# aider chat started") => "Aider",
        () => return Ok(()),
    };
    fail!(
        TranscriptUnknown,
        "This is in the format of {name}, which Toolroom does not read. Export the conversation from that program as JSON or Markdown.",
        "这是 {name} 的格式，Toolroom 无法读取。请在该程序中把对话导出为 JSON 或 Markdown。"
    )
}

/// Reads lines of JSON, or plain text.
fn survey(mut source: Source) -> Result<Option<Transcript>> {
    let mut format = recognise(source.stream()?, &source)?;
    if format.is_none() {
        let Some(text) = source.text(source::MAX_TEXT_BYTES)? else { return Ok(None) };
        format = recognise(text.as_bytes(), &source)?;
        if format.is_none() {
            let found = plain::survey(&text);
            return found.map(|(format, survey, skipped)| Transcript::of(source, format, survey, skipped)).transpose();
        }
        source = Source::Bytes(text.into_bytes().into());
    }
    let Some((format, read)) = format else { return Ok(None) };
    let mut lines = Lines::new(source.stream()?);
    let survey = read(&mut lines).map_err(|cause| source.failure(cause))?;
    let skipped = lines.skipped;
    drop(lines);
    Transcript::of(source, format, survey, skipped).map(Some)
}

type Reader = fn(&mut Lines) -> std::io::Result<Survey>;

/// Tells the formats of JSON lines apart.
fn recognise<'a>(stream: impl BufRead + Send + 'a, source: &Source) -> Result<Option<(TranscriptFormat, Reader)>> {
    #[derive(Deserialize)]
    struct Keys {
        r#type: Option<String>,
        role: Option<String>,
        message: Option<IgnoredAny>,
        payload: Option<IgnoredAny>,
        content: Option<IgnoredAny>,
        record_type: Option<IgnoredAny>,
        #[serde(rename = "projectHash")]
        project_hash: Option<IgnoredAny>,
    }
    let mut lines = Lines::new(Box::new(stream));
    let mut torn = 0;
    for seen in 0..LINES_TO_RECOGNISE {
        let Some(line) = lines.next().map_err(|cause| source.failure(cause))? else { break };
        let Some(keys) = line.parse::<Keys>() else {
            torn += 1;
            // Prose may quote a transcript's lines, but does not begin with them.
            if seen == 1 && torn == 2 {
                break;
            }
            continue;
        };
        return Ok(Some(match (keys.r#type.as_deref(), keys.role.as_deref()) {
            (Some(own::HEADER_TYPE), _) => (TranscriptFormat::Toolroom, own::survey),
            (Some("user" | "assistant"), _) if keys.message.is_some() => (TranscriptFormat::ClaudeCode, claude::survey),
            (_, Some("user" | "assistant")) if keys.message.is_some() => (TranscriptFormat::Cursor, cursor::survey),
            (Some("session_meta" | "response_item" | "event_msg"), _) if keys.payload.is_some() => {
                (TranscriptFormat::Codex, codex::survey)
            }
            (Some("message"), Some(_)) if keys.content.is_some() => (TranscriptFormat::Codex, codex::survey),
            _ if keys.record_type.is_some() => (TranscriptFormat::Codex, codex::survey),
            _ if keys.project_hash.is_some() => (TranscriptFormat::Gemini, exports::gemini_lines),
            _ => continue,
        }));
    }
    Ok(None)
}
