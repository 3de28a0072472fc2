//! What the catalogues have answered. The words lie apart from the entries, so that a search reads little.

use rusqlite::OptionalExtension;

use super::Entry;
use crate::prelude::*;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS catalog_entries (id TEXT PRIMARY KEY, entry TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS catalog_words (id TEXT PRIMARY KEY, words TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS catalog_answers (question TEXT PRIMARY KEY, at INTEGER NOT NULL, ids TEXT NOT NULL);";
const FRESH_SECONDS: i64 = 3600;

pub fn get(room: &Toolroom, id: &str) -> Result<Option<Entry>> {
    room.cache(SCHEMA, |sql| {
        let json = sql
            .prepare_cached("SELECT entry FROM catalog_entries WHERE id = ?1")?
            .query_row([id], |row| row.get::<_, String>(0));
        Ok(json.optional()?.and_then(|json| serde_json::from_str(&json).ok()))
    })
}

pub fn keep(room: &Toolroom, entries: &[Entry]) -> Result<()> {
    room.cache(SCHEMA, |sql| {
        let sql = sql.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        for entry in entries {
            sql.prepare_cached("REPLACE INTO catalog_entries VALUES (?1, ?2)")?
                .execute((&entry.id, serde_json::to_string(entry)?))?;
            sql.prepare_cached("REPLACE INTO catalog_words VALUES (?1, ?2)")?.execute((&entry.id, entry.haystack()))?;
        }
        Ok(sql.commit()?)
    })
}

pub fn forget(room: &Toolroom, ids: &[String]) -> Result<()> {
    room.cache(SCHEMA, |sql| {
        for table in ["catalog_words", "catalog_entries"] {
            sql.execute(
                &format!("DELETE FROM {table} WHERE id IN (SELECT value FROM json_each(?1))"),
                [json!(ids).to_string()],
            )?;
        }
        Ok(())
    })
}

/// The ids that a question last brought, and whether that was recent enough.
pub fn answer(room: &Toolroom, question: &str) -> Result<(Vec<String>, bool)> {
    room.cache(SCHEMA, |sql| {
        let mut select = sql
            .prepare_cached("SELECT ids, unixepoch() - at BETWEEN 0 AND ?2 FROM catalog_answers WHERE question = ?1")?;
        let row = select
            .query_row((question, FRESH_SECONDS), |row| Ok((row.get::<_, String>(0)?, row.get(1)?)))
            .optional()?;
        Ok(row.map(|(ids, is_fresh)| (serde_json::from_str(&ids).unwrap_or_default(), is_fresh)).unwrap_or_default())
    })
}

pub fn note_answer(room: &Toolroom, question: &str, ids: &[String]) -> Result<()> {
    let replace = "REPLACE INTO catalog_answers VALUES (?1, unixepoch(), ?2)";
    room.cache(SCHEMA, |sql| Ok(sql.execute(replace, (question, json!(ids).to_string())).map(drop)?))
}

/// Hands each entry of a catalogue that has all the words to `visit`, by its id and its own words.
pub fn scan(room: &Toolroom, tag: &str, words: &[&str], mut visit: impl FnMut(&str, &str)) -> Result<()> {
    let finders = Vec::from_iter(words.iter().map(memchr::memmem::Finder::new));
    room.cache(SCHEMA, |sql| {
        let mut select =
            sql.prepare_cached("SELECT id, words FROM catalog_words WHERE id > ?1 || '/' AND id < ?1 || '0'")?;
        let mut rows = select.query([tag])?;
        while let Some(row) = rows.next()? {
            // Most rows do not match, so they are not even decoded.
            let own = row.get_ref(1)?;
            if finders.iter().all(|finder| finder.find(own.as_bytes().unwrap_or_default()).is_some()) {
                visit(row.get_ref(0)?.as_str().unwrap_or_default(), own.as_str().unwrap_or_default());
            }
        }
        Ok(())
    })
}
