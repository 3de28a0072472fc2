//! What a server printed, and its recent calls. Both are bounded, and masked before they leave memory.

use std::collections::VecDeque;

use tokio::sync::Notify;

use crate::kinds::mcp::mask;
use crate::prelude::*;

pub const MAX_LINE_BYTES: usize = 8 << 10;
const SHOWN_CHARS: usize = 1_000;
const KEPT_LINES: usize = 500;
const KEPT_CALLS: usize = 100;
const TAIL_LINES: usize = 12;

/// It is in `cache.db`, so that the command line sees what a running DSH does.
const SCHEMA: &str =
    "CREATE TABLE IF NOT EXISTS mcp_log (name TEXT NOT NULL, is_call INTEGER NOT NULL, entry TEXT NOT NULL);
    CREATE INDEX IF NOT EXISTS mcp_log_by_name ON mcp_log (name, is_call)";

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "ServerLogLine")]
pub struct LogLine {
    pub at: i64,
    pub text: String,
}

#[derive(Serialize, Deserialize, TS)]
#[ts(rename = "ServerCall")]
pub struct CallRecord {
    pub at: i64,
    pub tool: String,
    /// The conversation that made it.
    pub session: Option<String>,
    pub ms: u64,
    /// The text and data in its result.
    pub bytes: usize,
    pub error: Option<String>,
}

impl CallRecord {
    pub fn new(tool: String, session: Option<String>, taken: Duration, outcome: &Result<Value>) -> Self {
        let error = match outcome {
            Ok(result) if result["isError"] != true => None,
            Ok(result) => Some(result["content"][0]["text"].as_str().unwrap_or_default()),
            Err(failure) => Some(&*failure.message.en),
        };
        let error = error.map(|text| text[..text.floor_char_boundary(MAX_LINE_BYTES)].to_owned());
        let bytes = outcome.as_ref().map_or(0, |result| weight(&result["content"]));
        Self { at: now(), tool, session, ms: taken.as_millis() as u64, bytes, error }
    }
}

fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(fields) => fields.iter().filter(|(key, _)| *key != "type").map(|(_, it)| weight(it)).sum(),
        _ => 0,
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

#[derive(Default)]
struct Recent {
    lines: VecDeque<(i64, Vec<u8>)>,
    /// How many lines there have been, and how many there had been when they were last saved.
    total: usize,
    saved: usize,
    unsaved_calls: VecDeque<CallRecord>,
}

pub struct Log {
    name: String,
    secrets: Vec<String>,
    recent: Mutex<Recent>,
    pub written: Notify,
}

impl Log {
    pub fn new(name: &str, secrets: &[String]) -> Self {
        Self { name: name.into(), secrets: secrets.to_vec(), recent: Mutex::default(), written: Notify::new() }
    }

    pub fn say(&self, line: &[u8]) {
        if line.trim_ascii().is_empty() {
            return;
        }
        let mut recent = self.recent.lock();
        if recent.lines.len() == KEPT_LINES {
            recent.lines.pop_front();
        }
        recent.lines.push_back((now(), line[..line.len().min(MAX_LINE_BYTES)].to_vec()));
        recent.total += 1;
        self.written.notify_one();
    }

    pub fn record(&self, call: CallRecord) {
        let calls = &mut self.recent.lock().unsaved_calls;
        if calls.len() == KEPT_CALLS {
            calls.pop_front();
        }
        calls.push_back(call);
        self.written.notify_one();
    }

    pub fn position(&self) -> usize {
        self.recent.lock().total
    }

    /// The last few lines since a position. The frames of a stack trace would push out the line that says what happened.
    pub fn tail(&self, since: usize) -> String {
        let mut lines = self.recent.lock().since(since);
        lines.retain(|(_, line)| !line.starts_with(b"    at "));
        let last = lines[lines.len().saturating_sub(TAIL_LINES)..].iter();
        last.map(|(_, line)| one_line(&self.masked(line), 300)).collect::<Vec<_>>().join("\n")
    }

    fn masked(&self, bytes: &[u8]) -> String {
        let text = mask::scrub(base::text::decode_output(bytes).trim_end(), &self.secrets);
        text.chars().filter(|c| !c.is_control() || c.is_whitespace()).take(SHOWN_CHARS).collect()
    }

    /// A cache that cannot be written costs only the log.
    pub fn save(&self, room: &Toolroom) {
        let (lines, calls) = {
            let mut recent = self.recent.lock();
            let total = recent.total;
            let from = std::mem::replace(&mut recent.saved, total);
            (recent.since(from), std::mem::take(&mut recent.unsaved_calls))
        };
        let line = |(at, line): (i64, Vec<u8>)| (false, json!(LogLine { at, text: self.masked(&line) }));
        let call = |call: CallRecord| {
            (true, json!(CallRecord { error: call.error.as_ref().map(|it| self.masked(it.as_bytes())), ..call }))
        };
        let entries: Vec<_> = lines.into_iter().map(line).chain(calls.into_iter().map(call)).collect();
        if entries.is_empty() {
            return;
        }
        let _ = room.cache(SCHEMA, |cache| {
            let sql = cache.transaction()?;
            for (is_call, entry) in &entries {
                let mut insert = sql.prepare_cached("INSERT INTO mcp_log VALUES (?1, ?2, ?3)")?;
                insert.execute((&self.name, is_call, entry.to_string()))?;
            }
            let trim = "DELETE FROM mcp_log WHERE rowid IN
                (SELECT rowid FROM mcp_log WHERE name = ?1 AND is_call = ?2 ORDER BY rowid DESC LIMIT -1 OFFSET ?3)";
            for (is_call, kept) in [(false, KEPT_LINES), (true, KEPT_CALLS)] {
                sql.execute(trim, (&self.name, is_call, kept as i64))?;
            }
            Ok(sql.commit()?)
        });
    }
}

impl Recent {
    fn since(&self, position: usize) -> Vec<(i64, Vec<u8>)> {
        self.lines.iter().skip(self.lines.len().saturating_sub(self.total - position)).cloned().collect()
    }
}

#[derive(Serialize, TS)]
pub struct ServerLog {
    /// Oldest first, as are the calls.
    pub items: Vec<LogLine>,
    pub calls: Vec<CallRecord>,
}

pub fn saved(room: &Toolroom, name: &str) -> Result<ServerLog> {
    fn entries<T: serde::de::DeserializeOwned>(room: &Toolroom, name: &str, is_call: bool) -> Result<Vec<T>> {
        room.cache(SCHEMA, |cache| {
            let mut query =
                cache.prepare_cached("SELECT entry FROM mcp_log WHERE name = ?1 AND is_call = ?2 ORDER BY rowid")?;
            let rows = query.query_map((name, is_call), |row| row.get::<_, String>(0))?;
            rows.map(|json| Ok(serde_json::from_str(&json?)?)).collect()
        })
    }
    Ok(ServerLog { items: entries(room, name, false)?, calls: entries(room, name, true)? })
}

/// Gives a server's log its new name or, without one, deletes it.
pub fn carry(room: &Toolroom, name: &str, to: Option<&str>) -> Result<()> {
    room.cache(SCHEMA, |cache| {
        cache.execute("DELETE FROM mcp_log WHERE name = ?1", [to.unwrap_or(name)])?;
        Ok(cache.execute("UPDATE mcp_log SET name = ?2 WHERE name = ?1", (name, to)).map(drop)?)
    })
}
