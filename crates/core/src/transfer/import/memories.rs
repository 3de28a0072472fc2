//! Memories from single Markdown files, or from a ZIP whose folders are scenes.

use base::archive::{self, File, Upload};
use base::text::{decode, markdown_stem, name};
use kernel::items::scenes;
use kernel::layers::{EVERYWHERE, project};

use super::{Bundle, Choices, IfTaken, Source};
use crate::kinds::memory::{self, Memories};
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct MemoryImport {
    files: Option<Vec<Upload>>,
    /// A file, ZIP or folder on this machine.
    path: Option<String>,
    /// Where files that are in no folder go. The default is `global`.
    scene: Option<String>,
    /// Whose project the scene `_project` is.
    layer: Option<LayerRef>,
}

#[derive(Default, Serialize, TS)]
pub struct MemoriesImported {
    summary: Text,
    imported: Vec<String>,
    /// Their names were taken.
    skipped: Vec<String>,
    problems: Vec<Text>,
}

pub fn import(call: &Call, MemoryImport { files, path, scene, layer }: MemoryImport) -> Result<MemoriesImported> {
    let uploads = files.into_iter().flatten().map(Source::of_upload);
    let sources: Vec<_> = uploads.chain(path.is_some().then(|| Source { path, ..Source::default() })).collect();
    let bundle = find(call, &sources, scene, layer)?;
    call.commit(|tx| {
        let report = super::apply(tx, &[bundle], &Choices::default())?.report;
        let (imported, skipped) = report.names();
        let (count, left) = (imported.len(), skipped.len() + report.problems.len());
        let summary = tx
            .receipt(text!("Memories imported: {count}. Left out: {left}", "已导入 {count} 条记忆，跳过 {left} 项"))
            .summary;
        Ok(MemoriesImported { summary, imported, skipped, problems: report.problems })
    })
}

pub fn find(call: &Call, sources: &[Source], loose_scene: Option<String>, layer: Option<LayerRef>) -> Result<Bundle> {
    let loose_scene = loose_scene.unwrap_or_else(|| EVERYWHERE[0].to_owned());
    let loose_scene = call.read(|view| memory::projects::scene_in(view, &loose_scene, layer.as_ref()))?;
    name::check(&loose_scene)?;
    let (scenes, mut bundle, mut titles) = (call.read(scenes::names)?, Bundle::given(IfTaken::Skip), Vec::new());
    for source in sources {
        // With one source, its failure is the whole outcome. Among several, it costs only itself.
        let read = source.files(call, archive::read_path);
        let Some((mut contents, _)) = (if sources.len() == 1 { Some(read?) } else { bundle.attempt(read) }) else {
            continue;
        };
        bundle.problems.append(&mut contents.problems);
        titles.push(contents.name);
        unwrap(&mut contents.files, &scenes);
        add(&mut bundle, contents.files, &loose_scene);
    }
    if bundle.is_empty() {
        fail!(
            MemoryNoneFound,
            "No memory was found. Choose .md files, or a ZIP of them.",
            "没有找到记忆。请选择 .md 文件，或包含它们的 ZIP。"
        );
    }
    let own = layer.and_then(|layer| call.read(|view| project::require(view, &layer)).ok());
    own.iter().for_each(|path| memory::projects::register_with(&mut bundle.items, path));
    Ok(Bundle { title: base::text::some_of(&titles, 3), ..bundle })
}

fn add(bundle: &mut Bundle, mut files: Vec<File>, loose_scene: &str) {
    let hidden = files.extract_if(.., |file| file.path.split('/').any(|part| part.starts_with('.')));
    let hidden = base::text::some_of(&Vec::from_iter(hidden.map(|file| file.path)), 5);
    bundle
        .notes
        .extend((!hidden.is_empty()).then(|| text!("Hidden files stay behind: {hidden}", "未导入隐藏文件：{hidden}")));
    let others: Vec<_> =
        files.iter().map(|file| file.path.clone()).filter(|path| markdown_stem(path).is_none()).collect();
    let mut found = Memories.group(
        files.into_iter().map(|file| if file.path.contains('/') { file } else { file.under(loose_scene) }).collect(),
    );
    let ids: BTreeSet<_> = found.iter().map(|memory| memory.name.as_str()).collect();
    for path in others.iter().filter(|path| !path.match_indices('/').any(|(end, _)| ids.contains(&path[..end]))) {
        bundle.problems.push(text!("Left out {path}: it is not a .md file.", "已跳过 {path}：它不是 .md 文件。"));
    }
    // They are stored as UTF-8. One that is far too large is refused undecoded.
    for memory in found.iter_mut().filter(|memory| Memories.check_size(memory.content.text.len() / 8).is_ok()) {
        memory.content.text = decode(&memory.content.text).into();
    }
    bundle.items.extend(found);
}

/// Zipping the `memories` folder itself, under whatever name, puts one folder too many around the scenes.
fn unwrap(files: &mut [File], scenes: &BTreeSet<String>) {
    let Some((outer, _)) = files.first().and_then(|file| file.path.split_once('/')) else { return };
    let prefix = format!("{outer}/");
    let is_scene = |folder: &str| scenes::is_stand_in(folder) || scenes.contains(folder);
    let inner: Option<BTreeSet<_>> =
        files.iter().map(|file| Some(file.path.strip_prefix(&prefix)?.split_once('/')?.0)).collect();
    // A bundle may be named like a scene.
    let is_bundle = |folder: &str| {
        let mains = memory::main_file_names(folder).map(|main| format!("{prefix}{folder}/{main}"));
        files.iter().any(|file| mains.contains(&file.path))
    };
    let holds_scenes = |inner: BTreeSet<&str>| inner.into_iter().any(|folder| is_scene(folder) && !is_bundle(folder));
    if !is_scene(outer) && inner.is_some_and(|inner| name::fold(outer) == "memories" || holds_scenes(inner)) {
        files.iter_mut().for_each(|file| drop(file.path.drain(..prefix.len())));
    }
}
