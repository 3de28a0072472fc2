//! What is remembered of an item that a source gave, to tell a change at the source from an edit here.

use kernel::items::{Content, Kind};
use kernel::names::Rename;

use crate::prelude::*;

/// An item that a tracked source gave, under the item's id.
#[derive(Serialize, Deserialize)]
pub struct Arrival {
    pub name: String,
    pub source_print: String,
    /// Its print as it was stored.
    pub print: String,
    /// The prints of its secrets at the source, and as they were stored.
    #[serde(default)]
    pub secrets: Option<[String; 2]>,
}

impl Arrival {
    /// The kind that an item's id names. A step's names none.
    pub fn kind_in(id: &str) -> Option<KindId> {
        id.split(':').nth(1).and_then(KindId::from_key)
    }
}

impl Record for Arrival {
    const KIND: &str = "arrival";
}

/// The print that is kept. That of files covers their name, so a blank stands in for it: a rename is no edit.
pub fn lasting_print(kind: &dyn Kind, name: &str, content: &Content, is_public: bool) -> Result<String> {
    kind.print(if kind.library().is_some() { "" } else { name }, content, is_public)
}

/// Whether content is what a kept print was taken of. Homes of the first release hold prints that cover the name.
pub fn has_print(kind: &dyn Kind, name: &str, content: &Content, is_public: bool, kept: &str) -> Result<bool> {
    Ok(lasting_print(kind, name, content, is_public)? == kept
        || kind.library().is_some() && kind.print(name, content, is_public)? == kept)
}

/// Whether an item is here as it was stored. One that cannot be read is not.
pub fn is_unedited(view: &View, kind: &dyn Kind, name: &str, kept: &str) -> Result<bool> {
    kind.load(view, name).ok().flatten().map_or(Ok(false), |here| has_print(kind, name, &here.content, false, kept))
}

pub fn owner_of(name: &str) -> Option<&str> {
    name.rsplit_once('/').map(|(owner, _)| owner)
}

/// What a source gave stays known as that under a new name. What is moved to another owner has become the user's own.
pub fn follow_rename(tx: &mut Tx, rename: &Rename) -> Result<()> {
    // A namesake outside the library, such as a project's skill, is not what arrived.
    if rename.kind.handler().library().is_some_and(|library| library.touched_names(tx).is_empty()) {
        return Ok(());
    }
    for (id, arrival) in tx.naming::<Arrival>(&rename.from)? {
        match Arrival::kind_in(&id).and_then(|kind| rename.respell(kind, &arrival.name)) {
            Some(_) if owner_of(&rename.from) != owner_of(&rename.to) => tx.delete::<Arrival>(&id)?,
            Some(name) => tx.put(&id, &Arrival { name, ..arrival })?,
            None => {}
        }
    }
    Ok(())
}
