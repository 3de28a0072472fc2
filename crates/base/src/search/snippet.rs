//! The piece of a text that shows why it matched.

use std::ops::Range;

use super::Query;
use super::words::is_inside_word;
use crate::prelude::*;

const BYTES_BEFORE: usize = 50;
const BYTES_AFTER: usize = 170;
/// How many places of each term are weighed.
const CANDIDATES: usize = 16;

/// Plain text on one line. The marks are places in it, never markup.
#[derive(Debug, Default, PartialEq, Serialize, TS)]
pub struct Snippet {
    pub snippet: String,
    /// The start and end of each match, counted as JavaScript counts.
    pub marks: Vec<(usize, usize)>,
}

impl Query {
    /// The place where most terms stand close together or, if none is there, the beginning.
    pub fn snippet(&self, text: &str) -> Snippet {
        self.snippet_at(text, self.best_place(text, &[]).map_or(0..0, |(place, _)| place))
    }

    pub fn snippet_at(&self, text: &str, best: Range<usize>) -> Snippet {
        let mut start = text.floor_char_boundary(best.start.saturating_sub(BYTES_BEFORE));
        if text[..start].ends_with(is_inside_word) {
            start = best.start - text[start..best.start].trim_start_matches(is_inside_word).len();
        }
        let end = text.floor_char_boundary(best.end.min(best.start + 4 * BYTES_AFTER) + BYTES_AFTER);
        let ellipsis = |beyond: &str| if beyond.trim_start().is_empty() { "" } else { "…" };
        let line = text[start..end].split_whitespace().collect::<Vec<_>>().join(" ");
        let snippet = format!("{}{line}{}", ellipsis(&text[..start]), ellipsis(&text[end..]));
        Snippet { marks: self.marks(&snippet), snippet }
    }

    /// Where the terms that stand close together weigh most, and their weight. A term that has none given weighs 1.
    pub fn best_place(&self, text: &str, weights: &[f64]) -> Option<(Range<usize>, f64)> {
        let places: Vec<Vec<_>> = self.terms.iter().map(|term| term.find(text).take(CANDIDATES).collect()).collect();
        let weighed = |from: &Range<usize>| {
            let is_shown = |place: &Range<usize>| (from.start..from.end + BYTES_AFTER).contains(&place.start);
            let shown = places.iter().enumerate().filter(|(_, of_term)| of_term.iter().any(is_shown));
            (from.clone(), shown.map(|(term, _)| weights.get(term).unwrap_or(&1.0)).sum::<f64>())
        };
        places.iter().flatten().map(weighed).max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.start.cmp(&a.0.start)))
    }

    fn marks(&self, text: &str) -> Vec<(usize, usize)> {
        let mut places: Vec<_> = self.terms.iter().flat_map(|term| term.find(text)).collect();
        places.sort_by_key(|place| place.start);
        places.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            kept.end = if touches { kept.end.max(next.end) } else { kept.end };
            touches
        });
        let units = |end: usize| text[..end].encode_utf16().count();
        places.into_iter().map(|place| (units(place.start), units(place.end))).collect()
    }
}
