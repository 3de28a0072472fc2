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
        let best = self.best_place(text).unwrap_or(0..0);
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

    fn best_place(&self, text: &str) -> Option<Range<usize>> {
        let places: Vec<Vec<_>> = self.terms.iter().map(|term| term.find(text).take(CANDIDATES).collect()).collect();
        let terms_shown = |from: &Range<usize>| {
            let is_shown = |place: &Range<usize>| (from.start..from.end + BYTES_AFTER).contains(&place.start);
            places.iter().filter(|of_term| of_term.iter().any(is_shown)).count()
        };
        places.iter().flatten().min_by_key(|place| (std::cmp::Reverse(terms_shown(place)), place.start)).cloned()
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
