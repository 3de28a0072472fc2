//! Memories in and out: single Markdown files, or a ZIP whose folders are scenes.

use std::collections::{BTreeMap, BTreeSet};

use super::files::{self, MAX_DEPTH, scene_of};
use super::placing::{self, Occupied};
use super::saving::{self, MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, MAX_FILE_BYTES};
use crate::archive::{self, Download, File, Upload};
use crate::prelude::*;
use crate::scene::{self, EVERYWHERE};
use crate::scope::switches;
use crate::store::disk;
use crate::text::{decode, markdown_stem, name};

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct MemoryImport {
    files: Option<Vec<Upload>>,
    /// A file, ZIP or folder on this machine.
    path: Option<String>,
    /// Where files that are in no folder go. The default is `global`.
    scene: Option<String>,
}

#[derive(Default, Serialize, TS)]
pub(super) struct MemoriesImported {
    summary: Text,
    imported: Vec<String>,
    /// Their names were taken.
    skipped: Vec<String>,
    problems: Vec<Text>,
}

/// One memory that was found, with its attachments by their paths in the bundle.
#[derive(Default)]
struct Incoming {
    text: Vec<u8>,
    is_bundle: bool,
    attachments: Vec<File>,
}

pub(super) fn import(call: &Call, args: MemoryImport) -> Result<MemoriesImported> {
    let mut sources = args.files.iter().flatten().map(Upload::read).collect::<Vec<_>>();
    let outside = call.outside()?;
    sources.extend(args.path.map(|path| archive::read_path(&outside.path(&path))));
    // With one source, its failure is the whole outcome. Among several, it costs only itself.
    if let [Err(failure)] = &sources[..] {
        return Err(failure.clone());
    }
    let loose_scene = args.scene.unwrap_or_else(|| EVERYWHERE[0].to_owned());
    name::check(&loose_scene)?;
    let scenes = call.read(scene::names)?;
    let (mut report, mut found) = (MemoriesImported::default(), Vec::new());
    for source in sources {
        match source {
            Ok(mut contents) => {
                report.problems.append(&mut contents.problems);
                unwrap(&mut contents.files, &scenes);
                found.extend(group(contents.files, &loose_scene, &mut report.problems));
            }
            Err(failure) => report.problems.push(failure.message),
        }
    }
    if found.is_empty() && report.problems.is_empty() {
        fail!(
            "memory.none-found",
            "No memory was found. Choose .md files, or a ZIP of them.",
            "没有找到记忆。请选择 .md 文件，或包含它们的 ZIP。"
        );
    }
    call.commit(|tx| {
        let mut occupied = BTreeMap::new();
        for (id, incoming) in found {
            match admit(tx, &mut occupied, &id, incoming) {
                Ok(()) => report.imported.push(id),
                Err(failure) if failure.code == "memory.exists" => report.skipped.push(id),
                Err(failure) if failure.code == "io" || failure.code.starts_with("store.") => return Err(failure),
                Err(crate::Error { message: Text { en, zh }, .. }) => {
                    report.problems.push(text!("{id}: {en}", "{id}：{zh}"))
                }
            }
        }
        let new: BTreeSet<_> = report.imported.iter().map(String::as_str).collect();
        switches::clear(tx, |kind, id| kind == Kind::Memory && new.contains(id))?;
        let (count, left) = (new.len(), report.skipped.len() + report.problems.len());
        report.summary = tx
            .receipt(text!("Memories imported: {count}. Left out: {left}", "已导入 {count} 条记忆，跳过 {left} 项"))
            .summary;
        Ok(report)
    })
}

/// Zipping the `memories` folder itself, under whatever name, puts one folder too many around the scenes.
fn unwrap(files: &mut [File], scenes: &BTreeSet<String>) {
    let Some((outer, _)) = files.first().and_then(|file| file.path.split_once('/')) else { return };
    let prefix = format!("{outer}/");
    let is_scene = |folder: &str| EVERYWHERE.contains(&folder) || scenes.contains(folder);
    let inner: Option<BTreeSet<_>> =
        files.iter().map(|file| Some(file.path.strip_prefix(&prefix)?.split_once('/')?.0)).collect();
    // A bundle may be named like a scene.
    let is_bundle = |folder: &str| {
        let mains = files::main_file_names(folder).map(|main| format!("{prefix}{folder}/{main}"));
        files.iter().any(|file| mains.contains(&file.path))
    };
    let holds_scenes = |inner: BTreeSet<&str>| inner.into_iter().any(|folder| is_scene(folder) && !is_bundle(folder));
    if !is_scene(outer) && inner.is_some_and(|inner| name::fold(outer) == "memories" || holds_scenes(inner)) {
        files.iter_mut().for_each(|file| drop(file.path.drain(..prefix.len())));
    }
}

