//! Scenes and whole toolrooms as files.

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
