//! Saving and deleting a memory.

use std::path::Path;

use serde_json::Value;

use super::files::{self, Memory};
use super::header;
use super::listing::MemoryId;
use super::placing::{Occupied, ensure_scene, in_the_way, main_file, relocate};
use super::selection::MAX_DESCRIPTION_CHARS;
use crate::archive::Upload;
use crate::history::bin;
use crate::prelude::*;
use crate::text::digest;
use crate::text::name::{self, fold};

const MAX_BODY_BYTES: usize = 256 * 1024;
/// Room for the longest body in any encoding, and its header.
pub(super) const MAX_FILE_BYTES: usize = 4 * MAX_BODY_BYTES;
pub(super) const MAX_ATTACHMENT_BYTES: usize = 8 << 20;
pub(super) const MAX_ATTACHMENTS: usize = 32;
const MAX_TAGS: usize = 32;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub(super) struct MemorySave {
    scene: String,
    name: String,
    body: Option<String>,
    /// A file's text, in place of `body`. If it has a header, that replaces the memory's.
    markdown: Option<String>,
    description: Option<String>,
    tags: Option<Vec<String>>,
    /// Its id so far, to rename or move it in the same change.
    from: Option<String>,
    /// Refuse a name that is taken.
    is_new: Option<bool>,
    /// From `memory.get`.
    version: Option<String>,
    attach: Option<Vec<Upload>>,
    /// The names of attachments to remove.
    detach: Option<Vec<String>>,
}

pub(super) fn save(tx: &mut Tx, args: MemorySave) -> Result<Receipt> {
    let fields = header_changes(&args)?;
    let (file, body) = new_text(args.markdown, args.body)?;
    let id = format!("{}/{}", args.scene, args.name);
    if args.scene.contains('/') {
        name::check(&args.scene)?;
    }
    let old = files::find(tx, args.from.as_ref().unwrap_or(&id))?.filter(|_| args.is_new != Some(true));
    let old_text = old.as_ref().map(|old| tx.read_text(&old.path)).transpose()?.flatten();
    if args.version.is_some() && args.version != old_text.as_ref().map(digest) {
        fail!(
            "memory.conflict",
            "\"{id}\" was changed or deleted after you opened it. Nothing was saved.",
            "“{id}”在你打开之后已被修改或删除。未保存任何内容。"
        );
    }
    if let (Some(from), None) = (&args.from, &old) {
        return Err(files::missing(from));
    }

    let attach = args.attach.unwrap_or_default();
    let is_bundle = old.as_ref().is_some_and(|old| old.is_bundle) || !attach.is_empty();
    let path = match &old {
        Some(old) if old.id == id && old.is_bundle == is_bundle => old.path.clone(),
        _ => {
            if old.as_ref().is_none_or(|old| old.name() != args.name) {
                name::check(&args.name)?;
            }
            ensure_scene(tx, &args.scene)?;
            Occupied::of(tx, &args.scene, old.as_ref())?.claim(&id, is_bundle)?;
            let path = main_file(tx, &id, is_bundle);
            match &old {
                Some(old) => relocate(tx, old, &id, &path)?,
                None => crate::scope::forget(tx, Kind::Memory, &id)?,
            }
            path
        }
    };

    let text = header::edit(file.as_deref().or(old_text.as_deref()).unwrap_or_default(), &fields, body.as_deref());
    let is_edited = file.is_some() || body.is_some() || !fields.is_empty();
    if old_text.is_none() || (is_edited && old_text.as_ref() != Some(&text)) {
        tx.write_file(&path, text)?;
    }
    let present = old.iter().flat_map(Memory::attachments).map(|(name, _)| name).collect();
    change_attachments(tx, &path, present, attach, args.detach.unwrap_or_default())?;
    Ok(tx.receipt(text!("Saved memory \"{id}\"", "已保存记忆“{id}”")))
}

