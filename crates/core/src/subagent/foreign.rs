//! Agent files of Claude Code and Codex, as personas. A mapping never gives a persona more than its source had.

use std::path::Path;

use serde_json::json;

use super::header::{Header, fold};
use super::persona::DENY_KEYS;
use super::{Persona, files};
use crate::prelude::*;
use crate::text::name;

const CLAUDE_TOOLS: &[(&str, &[&str])] = &[
    ("Read", &["read", "read_image"]),
    ("Write", &["write"]),
    ("Edit", &["edit"]),
    ("MultiEdit", &["edit"]),
    ("Glob", &["glob"]),
    ("LS", &["glob"]),
    ("Grep", &["grep"]),
    ("Bash", &["bash", "pwsh"]),
    ("PowerShell", &["pwsh"]),
    ("BashOutput", &["job_output"]),
    ("KillShell", &["job_kill"]),
    ("KillBash", &["job_kill"]),
    ("WebFetch", &["web_fetch"]),
    ("WebSearch", &["web_search"]),
    ("TodoWrite", &["todo_write"]),
    ("Task", &["subagent", "subagent_fork"]),
    ("Agent", &["subagent", "subagent_fork"]),
    ("Skill", &["skill"]),
    ("AskUserQuestion", &["ask_user_question"]),
    ("ListMcpResourcesTool", &["list_mcp_resources"]),
    ("ReadMcpResourceTool", &["read_mcp_resource"]),
];
const CLAUDE_MODELS: [&str; 4] = ["sonnet", "opus", "haiku", "claude"];
/// Keys that mean something where the file came from, and nothing here.
const FOREIGN_KEYS: [&str; 10] = [
    "permissionmode",
    "maxturns",
    "skills",
    "mcpservers",
    "hooks",
    "effort",
    "memory",
    "background",
    "isolation",
    "continuable",
];
const WRITERS: [&str; 5] = ["write", "edit", "str_replace_editor", "bash", "pwsh"];

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ForeignPersona")]
pub struct Foreign {
    /// As the source spells it.
    pub name: String,
    /// The name, repaired so that it can be a file's.
    pub file_name: String,
    pub description: String,
    /// The allow list as the source spells it.
    pub tools: Option<Vec<String>>,
    /// The allow list in DSH's names.
    pub mapped_tools: Option<Vec<String>>,
    pub unmapped: Vec<Text>,
    /// The persona's file.
    pub markdown: String,
}

/// Whether a file has an agent's keys. Any file in an `agents` folder may be one without them.
pub fn looks_like_persona(file_name: &str, text: &str) -> bool {
    if is_toml(file_name) {
        return text.parse::<toml::Table>().is_ok_and(|table| table.contains_key("developer_instructions"));
    }
    let header = Header::parse(text);
    let has = |keys: &[&str]| header.raw(keys).next().is_some();
    has(&["tools", "toolsDeny", "disallowedTools", "toolsByPreset", "catalogDepth", "permissionMode"])
        || (has(&["description"]) && has(&["name", "model", "provider", "output"]))
}

/// Reads an agent file of Claude Code or Codex. One of Toolroom's own comes back unchanged.
pub fn parse_foreign(file_name: &str, text: &str) -> Result<Foreign> {
    files::check_size(text.len())?;
    let mut unmapped = Vec::new();
    let source = Header::parse(text);
    let (name, tools, markdown) = if is_toml(file_name) {
        let (name, markdown) = from_codex(file_name, text, &mut unmapped)?;
        (name, None, markdown)
    } else {
        (source.prose("name"), source.names(&["tools"]), from_claude(text, &mut unmapped))
    };
    let persona = Persona::parse(&markdown);
    if let Some(Text { en, zh }) = &persona.problem {
        fail!("persona.unreadable", "{file_name}: {en}", "{file_name}：{zh}");
    }
    if text.contains('\0') {
        fail!(
            "persona.unreadable",
            "{file_name} is not text: it holds a NUL byte.",
            "{file_name} 不是文本：其中含有 NUL 字节。"
        );
    }
    if persona.summary().is_empty() {
        fail!("persona.unreadable", "{file_name} holds no instructions.", "{file_name} 中没有任何指令。");
    }
    let base = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = || Path::new(base).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = if name.is_empty() { stem() } else { name };
    let description = persona.summary().to_owned();
    Ok(Foreign {
        file_name: repaired(&name),
        name,
        description,
        tools,
        mapped_tools: persona.tools,
        unmapped,
        markdown,
    })
}

fn is_toml(file_name: &str) -> bool {
    file_name.to_lowercase().ends_with(".toml")
}

