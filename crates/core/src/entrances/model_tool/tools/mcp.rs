//! `mcp_manager_*`

use super::prelude::*;
use crate::kinds::mcp::listing::{self, ServerList, ServerRow, ServerToolList, ServerToolRow};
use crate::kinds::mcp::running::{self, ServerInLayer};
use crate::kinds::mcp::saving::{self, ServerSave};
use crate::kinds::mcp::{self, MCP, MCP_TOOL, Status};

const SERVER: Param = required("server", Shape::Text, "");
/// A name is unique across the store and the patch files, so the file that holds it does not matter.
const LEVEL: Param = unlisted("level", Shape::Text);

pub const TOOLS: &[Tool] = &[
    Tool::new(
        "mcp_manager_list",
        "List the MCP servers with their status, and optionally their tools.",
        &[ALL, optional("tools", Shape::Flag, "Also name each server's tools"), OFFSET],
        list,
    ),
    Tool::new(
        "mcp_manager_switch",
        "Turn an MCP server, or some of its tools, on or off in this conversation; or restart or stop the server.",
        &[
            SERVER,
            required("action", Shape::OneOf(&["on", "off", "restart", "stop"]), ""),
            optional("tool", Shape::Names, "Only these tools"),
            SCOPE,
            LEVEL,
        ],
        switch,
    )
    .on_by_default()
    .asks(["To turn on, to stop, and for a change everywhere", "开启、停止以及更改所有位置时"]),
    Tool::new(
        "mcp_manager_save",
        "Add or update an MCP server. What is left out keeps its value. For a secret, prefer a ${VARIABLE} reference.",
        &[
            SERVER,
            optional("transport", Shape::OneOf(&["stdio", "streamable-http", "sse"]), ""),
            optional("url", Shape::Text, ""),
            optional("command", Shape::Text, ""),
            optional("args", Shape::Text, "Parted by blanks; quote one that holds a blank"),
            optional("headers", Shape::Text, "NAME=value lines"),
            optional("env", Shape::Text, "NAME=value lines"),
            optional("cwd", Shape::Text, ""),
            optional("hint", Shape::Text, "A note on when to use it"),
            LEVEL,
            GLOBAL_ONLY,
        ],
        save,
    )
    .asks(ALWAYS),
];

fn servers(turn: &Turn) -> Result<Vec<ServerRow>> {
    Ok(turn.op(listing::list, ServerList { layer: turn.here(), ..ServerList::default() })?.items)
}

fn tools_of(turn: &Turn, server: &str) -> Result<Vec<ServerToolRow>> {
    let args = ServerToolList { name: server.into(), layer: turn.here(), paging: Paging::default() };
    Ok(turn.op(listing::tools, args)?.items)
}

fn list(turn: &Turn) -> Result<String> {
    let tool_name = |row: ServerToolRow| match row.decision.state {
        State::Off => turn.is_set("all").then(|| format!("{} (off)", row.tool.name)),
        _ => Some(row.tool.name),
    };
    let row = |ServerRow { name, decision: Decision { state, .. }, status, tool_count, problem, .. }| {
        let counted = tool_count.map(|count| format!("{count} tool{}", if count == 1 { "" } else { "s" }));
        let facts: Vec<_> =
            [word(state), word(status)].into_iter().chain(counted).chain(problem.map(|it| it.en)).collect();
        let mut line = entry(&name, &facts.join(", "));
        if state != State::Off && turn.is_set("tools") {
            let names: Vec<_> = tools_of(turn, &name)?.into_iter().filter_map(tool_name).collect();
            line += &format!("\n  {}", one_line(&names.join(", "), 4000));
        }
        Ok((name, state, line))
    };
    Ok(turn.listing("servers", servers(turn)?.into_iter().map(row).collect::<Result<Vec<_>>>()?))
}

fn switch(turn: &Turn) -> Result<String> {
    let (name, action, rows) = (turn.text("server"), turn.text("action"), servers(turn)?);
    turn.require("server", name, rows.iter().map(|row| &row.name))?;
    let is_off = rows.iter().any(|row| row.name == name && row.decision.state == State::Off);
    let tools = turn.names("tool").filter(|tools| !tools.is_empty());
    if is_off && (action == "restart" || (action == "on" && tools.is_some())) {
        let why = format!("{name} is off here. First call again with action \"on\" and no `tool`.");
        return Err(refusal(Code::McpOff, why));
    }
    match (action, tools) {
        ("restart" | "stop", Some(_)) => Err(turn.tool.misuse("`tool` goes only with on and off")),
        ("restart" | "stop", None) => {
            let args = ServerInLayer { name: name.into(), layer: turn.here() };
            let card = Card::new(text!("Stop an MCP server for every conversation", "为所有对话停止 MCP 服务器"));
            let outcome =
                if action == "stop" { turn.ask(running::stop, args, card) } else { turn.op(running::restart, args) }?;
            match outcome.problem.filter(|_| outcome.status == Status::Failed) {
                Some(problem) => Err(refusal(Code::McpFailed, format!("{name} failed to start: {problem}"))),
                None => Ok(format!("{name} is {}. No switch was changed.", word(outcome.status))),
            }
        }
        (_, Some(tools)) => turn.switch(MCP_TOOL, &tool_ids(turn, name, &tools)?, action == "on"),
        (_, None) => turn.switch(MCP, &[name], action == "on"),
    }
}

