//! How much room a text takes in a request.

use std::iter::Sum;
use std::ops::Add;

use crate::prelude::*;

/// An estimate, as each model has its own tokenizer. The weights, in hundredths, are fitted to DeepSeek V3's.
pub fn tokens(text: &str) -> u32 {
    #[derive(Clone, Copy, PartialEq)]
    enum Run {
        Letters,
        Digits,
        Signs,
        Blanks,
        Han,
        Other,
    }
    let run_of = |c: char| match c {
        'a'..='z' | 'A'..='Z' => Run::Letters,
        '0'..='9' => Run::Digits,
        ' ' | '\t' | '\n' | '\r' => Run::Blanks,
        '\0'..='\x7f' => Run::Signs,
        '\u{3400}'..='\u{9fff}' => Run::Han,
        _ => Run::Other,
    };
    let (mut total, mut length, mut last) = (0usize, 0, (' ', Run::Other));
    for (c, run) in text.chars().map(|c| (c, run_of(c))) {
        length = if run == last.1 { length + 1 } else { 1 };
        total += match (run, length) {
            (Run::Letters, 1) => 103,
            (Run::Letters, _) if c.is_ascii_uppercase() && last.0.is_ascii_lowercase() => 138,
            (Run::Letters, ..=8) => 0,
            (Run::Letters, ..=20) => 4,
            // No word is this long.
            (Run::Letters, _) => 30,
            (Run::Digits, 1) if last.0 == ' ' => 200,
            (Run::Digits, _) => 89 * usize::from(length % 3 == 1),
            (Run::Signs, 1) => 87,
            (Run::Signs, _) => 61 * usize::from(length > 3),
            (Run::Blanks, _) => 118 * usize::from(length == 1 && c != ' ' || length == 2 && last.0 == ' '),
            (Run::Han, 1) => 140,
            (Run::Han, _) => 47,
            (Run::Other, _) => 57,
        };
        last = (c, run);
    }
    u32::try_from(total.div_ceil(100)).unwrap_or(u32::MAX)
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[ts(rename = "ContextSize")]
pub struct Size {
    /// Counted, in UTF-8.
    pub bytes: usize,
    /// Estimated.
    pub tokens: u32,
}

impl Size {
    pub fn of(text: &str) -> Self {
        Self { bytes: text.len(), tokens: tokens(text) }
    }

    pub fn fits(self, room: Self) -> bool {
        self.bytes <= room.bytes && self.tokens <= room.tokens
    }

    /// What is left of it, if anything.
    pub fn less(self, other: Self) -> Self {
        Self { bytes: self.bytes.saturating_sub(other.bytes), tokens: self.tokens.saturating_sub(other.tokens) }
    }

    /// Itself if it is sent, else nothing.
    pub fn when(self, is_sent: bool) -> Self {
        if is_sent { self } else { Self::default() }
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, tokens: self.tokens.saturating_add(other.tokens) }
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        sizes.fold(Self::default(), Add::add)
    }
}
