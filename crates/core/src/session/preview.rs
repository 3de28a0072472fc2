//! A conversation to read, a stretch at a time.

use base::search::Query;

use super::index::{self, Patience};
use super::listing::{SessionRow, rows_for};
use super::log::Reader;
use super::message::{Detail, cut};
use super::transcript::SpokenText;
use crate::prelude::*;

const DEFAULT_LIMIT: usize = 40;
const MAX_MESSAGE_BYTES: usize = 32 * 1024;
const MAX_BYTES: usize = 4 * 1024 * 1024;

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SessionGet {
    pub id: String,
    pub offset: Option<usize>,
    /// 40 unless given.
    pub limit: Option<usize>,
    /// Without an offset, the stretch starts just before the first message that matches this.
    pub query: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionStretch {
    pub session: SessionRow,
    subagents: usize,
    pub offset: usize,
    pub messages: Vec<SpokenText>,
    pub has_more: bool,
    /// How many lines on the way could not be read.
    damaged: usize,
}

pub fn get(call: &Call, args: SessionGet) -> Result<SessionStretch> {
    index::refresh(call, Patience::of(call))?;
    index::require_logs(call.room)?;
    let entry = index::entry(call.room, &args.id)?;
    let offset = match (args.offset, args.query) {
        (None, Some(typed)) => first_match(&entry.log, &typed)?.saturating_sub(1),
        (offset, _) => offset.unwrap_or(0),
    };
    let (mut messages, mut seen, mut bytes, mut has_more) = (Vec::new(), 0, 0, false);
    let mut reader = Reader::open(&entry.log, 0, Detail::Text)?;
    reader.messages(|message| {
        seen += 1;
        has_more = messages.len() == args.limit.unwrap_or(DEFAULT_LIMIT) || bytes > MAX_BYTES;
        if seen > offset && !has_more {
            let mut text = message.text();
            cut(&mut text, MAX_MESSAGE_BYTES);
            bytes += text.len();
            messages.push(SpokenText { role: message.role, text });
        }
        Ok(!has_more)
    })?;
    let subagents = index::descendants(call.room, &args.id)?.len();
    let session = rows_for(call, vec![entry])?.remove(0);
    Ok(SessionStretch { session, subagents, offset, messages, has_more, damaged: reader.damaged })
}

/// The first message with every word or, failing that, the one that has most of them together.
fn first_match(log: &Path, typed: &str) -> Result<usize> {
    let (query, loose) = (Query::new(typed), Query::loose(typed));
    let (mut at, mut with_all, mut with_most) = (0, None, (0, 0.0));
    Reader::open(log, 0, Detail::Text)?.messages(|message| {
        let text = message.text();
        with_all = query.matches(&[&text]).then_some(at);
        if let Some((_, count)) = loose.best_place(&text, &[]).filter(|(_, count)| *count > with_most.1) {
            with_most = (at, count);
        }
        at += 1;
        Ok(with_all.is_none())
    })?;
    Ok(with_all.unwrap_or(with_most.0))
}
