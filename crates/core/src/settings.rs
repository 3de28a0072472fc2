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
    /// Ask even under full access before the model turns on a server or a tool, or loosens a persona's limits.
    pub confirm_under_full_access: bool,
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
        }
    }
}

impl Settings {
    pub(crate) fn asks_less_than(&self, other: &Self) -> bool {
        let asks = |it: &Self| [it.confirm_memory_saves, it.confirm_persona_runs, it.confirm_under_full_access];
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

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("settings.get", "Returns every setting.", |view, _: NoArgs| view.settings()),
        Op::write("settings.set", "Changes the given settings and keeps the others.", set),
    ]
}

#[derive(Deserialize, TS)]
struct SettingsChange(#[ts(type = "Partial<Settings>")] Map<String, Value>);

fn set(tx: &mut Tx, SettingsChange(change): SettingsChange) -> Result<Receipt> {
    let (en, zh): (Vec<_>, Vec<_>) = change.iter().map(describe).map(|line| (line.en, line.zh)).unzip();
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
    Ok(tx.receipt(Text { en: en.join("; "), zh: zh.join("；") }))
}

/// One setting with its new value, in plain words.
fn describe((key, value): (&String, &Value)) -> Text {
    let name = match key.as_str() {
        "scope" => text!("Scope", "作用范围"),
        "pinNewConversations" => text!("Pin each new conversation", "固定每个新对话"),
        "previewScenes" => text!("Preview before entering a scene", "进入场景前先预览"),
        "memoryBudgetBytes" => text!("Memory budget", "记忆预算"),
        "binRetentionDays" => text!("Keep deleted things", "已删除内容的保留时间"),
        "sessionRetentionDays" => text!("Keep archived conversations", "已归档对话的保留时间"),
        "confirmMemorySaves" => text!("Ask before the model saves a memory", "模型保存记忆前先询问"),
        "confirmPersonaRuns" => text!("Ask before the model runs a subagent", "模型运行子代理前先询问"),
        "confirmUnderFullAccess" => text!("Ask about servers under full access too", "完全访问时也就服务器询问"),
        other => Text::verbatim(other),
    };
    let shown = match value {
        Value::Null => text!("for ever", "永久"),
        Value::Bool(true) => text!("on", "开启"),
        Value::Bool(false) => text!("off", "关闭"),
        Value::Number(days) if key.ends_with("Days") => text!("{days} days", "{days} 天"),
        Value::Number(bytes) => Text::verbatim(format!("{} KiB", bytes.as_u64().unwrap_or_default().div_ceil(1024))),
        _ if value == "global" => text!("one set-up for everything", "全局共用一套配置"),
        _ if value == "workspace" => text!("each workspace", "每个工作区"),
        _ => text!("each conversation", "每个对话"),
    };
    Text { en: format!("{}: {}", name.en, shown.en), zh: format!("{}：{}", name.zh, shown.zh) }
}
