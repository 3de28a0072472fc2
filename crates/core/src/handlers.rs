//! What the command line and the fuzzer call by type. All else is reached through the operation table alone.

pub use crate::context::costs::overview as context;
pub use crate::entrances::search;
pub use crate::host::{departed, doctor};
pub use crate::kinds::mcp::{self, patch};
pub use crate::kinds::memory::{listing as memories, saving as memory_saving};
pub use crate::kinds::persona::parse_foreign;
pub use crate::remembering::recall;
pub use crate::scene::{entering as scene_entering, listing as scenes, saving as scene_saving};
pub use crate::session::{Detail, transcript};
pub use crate::transfer::{catalog, eject, import, migrate, pack, updates};
