//! The words on a confirmation card: what will happen, exactly, and no secret.

use serde_json::{Map, Value, json};

use super::turn::field;
use crate::prelude::*;
use crate::scene::Scene;
use crate::scope::Opinion;
use crate::scope::lock::require_unlocked;

/// Of a text that is being saved. A command is never cut.
const SHOWN_CHARS: usize = 2000;

pub(super) fn for_operation(call: &Call, op: &Op, args: &Value) -> Result<Text> {
    let Text { en, zh } = match op.name {
        "scene.enter" => text!("Enter a scene", "进入场景"),
        "scene.leave" => text!("Leave the scene", "退出场景"),
        "scene.save" => text!("Save a scene", "保存场景"),
        "scene.remove" => text!("Move a scene and its memories to the recycle bin", "将场景及其记忆移入回收站"),
        "memory.save" => text!("Save a memory", "保存记忆"),
        "memory.remove" => text!("Move a memory to the recycle bin", "将记忆移入回收站"),
        "mcp.save" => text!("Save an MCP server", "保存 MCP 服务器"),
        "mcp.stop" => text!("Stop an MCP server for every conversation", "为所有对话停止 MCP 服务器"),
        "skill.save" => text!("Save a skill", "保存技能"),
        "skill.remove" => text!("Move a skill to the recycle bin", "将技能移入回收站"),
        "persona.save" => text!("Save a persona", "保存角色"),
        "persona.remove" => text!("Move a persona to the recycle bin", "将角色移入回收站"),
        "persona.run" => text!("Run a persona (what it does cannot be undone)", "运行角色（其操作无法撤销）"),
        "preset.use" if args["name"].is_null() => text!("Stop using the prompt preset", "停用提示词预设"),
        "preset.use" => text!("Use a prompt preset", "使用提示词预设"),
        "preset.remove" => text!("Move a prompt preset to the recycle bin", "将提示词预设移入回收站"),
        _ => Text::verbatim(op.doc.trim_end_matches('.')),
    };
    let layer = args.get("layer").map(|layer| crate::ops::parse_args::<LayerRef>(layer.clone())).transpose()?;
    // Nobody is asked for a change that a lock would refuse.
    let open = |view: &View, layer: LayerRef| layer.id(view).and_then(|id| require_unlocked(view, &id).map(|()| id));
    let place = layer
        .filter(|_| ["scene.enter", "scene.leave", "preset.use"].contains(&op.name))
        .map(|layer| call.read(|view| open(view, layer)))
        .transpose()?;
    let place = place.map(|id| id.phrase());
    let Text { en: place_en, zh: place_zh } =
        place.map(|Text { en, zh }| text!(" {en}", "（{zh}）")).unwrap_or_default();
    let details = match op.name {
        "mcp.save" => describe_save(call, args)?,
        "scene.enter" | "scene.save" => details(args) + &describe_scene(call, args)?,
        "preset.use" if args["name"].is_null() => String::new(),
        _ => details(args),
    };
    Ok(match details.as_str() {
        "" => text!("{en}{place_en}", "{zh}{place_zh}"),
        details => text!("{en}{place_en} · {details}", "{zh}{place_zh} · {details}"),
    })
}

pub(super) fn for_switch(kind: Kind, ids: &[&str], on: bool, layer: &LayerId, concern: Option<Text>) -> Text {
    let Text { en: noun_en, zh: noun_zh } = match kind {
        Kind::Mcp => text!("MCP server", "MCP 服务器"),
        Kind::McpTool => text!("MCP tool", "MCP 工具"),
        Kind::Skill => text!("skill", "技能"),
        Kind::SkillSource => text!("skill source", "技能来源"),
        Kind::Memory => text!("memory", "记忆"),
        Kind::Persona => text!("persona", "角色"),
        _ => text!("tool", "工具"),
    };
    let (verb_en, verb_zh) = if on { ("Turn on", "开启") } else { ("Turn off", "关闭") };
    let (ids, Text { en, zh }) = (ids.join(", "), layer.phrase());
    let Text { en: more_en, zh: more_zh } =
        concern.map(|Text { en, zh }| text!(" · {en}", " · {zh}")).unwrap_or_default();
    text!("{verb_en} {noun_en} {ids} {en}{more_en}", "{verb_zh}{noun_zh} {ids}（{zh}）{more_zh}")
}

