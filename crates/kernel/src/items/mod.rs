//! What all kinds of item share: the [`Kind`] trait, the file library, renames and the recycle bin.

pub mod bin;
mod content;
pub mod inventory;
mod kind;
mod library;
mod listed;
mod packed;
mod references;
pub mod scenes;

pub use content::{Ask, Carried, Content, Find, Installing, Names, Summary, is_env_file};
pub(crate) use kind::KINDS;
pub use kind::{Kind, Side, libraries};
pub use library::{Layout, Library, Place, Saved, Saving, revision};
pub use listed::{Cost, Item, Prompt, PromptArgument, Row, line_costs};
pub use packed::{MANIFEST, packed, unpacked, unreadable_manifest};
pub(crate) use references::{FOLLOWERS, count_references};
pub use references::{Follower, redirect, rename};
