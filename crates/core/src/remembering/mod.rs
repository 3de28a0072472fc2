//! What builds on both memories and past conversations: recalling from them, and learning notes from a conversation.

mod learning;
pub mod recall;
#[cfg(test)]
mod tests;
mod vetting;

pub use learning::TASKS;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task(
            "recall",
            "Ranks the memories and past conversations that a layer may see for a question.",
            recall::recall,
        ),
        Op::task("recall.read", "Returns a stretch of a conversation that an agent may recall.", recall::read_on)
            .internal(),
        Op::read(
            "learning.wait",
            "Tells how long a conversation must be quiet before its review, if any.",
            learning::wait,
        )
        .internal(),
        Op::task("learning.review", "Has a conversation's model propose notes from it.", learning::review)
            .writes()
            .irreversible()
            .internal(),
    ]
}
