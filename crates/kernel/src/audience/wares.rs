//! Items that can stay out of a request until they are wanted, and what a message tells of any item.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

use super::{Audience, Size};
use crate::prelude::*;

pub struct Ware {
    /// As a switch names it.
    pub id: String,
    /// As the model calls it.
    pub call_name: String,
    /// Within its group.
    pub name: String,
    pub description: String,
    /// The names and descriptions of its parameters.
    pub parameters: String,
    /// While it is sent whole.
    pub size: Size,
    /// Differs once any of the above does.
    pub print: u64,
}

impl Ware {
    pub fn new([id, call_name, name, description, parameters]: [String; 5], size: Size) -> Arc<Self> {
        let mut hasher = DefaultHasher::new();
        (&call_name, &description, &parameters, size.bytes).hash(&mut hasher);
        Arc::new(Self { id, call_name, name, description, parameters, size, print: hasher.finish() })
    }

    /// One that takes a line in a catalog.
    pub fn listed(name: String, description: String, size: Size) -> Arc<Self> {
        Self::new([name.clone(), name.clone(), name, description, String::new()], size)
    }
}

/// What an agent may have of one server or source.
pub struct Wares {
    pub kind: KindId,
    pub name: String,
    pub note: String,
    /// The injection switch that covers telling of them.
    pub domain: &'static str,
    /// What comes on top once any of them is sent, such as a server's instructions.
    pub overhead: Size,
    /// None of them is off.
    pub items: Vec<(Arc<Ware>, State)>,
}

/// What the allowance decides, for the kinds to ask.
pub struct Allowing {
    /// Whether it keeps an item that is on out of an agent's requests.
    pub defers: fn(&Audience, KindId, &str) -> bool,
    /// What is left of it after the tools, skills and personas.
    pub spare: fn(&Audience) -> Size,
}

pub(crate) static ALLOWING: OnceLock<Allowing> = OnceLock::new();

/// What a domain has to say: whole, and entry by entry for a conversation that needs only the difference.
#[derive(Clone, Default, PartialEq)]
pub struct Told {
    pub body: String,
    /// What each is called when it is withdrawn, and its text.
    pub entries: Vec<(String, String)>,
    /// Something could not be read, so an entry that is missing has not been withdrawn.
    pub is_partial: bool,
}

impl Told {
    pub fn single(name: String, body: String) -> Self {
        Self { entries: vec![(name, body.clone())], body, is_partial: false }
    }

    /// `None` if there are no lines.
    pub fn list(lead: &str, entries: Vec<(String, String)>) -> Option<Self> {
        let body = entries.iter().fold(lead.to_owned(), |body, (_, line)| body + "\n" + line);
        (!entries.is_empty()).then_some(Self { body, entries, is_partial: false })
    }
}
