//! Toolroom's own JSONL: a header line, then one [`Message`] a line.

use super::Survey;
use super::lines::{Lines, Skip};
use crate::prelude::*;
use crate::session::message::Message;

pub const HEADER_TYPE: &str = "toolroom-transcript";

#[derive(Deserialize)]
struct Other {
    r#type: Option<String>,
    title: Option<String>,
    folder: Option<String>,
}

pub(super) fn survey(lines: &mut Lines) -> std::io::Result<Survey> {
    let mut survey = Survey::default();
    lines.each(|line| {
        if let Some(Message { role, at, parts }) = line.parse::<Message>() {
            let parts = parts.iter().flat_map(|part| part.try_map(|text| Ok(text.clone().into()))).collect();
            survey.messages.push(Message { role, at, parts });
            return Ok(());
        }
        let other: Other = line.parse().ok_or(Skip::Unreadable)?;
        if other.r#type.as_deref() != Some(HEADER_TYPE) {
            return Err(Skip::Unknown);
        }
        (survey.title, survey.folder) = (other.title, other.folder);
        Ok(())
    })?;
    Ok(survey)
}
