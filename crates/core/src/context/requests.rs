//! What the provider reported of each request, and which of its cache misses were ours.

use crate::prelude::*;

const KEPT: i64 = 200;
const KEPT_SECONDS: i64 = 90 * 24 * 60 * 60;
/// A request is a miss if less than this share of the one before came from the cache.
const LEAST_HIT: f64 = 0.8;

const TABLE: &str = "CREATE TABLE IF NOT EXISTS requests (
    session TEXT NOT NULL, at INTEGER NOT NULL, input INTEGER NOT NULL, cached INTEGER NOT NULL,
    output INTEGER NOT NULL, change TEXT
);
CREATE INDEX IF NOT EXISTS requests_by_session ON requests (session);
CREATE INDEX IF NOT EXISTS requests_by_age ON requests (at)";

/// By conversation, how we changed the start of the request that is under way.
#[derive(Default)]
struct Changes(Mutex<HashMap<String, Text>>);

pub fn note_change(room: &Toolroom, session: &str, change: Text) {
    room.shared::<Changes>().0.lock().insert(session.to_owned(), change);
}

/// In the host's terms: `inputTokens` leaves out what was read from the cache or written to it.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields)]
pub struct ReportedUsage {
    session: String,
    input_tokens: u32,
    output_tokens: u32,
    cache_read_tokens: Option<u32>,
    cache_write_tokens: Option<u32>,
}

pub fn record(call: &Call, usage: ReportedUsage) -> Result<()> {
    let change =
        call.room.shared::<Changes>().0.lock().remove(&usage.session).map(|it| json!([it.en, it.zh]).to_string());
    let cached = usage.cache_read_tokens.unwrap_or(0);
    let input = usage.input_tokens.saturating_add(cached).saturating_add(usage.cache_write_tokens.unwrap_or(0));
    call.room.cache(TABLE, |sql| {
        sql.execute("DELETE FROM requests WHERE at < unixepoch() - ?1", [KEPT_SECONDS])?;
        let values = (&usage.session, input, cached, usage.output_tokens, &change);
        Ok(sql.execute("INSERT INTO requests VALUES (?1, unixepoch(), ?2, ?3, ?4, ?5)", values).map(drop)?)
    })
}

#[derive(Serialize, TS)]
#[ts(rename = "ContextRequestUsage")]
pub struct Request {
    /// All the tokens that were sent, of which `cached` came from the provider's cache.
    input: u32,
    cached: u32,
    output: u32,
    /// If it missed the cache after a change of ours, that change.
    cause: Option<Text>,
}

/// The latest, oldest first.
pub fn of(room: &Toolroom, session: &str) -> Result<Vec<Request>> {
    let query = "SELECT input, cached, output, change FROM requests WHERE session = ?1 ORDER BY rowid DESC LIMIT ?2";
    let rows: Vec<(u32, u32, u32, Option<String>)> = room.cache(TABLE, |sql| {
        Ok(sql.prepare_cached(query)?.query_map((session, KEPT), |row| row.try_into())?.collect::<Result<_, _>>()?)
    })?;
    let mut before = 0;
    let request = |(input, cached, output, change): (u32, u32, u32, Option<String>)| {
        let is_miss = f64::from(cached) < LEAST_HIT * f64::from(std::mem::replace(&mut before, input));
        let cause = change.filter(|_| is_miss).and_then(|json| serde_json::from_str(&json).ok());
        Request { input, cached, output, cause: cause.map(|[en, zh]: [String; 2]| Text { en, zh }) }
    };
    Ok(rows.into_iter().rev().map(request).collect())
}
