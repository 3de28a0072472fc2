//! A rename, as a change and the journal keep it.

use crate::prelude::*;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rename {
    #[serde(rename = "subject", with = "subject")]
    pub kind: KindId,
    pub from: String,
    pub to: String,
}

impl Rename {
    /// A reference's new spelling, if the rename concerns it.
    pub fn respell(&self, of: KindId, reference: &str) -> Option<String> {
        Some(format!("{}{}", self.to, self.kind.rest(&self.from, of, reference)?))
    }

    pub(crate) fn reversed(self) -> Self {
        Self { kind: self.kind, from: self.to, to: self.from }
    }
}

/// The journal's format has `{"item": key}` for a kind with switches, and the bare key for any other.
mod subject {
    use crate::prelude::*;

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Subject {
        Switched { item: KindId },
        Chosen(KindId),
    }

    pub fn serialize<S: serde::Serializer>(&item: &KindId, serializer: S) -> Result<S::Ok, S::Error> {
        if item.has_switch() { Subject::Switched { item } } else { Subject::Chosen(item) }.serialize(serializer)
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(input: D) -> Result<KindId, D::Error> {
        Subject::deserialize(input).map(|(Subject::Switched { item } | Subject::Chosen(item))| item)
    }
}
