//! Past conversations: listing, deleting, importing and exporting them.

pub mod fences;
pub mod message;
pub mod transcript;

pub use message::Detail;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}
