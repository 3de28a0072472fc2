//! Full-text search.

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