/// The arguments as JSON values, so that none can pass for the card's own words. Long texts come last.
pub(super) fn details(args: &Value) -> String {
    let show = |(name, value): (&String, &Value)| match value.as_str().filter(|text| text.chars().count() > SHOWN_CHARS)
    {
        Some(text) => {
            let (head, rest) = (text.chars().take(SHOWN_CHARS).collect::<String>(), text.chars().count() - SHOWN_CHARS);
            format!("{name}: {} (… +{rest})", json!(head))
        }
        None => format!("{name}: {value}"),
    };
    let mut fields: Vec<_> = args.as_object().into_iter().flatten().filter(|(name, _)| *name != "layer").collect();
    fields.sort_by_key(|(name, _)| matches!(name.as_str(), "body" | "task"));
    fields.into_iter().map(show).collect::<Vec<_>>().join(" · ")
}

/// Spells out the characters that would hide or reorder text on the card.
pub(super) fn visible(text: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    text.chars().map(|c| if is_hidden(c) { c.escape_unicode().to_string() } else { c.to_string() }).collect()
}

/// What a masked definition runs or connects to, in full.
fn command_line(definition: &Value) -> String {
    let quoted = |word: &str| match word.is_empty() || word.contains(|c: char| c.is_whitespace() || "\"·".contains(c))
    {
        true => format!("\"{}\"", word.replace('"', "\\\"")),
        false => word.to_owned(),
    };
    let arguments = definition["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let target = match field(definition, "transport") {
        "stdio" => {
            [field(definition, "command")].into_iter().chain(arguments).map(quoted).collect::<Vec<_>>().join(" ")
        }
        _ => quoted(field(definition, "url")),
    };
    let is_set = |key: &&str| ![Value::Null, json!(""), json!({})].contains(&definition[key]);
    let extras = ["cwd", "env", "envFile", "headers"].into_iter().filter(is_set);
    target + &extras.map(|key| format!(" · {key}: {}", definition[key])).collect::<String>()
}

pub(super) fn unseen_command(server: &Value) -> Option<String> {
    let is_unseen = server["isImported"] == true && server["toolCount"].is_null() && server["state"] == "off";
    is_unseen.then(|| command_line(&server["definition"]))
}

/// The server as it will be after the save, since a change of its arguments alone changes what runs.
fn describe_save(call: &Call, args: &Value) -> Result<String> {
    let listed = call.run_as(call.caller, "mcp.list", json!({}))?;
    let old = listed["items"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|row| row["name"] == args["name"] || row["title"] == args["name"]);
    let mut merged = old.map_or_else(|| json!({"transport": "stdio"}), |row| row["definition"].clone());
    let has = |key| !field(args, key).is_empty();
    if has("url") != has("command") {
        merged["transport"] = if has("url") { "streamable-http" } else { "stdio" }.into();
    }
    args.as_object().into_iter().flatten().for_each(|(key, value)| merged[key] = value.clone());
    let masked = crate::mcp::mask_arguments(&merged);
    let rest: Map<_, _> =
        ["name", "note"].into_iter().filter_map(|key| Some((key.to_owned(), masked.get(key)?.clone()))).collect();
    Ok(format!("{} · {}", details(&rest.into()), command_line(&masked)))
}

/// The imported servers that a scene would run for the first time. Saving does so at once where the scene is entered.
fn describe_scene(call: &Call, args: &Value) -> Result<String> {
    let mut scene = call.read(|view| view.get::<Scene>(field(args, "name")))?.unwrap_or_default();
    if let Some(picks) = args.get("mcp") {
        scene.mcp = crate::ops::parse_args::<Scene>(json!({"mcp": picks}))?.mcp;
    }
    let opinions = scene.opinions();
    let is_wanted = |row: &&Value| {
        opinions.on(Kind::Mcp, field(row, "name")).is_some_and(|opinion| opinion != Opinion::Is(State::Off))
    };
    let listed = call.run_as(call.caller, "mcp.list", json!({"layer": args["layer"]}))?;
    let wanted = listed["items"].as_array().into_iter().flatten().filter(is_wanted);
    Ok(wanted.filter_map(|row| Some(format!(" · {}: {}", field(row, "name"), unseen_command(row)?))).collect())
}
