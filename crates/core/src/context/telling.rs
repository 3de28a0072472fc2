//! What a conversation holds of one domain, and the message that brings it up to date.
//!
//! The conversation's own log lists the messages that the model still reads, and `cache.db` tells what each of them
//! said. Where that is not known, as after compaction, the whole is sent again.

use base::text::digest;
use rusqlite::OptionalExtension;

use super::frame;
use crate::prelude::*;

const TABLE: &str =
    "CREATE TABLE IF NOT EXISTS told (digest TEXT PRIMARY KEY, at INTEGER NOT NULL, telling TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS told_by_age ON told (at)";
const KEPT_SECONDS: i64 = 90 * 24 * 60 * 60;
/// A text this short is clearer repeated than referred to.
const WORTH_REFERRING: usize = 160;

const REPLACES: &str = " This replaces any earlier message with this tag.";
const AMENDS: &str = " An update. Whatever it does not name still holds.";

/// A message of ours, or a catalog of skills, that is still part of what the model reads.
#[derive(Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct SentMessage {
    /// Its first 100 characters.
    head: String,
    /// SHA-256 of its whole text.
    pub digest: String,
    is_catalog: Option<bool>,
}

impl SentMessage {
    pub fn is_about(&self, domain: &str) -> bool {
        self.head.starts_with(&frame::opening(domain)) || (domain == "skills" && self.is_catalog == Some(true))
    }

    pub fn is_ours(&self) -> bool {
        self.head.contains("[toolroom:")
    }

    fn is_withdrawal(&self, domain: &str) -> bool {
        self.head.strip_prefix(&frame::opening(domain)).is_some_and(|rest| rest.starts_with(frame::WITHDRAWN))
    }
}

/// What one message said.
#[derive(Default, Serialize, Deserialize)]
struct Telling {
    is_whole: bool,
    /// Each entry's name, and a print of its text.
    given: Vec<(String, String)>,
    restored: Vec<String>,
    withdrawn: Vec<String>,
}

fn print(text: &str) -> String {
    digest(text)[..12].to_owned()
}

fn prints<'a>(entries: impl IntoIterator<Item = &'a (String, String)>) -> Vec<(String, String)> {
    entries.into_iter().map(|(name, text)| (name.clone(), print(text))).collect()
}

impl Telling {
    fn load(room: &Toolroom, digest: &str) -> Option<Self> {
        let query = "SELECT telling FROM told WHERE digest = ?1";
        let json = room.cache(TABLE, |sql| {
            Ok(sql.prepare_cached(query)?.query_row([digest], |row| row.get::<_, String>(0)).optional()?)
        });
        serde_json::from_str(&json.ok()??).ok()
    }

    /// A cache that cannot be written costs only that more is sent.
    fn save(&self, room: &Toolroom, digest: &str) {
        let _ = room.cache(TABLE, |sql| {
            sql.execute("DELETE FROM told WHERE at < unixepoch() - ?1", [KEPT_SECONDS])?;
            Ok(sql.execute("REPLACE INTO told VALUES (?1, unixepoch(), ?2)", (digest, serde_json::to_string(self)?))?)
        });
    }
}

pub fn whole(domain: &str, told: &Told) -> String {
    frame::wrap(domain, REPLACES, &told.body)
}

/// Records that the message with this digest gives all of `told`.
pub fn note_whole(room: &Toolroom, digest: &str, told: &Told) {
    Telling { is_whole: true, given: prints(&told.entries), ..Telling::default() }.save(room, digest);
}

/// Prints by name.
#[derive(Default)]
pub struct Held {
    /// `None` if it is not known.
    pub current: Option<BTreeMap<String, String>>,
    /// The last text under each name that the model can still read, whether or not it holds.
    pub seen: HashMap<String, String>,
    is_addressed: bool,
}

impl Held {
    pub fn of(room: &Toolroom, domain: &str, sent: &[SentMessage]) -> Self {
        let mut held = Self::default();
        for message in sent.iter().filter(|message| message.is_about(domain)) {
            let nothing = message.is_withdrawal(domain).then(|| Telling { is_whole: true, ..Telling::default() });
            let Some(Telling { is_whole, given, restored, withdrawn }) =
                nothing.or_else(|| Telling::load(room, &message.digest))
            else {
                held = Self { is_addressed: true, ..Self::default() };
                continue;
            };
            held.is_addressed = true;
            held.seen.extend(given.iter().cloned());
            if is_whole {
                held.current = Some(BTreeMap::new());
            }
            let Some(current) = &mut held.current else { continue };
            current.extend(given);
            current.extend(restored.into_iter().filter_map(|name| Some((name.clone(), held.seen.get(&name)?.clone()))));
            withdrawn.iter().for_each(|name| drop(current.remove(name)));
        }
        held
    }

    pub fn is_known(&self) -> bool {
        self.current.is_some()
    }

    /// The message that a domain has nothing any more, unless the model has been told that, or nothing at all.
    pub fn withdrawal(&self, domain: &str, notice: impl FnOnce() -> Result<String>) -> Result<Option<String>> {
        let is_empty = !self.is_addressed || self.current.as_ref().is_some_and(BTreeMap::is_empty);
        Ok(if is_empty { None } else { Some(frame::wrap(domain, frame::WITHDRAWN, &notice()?)) })
    }

    /// The message that is due, if one is.
    pub fn update(&self, room: &Toolroom, domain: &str, now: &Told) -> Option<String> {
        let as_whole = || {
            let message = whole(domain, now);
            note_whole(room, &digest(&message), now);
            message
        };
        let Some(current) = &self.current else { return Some(as_whole()) };
        let differs = |(name, text): &&(String, String)| current.get(name) != Some(&print(text));
        let is_readable = |(name, text): &&(String, String)| {
            text.len() > WORTH_REFERRING && self.seen.get(name) == Some(&print(text))
        };
        let (restored, given): (Vec<_>, Vec<_>) = now.entries.iter().filter(differs).partition(is_readable);
        let names: HashSet<_> = now.entries.iter().map(|(name, _)| name).collect();
        let withdrawn: Vec<_> =
            current.keys().filter(|name| !now.is_partial && !names.contains(name)).cloned().collect();
        let restored: Vec<_> = restored.into_iter().map(|(name, _)| name.clone()).collect();

        let mut parts = Vec::new();
        parts.extend((!withdrawn.is_empty()).then(|| format!("These no longer apply: {}", withdrawn.join(", "))));
        parts.extend(
            (!restored.is_empty())
                .then(|| format!("These apply again, as they were last given: {}", restored.join(", "))),
        );
        let texts: Vec<_> = given.iter().map(|(_, text)| text.as_str()).collect();
        let gap = if texts.iter().any(|text| text.contains('\n')) { "\n\n" } else { "\n" };
        parts.extend((!texts.is_empty()).then(|| format!("New or changed:{gap}{}", texts.join(gap))));
        if parts.is_empty() {
            return None;
        }
        let body = parts.join("\n");
        if !now.is_partial && (given.len() == now.entries.len() || now.body.len() < body.len()) {
            return Some(as_whole());
        }
        let message = frame::wrap(domain, AMENDS, &body);
        Telling { is_whole: false, given: prints(given), restored, withdrawn }.save(room, &digest(&message));
        Some(message)
    }
}
