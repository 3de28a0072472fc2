//! Scenes and their profiles.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Hub, TITLE, skills, tools};
use crate::import::{Content, Item};
use crate::migrate::sidecar::{self, Loose};
use crate::scene::{EVERYWHERE, Pick, Scene};

pub(super) fn read(hub: &mut Hub) {
    let folders = sidecar::folders(&mut hub.bundle, &hub.dir.join("memories")).into_iter().map(|(name, _)| name);
    let recorded = hub.index["scenes"].pairs().chain(hub.index["archives"].pairs()).map(|(name, _)| name.to_owned());
    let names: BTreeSet<_> = folders.chain(recorded).filter(|name| !EVERYWHERE.contains(&name.as_str())).collect();
    for name in &names {
        let record = &hub.index["scenes"][name];
        let scene = profile(hub, name, record, &hub.index["archives"][name]);
        let absent = [
            (scene.mcp.is_none(), text!("servers", "服务器")),
            (scene.skills.is_none(), text!("skills", "技能")),
            (scene.personas.is_none(), text!("personas", "角色")),
        ];
        let (en, zh): (Vec<_>, Vec<_>) =
            absent.into_iter().filter(|(is_absent, _)| *is_absent).map(|(_, what)| (what.en, what.zh)).unzip();
        if !en.is_empty() {
            let (en, zh) = (en.join(", "), zh.join("、"));
            hub.bundle.notes.push(text!(
                "Scene \"{name}\" has no list of {en}, so here it will leave them alone. Entered globally in {TITLE}, it turned them all off.",
                "场景“{name}”没有{zh}清单，在这里会保持它们不变。在 {TITLE} 中全局进入时则会全部关闭。"
            ));
        }
        if record["locked"] == true {
            hub.bundle.notes.push(text!(
                "Scene \"{name}\" was locked. Here a lock belongs to a conversation or workspace: enter the scene, then lock it.",
                "场景“{name}”曾被锁定。这里锁定属于对话或工作区：请先进入场景，再锁定。"
            ));
        }
        hub.bundle.items.push(Item::new(name, Content::Scene(Box::new(scene))));
    }

    let active = &hub.index["active"];
    if let Some(name) = hub.index["mode"]["scene"].text() {
        hub.bundle.notes.push(text!(
            "Scene \"{name}\" was entered globally. Your own switches from before it are imported; enter it again to go on in it.",
            "之前全局进入了场景“{name}”。导入的是进入之前你自己的开关；如需继续使用，请重新进入。"
        ));
    } else if !names.is_empty() && hub.index.is_object() && (active.is_null() || !active.list().is_empty()) {
        hub.bundle.notes.push(text!(
            "{TITLE} sent some scenes' memories everywhere. Here they are sent in their scene; move one to \"global\" to have it always.",
            "{TITLE} 会在所有对话中发送部分场景的记忆。这里只在对应场景中发送；如需始终生效，请移到“global”。"
        ));
    }
}

pub(super) fn profile(hub: &Hub, name: &str, record: &Value, archive: &Value) -> Scene {
    let picks = |list: &Value| list.is_array().then(|| list.texts().map(Pick::named).collect::<Vec<_>>());
    let server = |(name, tools): (&str, &Value)| Pick { tools: picks(tools), ..Pick::named(name) };
    let skill_names: BTreeSet<_> = archive["skills"].texts().map(|key| skills::split_key(key).1).collect();
    let label = record["label"].text().filter(|label| !label.eq_ignore_ascii_case(name));
    let note = |(server, note): (&str, &Value)| Some((server.to_owned(), note.text()?.to_owned()));
    Scene {
        description: label.into_iter().chain(record["description"].text()).collect::<Vec<_>>().join(": "),
        mcp: archive["mcp"].is_object().then(|| archive["mcp"].pairs().map(server).collect()),
        skills: archive["skills"].is_array().then(|| skill_names.into_iter().map(Pick::named).collect()),
        personas: picks(&archive["subagents"]),
        quick_prompts: picks(&archive["quickPrompts"]),
        model_tools: archive["toolTablePreset"]
            .text()
            .and_then(|set| tools::of_set(hub, set))
            .map(|on| on.into_iter().map(Pick::named).collect()),
        preset: record["prompt"].text().map(String::from),
        notes: archive["mcpNotes"].pairs().filter_map(note).collect(),
        ..Scene::default()
    }
}
