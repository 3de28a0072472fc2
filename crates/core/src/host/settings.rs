//! The user's preferences: one record, changed field by field.

use kernel::names::Depth;

use crate::prelude::*;

const MAX_MEMORY_BUDGET: u32 = 4 << 20;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("settings.get", "Returns every setting.", |view, _: NoArgs| view.settings()),
        Op::write("settings.set", "Changes the given settings and keeps the others.", set),
    ]
}

#[derive(Deserialize, TS)]
struct SettingsChange(#[ts(type = "Partial<Settings>")] Map<String, Value>);

fn set(tx: &mut Tx, SettingsChange(change): SettingsChange) -> Result<Receipt> {
    let summary = Text::join(change.iter().map(describe), "; ", "；");
    let settings = kernel::ops::with_fields(&tx.settings()?, change)?;
    if [settings.bin_retention_days, settings.session_retention_days].contains(&Some(0)) {
        fail!(
            ArgsInvalid,
            "Retention is at least 1 day. Use null to keep things for ever.",
            "保留期至少为 1 天。永久保留请使用 null。"
        );
    }
    if settings.memory_budget_bytes > MAX_MEMORY_BUDGET {
        fail!(LimitExceeded, "The memory budget can be at most 4 MiB.", "记忆预算最多 4 MiB。");
    }
    tx.put("", &settings)?;
    if settings.scope == Depth::Workspace {
        crate::transfer::migrate::wake_workspaces(tx)?;
    }
    Ok(tx.receipt(summary))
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
        "recallConversations" => text!("Recall past conversations", "回想过往对话"),
        "learn" => text!("Learn from conversations", "从对话中学习"),
        other => Text::verbatim(other),
    };
    let shown = match value {
        Value::Null if key.ends_with("Days") => text!("for ever", "永久"),
        Value::Bool(true) => text!("on", "开启"),
        Value::Null | Value::Bool(false) => text!("off", "关闭"),
        _ if key.ends_with("Days") && value == 1 => text!("1 day", "1 天"),
        Value::Number(days) if key.ends_with("Days") => text!("{days} days", "{days} 天"),
        Value::Number(bytes) => Text::verbatim(format!("{} KiB", bytes.as_u64().unwrap_or_default().div_ceil(1024))),
        _ if value == "global" => text!("one set-up for everything", "所有位置共用一套配置"),
        _ if value == "workspace" => text!("each project", "每个项目"),
        _ => text!("each conversation", "每个对话"),
    };
    Text::join([name, shown], ": ", "：")
}
