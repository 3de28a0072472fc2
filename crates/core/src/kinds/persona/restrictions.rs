//! Other agents' names for tools, and their ways of limiting an agent, in DSH's terms.
//!
//! A limit that has no exact equal takes away more, never less: DSH cannot allow half a tool, and a subagent cannot ask.

use base::text::frontmatter::{self, Document};
use kernel::layers::ToolLimit;

use crate::prelude::*;

const READERS: &[&str] = &["read", "read_image"];
const EDITORS: &[&str] = &["edit", "str_replace_editor"];
const WRITERS: &[&str] = &["write", "edit", "str_replace_editor"];
const SHELLS: &[&str] = &["bash", "pwsh"];
const SUBAGENTS: &[&str] = &["subagent", "subagent_fork"];
const SEARCHERS: &[&str] = &["grep", "glob"];

/// As Claude Code, Gemini CLI and Copilot spell them.
const FOREIGN_TOOLS: &[(&str, &[&str])] = &[
    ("Read read_file read_many_files readFile view", READERS),
    ("Write write_file createFile create_file create new newWorkspace", &["write"]),
    ("Edit MultiEdit replace edit_file search_replace replace_string_in_file", &["edit"]),
    ("editFiles apply_patch insert_edit_into_file", &["edit", "write"]),
    ("Glob LS list_directory list_dir fileSearch file_search listDirectory findTestFiles", &["glob"]),
    ("Grep grep_search search_file_content textSearch usages", &["grep"]),
    ("search semantic_search codebase_search", SEARCHERS),
    ("codebase", &["read", "grep", "glob"]),
    (
        "Bash run_shell_command runCommands runInTerminal run_in_terminal run_terminal_cmd terminalCommand terminal execute shell",
        SHELLS,
    ),
    ("PowerShell", &["pwsh"]),
    ("BashOutput TaskOutput getTerminalOutput", &["job_output"]),
    ("KillShell KillBash TaskStop killTerminal", &["job_kill"]),
    ("WebFetch webfetch fetch fetch_webpage", &["web_fetch"]),
    ("WebSearch websearch google_web_search", &["web_search"]),
    ("web", &["web_fetch", "web_search"]),
    ("TodoWrite TaskCreate TaskUpdate write_todos todo todos manage_todo_list", &["todo_write"]),
    ("Task Agent agent runSubagent custom-agent", SUBAGENTS),
    ("Skill activate_skill", &["skill"]),
    ("AskUserQuestion ask_user askQuestions", &["ask_user_question"]),
    ("ListMcpResourcesTool", &["list_mcp_resources"]),
    ("ReadMcpResourceTool", &["read_mcp_resource"]),
];

/// What each of OpenCode's permissions governs. One that governs nothing here needs no limit.
const PERMISSIONS: &[(&str, &[&str])] = &[
    ("read", READERS),
    ("edit patch multiedit apply_patch", WRITERS),
    ("write", &["write"]),
    ("bash shell", SHELLS),
    ("glob list", &["glob"]),
    ("grep", &["grep"]),
    ("webfetch", &["web_fetch"]),
    ("websearch", &["web_search"]),
    ("todowrite", &["todo_write"]),
    ("task subagent", SUBAGENTS),
    ("skill", &["skill"]),
    ("question", &["ask_user_question"]),
    (
        "external_directory",
        &["read", "read_image", "glob", "grep", "write", "edit", "str_replace_editor", "bash", "pwsh"],
    ),
    ("doom_loop lsp todoread codesearch", &[]),
];

/// The keys that [`of`] reads, beside `tools`.
pub const KEYS: &[&str] = &["permission", "permissions", "readonly", "excludeTools"];

fn look_up(table: &[(&str, &[&str])], name: &str) -> Option<Vec<String>> {
    let (_, ours) = table.iter().find(|(theirs, _)| theirs.split(' ').any(|spelling| spelling == name))?;
    Some(ours.iter().map(|tool| tool.to_string()).collect())
}

