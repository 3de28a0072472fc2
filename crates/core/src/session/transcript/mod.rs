//! Conversations as other programs save them.
//!
//! Reading one surveys the file: it decides which messages count and notes where their text lies. The text is
//! fetched a message at a time, so a transcript of any size takes little memory.

mod blocks;
mod claude;
mod codex;
mod cursor;
mod lines;
pub mod own;
mod plain;
mod source;
#[cfg(test)]
mod tests;

use std::io::BufRead;

use lines::Lines;
use serde::de::IgnoredAny;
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
    /// `None` if the content is no transcript. One that has nothing to import is an error.
    pub fn read(source: Source) -> Result<Option<Self>> {
        let Some((source, format, survey, skipped)) = survey(source)? else { return Ok(None) };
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
        Ok(Some(transcript))
    }

    /// As [`Transcript::read`], for a file that the user named as a transcript.
    pub fn require(source: Source) -> Result<Self> {
        Self::read(source)?.ok_or_else(|| {
            error!(
                TranscriptUnknown,
                "This is not a transcript of Claude Code, Codex, Cursor or Toolroom. Plain text needs lines that \
                 start with \"User:\" and \"Assistant:\".",
                "这不是 Claude Code、Codex、Cursor 或 Toolroom 的对话记录。纯文本需要有以“用户：”和“助手：”开头的行。"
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

/// Also returns the source that the survey's places refer to.
fn survey(mut source: Source) -> Result<Option<(Source, TranscriptFormat, Survey, Skipped)>> {
    let mut format = recognise(source.stream()?, &source)?;
    if format.is_none() {
        let Some(text) = source.text()? else { return Ok(None) };
        format = recognise(text.as_bytes(), &source)?;
        if format.is_none() {
            let found = plain::survey(&text);
            return Ok(found.map(|(format, survey, skipped)| (source, format, survey, skipped)));
        }
        source = Source::Bytes(text.into_bytes().into());
    }
    let Some((format, read)) = format else { return Ok(None) };
    let mut lines = Lines::new(source.stream()?);
    let survey = read(&mut lines).map_err(|cause| source.failure(cause))?;
    let skipped = lines.skipped;
    drop(lines);
    Ok(Some((source, format, survey, skipped)))
}

type Reader = fn(&mut Lines) -> std::io::Result<Survey>;

/// Tells the formats of JSON lines apart.
fn recognise<'a>(stream: impl BufRead + 'a, source: &Source) -> Result<Option<(TranscriptFormat, Reader)>> {
    #[derive(Deserialize)]
    struct Keys {
        r#type: Option<String>,
        role: Option<String>,
        message: Option<IgnoredAny>,
        payload: Option<IgnoredAny>,
        content: Option<IgnoredAny>,
        record_type: Option<IgnoredAny>,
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
            _ => continue,
        }));
    }
    Ok(None)
}
