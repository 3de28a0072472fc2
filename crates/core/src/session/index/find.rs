//! Ranking conversations for a query.

use base::search::{Query, Snippet};
use rusqlite::{Connection, params};

use super::{Entry, PAGE_BITS, SCHEMA, select};
use crate::prelude::*;
use crate::session::SessionFilter;

const TITLE_WEIGHT: f64 = 2.0;
pub(super) const FILTERED: &str = "
    SELECT number, updated, project FROM sessions WHERE parent IS NULL AND (?1 IS NULL OR project = ?1)
    AND (?2 IS NULL OR updated >= ?2) AND (?3 IS NULL OR created <= ?3)";

pub struct Found {
    number: i64,
    updated: i64,
    score: f64,
    /// Each page of text that matched, with its score for one term.
    pages: Vec<(i64, f64)>,
}

/// The conversations that hold every term, on whichever pages, the best first.
pub fn find(room: &Toolroom, query: &Query, filter: &SessionFilter) -> Result<Vec<Found>> {
    let project = filter.project(&room.home);
    room.cache(SCHEMA, |sql| {
        let sql = sql.transaction()?;
        let mut allowed = sql.prepare_cached(FILTERED)?;
        let rows = allowed.query_map(params![project, filter.since, filter.until], |row| {
            Ok(Found { number: row.get(0)?, updated: row.get(1)?, score: 0.0, pages: Vec::new() })
        })?;
        let mut found: Vec<Found> = rows.collect::<Result<_, _>>()?;
        for phrase in query.phrases() {
            let mut scored = score_pages(&sql, &phrase)?;
            found.retain_mut(|found| {
                let Some(pages) = scored.remove(&found.number) else { return false };
                let (title, text): (Vec<_>, Vec<_>) = pages.into_iter().partition(|(page, _)| is_title(*page));
                let best = |pages: &[(i64, f64)]| pages.iter().map(|(_, score)| *score).fold(0.0, f64::max);
                found.score += TITLE_WEIGHT * best(&title) + best(&text);
                found.pages.extend(text);
                true
            });
            if found.is_empty() {
                break;
            }
        }
        found.retain(|found| found.score > 0.0);
        found.sort_unstable_by(|a, b| {
            b.score.total_cmp(&a.score).then((b.updated, b.number).cmp(&(a.updated, a.number)))
        });
        Ok(found)
    })
}

/// A conversation that was found, with a piece of its best page. `None` if it has been deleted since.
pub fn snippet(room: &Toolroom, query: &Query, found: &Found) -> Result<Option<(Entry, Snippet)>> {
    let mut totals = std::collections::BTreeMap::<i64, f64>::new();
    for (page, score) in &found.pages {
        *totals.entry(*page).or_default() += score;
    }
    let best = totals.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    let page = best.map_or(found.number << PAGE_BITS, |(page, _)| page);
    room.cache(SCHEMA, |sql| {
        let sql = sql.transaction()?;
        let Some(entry) = select(&sql, "WHERE number = ?1", [found.number])?.pop() else { return Ok(None) };
        let mut text = sql.prepare_cached("SELECT text FROM session_pages WHERE page = ?1")?;
        let snippet = text.query_row([page], |row| Ok(query.snippet(row.get_ref(0)?.as_str()?)))?;
        Ok(Some((entry, snippet)))
    })
}

/// The pages that hold a phrase, by conversation.
fn score_pages(sql: &Connection, phrase: &str) -> Result<HashMap<i64, Vec<(i64, f64)>>> {
    let mut query =
        sql.prepare_cached("SELECT rowid, -bm25(session_words) FROM session_words WHERE session_words MATCH ?1")?;
    let mut scored = HashMap::<_, Vec<_>>::new();
    for row in query.query_map([phrase], |row| Ok((row.get::<_, i64>(0)?, row.get(1)?)))? {
        let (page, score) = row?;
        scored.entry(page >> PAGE_BITS).or_default().push((page, score));
    }
    Ok(scored)
}

fn is_title(page: i64) -> bool {
    page.trailing_zeros() >= PAGE_BITS
}
