//! Saving, copying and deleting skills.

use kernel::guards::lock;
use kernel::items::{Find, Saving, bin};
use kernel::layers::{Tie, switches};

use super::detail::{SkillRef, read};
use super::freshness::Look;
use super::header::Header;
use super::library::Folder;
use super::source::LIBRARY;
use super::update::Origin;
use super::{SKILL, Skills};
use crate::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillSave {
    pub name: String,
    pub description: Option<String>,
    /// Empty removes it.
    pub when_to_use: Option<String>,
    pub body: Option<String>,
    /// Its name so far, to rename it.
    pub from: Option<String>,
    /// Refuses to change a skill that exists.
    pub is_new: Option<bool>,
    /// From `skill.get`.
    pub version: Option<String>,
    /// `project-dsh` keeps it in the project of `layer`, instead of the library.
    pub source: Option<String>,
    pub layer: Option<LayerRef>,
}

pub fn save(tx: &mut Tx, args: SkillSave) -> Result<Receipt> {
    let (name, from) = (args.name.trim(), args.from.as_deref());
    let folder = Folder::of(tx, args.source.as_deref(), args.layer.as_ref())?;
    let old = folder.held(tx, from.unwrap_or(name), Look::Thorough)?;
    // The commit function sees no skill that lies in a subfolder.
    old.iter().try_for_each(|old| lock::guard(tx, SKILL, &old.header.name))?;
    let saving = Saving { name, from, is_new: args.is_new, revision: args.version.as_deref(), needs_folder: false };
    let text = |bytes: Option<&[u8]>| {
        compose(old.as_ref().map(|old| &old.header), bytes.unwrap_or_default(), name, &args).map(Some)
    };
    let save = |tx: &mut Tx| folder.shelf().save(tx, saving, text).map(drop);
    match from.filter(|from| *from != name) {
        Some(from) => rename_copy(tx, &folder, [from, name], save)?,
        None => save(tx)?,
    }
    Ok(tx.receipt(text!("Saved the skill {name}", "已保存技能 {name}")))
}

/// Other copies of the old name keep its switches. Origins and ties are those of the library's copies alone.
fn rename_copy(
    tx: &mut Tx,
    folder: &Folder,
    [from, to]: [&str; 2],
    rename: impl FnOnce(&mut Tx) -> Result<()>,
) -> Result<()> {
    let shared = folder.has_namesake(tx, from)?.then(|| switches::save(tx, SKILL, from)).transpose()?;
    let ties = [(from, Tie::of(tx, SKILL, from)?), (to, Tie::of(tx, SKILL, to)?)];
    rename(tx)?;
    shared.into_iter().try_for_each(|saved| switches::put_back(tx, SKILL, from, saved))?;
    match folder.is_library() {
        true => move_record::<Origin>(tx, from, to),
        false => ties.iter().try_for_each(|(name, tie)| tie.store(tx, SKILL, name)),
    }
}

pub fn move_record<R: Record>(tx: &mut Tx, from: &str, to: &str) -> Result<()> {
    let value = tx.get_raw(R::KIND, from)?;
    tx.delete::<R>(from)?;
    tx.put_raw(R::KIND, to, value)
}

/// Rewrites only what differs, so that an update from git can still be merged into the rest.
fn compose(header: Option<&Header>, bytes: &[u8], name: &str, args: &SkillSave) -> Result<String> {
    let sound = header.filter(|header| header.repairs.is_empty());
    let description =
        args.description.as_deref().or(header.map(|header| &*header.description)).unwrap_or_default().trim();
    if description.is_empty() || description.len() > 8 << 10 {
        fail!(
            ArgsInvalid,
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
    let mut document = super::header::parse(bytes);
    let written = document.fields.get("description").and_then(Value::as_str).map(str::trim);
    if document.yaml_error.is_some() || written != Some(description) {
        changes.push(("description", Some(description.into())));
    }
    let had = header.and_then(|header| header.when_to_use.as_deref()).unwrap_or_default();
    if let Some(when) = args.when_to_use.as_deref().map(str::trim).filter(|when| *when != had) {
        changes.push(("whenToUse", (!when.is_empty()).then(|| when.into())));
    }
    changes.into_iter().for_each(|(key, value)| document.set(&[key], value));
    if let Some(body) = args.body.as_deref().map(str::trim).filter(|body| *body != document.body.trim()) {
        let gap = &document.body[..document.body.len() - document.body.trim_start_matches('\n').len()];
        document.body = format!("{}{body}\n", if header.is_some() { gap } else { "\n" });
    }
    Ok(document.to_markdown())
}

pub fn copy(tx: &mut Tx, wanted: SkillRef) -> Result<Receipt> {
    let Find { name, content, .. } = wanted.with(tx, |_, edition| read(edition.skill))?;
    if Folder::of(tx, None, None)?.held(tx, &name, Look::Remembered)?.is_some() {
        return Err(Skills.taken(&name));
    }
    Skills.place_for(tx, &name, true, None)?;
    // As an update, since the switches of its name go on speaking for it.
    Skills.shelf().store(tx, &name, &content, true)?;
    tx.delete::<Origin>(&name)?;
    Ok(tx.receipt(text!("Copied {name} into the library", "已将 {name} 复制到技能库")))
}

pub fn remove(tx: &mut Tx, wanted: SkillRef) -> Result<Receipt> {
    let (name, path, is_ours) = wanted.with(tx, |_, edition| {
        let (name, Text { en, zh }) = (&edition.skill.header.name, &edition.source.label);
        let Some(path) = edition
            .skill
            .path()
            .filter(|path| edition.source.allows_deleting() && Some(*path) != edition.source.root.as_deref())
        else {
            fail!(
                SkillReadOnly,
                "{name} is in \"{en}\", which Toolroom only reads. Switch it off instead.",
                "{name} 位于只读来源“{zh}”，可以将其关闭。"
            );
        };
        Ok((name.clone(), path.to_owned(), edition.source.key == LIBRARY))
    })?;
    lock::guard(tx, SKILL, &name)?;
    bin::discard(tx, SKILL, &name, if is_ours { &[Origin::KIND] } else { &[] }, &[path])
}
