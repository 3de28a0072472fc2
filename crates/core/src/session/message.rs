//! What was said in a conversation, whichever program wrote it down.

use base::text::without_colours;

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    User,
    Assistant,
}

/// `T` is the text itself or, in a transcript that was only surveyed, its place in the file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message<T = String> {
    pub role: Speaker,
    /// Milliseconds since 1970.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<i64>,
    pub parts: Vec<Part<T>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Part<T = String> {
    Text { text: T },
    Reasoning { text: T },
    Attachment { name: T },
    Tool(Box<ToolUse<T>>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolUse<T = String> {
    pub name: String,
    pub arguments: T,
    /// `None` if none was recorded.
    pub result: Option<T>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
}

/// How much of a conversation is taken. Each level includes those before it.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "SessionDetail")]
pub enum Detail {
    Text,
    /// Tool calls, their results and the names of attachments.
    Tools,
    #[default]
    Reasoning,
}

impl<T> Part<T> {
    pub fn tool(name: impl Into<String>, arguments: T) -> Self {
        Self::Tool(Box::new(ToolUse { name: name.into(), arguments, result: None, is_error: false }))
    }

    pub fn detail(&self) -> Detail {
        match self {
            Self::Text { .. } => Detail::Text,
            Self::Attachment { .. } | Self::Tool(_) => Detail::Tools,
            Self::Reasoning { .. } => Detail::Reasoning,
        }
    }

    pub fn try_map<U>(&self, mut convert: impl FnMut(&T) -> Result<U>) -> Result<Part<U>> {
        Ok(match self {
            Self::Text { text } => Part::Text { text: convert(text)? },
            Self::Reasoning { text } => Part::Reasoning { text: convert(text)? },
            Self::Attachment { name } => Part::Attachment { name: convert(name)? },
            Self::Tool(tool) => Part::Tool(Box::new(ToolUse {
                name: tool.name.clone(),
                arguments: convert(&tool.arguments)?,
                result: tool.result.as_ref().map(convert).transpose()?,
                is_error: tool.is_error,
            })),
        })
    }
}

impl Message {
    /// What the speaker said, without tools and reasoning.
    pub fn text(&self) -> String {
        let texts = self.parts.iter().filter_map(|part| match part {
            Part::Text { text } => Some(text.as_str()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join("\n\n")
    }
}

/// A title made of the first words of `text`.
pub fn headline(text: &str) -> Option<String> {
    const MAX_BYTES: usize = 77;
    let plain = without_colours(text);
    let start = plain.trim_start();
    let words = start[..start.floor_char_boundary(4 * MAX_BYTES)].split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let shown = &line[..line.floor_char_boundary(MAX_BYTES)];
    (!line.is_empty()).then(|| format!("{shown}{}", if shown.len() < line.len() { "…" } else { "" }))
}

/// Shortens `text` to about `max_bytes`, and says so in it. Returns whether it had to.
pub fn cut(text: &mut String, max_bytes: usize) -> bool {
    let end = text.floor_char_boundary(max_bytes);
    let count = text[end..].chars().count();
    if count > 0 {
        text.truncate(end);
        *text += &text!("\n[… {count} more characters were cut]", "\n[……此处截去 {count} 个字符]").to_string();
    }
    count > 0
}
