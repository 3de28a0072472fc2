//! Names the few things on demand that clearly match what the user has just said.

use base::text::digest;

use super::search::TOOL;
use super::shelf::{Entry, Shelf};
use crate::context::frame;
use crate::context::telling::{self, Held, SentMessage};
use crate::prelude::*;
use base::search::rank::{self, Hit};

const DOMAIN: &str = "hint";
const MOST: usize = 3;
/// A long paste matches everything, so only its start counts.
const READ_CHARACTERS: usize = 400;
const DESCRIPTION_BYTES: usize = 70;

/// A word that one entry alone has scores about 0.7 of `unit`.
fn is_clear(hit: &Hit, entry: &Entry, unit: f32) -> bool {
    let name_length = rank::words(&entry.ware.name).iter().filter(|word| !rank::is_plain_verb(word)).count();
    let least = if hit.things_in_name as usize >= name_length { 0.4 } else { 1.3 };
    hit.things_in_name > 0 && hit.score > least * unit
}

pub fn hint(audience: &Audience, said: &str, sent: &[SentMessage]) -> Result<Option<String>> {
    let (room, shelf) = (audience.view.room, Shelf::of(audience)?);
    if !shelf.has_waiting() {
        return Ok(None);
    }
    let entries: Vec<_> = shelf.entries().collect();
    let hits = shelf.index(room).rank(&said.chars().take(READ_CHARACTERS).collect::<String>());
    let (unit, named) = (shelf.index(room).unit(), Held::of(room, DOMAIN, sent).seen);
    let clear = hits.iter().take(MOST).filter(|hit| is_clear(hit, &entries[hit.document], unit));
    let is_news = |it: &Entry| {
        !audience.has(it.kind(), &it.ware.id, it.state)
            && !named.contains_key(&it.ware.call_name)
            // What the user invokes by name is on its way already.
            && !said.contains(&format!("/{}", it.ware.call_name))
            && audience.is_told(it.group.domain).unwrap_or(true)
    };
    let line = |it: Entry| {
        let (what, name) = (one_line(&it.ware.description, DESCRIPTION_BYTES), &it.ware.call_name);
        let kind = if it.is_tool() { String::new() } else { format!("{} ", it.kind().noun[0]) };
        (name.clone(), format!("- {kind}{name}: {}", &what[..what.floor_char_boundary(DESCRIPTION_BYTES)]))
    };
    let lines = clear.map(|hit| entries[hit.document]).filter(is_news).map(line).collect();
    Ok(Told::list(&format!("These may help. {TOOL} loads one by its name."), lines).map(|told| {
        let message = frame::wrap(DOMAIN, "", &told.body);
        telling::note_whole(room, &digest(&message), &told);
        message
    }))
}
