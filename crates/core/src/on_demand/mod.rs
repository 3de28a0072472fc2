//! Tools and skills that stay out of the request until the model searches for them.

mod loaded;
mod rank;
mod search;
mod shelf;
mod summary;
#[cfg(test)]
mod tests;

pub use loaded::{Loaded, forget_loaded};
pub(crate) use search::{SearchTool, offered};
pub(crate) use shelf::SKILL_TOOL;
pub(crate) use summary::context;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::task("onDemand.search", "Finds and loads tools and skills for the calling conversation.", search::run)
            .writes()
            .irreversible()
            .internal(),
    ]
}
