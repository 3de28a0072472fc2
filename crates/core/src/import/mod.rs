//! Finds servers, skills, personas and transcripts in a file, a folder or pasted text.

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
