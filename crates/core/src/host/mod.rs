//! Toolroom's standing in its host.

mod capabilities;
mod doctor;
pub mod health;
pub mod injection;
pub(crate) mod job;
pub(crate) mod log;
pub(crate) mod scrub;
mod start;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    [capabilities::ops, doctor::ops, health::ops, injection::ops, job::ops, log::ops, start::ops]
        .into_iter()
        .flat_map(|ops| ops())
        .collect()
}
