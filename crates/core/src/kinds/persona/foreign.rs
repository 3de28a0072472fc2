//! Other agents' agent files, as personas. A mapping never gives a persona more than its source had.

use base::text::{frontmatter, name};
use kernel::items::{Content, Find, Names};
use kernel::layers::ToolLimit;

use super::file::{DENY_KEYS, is_idle, parse_header};
use super::restrictions::{self, map_tools, read_only};
use super::{PERSONA, Persona, Personas, equipment};
use crate::kinds::mcp::{Draft, MCP};
use crate::prelude::*;

const COPILOT_ENDINGS: [&str; 2] = [".agent.md", ".chatmode.md"];
const CLAUDE_MODELS: [&str; 4] = ["sonnet", "opus", "haiku", "claude"];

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
    /// Those that the source defines inside it. Its file here only names them.
    #[serde(skip)]
    pub servers: Vec<Draft>,
}

/// Whether a file has an agent's keys. Any file in an `agents` folder may be one without them.
pub fn looks_like_persona(file_name: &str, text: &str) -> bool {
    if is_toml(file_name) {
        return text.parse::<toml::Table>().is_ok_and(|table| table.contains_key("developer_instructions"));
    }
    let header = parse_header(text);
    let has = |keys: &[&str]| header.raw(keys).next().is_some();
    // Skills, commands, rules, notes and issue templates have names and descriptions too.
    let is_something_else = has(&[
        "applyTo",
        "globs",
        "alwaysApply",
        "paths",
        "type",
        "about",
        "argument-hint",
        "allowed-tools",
        "metadata",
        "license",
        "title",
        "event",
    ]) || [".instructions.md", ".prompt.md"].iter().any(|ending| file_name.ends_with(ending));
    let has_keys = has(&["tools", "toolsDeny", "disallowedTools", "toolsByPreset", "catalogDepth", "permissionMode"])
        || (has(&["description"]) && has(restrictions::KEYS))
        || (has(&["description"]) && has(&["name", "model", "provider", "output"]));
    is_copilot(file_name) || (has_keys && !is_something_else && !has(&["on"]))
}

/// Reads another agent's agent file. One of Toolroom's own comes back unchanged.
pub fn parse_foreign(file_name: &str, text: &str) -> Result<Foreign> {
    Personas.check_size(text.len())?;
    let (mut unmapped, mut servers) = Default::default();
    let source = parse_header(text);
    let (name, tools, markdown) = if is_toml(file_name) {
        let (name, markdown) = from_codex(file_name, text, &mut servers, &mut unmapped)?;
        (name, None, markdown)
    } else {
        (source.prose("name"), source.names(&["tools"]), from_markdown(file_name, text, &mut servers, &mut unmapped))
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
    let base = COPILOT_ENDINGS
        .iter()
        .find_map(|ending| base.strip_suffix(ending))
        .map_or(base.to_owned(), |stem| format!("{stem}.md"));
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
        servers,
    })
}

fn is_toml(file_name: &str) -> bool {
    file_name.to_lowercase().ends_with(".toml")
}

