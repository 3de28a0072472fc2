//! Full-text search: one way to read a query and to show a match, for conversations, memories and skills.

mod query;
pub mod rank;
mod snippet;
#[cfg(test)]
mod tests;
mod words;

pub use query::{Query, check_length};
pub use snippet::Snippet;
pub use words::spaced;
