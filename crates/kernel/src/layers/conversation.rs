//! What Toolroom remembers of a conversation: where it works, and whose subagent it is.

use crate::prelude::*;

/// Far beyond any real chain of delegation; it stops a loop in damaged records.
const MAX_ANCESTORS: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub folder: Option<PathBuf>,
    /// Set on a subagent, which has no layer of its own.
    pub parent: Option<String>,
    /// Set on a subagent that Toolroom started.
    pub role: Option<super::Role>,
    /// Nothing has been said in it yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_blank: bool,
    /// Its folder among the host's logs, once it has been seen there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<PathBuf>,
}

impl Record for Conversation {
    const KIND: &str = "conversation";
}

/// A conversation and its ancestors, nearest first. The last is a top-level conversation, known or not.
pub(crate) fn lineage(view: &View, id: &str) -> Result<Vec<(String, Option<Conversation>)>> {
    let mut line = Vec::new();
    let mut next = Some(id.to_owned());
    while let Some(id) = next.filter(|_| line.len() < MAX_ANCESTORS) {
        let record = view.get::<Conversation>(&id)?;
        next = record.as_ref().and_then(|record| record.parent.clone());
        line.push((id, record));
    }
    Ok(line)
}

pub fn root(view: &View, id: &str) -> Result<(String, Option<Conversation>)> {
    Ok(lineage(view, id)?.pop().expect("a lineage holds the conversation itself"))
}