/// A list of tools in DSH's names. An allow list loses a tool that is narrowed as in `Bash(git:*)`, and a deny list
/// takes all of it.
pub fn map_tools(names: &[String], is_allow_list: bool, notes: &mut Vec<Text>) -> Vec<String> {
    let mut mapped = Vec::new();
    for name in names {
        let base = name.split('(').next().unwrap_or_default();
        // Copilot writes `toolset/tool` and `server/tool` alike.
        let (group, member) = base.split_once('/').unzip();
        let built_in =
            group.filter(|group| look_up(FOREIGN_TOOLS, group).is_some() || ["edit", "read", "vscode"].contains(group));
        let mut ours = match (look_up(FOREIGN_TOOLS, built_in.and(member).unwrap_or(base)), group.zip(member)) {
            _ if base != name && is_allow_list => Vec::new(),
            (Some(ours), _) => ours,
            (None, Some((group, "*"))) if built_in.is_some() => {
                look_up(FOREIGN_TOOLS, group).unwrap_or(vec![group.into()])
            }
            (None, Some(_)) if built_in.is_some() => Vec::new(),
            (None, Some((server, tool))) => vec![format!("mcp__{server}__{tool}")],
            _ if base.strip_prefix("mcp__").is_some_and(|rest| !rest.contains("__") && !rest.ends_with('*')) => {
                vec![format!("{base}__*")]
            }
            _ if base.starts_with(char::is_uppercase) => Vec::new(),
            _ => vec![base.to_owned()],
        };
        if ours.is_empty() {
            notes.push(no_equal(name));
        } else if base != name {
            notes.push(text!("Tool {name}: all of {base} is denied.", "工具 {name}：已禁用整个 {base}。"));
        }
        if !is_allow_list && ours == ["edit"] && base != "edit" {
            ours = EDITORS.iter().map(|tool| tool.to_string()).collect();
        }
        add(&mut mapped, ours);
    }
    mapped
}

pub fn no_equal(name: &str) -> Text {
    text!("Tool {name}: DSH has no equal, so it is left out.", "工具 {name}：DSH 没有对应项，已略去。")
}

pub fn add(list: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for name in more {
        if !list.contains(&name) {
            list.push(name);
        }
    }
}

pub fn read_only(notes: &mut Vec<Text>) -> Vec<String> {
    notes.push(text!(
        "Read-only mode: the file-writing and shell tools are denied instead.",
        "只读模式：改为禁用写文件和命令行工具。"
    ));
    [WRITERS, SHELLS].concat().into_iter().map(String::from).collect()
}

/// `tools:` as OpenCode writes it, where a tool that is not named stays on.
pub fn switches_tools(header: &Document) -> bool {
    let is_off = |on: &Value| !matches!(on, Value::Bool(true));
    header.raw(&["tools"]).any(|raw| frontmatter::value(raw).as_object().is_some_and(|map| map.values().any(is_off)))
}

/// `tools:` as a list of all that is allowed.
pub fn allow_list(header: &Document) -> Option<Vec<String>> {
    header.names(&["tools"]).filter(|_| !switches_tools(header))
}

/// The limit that a header sets in other agents' spellings.
pub fn of(header: &Document, notes: &mut Vec<Text>) -> ToolLimit {
    let keys: &[&str] = if switches_tools(header) { &["tools", "permission", "permissions"] } else { &KEYS[..2] };
    let mut limit = ToolLimit::default();
    for raw in header.raw(keys) {
        let rules = rules_in(&frontmatter::value(raw)).unwrap_or_else(|| {
            notes.push(text!(
                "Its permissions cannot be read, so it has no tools.",
                "无法理解其权限设置，因此它没有任何工具。"
            ));
            vec![("*".into(), false)]
        });
        rules.into_iter().for_each(|(name, is_allowed)| apply(&mut limit, &name, is_allowed, notes));
    }
    let is_read_only =
        header.word(&["readonly"]).is_some_and(|word| !["false", "no", "off"].contains(&&*word.to_lowercase()));
    if is_read_only || header.word(&["permissionMode"]).as_deref() == Some("plan") {
        add(&mut limit.deny, read_only(notes));
    }
    add(&mut limit.deny, map_tools(&header.names(&["excludeTools"]).unwrap_or_default(), false, notes));
    // A hook that vets a tool's calls never runs here.
    for hook in
        header.raw(&["hooks"]).flat_map(|raw| frontmatter::value(raw)["PreToolUse"].as_array().cloned()).flatten()
    {
        let matcher = hook["matcher"].as_str().filter(|matcher| !matcher.is_empty()).unwrap_or("*").replace(".*", "*");
        notes.push(text!(
            "A hook vets {matcher}. Hooks do not run here, so that is denied.",
            "有钩子审查 {matcher}。这里不运行钩子，因此已将其禁用。"
        ));
        add(&mut limit.deny, map_tools(&matcher.split('|').map(String::from).collect::<Vec<_>>(), false, notes));
    }
    limit
}

