//! `mcp_manager_*`

use serde_json::{Map, Value, json};

use crate::context::one_line;
use crate::model_tool::refusal;
use crate::model_tool::tool::{
    ALL, ALWAYS, GLOBAL_ONLY, OFFSET, Param, SCOPE, Shape, Tool, optional, required, unlisted,
};
use crate::model_tool::turn::{Turn, entry, field};
use crate::prelude::*;

const SERVER: Param = required("server", Shape::Text, "");
/// A name is unique across the store and the patch files, so the file that holds it does not matter.
const LEVEL: Param = unlisted("level", Shape::Text);

pub(super) const TOOLS: &[Tool] = &[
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
    .asks(Some(|| text!("To turn on, to stop, and for a global change", "开启、停止以及全局更改时"))),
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

fn servers(turn: &Turn) -> Result<Vec<Value>> {
    turn.rows("mcp.list", json!({"layer": turn.here()}))
}

fn tools_of(turn: &Turn, server: &str) -> Result<Vec<Value>> {
    turn.rows("mcp.tools", json!({"name": server, "layer": turn.here()}))
}

fn list(turn: &Turn) -> Result<String> {
    let mut rows = servers(turn)?;
    for row in rows.iter_mut().filter(|row| row["state"] != "off" && turn.flag("tools") == Some(true)) {
        let name = |tool: &Value| match field(tool, "state") {
            "off" => (turn.flag("all") == Some(true)).then(|| format!("{} (off)", field(tool, "name"))),
            _ => Some(field(tool, "name").to_owned()),
        };
        row["toolNames"] =
            tools_of(turn, field(row, "name"))?.iter().filter_map(name).collect::<Vec<_>>().join(", ").into();
    }
    Ok(turn.listing_of("servers", &rows, "name", |row| {
        let mut facts = vec![field(row, "state").to_owned(), field(row, "status").to_owned()];
        facts.extend(row["toolCount"].as_u64().map(|count| format!("{count} tools")));
        facts.extend(row["problem"].as_str().map(str::to_owned));
        let names = row["toolNames"].as_str().map(|names| format!("\n  {}", one_line(names, 4000)));
        entry(field(row, "name"), &facts.join(", ")) + &names.unwrap_or_default()
    }))
}

fn switch(turn: &Turn) -> Result<String> {
    let (name, action, rows) = (turn.text("server"), turn.text("action"), servers(turn)?);
    turn.require("server", name, rows.iter().map(|row| field(row, "name")))?;
    let server = rows.iter().find(|row| row["name"] == name).unwrap_or(&Value::Null);
    let tools = turn.names("tool").filter(|tools| !tools.is_empty());
    if server["state"] == "off" && (action == "restart" || (action == "on" && tools.is_some())) {
        return Err(refusal(
            "mcp.off",
            format!("{name} is off here. First call again with action \"on\" and no `tool`."),
        ));
    }
    match (action, tools) {
        ("restart" | "stop", Some(_)) => Err(turn.tool.misuse("`tool` goes only with on and off")),
        ("restart" | "stop", None) => {
            let outcome = turn.op(&format!("mcp.{action}"), json!({"name": name, "layer": turn.here()}))?;
            match outcome["problem"].as_str().filter(|_| outcome["status"] == "failed") {
                Some(problem) => Err(refusal("mcp.failed", format!("{name} failed to start: {problem}"))),
                None => Ok(format!("{name} is {}. No switch was changed.", field(&outcome, "status"))),
            }
        }
        (_, Some(tools)) => turn.switch(Kind::McpTool, &tool_ids(turn, name, &tools)?, action == "on"),
        (_, None) => turn.switch(Kind::Mcp, &[name], action == "on"),
    }
}

/// A tool may be named as the server or as the host names it. While none has been seen, any name is taken.
fn tool_ids(turn: &Turn, server: &str, names: &[&str]) -> Result<Vec<String>> {
    let known = tools_of(turn, server)?;
    let id = |name: &&str| {
        let listed = known.iter().find(|tool| tool["name"] == *name || tool["hostName"] == *name);
        let bare = listed.map_or(name.trim_start_matches(&format!("mcp__{server}__")), |tool| field(tool, "name"));
        if !known.is_empty() {
            turn.require("tool", bare, known.iter().map(|tool| field(tool, "name")))?;
        }
        Ok(format!("{server}/{bare}"))
    };
    names.iter().map(id).collect()
}

fn save(turn: &Turn) -> Result<String> {
    let fields = [("transport", "transport"), ("url", "url"), ("command", "command"), ("cwd", "cwd"), ("hint", "note")];
    let mut args = turn.passing(json!({"name": turn.text("server")}), &fields);
    if turn.args.contains_key("args") {
        args["args"] =
            json!(words(turn.text("args")).ok_or_else(|| turn.tool.misuse("A quote in `args` is not closed"))?);
    }
    for name in ["env", "headers"].into_iter().filter(|name| turn.args.contains_key(*name)) {
        let misshapen = || turn.tool.misuse(&format!("Each line of `{name}` must be NAME=value"));
        args[name] = pairs(turn.text(name)).ok_or_else(misshapen)?.into();
    }
    turn.change("mcp.save", args)
}

/// A JSON array, one argument to a line, or words as at a prompt. A backslash is part of a path, never an escape.
fn words(text: &str) -> Option<Vec<String>> {
    match serde_json::from_str(text) {
        Ok(words) => Some(words),
        Err(_) if text.contains('\n') => Some(lines(text).map(str::to_owned).collect()),
        // No argument can hold a NUL, so it can stand in for the backslash.
        Err(_) => Some(shlex::split(&text.replace('\\', "\0"))?.iter().map(|word| word.replace('\0', "\\")).collect()),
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
        assert_eq!(words("\"open"), None);
    }
}
