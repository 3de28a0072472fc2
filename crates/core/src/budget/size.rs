//! How much room a text takes in a request.

/// An estimate, as each model has its own tokenizer: 0.3 tokens for an ASCII character and 0.6 for any other.
pub fn tokens(text: &str) -> u32 {
    let tenths: usize = text.chars().map(|c| if c.is_ascii() { 3 } else { 6 }).sum();
    u32::try_from(tenths.div_ceil(10)).unwrap_or(u32::MAX)
}
