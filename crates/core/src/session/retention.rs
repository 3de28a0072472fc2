//! How long archived conversations are kept.

use super::now;
use crate::prelude::*;

const DAY: i64 = 24 * 60 * 60 * 1000;

/// The setting, and when we first saw it. A new or changed one starts a full period for every conversation.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Retention {
    pub days: Option<u32>,
    pub since: i64,
}

impl Record for Retention {
    const KIND: &str = "session-retention";
}

impl Retention {
    pub fn in_force(view: &View) -> Result<Self> {
        let days = view.settings()?.session_retention_days.filter(|&days| days > 0);
        let seen = view.get::<Self>("")?.unwrap_or_default();
        Ok(if seen.days == days { seen } else { Self { days, since: now() } })
    }

    /// As [`Retention::in_force`], and starts the clock.
    pub fn adopt(call: &Call) -> Result<Self> {
        let (retention, seen) = call.read(|view| Ok((Self::in_force(view)?, view.get("")?.unwrap_or_default())))?;
        if retention != seen {
            call.commit(|tx| tx.put("", &retention))?;
        }
        Ok(retention)
    }

    /// When a conversation is deleted, given when it was archived and when something was last said in it.
    pub fn expiry(&self, archived: i64, updated: i64) -> Option<i64> {
        Some(archived.max(updated).max(self.since).saturating_add(i64::from(self.days?) * DAY))
    }
}
