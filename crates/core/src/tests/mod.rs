//! Tests that cut across domains, and those of the kernel, which need real kinds to work on.

mod access;
mod agreement;
pub mod archives;
mod crashes;
mod glances;
mod history;
mod history_model;
mod jobs;
mod layers;
mod limits;
mod locks;
mod log;
mod pins;
mod processes;
pub mod releases;

pub mod stand_in;
mod store;
