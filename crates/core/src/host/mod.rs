//! Toolroom's standing in its host.

pub mod health;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    health::ops()
}
