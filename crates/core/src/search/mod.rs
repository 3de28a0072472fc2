//! Full-text search: one way to read a query and to show a match, for conversations, memories and skills.

mod ops;
mod query;
mod snippet;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use ops::ops;
pub use query::Query;
pub use snippet::Snippet;
pub(crate) use words::spaced;
