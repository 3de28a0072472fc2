//! Reading what a server has. An odd tool is repaired or left out by name, and costs nothing else.

use base::text::visible;

use super::Link;
use crate::kinds::mcp::names::host_tool_name;
use crate::kinds::mcp::seen::{Hints, KnownTool, Offer, ServerPrompt};
use crate::prelude::*;

const DEFAULT_INSTRUCTION_BYTES: u32 = 32 << 10;
const MAX_SCHEMA_DEPTH: usize = 64;
const MAX_TOOL_BYTES: usize = 256 << 10;
const COMBINATORS: [&str; 3] = ["anyOf", "oneOf", "allOf"];

pub async fn read(link: &Link) -> Result<Offer> {
    let (target, server) = (&link.line.target, link.server());
    let declared = server.as_ref().map(|server| server.capabilities.clone()).unwrap_or_default();
    let prompts =
        async { Some(declared.prompts.as_ref().map(|_| link.list("prompts/list", "prompts"))?.await.ok()?.0) };
    let (listed, prompts) = tokio::join!(link.list("tools/list", "tools"), prompts);
    // Some servers have tools without saying so.
    let (listed, ends_with_null) = match listed {
        Err(failure) if declared.tools.is_none() && failure.code == Code::McpRefused => Default::default(),
        listed => listed?,
    };
    let (mut tools, mut flaws, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    flaws.extend(
        ends_with_null
            .then(|| text!("Its list of tools ends with a cursor of null.", "它的工具列表以值为 null 的游标结束。")),
    );
    for (index, listed) in listed.into_iter().enumerate() {
        let shown = listed["name"].as_str().map_or(format!("#{}", index + 1), |name| visible(&one_line(name, 80)));
        let twice = || text!("it is listed twice", "它被列出了两次");
        match tool(&target.name, listed)
            .and_then(|it| if taken.insert(it.0.host_name.clone()) { Ok(it) } else { Err(twice()) })
        {
            Ok((tool, is_repaired)) => {
                tools.push(tool);
                flaws.extend(is_repaired.then(|| {
                    text!("The definition of the tool \"{shown}\" was repaired.", "已修正工具“{shown}”的定义。")
                }));
            }
            Err(Text { en, zh }) => {
                flaws.push(text!("The tool \"{shown}\" was left out: {en}.", "已略过工具“{shown}”：{zh}。"))
            }
        }
    }
    let said = server.as_ref().and_then(|server| server.instructions.as_deref()).unwrap_or_default().trim_end();
    let mut instructions =
        if said.is_empty() { String::new() } else { format!("### MCP server: {}\n\n{said}", target.name) };
    let most = target.launch.definition.max_instruction_bytes.unwrap_or(DEFAULT_INSTRUCTION_BYTES) as usize;
    if instructions.len() > most {
        instructions.truncate(instructions.floor_char_boundary(most));
        flaws.push(text!("Its instructions were cut at {most} bytes.", "它的使用说明已在 {most} 字节处截断。"));
    }
    let prompts =
        prompts.into_iter().flatten().filter_map(|prompt| ServerPrompt::deserialize(without_nulls(prompt)).ok());
    Ok(Offer { tools: Arc::new(tools), instructions, prompts: Arc::new(prompts.collect()), flaws }
        .without(&target.launch.secrets))
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(map) => {
            map.into_iter().filter(|(_, it)| !it.is_null()).map(|(key, it)| (key, without_nulls(it))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        plain => plain,
    }
}

/// A tool and whether it had to be repaired, or why it cannot be used.
fn tool(server: &str, mut listed: Value) -> Result<(KnownTool, bool), Text> {
    let Some(name) =
        listed["name"].as_str().filter(|name| !["", kernel::layers::EVERYTHING].contains(name)).map(str::to_owned)
    else {
        return Err(text!("it has no usable name", "它没有可用的名称"));
    };
    if depth(&listed) > MAX_SCHEMA_DEPTH || listed.to_string().len() > MAX_TOOL_BYTES {
        return Err(text!("its definition is over 256 KB, or nested too deeply", "它的定义超过 256 KB 或嵌套过深"));
    }
    let (written, output_schema) =
        (listed["inputSchema"].take(), Some(listed["outputSchema"].take()).filter(Value::is_object));
    let parameters = object_schema(&written);
    let is_repaired = parameters != written || listed.get("description").is_some_and(|text| !text.is_string());
    let hint = |key: &str| listed["annotations"][key].as_bool();
    let hints = Hints {
        read_only: hint("readOnlyHint"),
        destructive: hint("destructiveHint"),
        idempotent: hint("idempotentHint"),
        open_world: hint("openWorldHint"),
    };
    let description = listed["description"].as_str().unwrap_or_default().to_owned();
    Ok((
        KnownTool { host_name: host_tool_name(server, &name), name, description, parameters, hints, output_schema },
        is_repaired,
    ))
}

/// Models take only an object at the top. A choice of objects becomes one with the properties of them all.
fn object_schema(written: &Value) -> Value {
    let mut schema = written.as_object().cloned().unwrap_or_default();
    schema.retain(|key, value| match key.as_str() {
        "required" => value.as_array().is_some_and(|names| names.iter().all(Value::is_string)),
        "properties" => value.is_object(),
        _ => true,
    });
    if written["type"] != "object" {
        let choices: Vec<_> = COMBINATORS.iter().filter_map(|key| schema.shift_remove(*key)).collect();
        let branches = choices.iter().filter_map(Value::as_array).flatten().chain([written]);
        let properties: Map<_, _> =
            branches.filter_map(|branch| branch["properties"].as_object().cloned()).flatten().collect();
        schema.extend([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    }
    schema.into()
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
