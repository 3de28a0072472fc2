//! What a user typed into a search box. Nothing in it is syntax, except that quotes keep words together.

use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::words::{fold, is_inside_word, stands_alone, words};

/// A shorter word would be the start of too many others.
const MIN_PREFIX_CHARS: usize = 3;
const MAX_KEYWORDS: usize = 16;
const QUOTES: [char; 3] = ['"', '“', '”'];

/// Text matches if it holds every term.
pub struct Query {
    pub(super) terms: Vec<Term>,
    is_blank: bool,
}

/// Words that must follow each other.
pub(super) struct Term {
    words: Vec<String>,
    /// The last word may go on: "index" finds "indexing".
    is_prefix: bool,
    first_word: Regex,
}

impl Query {
    pub fn new(typed: &str) -> Self {
        let mut terms = Vec::new();
        for (at, piece) in typed.split(QUOTES).enumerate() {
            match at % 2 {
                0 => terms.extend(piece.split_whitespace().filter_map(|term| Term::new(term, true))),
                _ => terms.extend(Term::new(piece, false)),
            }
        }
        Self { terms, is_blank: typed.trim().is_empty() }
    }

    /// A question in a whole sentence, as its telling words. Text that answers it may well lack some of them.
    pub fn loose(sentence: &str) -> Self {
        let keywords = super::rank::keywords(sentence);
        let terms = keywords.iter().filter_map(|word| Term::new(word, true)).take(MAX_KEYWORDS).collect();
        Self { terms, is_blank: false }
    }

    /// Whether the best partial matches may stand in where no text has every word. Quotes ask for the exact words.
    pub fn may_loosen(typed: &str) -> bool {
        !typed.contains(QUOTES)
    }

    /// Whether each term is in one of `fields`. A blank query matches everything.
    pub fn matches(&self, fields: &[&str]) -> bool {
        let is_found = |term: &Term| fields.iter().any(|field| term.find(field).next().is_some());
        self.is_blank || (!self.terms.is_empty() && self.terms.iter().all(is_found))
    }

    /// Each term as an FTS5 phrase. Words hold letters and digits only, so there is nothing to escape.
    pub fn phrases(&self) -> impl Iterator<Item = String> {
        self.terms.iter().map(|term| format!("\"{}\"{}", term.words.join(" "), if term.is_prefix { "*" } else { "" }))
    }
}

impl Term {
    fn new(typed: &str, may_go_on: bool) -> Option<Self> {
        let words: Vec<String> = words(typed).map(|(_, word)| fold(word).collect()).collect();
        let last = words.last()?;
        // A number is meant exactly: "issue42" is not looking for "issue420".
        let is_prefix = may_go_on && last.chars().count() >= MIN_PREFIX_CHARS && last.ends_with(char::is_alphabetic);
        let first_word = RegexBuilder::new(&regex::escape(&words[0])).case_insensitive(true).build().ok()?;
        Some(Self { words, is_prefix, first_word })
    }

    /// Where the term is in `text`, by the same rules as the index.
    pub(super) fn find(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        self.first_word.find_iter(text).filter_map(move |candidate| {
            let start = candidate.start();
            let starts_word = text[start..].starts_with(stands_alone) || !text[..start].ends_with(is_inside_word);
            Some(start..start + starts_word.then(|| self.length_at(&text[start..]))??)
        })
    }

    fn length_at(&self, text: &str) -> Option<usize> {
        let (mut found, mut end) = (words(text), 0);
        for (at, wanted) in self.words.iter().enumerate() {
            let (range, word) = found.next()?;
            let may_go_on = self.is_prefix && at + 1 == self.words.len();
            let compared = if may_go_on { wanted.chars().count() } else { usize::MAX };
            fold(word).take(compared).eq(wanted.chars()).then_some(())?;
            end = range.end;
        }
        Some(end)
    }
}

/// Refuses what is too long to be a search, before any work is done on it.
pub fn check_length(typed: &str) -> crate::Result<()> {
    const MAX_CHARS: usize = 256;
    if typed.chars().nth(MAX_CHARS).is_some() {
        fail!(LimitExceeded, "A search can have at most {MAX_CHARS} characters.", "搜索内容最多 {MAX_CHARS} 个字符。");
    }
    Ok(())
}
