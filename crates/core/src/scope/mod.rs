//! What is on where. Layers nest (conversation, workspace, global) and the nearest opinion wins.

mod address;
pub mod conversation;
pub mod inventory;
mod layer;
pub mod lock;
#[cfg(test)]
mod lock_tests;
mod opinions;
mod ops;
mod references;
mod resolver;
pub mod switches;
#[cfg(test)]
mod tests;
mod touched;
pub mod widening;

pub use address::{Depth, LayerId, LayerRef, workspace_key};
pub use layer::{Entered, Layer, Snapshot};
pub use opinions::{EVERYTHING, Kind, Opinion, Opinions, PresetChoice, State};
pub(crate) use ops::ops;
pub use references::{Rename, Subject, preset_users, rename, rename_preset, rename_scene};
pub(crate) use references::{Respell, respell_keys, respell_name};
pub use resolver::{Decision, Reason, Resolver, Tier};
pub use switches::forget;
