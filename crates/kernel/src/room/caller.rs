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
        let (session, language, token, pass, confirmed, job) = Default::default();
        Self { actor, session, language, token, pass, confirmed, job }
    }
}
