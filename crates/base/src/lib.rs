//! What any program might need: text, paths, processes, archives and the error type.

#[macro_use]
pub mod error;

pub mod archive;
pub mod disk;
mod env;
pub mod fault;
pub mod process;
pub mod search;
pub mod text;
pub mod threads;
pub mod volume;

pub use env::Env;
pub use error::{Code, Error, Result};

pub mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
    pub use std::path::{Path, PathBuf};
    pub use std::sync::Arc;
    pub use std::time::Duration;

    pub use once_cell::sync::Lazy;
    pub use parking_lot::Mutex;
    pub use serde::{Deserialize, Serialize};
    pub use serde_json::{Map, Value, json};
    pub use ts_rs::TS;

    pub use crate::error::{AtPath, Code, Error, Result};
    pub use crate::text::Text;
}
