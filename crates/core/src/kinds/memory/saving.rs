//! Saving and deleting a memory.

use base::archive::Upload;
use base::text::decode;
use base::text::frontmatter::{self, Document};
use base::text::name::{self, fold};
use kernel::items::{Saved, Saving};
use kernel::layers::project::Project;

use super::Memories;
use super::files::{self, KEYS, Memory};
use super::listing::MemoryId;
use super::selection::MAX_DESCRIPTION_CHARS;
use crate::prelude::*;

const MAX_TAGS: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MemorySave {
    /// `_project` is the project of `layer`.
    pub scene: String,
    pub layer: Option<LayerRef>,
    pub name: String,
    pub body: Option<String>,
    /// A file's text, in place of `body`. If it has a header, that replaces the memory's.
    pub markdown: Option<String>,
    pub description: Option<String>,
    pub tags: Option<Vec<String>>,
    /// Its id so far, to rename or move it in the same change.
    pub from: Option<String>,
    /// The id of a memory whose attachments it gets too.
    pub copy_of: Option<String>,
    /// Refuse a name that is taken.
    pub is_new: Option<bool>,
    /// From `memory.get`.
    pub version: Option<String>,
    pub attach: Option<Vec<Upload>>,
    /// The names of attachments to remove.
    pub detach: Option<Vec<String>>,
}

pub fn save(tx: &mut Tx, mut args: MemorySave) -> Result<Receipt> {
    args.scene = super::projects::scene_for_saving(tx, &args.scene, args.layer.as_ref())?;
    let (fields, id) = (header_changes(&args)?, format!("{}/{}", args.scene, args.name));
    let MemorySave { scene, name, body, markdown, from, copy_of, is_new, version, attach, detach, .. } = args;
    let clean = |text: String| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let (file, body) = match (markdown.map(clean), body.map(clean)) {
        (Some(_), Some(_)) => {
            fail!(ArgsInvalid, "Give either body or markdown.", "请提供 body 或 markdown（二选一）。")
        }
        (Some(file), None) if Document::head(&file, KEYS).0.has_header => (Some(file), None),
        (file, body) => (None, file.or(body)),
    };
    if scene.contains('/') {
        name::check(&scene)?;
    }
    let old = files::require(tx, from.as_ref().unwrap_or(&id)).ok().filter(|_| is_new != Some(true));
    if let (Some(from), None, None) = (&from, &old, &version) {
        return Err(Memories.shelf().missing(from));
    }
    if old.as_ref().is_none_or(|old| old.name() != name) {
        name::check(&name)?;
    }
    let (attach, detach) = (attach.unwrap_or_default(), detach.unwrap_or_default());
    let copied =
        copy_of.map(|id| files::require(tx, &id)).transpose()?.iter().flat_map(Memory::attachments).collect::<Vec<_>>();
    let needs_folder = !attach.is_empty() || !copied.is_empty();
    let saving = Saving { name: &id, from: from.as_deref(), is_new, revision: version.as_deref(), needs_folder };
    let Saved { place, .. } = Memories.shelf().save(tx, saving, |old| {
        let (old, is_edited) = (old.map(decode), file.is_some() || body.is_some() || !fields.is_empty());
        let text =
            frontmatter::edit(file.as_deref().or(old.as_deref()).unwrap_or_default(), KEYS, &fields, body.as_deref());
        Ok(Some(text).filter(|text| is_edited && old.as_ref() != Some(text)))
    })?;
    for (name, path) in &copied {
        let executable = tx.file_state(path)?.is_some_and(|state| state.executable);
        Memories.shelf().require_room(tx, &place.main.with_file_name(name))?;
        tx.write_file_with_mode(&place.main.with_file_name(name), tx.read_file(path)?.unwrap_or_default(), executable)?;
    }
    let present = old.iter().flat_map(Memory::attachments).chain(copied).map(|(name, _)| name).collect();
    change_attachments(tx, &place.main, present, attach, detach)?;
    Ok(tx.receipt(match tx.get::<Project>(&scene)?.map(|project| project.path.display().to_string()) {
        Some(path) => text!("Saved memory \"{name}\" for the project {path}", "已为项目 {path} 保存记忆“{name}”"),
        None => text!("Saved memory \"{id}\"", "已保存记忆“{id}”"),
    }))
}

/// An empty description or list of tags removes its key.
fn header_changes(args: &MemorySave) -> Result<Vec<(&'static str, Option<Value>)>> {
    let mut fields = Vec::new();
    if let Some(description) = args.description.as_deref().map(str::trim) {
        if description.chars().count() > MAX_DESCRIPTION_CHARS {
            fail!(LimitExceeded, "A description can be at most 500 characters.", "描述最多 500 个字符。");
        }
        fields.push(("description", (!description.is_empty()).then(|| description.into())));
    }
    if let Some(given) = &args.tags {
        if given.len() > MAX_TAGS || given.iter().any(|tag| tag.chars().count() > 64) {
            fail!(
                LimitExceeded,
                "A memory can have 32 tags of 64 characters each.",
                "最多 32 个标签，每个最多 64 个字符。"
            );
        }
        let mut seen = HashSet::new();
        let tags: Vec<_> =
            given.iter().map(|tag| tag.trim()).filter(|tag| !tag.is_empty() && seen.insert(*tag)).collect();
        fields.push(("tags", (!tags.is_empty()).then(|| tags.into())));
    }
    Ok(fields)
}

fn change_attachments(
    tx: &mut Tx,
    main: &Path,
    mut present: Vec<String>,
    attach: Vec<Upload>,
    detach: Vec<String>,
) -> Result<()> {
    let replaced: Vec<_> = detach.iter().map(|name| fold(name)).collect();
    for name in detach {
        let Some(at) = present.iter().position(|other| *other == name) else {
            fail!(MemoryMissing, "There is no attachment \"{name}\".", "没有名为“{name}”的附件。");
        };
        tx.remove_file(&main.with_file_name(present.remove(at)))?;
    }
    let folder = main.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    for upload in attach {
        let name = upload.name.clone();
        name::check(&name)?;
        if present.iter().chain(&files::main_file_names(&folder)).any(|other| fold(other) == fold(&name)) {
            fail!(
                MemoryExists,
                "This memory already has a file \"{name}\". Remove it, or rename the new one.",
                "这条记忆已有名为“{name}”的文件。请先移除它，或重命名新文件。"
            );
        }
        // A folder of the memory's name may have held files before it became a bundle.
        let path = main.with_file_name(&name);
        if !replaced.contains(&fold(&name)) {
            Memories.shelf().require_room(tx, &path)?;
        }
        let bytes = upload.bytes()?;
        super::library::check_attachments(present.len() + 1, bytes.len())?;
        tx.write_file(&path, bytes)?;
        present.push(name);
    }
    Ok(())
}

pub fn remove(tx: &mut Tx, MemoryId { id }: MemoryId) -> Result<Receipt> {
    Memories.remove(tx, &id)
}
