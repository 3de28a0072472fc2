//! Toolroom's domains and entrances. Each module uses only those that are declared before it.
//!
//! The core knows the host's file formats but never its services: when an operation needs the live host, it
//! yields a task to the shim and goes on with the answer.

#[macro_use]
extern crate base;

mod agents;

mod kinds;

mod scene;

mod context;

mod session;

mod remembering;

mod transfer;

mod host;

mod entrances;

mod registry;

pub mod handlers;

#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;

pub use kinds::mcp::close;
pub use registry::{install, open, registry};

/// What nearly every file needs.
mod prelude {
    pub use base::text::one_line;
    pub use kernel::audience::{Audience, Told};
    pub use kernel::items::{Item, Kind, Library, inventory};
    pub use kernel::layers::{Layer, Scene};
    pub use kernel::prelude::*;
}
