//! What each item costs in tokens, and how much it is used.

mod size;

pub use size::tokens;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
