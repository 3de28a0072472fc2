//! The predecessor's trash, as entries of the recycle bin.

use std::path::Path;

use serde_json::Value;

use super::{Hub, scenes};
use crate::archive::{self, File};
use crate::history::bin;
use crate::import::{Content, Item, ItemKind, library};
use crate::migrate::sidecar::{self, Loose};
use crate::prelude::*;
use crate::scene::Scene;
use crate::text::name;

const FOLDERS: [(&str, ItemKind); 9] = [
    ("trash/subagents-trash", ItemKind::Persona),
    ("trash/agents-trash", ItemKind::Persona),
    ("trash/prompts-trash", ItemKind::Preset),
    ("trash/agents-md-trash", ItemKind::Preset),
    ("trash/quick-prompts-trash", ItemKind::QuickPrompt),
    ("trash/scenes-trash", ItemKind::Scene),
    ("trash/memories-trash", ItemKind::Memory),
    ("memories-trash", ItemKind::Memory),
    ("trash/skills-trash", ItemKind::Skill),
];

#[derive(Serialize)]
struct Deleted {
    kind: ItemKind,
    name: String,
    at: Option<i64>,
    scene: Option<Scene>,
    /// Paths in the data folder, with bytes and the executable bit.
    files: Vec<(String, Vec<u8>, bool)>,
}

pub(super) fn read(hub: &mut Hub) {
    for (folder, kind) in FOLDERS {
        for (id, dir) in sidecar::folders(&mut hub.bundle, &hub.dir.join(folder)) {
            let manifest = sidecar::read(&mut hub.bundle, &sidecar::current(&dir, &["manifest.json", "metadata.json"]));
            let read = deleted(hub, kind, &dir, &manifest);
            let Some(entry) = hub.bundle.attempt(read) else { continue };
            let name = &entry.name;
            let title = text!("\"{name}\", into the recycle bin", "“{name}”（放入回收站）");
            hub.bundle.set_up(&format!("bin-{id}"), title, entry, |tx, _, entry| file_away(tx, entry));
        }
    }
}

fn file_away(tx: &mut Tx, Deleted { kind, name, at, scene, files }: &Deleted) -> Result<()> {
    let record = scene.as_ref().map(serde_json::to_value).transpose()?;
    let records = record.map(|scene| (Scene::KIND.to_owned(), name.clone(), scene)).into_iter().collect();
    let placed = |(path, bytes, executable): &(String, Vec<u8>, bool)| {
        (tx.room.home.data.join(path), bytes.clone(), *executable)
    };
    let (files, at) =
        (files.iter().map(placed).collect(), at.unwrap_or_else(|| jiff::Timestamp::now().as_millisecond()));
    bin::put(tx, kind.key(), name, at, records, files).map(drop)
}

fn deleted(hub: &Hub, kind: ItemKind, dir: &Path, manifest: &Value) -> Result<Deleted> {
    let unusable = || {
        let dir = dir.display();
        error!(
            "migrate.damaged",
            "The trash entry {dir} is incomplete, so it was left out.", "回收站条目 {dir} 不完整，未导入。"
        )
    };
    let mut payload = archive::read_path(dir)?.files;
    payload.retain(|file| !["manifest.json", "metadata.json"].contains(&file.path.as_str()));
    let mut name = manifest["name"].text().ok_or_else(unusable)?.to_owned();
    if kind == ItemKind::Memory {
        name = format!("{}/{name}", manifest["group"].text().ok_or_else(unusable)?);
    }
    name.split('/').try_for_each(name::check)?;
    let data = &manifest["data"];
    let scene = (kind == ItemKind::Scene).then(|| scenes::profile(hub, &name, &data["record"], &data["archive"]));
    let files: Vec<File> = match kind {
        ItemKind::Scene => {
            let payload = payload.into_iter();
            payload.map(|file| File { path: format!("memories/{name}/{}", file.path), ..file }).collect()
        }
        _ => content(kind, &name, payload).ok_or_else(unusable)?.files(&name),
    };
    let at =
        manifest["deletedAt"].text().and_then(|at| at.parse::<jiff::Timestamp>().ok()).map(|at| at.as_millisecond());
    let files = files.into_iter().map(|file| (file.path, file.bytes, file.executable)).collect();
    Ok(Deleted { kind, name, at: at.or(manifest["deletedAt"].as_i64()), scene, files })
}

fn content(kind: ItemKind, name: &str, mut payload: Vec<File>) -> Option<Content> {
    let is_bundle = payload.first()?.path.starts_with("bundle/");
    match kind {
        ItemKind::Persona => Some(Content::Persona(payload.remove(0).bytes)),
        ItemKind::Preset => Some(Content::Preset(unwrapped(payload, "preset"))),
        ItemKind::QuickPrompt => Some(Content::QuickPrompt(unwrapped(payload, "prompt"))),
        ItemKind::Memory if is_bundle => library::memory_bundle(name, unwrapped(payload, "bundle")),
        ItemKind::Memory => Some(Content::Memory { text: payload.remove(0).bytes, attachments: Vec::new() }),
        _ => {
            let (flat, folders) = library::first_level(payload);
            let flat = flat.into_iter().map(|file| vec![File { path: "SKILL.md".into(), ..file }]);
            let skill = folders.into_values().chain(flat).find_map(|files| library::skill_of(name, files));
            skill.map(|Item { content, .. }| content)
        }
    }
}

fn unwrapped(payload: Vec<File>, wrapper: &str) -> Vec<File> {
    let (flat, mut folders) = library::first_level(payload);
    folders.remove(wrapper).unwrap_or(flat)
}
