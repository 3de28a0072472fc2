//! The predecessor's trash, as entries of the recycle bin.

use base::archive::{self, File, first_level, last_part};
use base::text::name;
use kernel::items::{Content, bin};

use super::{Hub, scenes};
use crate::kinds::memory::{self, MEMORY};
use crate::kinds::persona::PERSONA;
use crate::kinds::prompt::{PRESET, QUICK_PROMPT};
use crate::kinds::skill::SKILL;
use crate::prelude::*;
use crate::transfer::loose::Loose;
use crate::transfer::migrate::sidecar;
use crate::transfer::pack::laid_out;

const FOLDERS: [(&str, KindId); 9] = [
    ("trash/subagents-trash", PERSONA),
    ("trash/agents-trash", PERSONA),
    ("trash/prompts-trash", PRESET),
    ("trash/agents-md-trash", PRESET),
    ("trash/quick-prompts-trash", QUICK_PROMPT),
    ("trash/scenes-trash", SCENE),
    ("trash/memories-trash", MEMORY),
    ("memories-trash", MEMORY),
    ("trash/skills-trash", SKILL),
];

#[derive(Serialize)]
struct Deleted {
    kind: KindId,
    name: String,
    at: Option<i64>,
    scene: Option<Scene>,
    /// Paths in the data folder, with bytes and the executable bit.
    files: Vec<(String, Vec<u8>, bool)>,
}

pub fn read(hub: &mut Hub) {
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
    bin::put(tx, kind.key, name, at, records, files).map(drop)
}

fn deleted(hub: &mut Hub, kind: KindId, dir: &Path, manifest: &Value) -> Result<Deleted> {
    let unusable = || {
        let dir = dir.display();
        error!(
            MigrateDamaged,
            "The trash entry {dir} is incomplete, so it was left out.", "回收站条目 {dir} 不完整，未导入。"
        )
    };
    let archive::Contents { files: mut payload, problems, .. } = archive::read_path(dir)?;
    hub.bundle.problems.extend(problems.into_iter().map(|problem| problem.about(&dir.to_string_lossy())));
    payload.retain(|file| !["manifest.json", "metadata.json"].contains(&file.path.as_str()));
    let mut name = manifest["name"].text().ok_or_else(unusable)?.to_owned();
    if kind == MEMORY {
        name = format!("{}/{name}", manifest["group"].text().ok_or_else(unusable)?);
    }
    name.split('/').try_for_each(name::check)?;
    let data = &manifest["data"];
    let scene = (kind == SCENE).then(|| scenes::profile(hub, &name, &data["record"], &data["archive"]));
    let files = if kind == SCENE {
        payload.into_iter().map(|file| file.under(&format!("memories/{name}"))).collect()
    } else {
        laid_out(kind, &name, &content(kind, &name, payload).ok_or_else(unusable)?)
    };
    let at =
        manifest["deletedAt"].text().and_then(|at| at.parse::<jiff::Timestamp>().ok()).map(|at| at.as_millisecond());
    let files = files.into_iter().map(|file| (file.path, file.bytes, file.executable)).collect();
    Ok(Deleted { kind, name, at: at.or(manifest["deletedAt"].as_i64()), scene, files })
}

fn content(kind: KindId, name: &str, mut payload: Vec<File>) -> Option<Content> {
    let is_bundle = payload.first()?.path.starts_with("bundle/");
    match kind.handler().shelf().layout().main {
        None if is_bundle => {
            Content::of_folder(unwrapped(payload, "bundle"), &memory::main_file_names(last_part(name)))
        }
        None => Some(Content::of_text(payload.remove(0).bytes)),
        Some(main) if kind == SKILL => {
            let (flat, folders) = first_level(payload);
            let in_folder = folders.into_values().find_map(|files| Content::of_folder(files, &[main]));
            in_folder.or(flat.into_iter().next().map(|file| Content::of_text(file.bytes)))
        }
        Some(main) => Content::of_folder(unwrapped(payload, if kind == PRESET { "preset" } else { "prompt" }), &[main]),
    }
}

fn unwrapped(payload: Vec<File>, wrapper: &str) -> Vec<File> {
    let (flat, mut folders) = first_level(payload);
    folders.remove(wrapper).unwrap_or(flat)
}
