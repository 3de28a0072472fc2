//! The `content` of a message, which all of these programs write as a string or as a list of typed blocks.

use std::hash::{BuildHasher, Hash};

use serde_json::value::RawValue;

use super::lines::{Line, Skip};
use super::source::Body;
use crate::prelude::*;
use crate::session::message::Part;

/// Long values stay unparsed: most are never needed.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block<'a> {
    pub r#type: &'a str,
    pub text: Option<&'a RawValue>,
    pub thinking: Option<&'a RawValue>,
    pub id: Option<&'a str>,
    pub name: Option<&'a RawValue>,
    pub title: Option<&'a RawValue>,
    pub input: Option<&'a RawValue>,
    pub tool_use_id: Option<&'a str>,
    pub content: Option<&'a RawValue>,
    pub is_error: Option<bool>,
}

pub fn blocks(content: Option<&RawValue>) -> Result<Vec<Block<'_>>, Skip> {
    match content {
        None => Ok(Vec::new()),
        Some(text) if is_string(text) => Ok(vec![Block { r#type: "text", text: Some(text), ..Block::default() }]),
        Some(list) => serde_json::from_str(list.get()).map_err(|_| Skip::Unreadable),
    }
}

impl Block<'_> {
    /// The block as a part of a reply.
    pub fn part(&self, line: &Line) -> Option<Part<Body>> {
        let filled = |value: Option<&RawValue>| value.filter(|text| text.get() != "\"\"").map(|text| line.body(text));
        match self.r#type {
            "thinking" => Some(Part::Reasoning { text: filled(self.thinking)? }),
            "tool_use" => {
                let arguments = filled(self.input).unwrap_or_else(|| String::from("{}").into());
                Some(Part::tool(string(self.name)?, arguments))
            }
            _ => self.attachment().or_else(|| Some(Part::Text { text: filled(self.text)? })),
        }
    }

    pub fn attachment(&self) -> Option<Part<Body>> {
        Some(Part::Attachment { name: self.attachment_name()?.into() })
    }

    fn attachment_name(&self) -> Option<String> {
        let kind = ["image", "document", "file"].into_iter().find(|kind| self.r#type.ends_with(kind))?;
        Some(string(self.title.or(self.name)).unwrap_or_else(|| kind.to_owned()))
    }
}

/// A string as it is, blocks as their text, and anything else as JSON.
pub fn text_of(value: &RawValue) -> String {
    let text = |block: Block| string(block.text).or_else(|| Some(format!("[{}]", block.attachment_name()?)));
    let texts = blocks(Some(value)).ok().and_then(|blocks| blocks.into_iter().map(text).collect::<Option<Vec<_>>>());
    match texts {
        Some(mut texts) if texts.len() == 1 => texts.remove(0),
        Some(texts) => texts.join("\n"),
        None => value.get().to_owned(),
    }
}

pub fn string(value: Option<&RawValue>) -> Option<String> {
    serde_json::from_str(value.filter(|value| is_string(value))?.get()).ok()
}

fn is_string(value: &RawValue) -> bool {
    value.get().starts_with('"')
}

/// An RFC 3339 time in milliseconds.
pub fn time(value: Option<&RawValue>) -> Option<i64> {
    Some(value?.get().strip_prefix('"')?.strip_suffix('"')?.parse::<jiff::Timestamp>().ok()?.as_millisecond())
}

/// Stands in for an id, of which a long transcript has too many to keep.
pub fn key(id: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(id)
}

/// Looked up several times for each line, where the standard hasher is slow.
pub type ByKey<T> = HashMap<u64, T, foldhash::fast::RandomState>;

/// What stands between `<tag>` and `</tag>`.
pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    Some(text.split_once(&format!("<{tag}>"))?.1.rsplit_once(&format!("</{tag}>"))?.0.trim())
}

/// `text` without the elements of these tags, or `None` if it has none. One in the middle of a line was typed.
pub fn without(text: &str, tags: &[&str]) -> Option<String> {
    let (mut kept, mut copied, mut seen) = (String::new(), 0, 0);
    let mut unclosed = Vec::new();
    for start in memchr::memchr_iter(b'<', text.as_bytes()) {
        let opens = |tag: &&&str| text[start + 1..].strip_prefix(**tag).is_some_and(|rest| rest.starts_with('>'));
        let Some(tag) = tags.iter().find(opens).filter(|tag| start >= seen && !unclosed.contains(tag)) else {
            continue;
        };
        let closing = format!("</{tag}>");
        let Some(length) = text[start..].find(&closing) else {
            unclosed.push(tag);
            continue;
        };
        seen = start + length + closing.len();
        let before = text[copied..start].trim_end_matches([' ', '\t']);
        let after = text[seen..].trim_start_matches([' ', '\t', '\r']);
        if before.is_empty() || before.ends_with('\n') || after.is_empty() || after.starts_with('\n') {
            kept += before;
            copied = seen;
        }
    }
    (copied > 0).then(|| (kept + &text[copied..]).trim().to_owned())
}
