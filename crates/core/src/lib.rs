//! Every rule of Toolroom. Each entrance calls [`Toolroom::call`], which runs one entry of the operation table.
//!
//! The core knows the host's file formats but never its services: when an operation needs the live host, it
//! yields a task to the shim through [`Host`] and goes on with the answer.

#[macro_use]
mod error;

pub mod access;
pub mod archive;
pub mod budget;
mod chat;
pub mod cli_tool;
pub mod context;
pub mod eject;
mod fault;
pub mod history;
pub mod home;
pub mod host;
pub mod import;
pub mod mcp;
pub mod memory;
pub mod migrate;
pub mod model_tool;
pub mod on_demand;
pub mod ops;
pub mod pack;
pub mod patch;
pub mod plugin;
mod process;
pub mod prompt;
mod room;
pub mod scene;
pub mod scope;
pub mod search;
pub mod session;
pub mod settings;
pub mod skill;
pub mod store;
pub mod subagent;
#[cfg(test)]
mod testing;
pub mod text;

pub use error::{Error, Result};
pub use ops::{Actor, Caller, Host};
pub use room::Toolroom;

/// What nearly every domain file needs.
mod prelude {
    pub(crate) use serde::{Deserialize, Serialize};
    pub(crate) use ts_rs::TS;

    pub(crate) use crate::error::{AtPath, Result};
    pub(crate) use crate::ops::{Call, NoArgs, Op, Page, Paging, Receipt};
    pub(crate) use crate::scope::{Decision, Kind, LayerId, LayerRef, Resolver, State};
    pub(crate) use crate::store::{Record, Tx, View};
    pub(crate) use crate::text::Text;
}
