//! Tools, skills and personas that stay out of the request until the model searches for them.

mod choice;
mod hint;
mod search;
mod shelf;
mod summary;
#[cfg(test)]
mod tests;

pub use choice::{fix as fix_choice, inherit as inherit_choice};
pub use hint::hint;
pub use search::offered;
pub use shelf::{Shelf, defers};
pub use summary::{context, spare};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("onDemand.search", "Finds and loads tools and skills for the calling conversation.", search::run)
            .writes()
            .irreversible()
            .internal(),
        Op::task("onDemand.fetch", "Loads what the allowance held back, as the model calls it by name.", search::fetch)
            .writes()
            .irreversible()
            .internal(),
    ]
}