fn from_markdown(file_name: &str, text: &str, servers: &mut Vec<Draft>, unmapped: &mut Vec<Text>) -> String {
    let mut header = parse_header(text);
    let before = header.to_markdown();
    let is_foreign = header.word(&["name"]).is_some() || is_copilot(file_name) || header.word(&["mode"]).is_some();
    let listed = restrictions::allow_list(&header).filter(|names| !names.iter().any(|name| name == "*"));
    let own = ToolLimit {
        allow: listed.map(|names| allowed(names, file_name, unmapped)),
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
    let listed = Value::from_iter(header.raw(&["mcpServers"]).map(frontmatter::value));
    if equipment::take_definitions(&listed, servers, unmapped) {
        header.set(&["mcpServers"], Some(json!(equipment::named_in(&header).0.get(&MCP))));
    }
    unmapped.extend(header.keys().filter(|key| is_idle(key)).map(unmapped_key));
    Some(header.to_markdown()).filter(|after| *after != before).unwrap_or_else(|| text.to_owned())
}

/// Another agent's list may name its own tools in lower case, which would pass for tools of DSH.
fn allowed(mut names: Vec<String>, file_name: &str, unmapped: &mut Vec<Text>) -> Vec<String> {
    // Copilot's `edit` and `read` are sets of tools.
    if is_copilot(file_name) {
        for (set, member) in [("edit", "editFiles"), ("read", "readFile")] {
            if names.iter().any(|name| name == set) {
                names.push(member.into());
            }
        }
    }
    let mut tools = map_tools(&names, true, unmapped);
    let is_unknown = |tool: &mut String| {
        is_copilot(file_name) && !tool.starts_with("mcp__") && !super::limits::BUILT_IN.contains(&tool.as_str())
    };
    unmapped.extend(tools.extract_if(.., is_unknown).map(|name| restrictions::no_equal(&name)));
    tools
}

fn is_copilot(file_name: &str) -> bool {
    COPILOT_ENDINGS.iter().any(|ending| file_name.ends_with(ending))
}

/// An agent that is defined inside `opencode.json`.
pub fn from_opencode(name: &str, entry: &Value) -> Result<Foreign> {
    let fields = entry.as_object().into_iter().flatten().filter(|(key, _)| *key != "prompt");
    let fields: Vec<_> =
        fields.map(|(key, value)| (key.as_str(), Some(value.clone()))).chain([("name", Some(name.into()))]).collect();
    parse_foreign(&format!("{name}.md"), &frontmatter::edit("", &[], &fields, entry["prompt"].as_str()))
}

fn from_codex(
    file_name: &str,
    text: &str,
    servers: &mut Vec<Draft>,
    unmapped: &mut Vec<Text>,
) -> Result<(String, String)> {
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
                let mut defined = json!(value).as_object().cloned().unwrap_or_default();
                // Any other entry only narrows a server that its parent has.
                defined.retain(|_, it| it["enabled"] != false && !(it["command"].is_null() && it["url"].is_null()));
                header.set(&["mcpServers"], (!defined.is_empty()).then(|| defined.keys().cloned().collect()));
                equipment::take_definitions(&defined.into(), servers, unmapped);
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

impl Foreign {
    /// It starts off, and without the servers that it defines.
    pub fn into_find(self) -> Find {
        let notes = self.servers.iter().map(|Draft { name, .. }| {
            text!(
                "The server {name} that is defined inside it is not added. Add one of that name on the MCP tab.",
                "其中定义的服务器 {name} 未添加，请在 MCP 标签页添加同名服务器。"
            )
        });
        let notes = self.unmapped.into_iter().chain(notes).collect();
        Find { notes, ..Find::new(PERSONA, self.file_name, Content::of_text(self.markdown)).starting(State::Off) }
    }

    /// Adds it with the servers that it defines. They are for it alone, so no import turns them on.
    pub fn add_to(mut self, items: &mut Vec<Find>) {
        let mut names = Names::default();
        for draft in std::mem::take(&mut self.servers) {
            let (spelled, mut server) = (draft.name.clone(), Draft { disabled: true, ..draft }.into_find());
            let namesake = items.iter().find(|other| other.kind == MCP && other.name == server.name);
            let [theirs, own] =
                [namesake, Some(&server)].map(|it| it.map(|it| &it.content.record::<Draft>().definition));
            let is_there = theirs == own;
            if namesake.is_some() && !is_there {
                server.name = Draft { name: format!("{}-{spelled}", self.file_name), ..Draft::default() }.host_name();
            }
            names.note(MCP, &spelled, &server.name);
            items.extend((!is_there).then_some(Find { is_needed: true, ..server }));
        }
        let find = self.into_find();
        let content = Personas.respelled(&find.name, &find.content, &names).unwrap_or(find.content);
        items.push(Find { content, ..find });
    }
}
