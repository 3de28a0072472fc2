//! Ranking conversations for a question, whose answer need not hold every word of it.
//!
//! The index tells which pages have the rarest of its words. The best of those are then read, to find where the words
//! stand together.

use base::search::{Query, Snippet};

use rusqlite::OptionalExtension;

use super::{Entry, PAGE_BITS, SCHEMA, select};
use crate::prelude::*;
use crate::session::SessionFilter;

/// How many pages are read beyond the number of conversations that is wanted.
const SPARE_PAGES: usize = 12;

pub struct Passage {
    pub entry: Entry,
    pub snippet: Snippet,
    /// From 0 to 1: how much of the question it has in one place.
    pub share: f64,
}

/// The pages that have each phrase. A Chinese question has a phrase for nearly every character, so two connections
/// share the work.
fn pages_having(room: &Toolroom, phrases: &[String]) -> Result<Vec<Vec<i64>>> {
    let look_up = |phrases: &[String]| {
        room.cache(SCHEMA, |sql| {
            let mut having = sql.prepare_cached("SELECT rowid FROM session_words WHERE session_words MATCH ?1")?;
            let pages = |phrase| Ok(having.query_map([phrase], |row| row.get(0))?.collect::<Result<_, _>>()?);
            phrases.iter().map(pages).collect::<Result<Vec<Vec<i64>>>>()
        })
    };
    let (first, second) = phrases.split_at(phrases.len() / 2);
    std::thread::scope(|scope| {
        let helper = scope.spawn(|| look_up(first));
        let later = look_up(second)?;
        let mut pages = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        pages.extend(later);
        Ok(pages)
    })
}

/// The best passage of each of the best conversations among those held in an admitted folder.
pub fn passages(
    room: &Toolroom,
    query: &Query,
    filter: &SessionFilter,
    admits: &dyn Fn(Option<&str>) -> bool,
    most: usize,
) -> Result<Vec<Passage>> {
    let project = filter.project(&room.home);
    room.cache(SCHEMA, |sql| {
        let sql = sql.transaction()?;
        let mut rows = sql.prepare_cached(super::find::FILTERED)?;
        let mut rows = rows.query((&project, filter.since, filter.until))?;
        let (mut updated, mut admitted) = (HashMap::<i64, i64>::new(), HashMap::<String, bool>::new());
        while let Some(row) = rows.next()? {
            let folder = row.get_ref(2)?.as_str_or_null().unwrap_or_default();
            let is_admitted = admitted.get(folder.unwrap_or_default()).copied();
            if is_admitted
                .unwrap_or_else(|| *admitted.entry(folder.unwrap_or_default().to_owned()).or_insert(admits(folder)))
            {
                updated.insert(row.get(0)?, row.get(1)?);
            }
        }
        let (mut weights, mut scores) = (Vec::new(), HashMap::<i64, f64>::new());
        let phrases: Vec<_> = query.phrases().take_while(|_| !updated.is_empty()).collect();
        for mut pages in pages_having(room, &phrases)? {
            pages.retain(|page| updated.contains_key(&(page >> PAGE_BITS)));
            let conversations = pages.chunk_by(|a, b| a >> PAGE_BITS == b >> PAGE_BITS).count();
            // A word that nobody has used tells nothing about which conversation is meant.
            let weight = (1.0 + updated.len() as f64 / conversations.max(1) as f64).ln();
            weights.push(if conversations == 0 { weight / 2.0 } else { weight });
            pages.into_iter().for_each(|page| *scores.entry(page).or_default() += weight);
        }
        let mut pages: Vec<_> =
            scores.into_iter().map(|(page, score)| (score, updated[&(page >> PAGE_BITS)], page)).collect();
        let best_first =
            |a: &(f64, i64, i64), b: &(f64, i64, i64)| b.0.total_cmp(&a.0).then((b.1, b.2).cmp(&(a.1, a.2)));
        pages.sort_unstable_by(best_first);

        let mut read = sql.prepare_cached("SELECT text FROM session_pages WHERE page = ?1")?;
        let (mut places, mut seen) = (Vec::new(), HashMap::<i64, usize>::new());
        // One long conversation must not take all the places.
        let is_among_its_best =
            |page: &&(f64, i64, i64)| *seen.entry(page.2 >> PAGE_BITS).and_modify(|count| *count += 1).or_default() < 3;
        for &(score, updated, page) in pages.iter().filter(is_among_its_best).take(most + SPARE_PAGES) {
            // The page may have been indexed after this transaction began.
            let Some(text) = read.query_row([page], |row| row.get::<_, String>(0)).optional()? else { continue };
            let Some((place, together)) = query.best_place(&text, &weights) else { continue };
            places.push(((together + score / 4.0, updated, page), together, query.snippet_at(&text, place)));
        }
        places.sort_by(|a, b| best_first(&a.0, &b.0));
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for ((.., page), together, snippet) in
            places.into_iter().filter(|((.., page), ..)| seen.insert(page >> PAGE_BITS)).take(most)
        {
            let entry = select(&sql, "WHERE number = ?1", [page >> PAGE_BITS])?.pop();
            found.extend(entry.map(|entry| Passage { entry, snippet, share: together / weights.iter().sum::<f64>() }));
        }
        Ok(found)
    })
}
