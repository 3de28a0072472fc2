//! One skill in full: its text, its files and its other copies.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::freshness::Look;
use super::header::body_of;
use super::list::SkillRow;
use super::scan::{FILE, Place, Skill};
use super::shelf::Shelf;
use super::source::LIBRARY;
use super::update::Origin;
use crate::archive::{self, File, Remote};
use crate::prelude::*;
use crate::text::digest;

pub const MAX_TEXT: u64 = 4 << 20;
const MAX_FILES_SHOWN: usize = 500;

/// A skill's own Markdown file.
pub fn read_file(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(file).and_then(|opened| opened.take(MAX_TEXT + 1).read_to_end(&mut bytes)).at(file)?;
    check_size(bytes.len())?;
    Ok(bytes)
}

pub fn check_size(bytes: usize) -> Result<()> {
    if bytes as u64 > MAX_TEXT {
        fail!(
            "limit.exceeded",
            "A skill's text can be at most 4 MiB. Move the bulk into files beside it.",
            "技能正文最大为 4 MiB。请把大段内容移到同目录的其他文件中。"
        );
    }
    Ok(())
}

/// All of a skill as the files of a folder, with a note for each that was left out.
pub fn files_of(skill: &Skill) -> Result<(Vec<File>, Vec<Text>)> {
    let name = &skill.header.name;
    let Some(path) = skill.path() else {
        fail!(
            "skill.no-files",
            "{name} is provided by DSH or a plugin, and has no files to copy.",
            "{name} 由 DSH 或插件提供，没有可复制的文件。"
        );
    };
    let mut files = vec![File::new(FILE, read_file(skill.file().unwrap_or(path))?)];
    let contents = if path.is_dir() { archive::read_path(path)? } else { Default::default() };
    files.extend(contents.files.into_iter().filter(|file| !file.path.eq_ignore_ascii_case(FILE)));
    Ok((files, contents.problems))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SkillRef {
    pub name: String,
    /// With neither this nor `path`, the copy that is in use.
    pub source: Option<String>,
    pub path: Option<PathBuf>,
    pub layer: Option<LayerRef>,
}

impl SkillRef {
    pub fn with<T>(&self, view: &View, work: impl FnOnce(&Shelf, super::shelf::Edition) -> Result<T>) -> Result<T> {
        let resolver = Resolver::load(view, &self.layer.clone().unwrap_or_default())?;
        let shelf = Shelf::load(view, &resolver, Look::Thorough)?;
        work(&shelf, shelf.pick(&self.name, self.source.as_deref(), self.path.as_deref())?)
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct SkillDetail {
    #[serde(flatten)]
    row: SkillRow,
    when_to_use: Option<String>,
    model_invocable: bool,
    user_invocable: bool,
    /// Absent if only the host could read it, and did not.
    body: Option<String>,
    path: Option<PathBuf>,
    /// The plugin's provider that it comes from.
    provider: Option<String>,
    /// Path and size of the first 500.
    files: Vec<(String, f64)>,
    /// Every copy of the name, this one too.
    copies: Vec<SkillRow>,
    /// Pass it to `skill.save`, which then refuses to overwrite a later edit.
    version: Option<String>,
    git: Option<SkillGit>,
}

#[derive(Serialize, TS)]
struct SkillGit {
    remote: Remote,
    commit: String,
    hash: String,
}

pub(super) fn get(call: &Call, wanted: SkillRef) -> Result<SkillDetail> {
    let (mut detail, is_global) = call.read(|view| {
        wanted.with(view, |shelf, edition| {
            let Skill { header, place } = edition.skill;
            let copies = shelf.copies(&header.name)?;
            let bytes = edition.skill.file().map(read_file).transpose()?;
            let origin = view.get::<Origin>(&header.name)?.filter(|_| edition.source.key == LIBRARY);
            // A folder past the limits of an archive is still a skill that can be read.
            let listed =
                edition.skill.path().filter(|path| path.is_dir()).and_then(|path| archive::list_folder(path).ok());
            let files = listed.into_iter().flat_map(|listed| listed.files).take(MAX_FILES_SHOWN);
            let (provider, is_global) = match place {
                Place::Provided { provider, is_global } => (Some(provider.clone()), *is_global),
                _ => (None, false),
            };
            let detail = SkillDetail {
                row: SkillRow::new(shelf, &edition, &copies),
                when_to_use: header.when_to_use.clone(),
                model_invocable: header.model_invocable,
                user_invocable: header.user_invocable,
                body: bytes.as_deref().map(body_of),
                path: edition.skill.path().map(Into::into),
                provider,
                files: files.map(|(path, metadata)| (path, metadata.len() as f64)).collect(),
                copies: copies.iter().map(|copy| SkillRow::new(shelf, copy, &copies)).collect(),
                version: bytes.map(digest),
                git: origin.map(|Origin { remote, commit, hash, .. }| SkillGit { remote, commit, hash }),
            };
            Ok((detail, is_global))
        })
    })?;
    if detail.provider.is_some() && call.has_host() {
        detail.body = call.ask("skills.read", serde_json::json!({ "name": wanted.name, "isGlobal": is_global }))?;
    }
    Ok(detail)
}
