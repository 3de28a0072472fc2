//! Other agents' agent files, as personas. A mapping never gives a persona more than its source had.

use base::text::{frontmatter, name};
use kernel::layers::ToolLimit;

use super::file::{DENY_KEYS, parse_header};
use super::restrictions::{self, map_tools, read_only};
use super::{Persona, Personas};
use crate::prelude::*;

const COPILOT_ENDING: &str = ".agent.md";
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
    let header = parse_header(text);
    let has = |keys: &[&str]| header.raw(keys).next().is_some();
    has(&["tools", "toolsDeny", "disallowedTools", "toolsByPreset", "catalogDepth", "permissionMode"])
        || (has(&["description"]) && has(restrictions::KEYS))
        || (has(&["description"]) && has(&["name", "model", "provider", "output"]))
}

/// Reads another agent's agent file. One of Toolroom's own comes back unchanged.
pub fn parse_foreign(file_name: &str, text: &str) -> Result<Foreign> {
    Personas.check_size(text.len())?;
    let mut unmapped = Vec::new();
    let source = parse_header(text);
    let (name, tools, markdown) = if is_toml(file_name) {
        let (name, markdown) = from_codex(file_name, text, &mut unmapped)?;
        (name, None, markdown)
    } else {
        (source.prose("name"), source.names(&["tools"]), from_markdown(file_name, text, &mut unmapped))
    };
    let persona = Persona::parse(&markdown);
    if let Some(Text { en, zh }) = &persona.problem {
        fail!(PersonaUnreadable, "{file_name}: {en}", "{file_name}：{zh}");
    }
    if text.contains('\0') {
        fail!(
            PersonaUnreadable,
            "{file_name} is not text: it holds a NUL byte.",
            "{file_name} 不是文本：其中含有 NUL 字节。"
        );
    }
    if persona.summary().is_empty() {
        fail!(PersonaUnreadable, "{file_name} holds no instructions.", "{file_name} 中没有任何指令。");
    }
    let base = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let base = base.strip_suffix(COPILOT_ENDING).map_or(base.to_owned(), |stem| format!("{stem}.md"));
    let stem = || Path::new(&base).file_stem().unwrap_or_default().to_string_lossy().into_owned();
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

fn from_markdown(file_name: &str, text: &str, unmapped: &mut Vec<Text>) -> String {
    let mut header = parse_header(text);
    let before = header.to_markdown();
    let is_foreign = header.word(&["name"]).is_some() || file_name.ends_with(COPILOT_ENDING);
    let listed = header.names(&["tools"]).filter(|_| !restrictions::switches_tools(&header));
    let own = ToolLimit {
        allow: listed.map(|names| map_tools(&names, true, unmapped)),
        deny: map_tools(&header.names(DENY_KEYS).unwrap_or_default(), false, unmapped),
    };
    let limit = own.within(restrictions::of(&header, unmapped));
    super::following::set_limit(&mut header, &limit);
    if let Some(model) =
        header.word(&["model"]).filter(|model| model != "inherit" && header.word(&["provider"]).is_none())
        && (is_foreign || CLAUDE_MODELS.iter().any(|family| model.to_lowercase().starts_with(family)))
    {
        unmapped.push(unmapped_model(&model));
        header.set(&["model"], None);
    }
    unmapped.extend(header.keys().filter(|key| frontmatter::is_among(key, &FOREIGN_KEYS)).map(unmapped_key));
    Some(header.to_markdown()).filter(|after| *after != before).unwrap_or_else(|| text.to_owned())
}

fn from_codex(file_name: &str, text: &str, unmapped: &mut Vec<Text>) -> Result<(String, String)> {
    let table = text.parse::<toml::Table>().map_err(|cause| {
        let line =
            cause.span().map_or(1, |span| text.bytes().take(span.start).filter(|byte| *byte == b'\n').count() + 1);
        let cause = cause.message();
        error!(
            PersonaUnreadable,
            "{file_name} is not valid TOML at line {line}: {cause}", "{file_name} 第 {line} 行不是有效的 TOML：{cause}"
        )
    })?;
    let field = |key: &str| table.get(key).and_then(toml::Value::as_str).unwrap_or_default().trim();
    let mut header = parse_header("");
    header.body = format!("{}\n", field("developer_instructions"));
    header.set(&["description"], Some(field("description")).filter(|text| !text.is_empty()).map(Into::into));
    let mut denied = Vec::new();
    for (key, value) in &table {
        match key.as_str() {
            "name" | "description" | "developer_instructions" => {}
            "model" => unmapped.push(unmapped_model(field(key))),
            "sandbox_mode" if field(key) == "read-only" => denied.extend(read_only(unmapped)),
            "web_search" if field(key) == "disabled" => denied.push("web_search".into()),
            "mcp_servers" => {
                denied.extend(restrictions::of_codex_servers(value));
                unmapped.push(unmapped_key(key));
            }
            _ => unmapped.push(unmapped_key(key)),
        }
    }
    header.set(DENY_KEYS, (!denied.is_empty()).then(|| json!(denied)));
    Ok((field("name").to_owned(), header.to_markdown()))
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
