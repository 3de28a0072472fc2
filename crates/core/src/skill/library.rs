//! Toolroom's own folder of skills: the only one whose files it writes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::detail::{SkillRef, check_size, files_of};
use super::freshness::Look;
use super::header::{MAX_NAME, host_name, is_kebab, text_of};
use super::notes::Note;
use super::scan::{FILE, Place, Skill};
use super::source::{self, LIBRARY};
use super::update::Origin;
use crate::archive::{self, File};
use crate::history::bin;
use crate::home::Home;
use crate::prelude::*;
use crate::scope::conversation::Conversation;
use crate::scope::{self, Layer};
use crate::text::{digest, frontmatter};

pub fn library(home: &Home) -> PathBuf {
    home.data.join("skills")
}

/// The skill of that name in a source, wherever in it a person may have put it.
pub fn held(view: &View, key: &str, name: &str, look: Look) -> Result<Option<Arc<Skill>>> {
    Ok(source::find(view, key)?.listing(view, look)?.get(name).cloned())
}

/// Where a new skill goes, unless that folder is taken.
fn free_folder(tx: &Tx, name: &str) -> Result<Option<PathBuf>> {
    if !is_kebab(name) || name.len() > MAX_NAME {
        let (shown, fitting) = (crate::context::one_line(name, MAX_NAME), host_name(&format!("{name} ")));
        fail!(
            "name.invalid",
            "\"{shown}\" cannot name a skill. Use up to 64 lower-case letters, digits and hyphens, such as {fitting}.",
            "“{shown}”不能用作技能名称。请使用最多 64 个小写字母、数字和连字符，例如 {fitting}。"
        );
    }
    crate::text::name::check(name)?;
    let folder = library(&tx.room.home).join(name);
    let is_taken = std::fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some());
    Ok((!is_taken && tx.read_file(&folder.join(FILE))?.is_none()).then_some(folder))
}

fn taken(name: &str) -> crate::Error {
    error!(
        "skill.taken",
        "The library already has \"{name}\". Choose another name.", "技能库中已有“{name}”，请换一个名称。"
    )
}

/// Puts a skill into the library byte for byte. It returns `false`, and writes nothing, if the name is taken there.
pub fn install(tx: &mut Tx, name: &str, files: &[File]) -> Result<bool> {
    let name = &host_name(name);
    let namesake = held(tx, LIBRARY, name, Look::Remembered)?.filter(|skill| skill.file().is_some_and(Path::exists));
    let Some(folder) = free_folder(tx, name)?.filter(|_| namesake.is_none()) else { return Ok(false) };
    for file in files {
        let Some(path) = archive::safe_path(&file.path) else {
            let path = file.path.escape_debug();
            fail!("archive.invalid", "{path} is not a path inside the skill.", "{path} 不是技能文件夹内的路径。");
        };
        let path = if path.eq_ignore_ascii_case(FILE) { FILE } else { &path };
        tx.write_file_with_mode(&folder.join(path), file.bytes.clone(), file.executable)?;
    }
    tx.delete::<Origin>(name)?;
    Ok(true)
}

/// Switches go by name, so they are dropped only if no other source has a copy that they still speak for.
pub fn start_afresh(tx: &mut Tx, name: &str) -> Result<()> {
    let mut named = tx.sql.prepare_cached("SELECT 1 FROM records WHERE kind = ?1 AND instr(value, ?2)")?;
    if named.exists([Layer::KIND, &format!("\"{name}\"")])? && !has_other_copy(tx, name)? {
        scope::forget(tx, Kind::Skill, name)?;
    }
    Ok(())
}

