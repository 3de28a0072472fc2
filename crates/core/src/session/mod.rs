//! Past conversations: listing, deleting, importing and exporting them.

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
