//! The user's preferences: one record, changed field by field.

use serde_json::{Map, Value};

use crate::prelude::*;
use crate::scope::Depth;

const MAX_MEMORY_BUDGET: u32 = 4 << 20;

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
        }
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

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("settings.get", "Returns every setting.", |view, _: NoArgs| view.settings()),
        Op::write("settings.set", "Changes the given settings and keeps the others.", set),
    ]
}

#[derive(Deserialize, TS)]
struct SettingsChange(#[ts(type = "Partial<Settings>")] Map<String, Value>);

fn set(tx: &mut Tx, SettingsChange(change): SettingsChange) -> Result<Receipt> {
    let names = change.keys().cloned().collect::<Vec<_>>().join(", ");
    let settings = crate::ops::with_fields(&tx.settings()?, change)?;
    if [settings.bin_retention_days, settings.session_retention_days].contains(&Some(0)) {
        fail!(
            "args.invalid",
            "Retention is at least 1 day. Use null to keep things for ever.",
            "保留期至少为 1 天。永久保留请使用 null。"
        );
    }
    if settings.memory_budget_bytes > MAX_MEMORY_BUDGET {
        fail!("limit.exceeded", "The memory budget can be at most 4 MiB.", "记忆预算最多 4 MiB。");
    }
    tx.put("", &settings)?;
    if settings.scope == Depth::Workspace {
        crate::migrate::wake_workspaces(tx)?;
    }
    Ok(tx.receipt(text!("Changed settings: {names}", "已更改设置：{names}")))
}
