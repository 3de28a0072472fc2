//! Tools and skills that stay out of the request until the model searches for them.

mod loaded;

pub use loaded::{Loaded, copy_loaded};

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
