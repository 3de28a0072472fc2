//! Who is calling.

use base::text::Language;

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Panel,
    Menu,
    Model,
    /// A program that calls over HTTP.
    Script,
    Cli,
    /// Toolroom's own wiring inside the host.
    Shim,
}

#[derive(Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Caller {
    pub actor: Actor,
    /// The conversation that the call comes from.
    pub session: Option<String>,
    /// The conversation that a page has open, or an empty text. Receipts call no other one "this conversation".
    pub viewing: Option<String>,
    pub language: Option<Language>,
    /// The access token, as the caller gave it.
    pub token: Option<String>,
    /// What a browser got for the token from `access.signIn`.
    pub pass: Option<String>,
    /// A person typed a confirmation at the terminal.
    pub confirmed: Option<bool>,
    /// A name of the caller's choice, under which it can follow and cancel the operation.
    pub job: Option<String>,
}

impl Caller {
    pub fn new(actor: Actor) -> Self {
        let (session, viewing, language, token, pass, confirmed, job) = Default::default();
        Self { actor, session, viewing, language, token, pass, confirmed, job }
    }

    /// The receipt of a change to a layer, as it reads from where this caller is.
    pub(crate) fn reads(&self, summary: Text, layer: Option<&LayerId>) -> Text {
        match (layer, &self.viewing) {
            (Some(layer @ LayerId::Session(id)), Some(open)) if id != open => layer.seen_from_afar(summary),
            _ => summary,
        }
    }
}
