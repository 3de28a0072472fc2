//! Tools and skills that stay out of the request until the model searches for them.

mod rank;
mod search;
mod shelf;
mod summary;
#[cfg(test)]
mod tests;

pub use search::offered;
pub use summary::context;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("onDemand.search", "Finds and loads tools and skills for the calling conversation.", search::run)
            .writes()
            .irreversible()
            .internal(),
    ]
}
