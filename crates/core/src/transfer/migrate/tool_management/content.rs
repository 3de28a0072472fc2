//! What the user wrote: memories, personas, presets, quick prompts and the hub's skills.

use base::archive::{self, last_part};
use base::text::{decode, frontmatter};
use kernel::items::Find;

use super::Hub;
use crate::kinds::memory::MEMORY;
use crate::kinds::memory::projects::imported_note;
use crate::kinds::persona::PERSONA;
use crate::kinds::prompt::{PRESET, QUICK_PROMPT};
use crate::kinds::skill::{SKILL, finding};
use crate::prelude::*;
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;

pub const BEFORE_PRESETS: &str = "__last-applied__";

pub fn read(hub: &mut Hub) {
    let skills = items(hub, SKILL, &["skills"]);
    let mut presets = items(hub, PRESET, &["prompts", "agents-md"]);
    presets.retain(|preset| preset.name != BEFORE_PRESETS);
    let (personas, quick_prompts, memories) = (personas(hub), quick_prompts(hub), memories(hub));
    let notes = agent_notes(hub);
    hub.bundle.items.extend([skills, presets, personas, quick_prompts, memories, notes].into_iter().flatten());
}

fn items(hub: &mut Hub, kind: KindId, folders: &[&str]) -> Vec<Find> {
    let dir = sidecar::current(&hub.dir, folders);
    if kind != SKILL {
        let mut strays = Vec::new();
        let items = kind.handler().shelf().sort_out(files_in(hub, &dir), &mut strays);
        let note = |stray| text!("{stray} is no item, and stays behind.", "{stray} 不是条目，未导入。");
        hub.bundle.notes.extend(strays.into_iter().map(note));
        return items;
    }
    let skills = finding::in_folder(&dir, &mut hub.bundle.problems);
    hub.bundle.attempt(skills).unwrap_or_default()
}

fn files_in(hub: &mut Hub, dir: &Path) -> Vec<archive::File> {
    let contents = dir.is_dir().then(|| hub.bundle.attempt(archive::read_path(dir))).flatten().unwrap_or_default();
    hub.bundle.problems.extend(contents.problems);
    contents.files
}

fn personas(hub: &mut Hub) -> Vec<Find> {
    const INDEX: [&str; 2] = ["subagents-index.json", "agents-index.json"];
    let (index, has_index) = (hub.sidecar(&INDEX), sidecar::current(&hub.dir, &INDEX).exists());
    let personas = items(hub, PERSONA, &["subagents", "agents"]);
    let before = &hub.before_scene;
    let is_on = |name: &str| {
        let lists = |names: &Value| names.texts().any(|listed| listed == name);
        let live = !has_index || lists(&index["enabled"]);
        // Older versions saved only what leaving the scene would switch.
        before["subagentsAll"][name]
            .flag()
            .unwrap_or((live || lists(&before["subagentsOn"])) && !lists(&before["subagents"]))
    };
    personas.into_iter().map(|item| Find { state: Some(sidecar::state(is_on(&item.name))), ..item }).collect()
}

fn quick_prompts(hub: &mut Hub) -> Vec<Find> {
    let mut prompts = items(hub, QUICK_PROMPT, &["quick-prompts"]);
    for prompt in &mut prompts {
        let meta = hub.sidecar(&[&format!("quick-prompts/{}/meta.json", prompt.name)]);
        let is_on = hub.before_scene["quickPromptsAll"][&prompt.name].flag().or(meta["enabled"].flag());
        prompt.state = (is_on == Some(false)).then_some(State::Off);
    }
    prompts
}

fn memories(hub: &mut Hub) -> Vec<Find> {
    let mut memories = items(hub, MEMORY, &["memories"]);
    for memory in &mut memories {
        let rule = &hub.index["rules"][&memory.name];
        memory.state = (rule["enabled"].flag() == Some(false)).then_some(State::Off);
        describe(&mut memory.content.text, rule);
    }
    memories
}

/// Moves what the index knew of a memory into its header, where Toolroom keeps such things.
fn describe(text: &mut Vec<u8>, rule: &Value) {
    const DEFAULT_ORDER: i64 = 1000;
    let order = rule["order"].as_i64().filter(|order| *order != DEFAULT_ORDER);
    let order = order.or((rule["pinned"] == true).then_some(0));
    let tags = Some(rule["tags"].texts().collect::<Vec<_>>()).filter(|tags| !tags.is_empty());
    let mut fields = vec![
        ("order", order.map(Value::from)),
        ("tags", tags.map(Value::from)),
        ("note", rule["note"].text().map(Value::from)),
    ];
    fields.retain(|(_, value)| value.is_some());
    if !fields.is_empty() {
        *text = frontmatter::edit(&decode(text), &["name", "description", "tags", "order"], &fields, None).into_bytes();
    }
}

/// The notes that the agent wrote by itself become learned notes, of their project if they had one. Only those that were in effect start on.
fn agent_notes(hub: &mut Hub) -> Vec<Find> {
    let (home, dir) = (hub.home, hub.dir.join("evolution/notes"));
    let note = |file: archive::File| {
        let name = last_part(&file.path).strip_suffix(".md")?;
        let header =
            frontmatter::Document::parse(&decode(&file.bytes), &["auto_status", "auto_scene", "auto_workspace"]);
        let is_current = header.text("auto_status").is_none_or(|status| status == "active" || status == "core");
        let (scene, folder) = (header.text("auto_scene"), header.text("auto_workspace").map(PathBuf::from));
        // A note of one scene in one workspace can keep only one of the two limits, and so waits for the user.
        let is_whole = folder
            .as_ref()
            .is_none_or(|folder| folder.is_absolute() && scene.as_deref().is_none_or(|scene| scene == "global"));
        let folder = folder.filter(|folder| folder.is_absolute());
        let item = imported_note(home, folder.as_deref(), scene.as_deref().unwrap_or("global"), name, &file.bytes);
        Some(if is_current && is_whole { item } else { item.starting(State::Off) })
    };
    files_in(hub, &dir).into_iter().filter_map(note).collect()
}
