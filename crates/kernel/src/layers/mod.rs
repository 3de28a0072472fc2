//! What is on where. Layers nest (conversation, workspace, global) and the nearest opinion wins.

mod address;
pub mod conversation;
mod fields;
mod layer;
mod opinions;
pub(crate) mod pin;
pub mod project;
mod resolver;
mod respell;
mod role;
mod scene;
pub mod switches;
mod ties;
mod union;

pub use address::{LayerRef, real_folder, workspace_key};
pub use fields::{Chosen, Holder, Sections, declare};
pub use layer::{Entered, Layer, Stance};
pub use opinions::{Choice, EVERYTHING, Opinion, Opinions, root_of};
pub use pin::{PinList, Snapshot};
pub use resolver::{Decision, Reason, Resolver, Tier};
pub use respell::{Respell, respell_keys, respell_name};
pub use role::{Equipment, Role, ToolLimit, matches};
pub use scene::{EVERYWHERE, Pick, Scene};
pub use switches::forget;
pub use ties::{Member, Tie};
