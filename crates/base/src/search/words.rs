//! Cutting text into the words that the index holds and that a query looks for.

use std::ops::Range;

/// Stands between two Chinese characters that do not touch, so that 会话 is not found in "开会。话题".
const GAP: &str = "¦";

/// Scripts written without spaces: each character counts as a word, and a query for several is a phrase.
pub fn stands_alone(c: char) -> bool {
    matches!(c as u32,
        0x0E00..=0x0EFF | 0x3040..=0x30FF | 0x3400..=0x9FFF | 0xAC00..=0xD7AF | 0xF900..=0xFAFF | 0x20000..=0x323AF)
}

pub(crate) fn is_inside_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || (!c.is_ascii() && !stands_alone(c) && c.is_alphanumeric())
}

/// Each word with its place in `text`.
pub fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut chars = text.char_indices().peekable();
    let mut lone_end = None;
    std::iter::from_fn(move || {
        while chars.next_if(|&(_, c)| !is_inside_word(c) && !stands_alone(c)).is_some() {}
        let &(start, first) = chars.peek()?;
        if let Some(end) = lone_end.take().filter(|&end| end < start && stands_alone(first)) {
            return Some((end..start, GAP));
        }
        chars.next();
        while !stands_alone(first) && chars.next_if(|&(_, c)| is_inside_word(c)).is_some() {}
        let end = chars.peek().map_or(text.len(), |&(at, _)| at);
        lone_end = stands_alone(first).then_some(end);
        Some((start..end, &text[start..end]))
    })
}

/// A word without its case.
pub fn fold(word: &str) -> impl Iterator<Item = char> {
    word.chars().map(|c| match c {
        _ if c.is_ascii() || stands_alone(c) => c.to_ascii_lowercase(),
        'ς' => 'σ',
        _ => c.to_lowercase().next().unwrap_or(c),
    })
}

/// The folded words of `text` with a space after each: what SQLite's `ascii` tokenizer is given.
pub fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() * 4 / 3);
    for (_, word) in words(text) {
        spaced.extend(fold(word));
        spaced.push(' ');
    }
    spaced
}
