//! Cursor's agent transcripts, and the wrappers that it puts around what was said.

use serde_json::value::RawValue;

use super::Survey;
use super::blocks::{blocks, inside, string, without};
use super::lines::{Lines, Skip};
use crate::prelude::*;
use crate::session::message::{Message, Part, Speaker};

#[derive(Deserialize)]
struct Entry<'a> {
    r#type: Option<&'a str>,
    role: Option<&'a str>,
    #[serde(borrow)]
    message: Option<Said<'a>>,
}

#[derive(Deserialize)]
struct Said<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

pub fn survey(lines: &mut Lines) -> std::io::Result<Survey> {
    let mut survey = Survey::default();
    lines.each(|line| {
        let entry: Entry = line.parse().ok_or(Skip::Unreadable)?;
        let role = match (entry.role, entry.r#type) {
            (Some("user"), _) => Speaker::User,
            (Some("assistant"), _) => Speaker::Assistant,
            (_, Some("turn_ended")) => return Ok(()),
            _ => return Err(Skip::Unknown),
        };
        let mut parts = Vec::new();
        for block in blocks(entry.message.and_then(|said| said.content))? {
            parts.extend(match string(block.text) {
                Some(text) => unwrapped(role, &text).map(|text| Part::Text { text: text.into() }),
                None => block.part(line),
            });
        }
        if !parts.is_empty() {
            survey.messages.push(Message { role, at: None, parts });
        }
        Ok(())
    })?;
    Ok(survey)
}

/// What the speaker said, if anything.
pub fn unwrapped(role: Speaker, text: &str) -> Option<String> {
    let said = match role {
        Speaker::Assistant => text.trim_end().trim_end_matches("[REDACTED]").trim().to_owned(),
        Speaker::User => {
            let stripped = without(text, &["timestamp", "attached_files"]);
            let text = stripped.as_deref().unwrap_or(text).trim();
            inside(text, "user_query").filter(|_| text.starts_with('<')).unwrap_or(text).to_owned()
        }
    };
    Some(said).filter(|said| !said.is_empty())
}
