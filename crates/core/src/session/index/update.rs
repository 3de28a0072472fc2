//! Reading what is new in a log, and adding it to the index.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use base::search::spaced;
use rusqlite::{Connection, TransactionBehavior, params};

use super::{COLUMNS, Entry, PAGE_BITS, SCHEMA, drop_entry, drop_page, stored};
use crate::prelude::*;
use crate::session::log::{Event, Log, Reader};
use crate::session::message::{Detail, Speaker, headline};

/// A snippet is cut from one page, which is read whole.
const PAGE_BYTES: usize = 64 * 1024;
/// How much text is read, and written in one transaction, at a time.
pub const PORTION_BYTES: usize = 4 * 1024 * 1024;
const TAIL_BYTES: i64 = 16;

/// All the slow work is done before the cache is locked.
pub struct Update {
    /// The entry that this builds on. If another process has moved it on meanwhile, the update is dropped.
    before: Option<Entry>,
    pub after: Entry,
    /// Each as its words and its text.
    pages: Vec<(String, String)>,
}

impl Update {
    pub fn read(dir: &Path, log: &Log, before: Option<Entry>) -> Result<Self> {
        let only_grew = |old: &Entry| {
            old.log == log.path && tail(&log.path, old.position).is_ok_and(|tail| tail == old.tail) && old.position > 0
        };
        let mut entry = before.clone().filter(only_grew).unwrap_or_else(|| {
            // These stand if the header is damaged, so that the conversation can still be listed and deleted.
            let (id, time) = (dir.file_name().unwrap_or_default().to_string_lossy().into(), log.modified / 1_000_000);
            Entry { dir: dir.into(), id, created: time, updated: time, log: log.path.clone(), ..Entry::default() }
        });
        let mut reader = Reader::open(&log.path, entry.position as u64, Detail::Text)?;
        let (mut pages, mut bytes) = (Vec::<String>::new(), 0);
        entry.modified = None;
        while bytes < PORTION_BYTES {
            let Some(events) = reader.batch()?.filter(|_| entry.parent.is_none()) else {
                entry.modified = Some(log.modified);
                break;
            };
            for text in events.into_iter().filter_map(|event| absorb(&mut entry, event)) {
                bytes += text.len();
                match pages.last_mut().filter(|page| page.len() + text.len() < PAGE_BYTES) {
                    Some(page) => page.extend(["\n", &text]),
                    None => pages.push(text),
                }
            }
            entry.position = reader.position as i64;
        }
        (entry.bytes, entry.tail) = (log.bytes, tail(&log.path, entry.position).at(&log.path)?);
        let pages = pages.into_iter().map(|text| (spaced(&text), text)).collect();
        Ok(Self { before, after: entry, pages })
    }

    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|(_, text)| text.len()).sum()
    }

    /// Returns the id and the words of each page that it added.
    fn write(&self, sql: &Connection) -> Result<Vec<(i64, Cow<'_, str>)>> {
        let entry = &self.after;
        if stored(sql, &entry.dir)? != self.before {
            return Ok(Vec::new());
        }
        let continued = self.before.as_ref().filter(|before| before.number == entry.number);
        if let (Some(replaced), None) = (&self.before, continued) {
            drop_entry(sql, replaced)?;
        }
        let places = "?, ".repeat(14);
        sql.prepare_cached(&format!("REPLACE INTO sessions ({COLUMNS}) VALUES ({places}?)"))?.execute(params![
            continued.map(|before| before.number),
            entry.dir.to_string_lossy(),
            entry.id,
            entry.parent,
            entry.project,
            entry.title,
            entry.created,
            entry.updated,
            entry.turns,
            entry.log.to_string_lossy(),
            entry.bytes,
            entry.modified,
            entry.position,
            entry.tail,
            entry.pages + self.pages.len() as i64,
        ])?;
        let title_page = sql.last_insert_rowid() << PAGE_BITS;
        let mut add_text = sql.prepare_cached("INSERT INTO session_pages VALUES (?1, ?2)")?;
        let mut added = Vec::new();
        if continued.map_or("", |before| &before.title) != entry.title {
            drop_page(sql, title_page)?;
            add_text.execute(params![title_page, entry.title])?;
            added.push((title_page, spaced(&entry.title).into()));
        }
        for (page, (words, text)) in (title_page + entry.pages + 1..).zip(&self.pages) {
            add_text.execute(params![page, text])?;
            added.push((page, words.into()));
        }
        Ok(added)
    }
}

pub fn write_all(room: &Toolroom, updates: &[Update]) -> Result<()> {
    room.cache(SCHEMA, |sql| {
        let sql = sql.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut added = updates.iter().map(|update| update.write(&sql)).collect::<Result<Vec<_>>>()?.concat();
        // Together and in order, or FTS5 starts a segment for each conversation and spends its time merging them.
        added.sort_by_key(|(page, _)| *page);
        for (page, words) in added {
            sql.prepare_cached("INSERT INTO session_words (rowid, words) VALUES (?1, ?2)")?
                .execute(params![page, words])?;
        }
        Ok(sql.commit()?)
    })
}

/// Notes what an event says about its conversation, and returns its text if that is to be found.
fn absorb(entry: &mut Entry, event: Event) -> Option<String> {
    match event {
        Event::Header(header) => {
            let project = header.cwd.map(|cwd| dunce::canonicalize(&cwd).unwrap_or(cwd));
            entry.project = project.map(|path| path.to_string_lossy().into_owned());
            entry.parent = header.parent_session.filter(|_| header.origin.as_deref() == Some("subagent"));
            (entry.id, entry.created, entry.updated) = (header.id, header.created_at, header.created_at);
        }
        _ if entry.parent.is_some() => {}
        Event::Title(title) => entry.title = title,
        Event::Said(message, _) => {
            let text = message.text();
            entry.updated = entry.updated.max(message.at.unwrap_or(0));
            entry.turns += i64::from(message.role == Speaker::User);
            if entry.title.is_empty() {
                entry.title = headline(&text).unwrap_or_default();
            }
            return Some(text);
        }
        Event::Result { .. } => {}
    }
    None
}

/// The bytes before `position`. They end in a frame's checksum, so they tell a log that grew from another one.
fn tail(path: &Path, position: i64) -> std::io::Result<Vec<u8>> {
    let mut tail = vec![0; position.min(TAIL_BYTES) as usize];
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(position as u64 - tail.len() as u64))?;
    file.read_exact(&mut tail)?;
    Ok(tail)
}
