//! The message with learned notes, and with the waiting memories that match what the user says.

use super::telling::{Held, SentMessage};
use crate::kinds::memory::{Notes, aging};
use crate::prelude::*;

pub const DOMAIN: &str = "notes";
const LEAD: &str = "Saved notes that may bear on this conversation. They tell what held when they were written:";

/// `None` where the agent is told of no memories.
pub fn of<'a>(audience: &'a Audience<'a>) -> Result<Option<Notes<'a>>> {
    (audience.depth() == 0 && audience.is_told("memory")?).then(|| Notes::of(audience)).transpose()
}

fn told(entries: Vec<(String, String)>) -> Option<Told> {
    let body = entries.iter().fold(LEAD.to_owned(), |body, (_, text)| body + "\n\n" + text);
    (!entries.is_empty()).then_some(Told { body, entries, is_partial: false })
}

/// What a conversation starts with.
pub fn first(audience: &Audience) -> Result<Option<Told>> {
    Ok(of(audience)?.map(|notes| notes.entries(&BTreeMap::new(), None)).transpose()?.and_then(told))
}

pub fn news(
    room: &Toolroom,
    notes: Option<&Notes>,
    said: Option<&str>,
    sent: &[SentMessage],
) -> Result<Option<String>> {
    let held = Held::of(room, DOMAIN, sent);
    let given = held.current.clone().unwrap_or_default();
    let Some(now) = notes.map(|notes| notes.entries(&given, said)).transpose()?.and_then(told) else {
        return held.withdrawal(DOMAIN, || Ok("The notes given earlier no longer apply.".into()));
    };
    let new: Vec<_> = now.entries.iter().map(|(id, _)| id).filter(|id| !given.contains_key(*id)).collect();
    if !new.is_empty() {
        aging::note_given(room, &new);
    }
    Ok(held.update(room, DOMAIN, &now))
}