/// A tool may be named as the server or as the host names it. While none has been seen, any name is taken.
fn tool_ids(turn: &Turn, server: &str, names: &[String]) -> Result<Vec<String>> {
    let known: Vec<_> = tools_of(turn, server)?.into_iter().map(|row| row.tool).collect();
    let id = |name: &String| {
        let listed = known.iter().find(|tool| tool.name == *name || tool.host_name == *name);
        let bare = listed.map_or(name.trim_start_matches(&format!("mcp__{server}__")), |tool| &tool.name);
        if !known.is_empty() {
            turn.require("tool", bare, known.iter().map(|tool| &tool.name))?;
        }
        Ok(format!("{server}/{bare}"))
    };
    names.iter().map(id).collect()
}

fn save(turn: &Turn) -> Result<String> {
    let mut fields = turn.fields(&["transport", "url", "command", "cwd"].map(|name| (name, name)));
    if turn.args.contains_key("args") {
        let words = words(turn.text("args")).ok_or_else(|| turn.tool.misuse("A quote in `args` is not closed"))?;
        fields.insert("args".into(), words.into());
    }
    for name in ["env", "headers"].into_iter().filter(|name| turn.args.contains_key(*name)) {
        let misshapen = || turn.tool.misuse(&format!("Each line of `{name}` must be NAME=value"));
        fields.insert(name.into(), pairs(turn.text(name)).ok_or_else(misshapen)?.into());
    }
    let args = ServerSave { name: turn.text("server").into(), note: turn.given("hint"), fields, ..Default::default() };
    let details = Some(describe(turn, &args)?);
    let card = Card { details, ..Card::new(text!("Save an MCP server", "保存 MCP 服务器")) };
    turn.ask(saving::save, args, card).map(|saved| sentence(saved.receipt))
}

/// The server as it will be after the save, since a change of its arguments alone changes what runs.
fn describe(turn: &Turn, ServerSave { name, note, fields, .. }: &ServerSave) -> Result<String> {
    let old = servers(turn)?.into_iter().find(|row| row.name == *name || row.title == *name);
    let mut merged = old.map(|row| row.definition).unwrap_or_default();
    let [has_url, has_command] = ["url", "command"].map(|param| !turn.text(param).is_empty());
    if has_url != has_command {
        merged.transport = if has_url { mcp::Transport::StreamableHttp } else { mcp::Transport::Stdio };
    }
    let mut merged = json!(merged);
    fields.iter().for_each(|(key, value)| merged[key] = value.clone());
    let masked = kernel::ops::parse_args(mcp::mask_arguments(&merged))?;
    let named = mcp::mask_arguments(&json!({"name": name, "note": note}));
    Ok(format!("{} · {}", details(&named), command_line(&masked)))
}

/// A JSON array, one argument to a line, or words as at a prompt. A backslash is part of a path, never an escape.
fn words(text: &str) -> Option<Vec<String>> {
    match serde_json::from_str(text) {
        Ok(words) => Some(words),
        Err(_) if text.contains('\n') => Some(lines(text).map(str::to_owned).collect()),
        Err(_) => {
            // No argument can hold a NUL, so it can mask what a shell would take for an escape or a comment.
            let words = shlex::split(&text.replace('\\', "\0/").replace('#', "\0#"))?;
            Some(words.iter().map(|word| word.replace("\0/", "\\").replace("\0#", "#")).collect())
        }
    }
}

fn pairs(text: &str) -> Option<Map<String, Value>> {
    let pair = |line: &str| {
        let (name, value) = line.split_once(['=', ':']).filter(|(name, _)| !name.trim().is_empty())?;
        Some((name.trim().to_owned(), value.trim().into()))
    };
    serde_json::from_str(text).ok().or_else(|| lines(text).map(pair).collect())
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn arguments_are_split_as_they_were_meant() {
        for text in [r#"-y "C:\My Files\a" b"#, "-y\nC:\\My Files\\a\nb", r#"["-y", "C:\\My Files\\a", "b"]"#] {
            assert_eq!(words(text).unwrap(), ["-y", r"C:\My Files\a", "b"], "{text}");
        }
        assert_eq!(words(r"D:\a 'x y'").unwrap(), [r"D:\a", "x y"]);
        assert_eq!(words("--channel #general '#a b'").unwrap(), ["--channel", "#general", "#a b"]);
        assert_eq!(words("\"open"), None);
    }
}
