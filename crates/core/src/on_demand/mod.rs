//! Tools and skills that stay out of the request until the model searches for them.

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
