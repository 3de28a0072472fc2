//! The words on a confirmation card: what will happen, exactly, and no secret.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::consent::Wanted;
use super::turn::field;
use crate::prelude::*;
use crate::scene::Scene;
use crate::scope::widening::Gain;
use crate::scope::{EVERYTHING, Opinion};

/// Of a text that is being saved. A command is never cut.
const SHOWN_CHARS: usize = 2000;
/// Of each kind that comes on. Servers and their tools are never cut.
const SHOWN_NAMES: usize = 20;

pub(super) fn for_operation(call: &Call, op: &Op, args: &Value, wanted: &Wanted) -> Result<Text> {
    let mut parts = vec![headline(call, op, args, wanted)?];
    parts.extend((!wanted.gains.is_empty()).then(|| describe_gains(&wanted.gains)));
    if wanted.gains.iter().any(|gain| matches!(gain, Gain::Item(Kind::ModelTool, _))) {
        parts.push(text!("Saving and deleting will still ask you first", "保存和删除仍会先询问你"));
    }
    let details = match op.name {
        "mcp.save" => describe_save(call, args)?,
        "switch.set" => String::new(),
        "preset.use" if args["name"].is_null() => String::new(),
        _ => details(args),
    };
    parts.extend((!details.is_empty()).then(|| Text::verbatim(details)));
    parts.extend(first_runs(call, op, args, &wanted.gains)?);
    Ok(Text::join(parts, " · ", " · "))
}

fn headline(call: &Call, op: &Op, args: &Value, wanted: &Wanted) -> Result<Text> {
    let Text { en, zh } = match op.name {
        "switch.set" => {
            let Text { en, zh } = noun(crate::ops::parse_args(args["kind"].clone())?);
            let ids = crate::ops::parse_args::<Vec<String>>(args["ids"].clone())?.join(", ");
            match field(args, "state") {
                "off" => text!("Turn off {en} {ids}", "关闭{zh} {ids}"),
                _ => text!("Turn on {en} {ids}", "开启{zh} {ids}"),
            }
        }
        "history.undo" => {
            let Text { en, zh } = wanted.undone.clone().unwrap_or_default();
            text!("Take back \"{en}\"", "撤销“{zh}”")
        }
        "bin.restore" => text!("Restore from the recycle bin", "从回收站恢复"),
        "skill.prefer" => text!("Choose which copy of a skill is used, globally", "选择技能使用哪个副本（全局）"),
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
    let is_placed = ["switch.set", "scene.enter", "scene.leave", "preset.use"].contains(&op.name);
    let Some(layer) = args.get("layer").filter(|_| is_placed) else { return Ok(Text { en, zh }) };
    let layer: LayerRef = crate::ops::parse_args(layer.clone())?;
    let Text { en: place_en, zh: place_zh } = call.read(|view| layer.id(view))?.phrase();
    Ok(text!("{en} {place_en}", "{zh}（{place_zh}）"))
}

pub(super) fn name_of(gain: &Gain) -> String {
    match gain {
        Gain::Item(_, name) | Gain::Preset(name) | Gain::Definition(name) | Gain::Limits(name) => name.clone(),
        Gain::Waiver => String::new(),
    }
}

pub(super) fn describe_gains(gains: &BTreeSet<Gain>) -> Text {
    let (mut by_kind, mut others) = (BTreeMap::<Kind, Vec<Text>>::new(), Vec::new());
    for gain in gains {
        match gain {
            Gain::Item(kind, id) => by_kind.entry(*kind).or_default().push(match id.split_once('/') {
                Some((server, EVERYTHING)) => text!("any other of {server}", "{server} 的其余工具"),
                _ => Text::verbatim(id),
            }),
            Gain::Preset(name) => others.push(text!("Preset {name} comes on", "将启用预设 {name}")),
            Gain::Definition(name) => {
                others.push(text!("What server {name} runs changes", "服务器 {name} 的配置将改变"))
            }
            Gain::Limits(name) => others.push(text!("Persona {name} gets more tools", "角色 {name} 将获得更多工具")),
            Gain::Waiver => others.push(text!("A confirmation is waived", "将免除一项确认")),
        }
    }
    let group = |(kind, mut names): (Kind, Vec<Text>)| {
        if names.len() > SHOWN_NAMES && !matches!(kind, Kind::Mcp | Kind::McpTool) {
            let more = names.drain(SHOWN_NAMES..).count();
            names.push(text!("{more} more", "另有 {more} 项"));
        }
        Text::join([noun(kind), Text::join(names, ", ", "、")], " ", " ")
    };
    let items = (!by_kind.is_empty()).then(|| Text::join(by_kind.into_iter().map(group), "; ", "；"));
    let items = items.map(|Text { en, zh }| text!("Comes on: {en}", "将开启：{zh}"));
    Text::join(items.into_iter().chain(others), " · ", " · ")
}

fn noun(kind: Kind) -> Text {
    match kind {
        Kind::Mcp => text!("MCP server", "MCP 服务器"),
        Kind::McpTool => text!("MCP tool", "MCP 工具"),
        Kind::Skill => text!("skill", "技能"),
        Kind::SkillSource => text!("skill source", "技能来源"),
        Kind::Memory => text!("memory", "记忆"),
        Kind::Persona => text!("persona", "角色"),
        Kind::QuickPrompt => text!("quick prompt", "快捷提示词"),
        Kind::Cli => text!("command-line tool", "命令行工具"),
        Kind::ModelTool => text!("tool", "工具"),
    }
}

/// The arguments as JSON values, so that none can pass for the card's own words. Long texts come last.
fn details(args: &Value) -> String {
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

fn unseen_command(server: &Value) -> Option<String> {
    let is_unseen = server["isImported"] == true && server["toolCount"].is_null();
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

/// The commands of the imported servers that would run for the first time, now or when a saved scene is entered.
fn first_runs(call: &Call, op: &Op, args: &Value, gains: &BTreeSet<Gain>) -> Result<Vec<Text>> {
    let mut scene = Scene::default();
    if op.name == "scene.save" {
        scene = call.read(|view| view.get(field(args, "name")))?.unwrap_or_default();
        if let Some(picks) = args.get("mcp") {
            scene.mcp = crate::ops::parse_args::<Scene>(json!({"mcp": picks}))?.mcp;
        }
    }
    let opinions = scene.opinions();
    let line = |row: &Value| {
        let name = field(row, "name");
        let is_wanted = gains.contains(&Gain::Item(Kind::Mcp, name.to_owned()))
            || opinions.on(Kind::Mcp, name).is_some_and(|opinion| opinion != Opinion::Is(State::Off));
        let command = unseen_command(row).filter(|_| is_wanted)?;
        Some(text!("{name} has never run here: {command}", "{name} 从未在这里运行过：{command}"))
    };
    let listed = call.run_as(call.caller, "mcp.list", json!({}))?;
    Ok(listed["items"].as_array().into_iter().flatten().filter_map(line).collect())
}