/// Each permission in order, and whether all of it is allowed. `None` if the form is not known.
fn rules_in(value: &Value) -> Option<Vec<(String, bool)>> {
    fn is_allowed(effect: &Value) -> bool {
        match effect {
            Value::Object(by_pattern) => by_pattern.values().all(is_allowed),
            other => other == "allow" || other == true,
        }
    }
    match value {
        Value::Null => Some(Vec::new()),
        Value::Object(rules) => Some(rules.iter().map(|(name, effect)| (name.clone(), is_allowed(effect))).collect()),
        Value::Array(rules) => {
            // Allowing some resources does not lift what an earlier rule took away.
            let is_partial =
                |rule: &&Value| is_allowed(&rule["effect"]) && rule["resource"].as_str().is_some_and(|it| it != "*");
            let rule = |rule: &Value| Some((rule["action"].as_str()?.to_owned(), is_allowed(&rule["effect"])));
            rules.iter().filter(|rule| !is_partial(rule)).map(rule).collect()
        }
        word => ["allow", "ask", "deny"].iter().any(|it| word == it).then(|| vec![("*".into(), is_allowed(word))]),
    }
}

fn apply(limit: &mut ToolLimit, name: &str, is_allowed: bool, notes: &mut Vec<Text>) {
    if name == "*" {
        limit.allow = (!is_allowed).then(Vec::new);
        return;
    }
    let tools = look_up(PERMISSIONS, &name.to_lowercase()).or_else(|| look_up(FOREIGN_TOOLS, name));
    // Any other name is a server's tool, written `server_tool`. Where the server's name ends cannot be told.
    let of_server = || match name.split_once('_') {
        _ if name.starts_with("mcp__") => name.to_owned(),
        Some((server, "*")) => format!("mcp__{server}__*"),
        Some((server, tool)) if is_allowed => format!("mcp__{server}__{tool}"),
        Some((server, _)) if !server.contains('*') => format!("mcp__{server}_*"),
        None if name.strip_suffix('*').is_some_and(|stem| !stem.contains('*')) => format!("mcp__{name}"),
        _ if is_allowed => name.to_owned(),
        _ => "mcp__*".to_owned(),
    };
    let tools = tools.unwrap_or_else(|| vec![of_server()]);
    match (is_allowed, &mut limit.allow) {
        (true, Some(allow)) if name != "external_directory" => add(allow, tools),
        (true, _) => {}
        (false, _) if tools.is_empty() => {}
        (false, _) => {
            let denied = tools.join(", ");
            notes.push(text!("Limit on {name}: denies {denied}.", "对 {name} 的限制：禁用 {denied}。"));
            add(&mut limit.deny, tools);
        }
    }
}

/// What a Codex agent's own `[mcp_servers.*]` tables take away.
pub fn of_codex_servers(servers: &toml::Value) -> Vec<String> {
    let mut denied = Vec::new();
    for (server, table) in servers.as_table().into_iter().flatten() {
        let is_narrowed =
            table.get("enabled_tools").is_some() || table.get("enabled").and_then(toml::Value::as_bool) == Some(false);
        let listed = table.get("disabled_tools").and_then(toml::Value::as_array).into_iter().flatten();
        let tools = listed.filter_map(toml::Value::as_str).chain(is_narrowed.then_some("*"));
        denied.extend(tools.map(|tool| format!("mcp__{server}__{tool}")));
    }
    denied
}
