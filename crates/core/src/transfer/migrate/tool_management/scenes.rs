//! Scenes and their profiles.

use kernel::items::{Content, Find};
use kernel::layers::{Chosen, EVERYWHERE, Pick, Scene, Sections};

use super::{Hub, TITLE, skills, tools};
use crate::kinds::mcp::MCP;
use crate::kinds::own_tools::MODEL_TOOL;
use crate::kinds::persona::PERSONA;
use crate::kinds::prompt::{PRESET, QUICK_PROMPT};
use crate::kinds::skill::SKILL;
use crate::prelude::*;
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;

pub fn read(hub: &mut Hub) {
    let folders = sidecar::folders(&mut hub.bundle, &hub.dir.join("memories")).into_iter().map(|(name, _)| name);
    let recorded = hub.index["scenes"].pairs().chain(hub.index["archives"].pairs()).map(|(name, _)| name.to_owned());
    let names: BTreeSet<_> = folders.chain(recorded).filter(|name| !EVERYWHERE.contains(&name.as_str())).collect();
    for name in &names {
        let record = &hub.index["scenes"][name];
        let scene = profile(hub, name, record, &hub.index["archives"][name]);
        let absent = [
            (MCP, text!("servers", "服务器")),
            (SKILL, text!("skills", "技能")),
            (PERSONA, text!("subagents", "子代理")),
        ];
        let absent = absent.into_iter().filter(|(kind, _)| !scene.sections.0.contains_key(kind)).map(|(_, what)| what);
        let Text { en, zh } = Text::join(absent, ", ", "、");
        if !en.is_empty() {
            hub.bundle.notes.push(text!(
                "Scene \"{name}\" has no list of {en}, so here it will leave them alone. Entered everywhere in {TITLE}, it turned them all off.",
                "场景“{name}”没有{zh}清单，在这里会保持它们不变。在 {TITLE} 中于所有位置进入时则会全部关闭。"
            ));
        }
        if record["locked"] == true {
            hub.bundle.notes.push(text!(
                "Scene \"{name}\" was locked. Here a lock belongs to a conversation or project: enter the scene, then lock it.",
                "场景“{name}”曾被锁定。这里锁定属于对话或项目：请先进入场景，再锁定。"
            ));
        }
        hub.bundle.items.push(Find::new(SCENE, name, Content::of_record(scene)));
    }

    let active = &hub.index["active"];
    if let Some(name) = hub.index["mode"]["scene"].text() {
        hub.bundle.notes.push(text!(
            "Scene \"{name}\" was entered everywhere. Your own switches from before it are imported; enter it again to go on in it.",
            "之前在所有位置进入了场景“{name}”。导入的是进入之前你自己的开关；如需继续使用，请重新进入。"
        ));
    } else if !names.is_empty() && hub.index.is_object() && (active.is_null() || !active.list().is_empty()) {
        hub.bundle.notes.push(text!(
            "{TITLE} sent some scenes' memories everywhere. Here they are sent in their scene; move one to Everywhere to have it always.",
            "{TITLE} 会在所有对话中发送部分场景的记忆。这里只在对应场景中发送；如需始终生效，请移到“所有位置”。"
        ));
    }
}

pub fn profile(hub: &Hub, name: &str, record: &Value, archive: &Value) -> Scene {
    let picks = |list: &Value| list.is_array().then(|| list.texts().map(Pick::named).collect::<Vec<_>>());
    let server = |(name, tools): (&str, &Value)| Pick { tools: picks(tools), ..Pick::named(name) };
    let skill_names: BTreeSet<_> = archive["skills"].texts().map(|key| skills::split_key(key).1).collect();
    let label = record["label"].text().filter(|label| !label.eq_ignore_ascii_case(name));
    let note = |(server, note): (&str, &Value)| Some((server.to_owned(), note.text()?.to_owned()));
    let shown = archive["toolTablePreset"].text().and_then(|set| tools::of_set(hub, set));
    let sections = [
        (MCP, archive["mcp"].is_object().then(|| archive["mcp"].pairs().map(server).collect())),
        (SKILL, archive["skills"].is_array().then(|| skill_names.into_iter().map(Pick::named).collect())),
        (PERSONA, picks(&archive["subagents"])),
        (QUICK_PROMPT, picks(&archive["quickPrompts"])),
        (MODEL_TOOL, shown.map(|on| on.into_iter().map(Pick::named).collect())),
    ];
    Scene {
        description: label.into_iter().chain(record["description"].text()).collect::<Vec<_>>().join(": "),
        sections: Sections(sections.into_iter().filter_map(|(kind, picks)| Some((kind, picks?))).collect()),
        chosen: Chosen(record["prompt"].text().map(|name| (PRESET, name.into())).into_iter().collect()),
        notes: archive["mcpNotes"].pairs().filter_map(note).collect(),
        ..Scene::default()
    }
}
