//! What a project offers is used only once the user has agreed to that very content.

use super::import::Choices;
use crate::prelude::*;

/// The user's answer, and the content that it was given to.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub digest: String,
    pub is_yes: bool,
}

impl Record for Answer {
    const KIND: &str = "project-pack";
}

#[derive(Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum OfferStatus {
    New,
    /// Its content is not what the user last answered to.
    Changed,
    Accepted,
    Declined,
}

impl OfferStatus {
    pub fn of(answer: Option<Answer>, digest: &str) -> Self {
        match answer {
            None => Self::New,
            Some(answer) if answer.digest != digest => Self::Changed,
            Some(Answer { is_yes: true, .. }) => Self::Accepted,
            Some(_) => Self::Declined,
        }
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ProjectLayer {
    /// A workspace, or a conversation in one.
    pub layer: LayerRef,
}

#[derive(Deserialize, TS)]
pub struct ProjectAccept {
    pub layer: LayerRef,
    /// From the preview: consent is given to that content alone.
    pub digest: String,
    #[serde(flatten)]
    pub choices: Choices,
}
