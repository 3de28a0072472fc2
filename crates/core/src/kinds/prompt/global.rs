//! Applying a preset to `$DSH_HOME/AGENTS.md`. Whatever that file held is kept before it is replaced.

use base::text::{decode, digest, name};
use kernel::names::Rename;

use super::PRESET;
use super::{Presets, library};
use crate::prelude::*;

const BACKUPS: usize = 5;

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct GlobalPrompt {
    applied: Option<Applied>,
    /// The file that was there at first use has been kept as a preset.
    is_adopted: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Applied {
    preset: String,
    /// The digest of the text that was written. Any other text in the file is a hand edit.
    written: String,
    /// There was a file before the first apply, and [`start_path`] holds its bytes.
    had_file: bool,
}

impl Record for GlobalPrompt {
    const KIND: &str = "global-prompt";
}

impl GlobalPrompt {
    fn load(view: &View) -> Result<Self> {
        Ok(view.get("")?.unwrap_or_default())
    }
}

impl Applied {
    fn is_intact(&self, file: Option<&str>) -> bool {
        file.is_some_and(|text| digest(text) == self.written)
    }
}

pub fn file(home: &Home) -> PathBuf {
    home.dsh.join("AGENTS.md")
}

fn backup_dir(home: &Home) -> PathBuf {
    home.data.join("prompt-backups")
}

fn start_path(home: &Home) -> PathBuf {
    backup_dir(home).join("start.md")
}

/// Newest first, by the millisecond in which each was made.
fn backups(view: &View) -> Result<Vec<(i64, PathBuf)>> {
    let files = view.markdown_files(&backup_dir(&view.room.home))?.into_iter();
    let mut dated: Vec<_> = files.filter_map(|(stem, path)| Some((stem.parse().ok()?, path))).collect();
    dated.sort_by(|a, b| b.cmp(a));
    Ok(dated)
}

/// The preset that is applied globally.
pub fn applied(view: &View) -> Result<Option<String>> {
    Ok(GlobalPrompt::load(view)?.applied.map(|applied| applied.preset))
}

/// Records that `preset` is what the file holds, and what un-applying restores (`None`: there was no file).
pub fn adopt_applied(tx: &mut Tx, preset: &str, original: Option<String>) -> Result<()> {
    let home = &tx.room.home;
    let written = digest(tx.read_text(&library::preset_path(home, preset)?)?.unwrap_or_default());
    let applied = Applied { preset: preset.into(), written, had_file: original.is_some() };
    if let Some(original) = original {
        tx.write_file(&start_path(home), original)?;
    }
    tx.put("", &GlobalPrompt { applied: Some(applied), is_adopted: true })
}

/// Keeps the file that is there as a preset, the first time that presets are used.
pub fn note_first_use(tx: &mut Tx) -> Result<()> {
    let state = GlobalPrompt::load(tx)?;
    let Some(bytes) = tx.read_file(&file(&tx.room.home))?.filter(|_| !state.is_adopted) else { return Ok(()) };
    keep(tx, &bytes, "original")?;
    tx.put("", &GlobalPrompt { is_adopted: true, ..state })
}

/// The preset that holds this text, which is made if there is none. Blank text needs no keeping.
fn keep(tx: &mut Tx, bytes: &[u8], stem: &str) -> Result<Option<String>> {
    let (home, text) = (&tx.room.home, decode(bytes));
    if text.trim().is_empty() {
        return Ok(None);
    }
    let names = Presets.names(tx)?;
    for name in names.iter().filter(|name| name::check(name).is_ok()) {
        if tx.read_text(&library::preset_path(home, name)?)?.as_ref() == Some(&text) {
            return Ok(Some(name.clone()));
        }
    }
    for name in name::numbered(stem, name::MAX_CHARS) {
        let path = library::preset_path(home, &name)?;
        if name::check_among(&name, &names).is_ok() && tx.read_file(&path)?.is_none() {
            tx.write_file(&path, bytes)?;
            return Ok(Some(name));
        }
    }
    unreachable!("the names never run out")
}

/// Replaces or removes the file, after a backup. Returns words on the preset that keeps what it held, if it needed one.
fn replace(tx: &mut Tx, applied: Option<&Applied>, new: Option<Vec<u8>>) -> Result<Text> {
    let home = &tx.room.home;
    let mut kept = None;
    if let Some(old) = tx.read_file(&file(home))?.filter(|old| Some(old) != new.as_ref()) {
        kept = match applied {
            Some(applied) if applied.is_intact(Some(&decode(&old))) => None,
            Some(_) => keep(tx, &old, "hand-edited")?,
            None => keep(tx, &old, "original")?,
        };
        let earlier = backups(tx)?;
        let at = jiff::Timestamp::now().as_millisecond().max(earlier.first().map_or(0, |(at, _)| at.saturating_add(1)));
        tx.write_file(&backup_dir(home).join(format!("{at}.md")), old)?;
        earlier.iter().skip(BACKUPS - 1).try_for_each(|(_, path)| tx.remove_file(path))?;
    }
    match new {
        Some(bytes) => tx.write_file(&file(home), bytes)?,
        None => tx.remove_file(&file(home))?,
    }
    let words =
        |name| text!(". The text that it replaced is kept as preset \"{name}\"", "，被替换的内容已存为预设“{name}”");
    Ok(kept.map(words).unwrap_or_default())
}

pub fn apply(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    let body = library::require(tx, &Presets, &name)?.body;
    write_preset(tx, name, body)
}

fn write_preset(tx: &mut Tx, name: String, body: String) -> Result<Receipt> {
    let (home, earlier) = (&tx.room.home, GlobalPrompt::load(tx)?.applied);
    let had_file = match (&earlier, tx.read_file(&file(home))?) {
        (Some(earlier), _) => earlier.had_file,
        (None, Some(start)) => tx.write_file(&start_path(home), start).map(|()| true)?,
        (None, None) => false,
    };
    let applied = Applied { preset: name.clone(), written: digest(&body), had_file };
    let Text { en, zh } = replace(tx, earlier.as_ref(), Some(body.into()))?;
    tx.put("", &GlobalPrompt { applied: Some(applied), is_adopted: true })?;
    Ok(tx.receipt_in(
        &LayerId::Global,
        text!("Applied preset \"{name}\" everywhere{en}", "已在所有位置应用预设“{name}”{zh}"),
    ))
}

pub fn unapply(tx: &mut Tx, _: NoArgs) -> Result<Receipt> {
    let Some(applied) = GlobalPrompt::load(tx)?.applied else {
        fail!(PresetNotApplied, "No preset is applied everywhere.", "当前没有应用到所有位置的预设。");
    };
    let path = start_path(&tx.room.home);
    let start = tx.read_file(&path)?.filter(|_| applied.had_file);
    if applied.had_file && start.is_none() {
        let path = path.display();
        fail!(
            StoreCopyLost,
            "{path}, the copy of your own AGENTS.md, is gone. Put a file there, or apply another preset.",
            "你原来的 AGENTS.md 的副本 {path} 已丢失。请在该位置放回文件，或应用其他预设。"
        );
    }
    let Text { en, zh } = replace(tx, Some(&applied), start)?;
    tx.remove_file(&path)?;
    tx.put("", &GlobalPrompt { applied: None, is_adopted: true })?;
    let name = applied.preset;
    Ok(tx.receipt_in(
        &LayerId::Global,
        text!("Un-applied preset \"{name}\" everywhere{en}", "已在所有位置撤下预设“{name}”{zh}"),
    ))
}

/// The applied preset stays applied under a new name.
pub fn follow_rename(tx: &mut Tx, rename: &Rename) -> Result<()> {
    let mut state = GlobalPrompt::load(tx)?;
    let Some(applied) = state.applied.as_mut().filter(|it| rename.kind == PRESET && it.preset == rename.from) else {
        return Ok(());
    };
    applied.preset.clone_from(&rename.to);
    tx.put("", &state)
}

/// After a preset was saved: if it is the applied one, the file follows it, unless it was edited by hand.
pub fn follow_save(tx: &mut Tx, name: &str) -> Result<()> {
    let (home, mut state) = (&tx.room.home, GlobalPrompt::load(tx)?);
    let Some(applied) = state.applied.as_mut().filter(|applied| applied.preset == name) else { return Ok(()) };
    let (body, held) =
        (tx.read_text(&library::preset_path(home, name)?)?.unwrap_or_default(), tx.read_text(&file(home))?);
    if held.as_ref() == Some(&body) {
        applied.written = digest(&body);
    } else if applied.is_intact(held.as_deref()) {
        replace(tx, Some(applied), Some(body.clone().into()))?;
        applied.written = digest(&body);
    }
    tx.put("", &state)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PromptBackupRestore {
    at: i64,
}

pub fn restore(tx: &mut Tx, PromptBackupRestore { at }: PromptBackupRestore) -> Result<Receipt> {
    let bytes = tx.read_file(&backup_dir(&tx.room.home).join(format!("{at}.md")))?.unwrap_or_default();
    let Some(name) = keep(tx, &bytes, "restored")? else {
        fail!(PromptMissing, "That backup is empty or gone.", "该备份为空或已不存在。");
    };
    write_preset(tx, name, decode(&bytes))
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GlobalPromptStatus {
    path: String,
    /// `null` if there is no file.
    body: Option<String>,
    applied: Option<String>,
    /// The file was changed or deleted since the preset was applied.
    is_hand_edited: bool,
    /// The preset's own file was changed since.
    is_outdated: bool,
    backups: Vec<PromptBackup>,
}

#[derive(Serialize, TS)]
struct PromptBackup {
    /// Milliseconds since 1970.
    at: i64,
    body: String,
}

pub fn status(view: &View, _: NoArgs) -> Result<GlobalPromptStatus> {
    let (home, applied) = (&view.room.home, GlobalPrompt::load(view)?.applied);
    let body = disk::read_text(&file(home))?;
    let preset = applied.as_ref().map(|applied| library::preset_body(view, &applied.preset)).transpose()?.flatten();
    let read = |(at, path): (i64, PathBuf)| Ok(PromptBackup { at, body: disk::read_text(&path)?.unwrap_or_default() });
    Ok(GlobalPromptStatus {
        path: file(home).display().to_string(),
        is_hand_edited: applied.as_ref().is_some_and(|applied| !applied.is_intact(body.as_deref())),
        is_outdated: applied.as_ref().zip(preset).is_some_and(|(applied, preset)| !applied.is_intact(Some(&preset.0))),
        applied: applied.map(|applied| applied.preset),
        backups: backups(view)?.into_iter().map(read).collect::<Result<_>>()?,
        body,
    })
}
