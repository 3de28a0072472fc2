//! How much room a text takes in a request.

use std::iter::Sum;
use std::ops::Add;

use crate::prelude::*;

/// An estimate, as each model has its own tokenizer: 0.3 tokens for an ASCII character and 0.6 for any other.
pub fn tokens(text: &str) -> u32 {
    let tenths: usize = text.chars().map(|c| if c.is_ascii() { 3 } else { 6 }).sum();
    u32::try_from(tenths.div_ceil(10)).unwrap_or(u32::MAX)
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
