//! Asking the user before a model does something that matters.

use serde_json::{Value, json};

use super::refusal;
use crate::context::Audience;
use crate::prelude::*;
use crate::scope::lock::require_unlocked;

/// Of a text that is being saved. A command is never cut.
const SHOWN_CHARS: usize = 2000;

/// Called for every operation that confirms, when a model runs it.
pub(crate) fn obtain(call: &Call, op: &Op, args: &Value) -> Result<()> {
    let settings = call.read(|view| view.settings())?;
    let is_waived = match op.name {
        "memory.save" => !settings.confirm_memory_saves,
        "persona.run" => !settings.confirm_persona_runs,
        // Taking a preset away again is an undo.
        "preset.use" => args["name"].is_null(),
        _ => false,
    };
    match &call.caller.session {
        _ if is_waived => Ok(()),
        Some(session) => ask(call, session, card(call, op, args)?),
        None => Err(nobody_to_ask()),
    }
}

pub(super) fn ask(call: &Call, session: &str, Text { en, zh }: Text) -> Result<()> {
    if !call.has_host() || call.read(|view| Ok(Audience::load(view, session)?.depth() > 0))? {
        return Err(nobody_to_ask());
    }
    let card = json!({"en": visible(&en), "zh": visible(&zh)});
    match call.ask::<String>("consent.ask", card)?.as_str() {
        "allowed-once" => Ok(()),
        "full-access" => {
            let headline = en.split(" · ").next().unwrap_or_default();
            crate::host::log::write(call.room, "info", &format!("not asked, as {session} has full access: {headline}"));
            Ok(())
        }
        "rejected" | "cancelled" => Err(refusal(
            "consent.refused",
            "The user did not allow this, and nothing was changed. Do not try again unless they ask you to.",
        )),
        _ => Err(nobody_to_ask()),
    }
}

pub(super) fn nobody_to_ask() -> crate::Error {
    refusal(
        "consent.unavailable",
        "This needs the user's consent, and nobody can be asked from here. Nothing was changed. \
         Say in your answer what should be done.",
    )
}

fn card(call: &Call, op: &Op, args: &Value) -> Result<Text> {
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
        "mcp.save" => super::tools::mcp::describe_save(call, args)?,
        "scene.enter" => details(args) + &super::tools::mcp::describe_scene(call, args)?,
        _ => details(args),
    };
    Ok(match details.as_str() {
        "" => text!("{en}{place_en}", "{zh}{place_zh}"),
        details => text!("{en}{place_en} · {details}", "{zh}{place_zh} · {details}"),
    })
}

pub(super) fn switch_card(kind: Kind, ids: &[&str], on: bool, layer: &LayerId, concern: Option<Text>) -> Text {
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
fn visible(text: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
    };
    text.chars().map(|c| if is_hidden(c) { c.escape_unicode().to_string() } else { c.to_string() }).collect()
}