fn group(mut files: Vec<File>, loose_scene: &str, problems: &mut Vec<Text>) -> Vec<(String, Incoming)> {
    files.retain(|file| !file.path.split('/').any(|part| part.starts_with('.')));
    for file in files.iter_mut().filter(|file| !file.path.contains('/')) {
        file.path = format!("{loose_scene}/{}", file.path);
    }
    let paths: BTreeSet<_> = files.iter().map(|file| file.path.clone()).collect();
    // The outermost folder with a main file, below the scene's own.
    let bundle_of = |path: &str| {
        path.match_indices('/').skip(1).find_map(|(end, _)| {
            let folder = &path[..end];
            let mains = files::main_file_names(folder.rsplit('/').next()?).map(|main| format!("{folder}/{main}"));
            Some((folder.to_owned(), mains.into_iter().find(|main| paths.contains(main))?))
        })
    };
    let (mut flat, mut bundles) = (Vec::new(), BTreeMap::<String, Incoming>::new());
    for File { path, bytes, executable } in files {
        match (bundle_of(&path), markdown_stem(&path)) {
            (Some((id, main)), _) => {
                let inner = path[id.len() + 1..].to_owned();
                let bundle = bundles.entry(id).or_insert_with(|| Incoming { is_bundle: true, ..Incoming::default() });
                if path == main {
                    bundle.text = bytes
                } else {
                    bundle.attachments.push(File { path: inner, bytes, executable })
                }
            }
            (None, Some(id)) => flat.push((id.to_owned(), Incoming { text: bytes, ..Incoming::default() })),
            (None, None) => {
                let name = path.strip_prefix(&format!("{loose_scene}/")).unwrap_or(&path);
                problems.push(text!("Left out {name}: it is not a .md file.", "已跳过 {name}：它不是 .md 文件。"));
            }
        }
    }
    bundles.into_iter().chain(flat).collect()
}

/// Everything is checked before anything is staged, so a refusal leaves no part behind.
fn admit(tx: &mut Tx, occupied: &mut BTreeMap<String, Occupied>, id: &str, incoming: Incoming) -> Result<()> {
    let Incoming { text, is_bundle, attachments } = incoming;
    id.split('/').try_for_each(name::check)?;
    if text.len() > MAX_FILE_BYTES {
        return Err(saving::too_long());
    }
    let text = decode(&text);
    saving::check_file(&text)?;
    if attachments.len() > MAX_ATTACHMENTS || attachments.iter().any(|file| file.bytes.len() > MAX_ATTACHMENT_BYTES) {
        return Err(saving::too_many_attachments());
    }
    if id.matches('/').count() > MAX_DEPTH + 1 {
        fail!("limit.exceeded", "It lies more than 8 folders deep.", "它所在的文件夹超过 8 层。");
    }
    let scene = scene_of(id);
    if !occupied.contains_key(scene) {
        placing::ensure_scene(tx, scene)?;
        occupied.insert(scene.to_owned(), Occupied::of(tx, scene, None)?);
    }
    let main = placing::main_file(tx, id, is_bundle);
    if let Some(path) = attachments.iter().map(|file| main.with_file_name(&file.path)).find(|path| path.exists()) {
        return Err(placing::in_the_way(&path));
    }
    let claimed = occupied.get_mut(scene).expect("inserted above").claim(id, is_bundle);
    claimed.map_err(|failure| crate::Error { code: "memory.exists".into(), ..failure })?;
    tx.write_file(&main, text)?;
    attachments
        .into_iter()
        .try_for_each(|file| tx.write_file_with_mode(&main.with_file_name(file.path), file.bytes, file.executable))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct MemoryExport {
    ids: Vec<String>,
}

pub(super) fn export(view: &View, MemoryExport { ids }: MemoryExport) -> Result<Download> {
    if ids.is_empty() {
        fail!("args.invalid", "Tick the memories to export first.", "请先勾选要导出的记忆。");
    }
    let all: BTreeMap<_, _> = files::all(view)?.into_iter().map(|memory| (memory.id.clone(), memory)).collect();
    let (root, mut packed) = (files::dir(&view.room.home), Vec::new());
    for id in BTreeSet::from_iter(ids) {
        let memory = all.get(&id).ok_or_else(|| files::missing(&id))?;
        for path in memory.attachments().into_iter().map(|(_, path)| path).chain([memory.path.clone()]) {
            let executable = disk::is_executable(&path.metadata().at(&path)?);
            packed.push(File {
                path: files::relative(&root, &path),
                bytes: std::fs::read(&path).at(&path)?,
                executable,
            });
        }
    }
    Ok(Download::new("memories.zip", &archive::zip(&packed)?))
}
