//! The plugins that DSH has loaded.

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
