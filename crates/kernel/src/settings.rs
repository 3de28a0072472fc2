//! The user's preferences: one record.

use crate::names::Depth;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Settings {
    /// The deepest layer in use.
    pub scope: Depth,
    pub pin_new_conversations: bool,
    /// Show what would turn on and off before a scene is entered.
    pub preview_scenes: bool,
    pub memory_budget_bytes: u32,
    /// `None` keeps the recycle bin for ever.
    pub bin_retention_days: Option<u32>,
    /// `None` keeps archived conversations for ever.
    pub session_retention_days: Option<u32>,
    pub confirm_memory_saves: bool,
    pub confirm_persona_runs: bool,
    /// Ask even under full access before the model turns on a server or a tool, or loosens a persona's limits.
    pub confirm_under_full_access: bool,
    /// Recall searches past conversations as well as memories.
    pub recall_conversations: bool,
    /// Have the model propose notes once a conversation is quiet. `None` is off too, and means that the offer stands.
    pub learn: Option<bool>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scope: Depth::Conversation,
            pin_new_conversations: false,
            preview_scenes: true,
            memory_budget_bytes: 128 * 1024,
            bin_retention_days: None,
            session_retention_days: None,
            confirm_memory_saves: true,
            confirm_persona_runs: true,
            confirm_under_full_access: true,
            recall_conversations: true,
            learn: None,
        }
    }
}

impl Settings {
    pub(crate) fn asks_less_than(&self, other: &Self) -> bool {
        let asks = |it: &Self| {
            [
                it.confirm_memory_saves,
                it.confirm_persona_runs,
                it.confirm_under_full_access,
                !it.recall_conversations,
                it.learn != Some(true),
            ]
        };
        asks(self).into_iter().zip(asks(other)).any(|(now, then)| then && !now)
    }
}

impl Record for Settings {
    const KIND: &str = "settings";
}

impl View<'_> {
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.get("")?.unwrap_or_default())
    }
}