/// What was given, as a whole new file and as a new body. At most one of the two is there.
fn new_text(markdown: Option<String>, body: Option<String>) -> Result<(Option<String>, Option<String>)> {
    let clean = |text: String| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    match (markdown.map(clean), body.map(clean)) {
        (Some(_), Some(_)) => {
            fail!("args.invalid", "Give either body or markdown.", "请提供 body 或 markdown（二选一）。")
        }
        (Some(file), None) if header::parse(&file).has_header => check_file(&file).map(|()| (Some(file), None)),
        (file, body) => {
            let body = file.or(body);
            body.as_deref().map(check_body).transpose()?;
            Ok((None, body))
        }
    }
}

pub(super) fn check_file(text: &str) -> Result<()> {
    if text.len() > MAX_FILE_BYTES {
        return Err(too_long());
    }
    check_body(&header::parse(text).body)?;
    require_text(text)
}

fn check_body(body: &str) -> Result<()> {
    if body.len() > MAX_BODY_BYTES { Err(too_long()) } else { require_text(body) }
}

fn require_text(text: &str) -> Result<()> {
    if text.contains('\0') {
        fail!("memory.not-text", "It is not a text file. Save it as UTF-8.", "它不是文本文件，请另存为 UTF-8。");
    }
    Ok(())
}

pub(super) fn too_long() -> crate::Error {
    error!("limit.exceeded", "A memory can be at most 256 KiB. Split it.", "一条记忆最多 256 KiB，请拆分。")
}

pub(super) fn too_many_attachments() -> crate::Error {
    error!("limit.exceeded", "A memory can have 32 attachments of 8 MiB each.", "最多 32 个附件，每个最多 8 MiB。")
}

/// An empty description or list of tags removes its key.
fn header_changes(args: &MemorySave) -> Result<Vec<(&'static str, Option<Value>)>> {
    let mut fields = Vec::new();
    if let Some(description) = args.description.as_deref().map(str::trim) {
        if description.chars().count() > MAX_DESCRIPTION_CHARS {
            fail!("limit.exceeded", "A description can be at most 500 characters.", "描述最多 500 个字符。");
        }
        fields.push(("description", (!description.is_empty()).then(|| description.into())));
    }
    if let Some(given) = &args.tags {
        if given.len() > MAX_TAGS || given.iter().any(|tag| tag.chars().count() > 64) {
            fail!(
                "limit.exceeded",
                "A memory can have 32 tags of 64 characters each.",
                "最多 32 个标签，每个最多 64 个字符。"
            );
        }
        let mut tags: Vec<&str> = Vec::new();
        for tag in given.iter().map(|tag| tag.trim()) {
            if !tag.is_empty() && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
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
            fail!("memory.missing", "There is no attachment \"{name}\".", "没有名为“{name}”的附件。");
        };
        tx.remove_file(&main.with_file_name(present.remove(at)))?;
    }
    let folder = main.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    for upload in attach {
        let name = upload.name.clone();
        name::check(&name)?;
        if present.iter().chain(&files::main_file_names(&folder)).any(|other| fold(other) == fold(&name)) {
            fail!(
                "memory.exists",
                "This memory already has a file \"{name}\". Remove it, or rename the new one.",
                "这条记忆已有名为“{name}”的文件。请先移除它，或重命名新文件。"
            );
        }
        // A folder of the memory's name may have held files before it became a bundle.
        let path = main.with_file_name(&name);
        if !replaced.contains(&fold(&name)) && tx.read_file(&path)?.is_some() {
            return Err(in_the_way(&path));
        }
        let bytes = upload.bytes()?;
        if bytes.len() > MAX_ATTACHMENT_BYTES || present.len() >= MAX_ATTACHMENTS {
            return Err(too_many_attachments());
        }
        tx.write_file(&path, bytes)?;
        present.push(name);
    }
    Ok(())
}

pub(super) fn remove(tx: &mut Tx, MemoryId { id }: MemoryId) -> Result<Receipt> {
    let memory = files::require(tx, &id)?;
    bin::discard(tx, "memory", &id, &[], &[memory.root().to_owned()])?;
    Ok(tx.receipt(text!("Deleted memory \"{id}\"", "已删除记忆“{id}”")))
}