fn from_claude(text: &str, unmapped: &mut Vec<Text>) -> String {
    let mut header = Header::parse(text);
    let before = header.to_markdown();
    let is_foreign = header.word(&["name"]).is_some();
    if let Some(names) = header.names(&["tools"]) {
        let mapped = map_tools(&names, true, unmapped);
        if mapped != names {
            header.set(&["tools"], Some(json!(mapped)));
        }
    }
    let denied = header.names(DENY_KEYS).unwrap_or_default();
    let mut mapped = map_tools(&denied, false, unmapped);
    if header.word(&["permissionMode"]).as_deref() == Some("plan") {
        mapped.extend(read_only(unmapped));
    }
    if mapped != denied {
        header.set(DENY_KEYS, (!mapped.is_empty()).then(|| json!(mapped)));
    }
    if let Some(model) =
        header.word(&["model"]).filter(|model| model != "inherit" && header.word(&["provider"]).is_none())
        && (is_foreign || CLAUDE_MODELS.iter().any(|family| model.to_lowercase().starts_with(family)))
    {
        unmapped.push(unmapped_model(&model));
        header.set(&["model"], None);
    }
    unmapped.extend(header.spelled_keys().filter(|key| FOREIGN_KEYS.contains(&fold(key).as_str())).map(unmapped_key));
    Some(header.to_markdown()).filter(|after| *after != before).unwrap_or_else(|| text.to_owned())
}

fn from_codex(file_name: &str, text: &str, unmapped: &mut Vec<Text>) -> Result<(String, String)> {
    let table = text.parse::<toml::Table>().map_err(|cause| {
        let line =
            cause.span().map_or(1, |span| text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1);
        let cause = cause.message();
        error!(
            "persona.unreadable",
            "{file_name} is not valid TOML at line {line}: {cause}", "{file_name} 第 {line} 行不是有效的 TOML：{cause}"
        )
    })?;
    let field = |key: &str| table.get(key).and_then(toml::Value::as_str).unwrap_or_default().trim();
    let mut header = Header::parse("");
    header.body = format!("{}\n", field("developer_instructions"));
    header.set(&["description"], Some(field("description")).filter(|text| !text.is_empty()).map(Into::into));
    for key in table.keys() {
        match key.as_str() {
            "name" | "description" | "developer_instructions" => {}
            "model" => unmapped.push(unmapped_model(field(key))),
            "sandbox_mode" if field(key) == "read-only" => header.set(DENY_KEYS, Some(json!(read_only(unmapped)))),
            _ => unmapped.push(unmapped_key(key)),
        }
    }
    Ok((field("name").to_owned(), header.to_markdown()))
}

/// DSH cannot narrow a tool as `Bash(git:*)` does: an allow list loses such a tool, and a deny list takes all of it.
fn map_tools(names: &[String], is_allow_list: bool, unmapped: &mut Vec<Text>) -> Vec<String> {
    let mut mapped: Vec<String> = Vec::new();
    for name in names {
        let base = name.split('(').next().unwrap_or_default();
        let ours = match CLAUDE_TOOLS.iter().find(|(claude, _)| *claude == base) {
            _ if base != name && is_allow_list => Vec::new(),
            Some((_, ours)) => ours.iter().map(|tool| tool.to_string()).collect(),
            None if base.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__") && !rest.ends_with('*')) => {
                vec![format!("{base}__*")]
            }
            None if base.starts_with(char::is_uppercase) => Vec::new(),
            None => vec![base.to_owned()],
        };
        if ours.is_empty() {
            unmapped.push(text!(
                "Tool {name}: DSH has no equal, so it is left out.",
                "工具 {name}：DSH 没有对应项，已略去。"
            ));
        } else if base != name {
            unmapped.push(text!("Tool {name}: all of {base} is denied.", "工具 {name}：已禁用整个 {base}。"));
        }
        for tool in ours {
            if !mapped.contains(&tool) {
                mapped.push(tool);
            }
        }
    }
    mapped
}

fn read_only(unmapped: &mut Vec<Text>) -> Vec<String> {
    unmapped.push(text!(
        "Read-only mode: the file-writing and shell tools are denied instead.",
        "只读模式：改为禁用写文件和命令行工具。"
    ));
    WRITERS.map(String::from).into()
}

fn unmapped_model(model: &str) -> Text {
    text!("Model {model}: the conversation's own model is used.", "模型 {model}：改用对话当前的模型。")
}

fn unmapped_key(key: &str) -> Text {
    text!("Setting {key}: it has no effect here.", "设置 {key}：在这里不起作用。")
}

fn repaired(spelled: &str) -> String {
    let safe = |c: char| if c.is_control() || r#"/\<>:"|?*"#.contains(c) { '-' } else { c };
    let cut: String = spelled.chars().map(safe).take(56).collect();
    let trimmed = cut.trim_matches(|c: char| c == '.' || c.is_whitespace());
    let candidates = [spelled.to_owned(), trimmed.to_owned(), format!("persona-{trimmed}")];
    candidates.into_iter().find(|name| name::check(name).is_ok()).unwrap_or_else(|| "persona".into())
}