/// In any project that Toolroom knows, too.
fn has_other_copy(view: &View, name: &str) -> Result<bool> {
    let mut folders: BTreeSet<_> = view.all::<Conversation>()?.into_iter().map(|(_, known)| known.folder).collect();
    folders.extend(view.keys::<Layer>()?.iter().map(|key| match LayerId::from_key(key) {
        LayerId::Workspace(path) => Some(path.into()),
        _ => None,
    }));
    for folder in folders {
        for other in source::all(view, folder.as_deref())?.iter().filter(|source| source.key != LIBRARY) {
            if other.listing(view, Look::Remembered)?.get(name).is_some() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SkillSave {
    name: String,
    description: Option<String>,
    /// Empty removes it.
    when_to_use: Option<String>,
    body: Option<String>,
    /// Its name so far, to rename it.
    from: Option<String>,
    /// Refuses to change a skill that exists.
    is_new: Option<bool>,
    /// From `skill.get`.
    version: Option<String>,
}

pub(super) fn save(tx: &mut Tx, args: SkillSave) -> Result<Receipt> {
    let name = args.name.trim();
    let old_name = args.from.as_deref().unwrap_or(name);
    let old = held(tx, LIBRARY, old_name, Look::Thorough)?;
    let old_bytes = old.as_ref().and_then(|skill| skill.file()).map(|file| tx.read_file(file)).transpose()?.flatten();
    if args.version.is_some() && args.version != old_bytes.as_ref().map(digest) {
        fail!(
            "file.changed",
            "{old_name} was changed elsewhere after you opened it. Copy your text, cancel, and open it again.",
            "{old_name} 在你打开后被其他地方修改过。请先复制你的文字，取消后重新打开。"
        );
    }
    old.iter().try_for_each(|_| scope::lock::guard(tx, Kind::Skill, old_name))?;
    let file = match &old {
        Some(_) if args.is_new == Some(true) => return Err(taken(name)),
        Some(old) if old_name == name => old.file().expect("the library holds files").to_owned(),
        None if old_name != name => {
            fail!("skill.missing", "The library has no skill \"{old_name}\".", "技能库中没有“{old_name}”。")
        }
        _ => {
            let is_free = held(tx, LIBRARY, name, Look::Remembered)?.is_none();
            let folder = free_folder(tx, name)?.filter(|_| is_free).ok_or_else(|| taken(name))?;
            match &old {
                Some(old) => rename(tx, old, name, &folder)?,
                None => start_afresh(tx, name).and_then(|()| tx.delete::<Origin>(name))?,
            }
            folder.join(FILE)
        }
    };
    let text = compose(old.as_deref(), &old_bytes.as_deref().map(text_of).unwrap_or_default(), name, &args)?;
    check_size(text.len())?;
    tx.write_file(&file, text)?;
    Ok(tx.receipt(text!("Saved the skill {name}", "已保存技能 {name}")))
}

/// Rewrites only what differs, so that an update from git can still be merged into the rest.
fn compose(old: Option<&Skill>, text: &str, name: &str, args: &SkillSave) -> Result<String> {
    let header = old.map(|skill| &skill.header);
    let sound = header.filter(|header| header.repairs.is_empty());
    let description =
        args.description.as_deref().or(header.map(|header| &*header.description)).unwrap_or_default().trim();
    if description.is_empty() || description.len() > 8 << 10 {
        fail!(
            "args.invalid",
            "A skill needs a description, of up to 8 KiB: the model picks skills by it.",
            "技能需要一段描述（最多 8 KiB），模型据此挑选技能。"
        );
    }
    let mut changes = Vec::new();
    // A name in Chinese is what users say to the model, so an edit of something else leaves it.
    let is_transliterated = header.is_some_and(|header| header.name == name && !header.declared.is_ascii());
    if sound.is_none_or(|header| header.name != name) && !is_transliterated {
        changes.push(("name", Some(Value::from(name))));
    }
    if sound.is_none_or(|header| header.description != description) {
        changes.push(("description", Some(description.into())));
    }
    let had = header.and_then(|header| header.when_to_use.as_deref()).unwrap_or_default();
    if let Some(when) = args.when_to_use.as_deref().map(str::trim).filter(|when| *when != had) {
        changes.extend([
            ("whenToUse", (!when.is_empty()).then(|| when.into())),
            ("when_to_use", None),
            ("when-to-use", None),
        ]);
    }
    let body = args.body.as_deref().map(str::trim).filter(|body| *body != frontmatter::split(text).1.trim());
    Ok(frontmatter::edit(text, &changes, body.map(|body| format!("\n{body}\n")).as_deref()))
}

fn rename(tx: &mut Tx, old: &Skill, name: &str, folder: &Path) -> Result<()> {
    let (old_name, file) = (&old.header.name, old.file().expect("the library holds files"));
    if let (Place::Folder(_), Some(root)) = (&old.place, old.path()) {
        for path in bin::files_under(root)?.iter().filter(|path| *path != file) {
            tx.move_file(path, &folder.join(path.strip_prefix(root).unwrap_or(path)))?;
        }
    }
    if file != folder.join(FILE) {
        tx.move_file(file, &folder.join(FILE))?;
    }
    for kind in [Origin::KIND, Note::KIND] {
        let record = tx.get_raw(kind, old_name)?;
        tx.put_raw(kind, old_name, None)?;
        tx.put_raw(kind, name, record)?;
    }
    scope::rename(tx, Kind::Skill, old_name, name)
}

pub(super) fn copy(tx: &mut Tx, wanted: SkillRef) -> Result<Receipt> {
    let (name, (files, _)) =
        wanted.with(tx, |_, edition| Ok((edition.skill.header.name.clone(), files_of(edition.skill)?)))?;
    if !install(tx, &name, &files)? {
        return Err(taken(&name));
    }
    Ok(tx.receipt(text!("Copied {name} into the library", "已将 {name} 复制到技能库")))
}

pub(super) fn remove(tx: &mut Tx, wanted: SkillRef) -> Result<Receipt> {
    let (name, path, is_ours) = wanted.with(tx, |_, edition| {
        let (name, Text { en, zh }) = (&edition.skill.header.name, &edition.source.label);
        let Some(path) = edition
            .skill
            .path()
            .filter(|path| edition.source.allows_deleting() && Some(*path) != edition.source.root.as_deref())
        else {
            fail!(
                "skill.read-only",
                "{name} is in \"{en}\", which Toolroom only reads. Switch it off instead.",
                "{name} 位于只读来源“{zh}”，可以将其关闭。"
            );
        };
        Ok((name.clone(), path.to_owned(), edition.source.key == LIBRARY))
    })?;
    scope::lock::guard(tx, Kind::Skill, &name)?;
    let records: &[_] = if is_ours { &[(Origin::KIND, name.as_str())] } else { &[] };
    bin::discard(tx, "skill", &name, records, &[path])?;
    Ok(tx.receipt(text!("Moved the skill {name} to the recycle bin", "已将技能 {name} 移入回收站")))
}
