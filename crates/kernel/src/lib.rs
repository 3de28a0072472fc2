//! What every domain builds on: the store, layers, what all kinds of item share, and the operation machinery.
//!
//! It names no domain. It knows scenes as what a layer can enter, and learns of every other kind from the registry
//! that [`ops::install`] is given.

#[macro_use]
extern crate base;

pub mod access;
pub mod audience;
pub mod guards;
pub mod history;
pub mod home;
pub mod items;
pub mod layers;
pub mod names;
pub mod operations;
pub mod ops;
pub mod room;
pub mod settings;
pub mod store;

/// What nearly every file needs.
pub mod prelude {
    pub use base::disk;
    pub use base::prelude::*;

    pub use crate::home::Home;
    pub use crate::layers::{Decision, LayerRef, Resolver};
    pub use crate::names::{KindId, LayerId, Receipt, SCENE, State};
    pub use crate::ops::{Call, InLayer, Listing, Named, NoArgs, Op, Page, Paging};
    pub use crate::room::{Actor, Caller, Toolroom};
    pub use crate::store::{Record, Tx, View};
}
