//! One skill in full: its text, its files and its other copies.

use std::io::Read;

use base::archive::{self, Remote};
use kernel::items::Find;

use super::Skills;
use super::freshness::Look;
use super::header::body_of;
use super::list::SkillRow;
use super::scan::{Place, Skill};
use super::shelf::Shelf;
use super::source::LIBRARY;
use super::update::Origin;
use crate::prelude::*;

const MAX_FILES_SHOWN: usize = 500;

/// A skill's own Markdown file.
pub fn read_file(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(file)
        .and_then(|opened| opened.take(Skills.layout().max_bytes as u64 + 1).read_to_end(&mut bytes))
        .at(file)?;
    Skills.check_size(bytes.len())?;
    Ok(bytes)
}

/// All of a skill, to be copied elsewhere.
pub fn read(skill: &Skill) -> Result<Find> {
    let name = &skill.header.name;
    let Some(path) = skill.path() else {
        fail!(
            SkillNoFiles,
            "{name} is provided by DSH or a plugin, and has no files to copy.",
            "{name} 由 DSH 或插件提供，没有可复制的文件。"
        );
    };
    let found = super::finding::at(path)?.ok_or_else(|| Find::unavailable(name))?;
    Ok(Find { name: name.clone(), ..found })
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillRef {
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
pub struct SkillDetail {
    #[serde(flatten)]
    pub row: SkillRow,
    when_to_use: Option<String>,
    pub model_invocable: bool,
    user_invocable: bool,
    /// Absent if only the host could read it, and did not.
    pub body: Option<String>,
    pub path: Option<PathBuf>,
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

pub fn get(call: &Call, wanted: SkillRef) -> Result<SkillDetail> {
    let (mut detail, is_global) = call.read(|view| {
        wanted.with(view, |shelf, edition| {
            let Skill { header, place, .. } = edition.skill;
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
                version: bytes.as_deref().map(kernel::items::revision),
                git: origin.map(|Origin { remote, commit, hash, .. }| SkillGit { remote, commit, hash }),
            };
            Ok((detail, is_global))
        })
    })?;
    if detail.provider.is_some() && call.has_host() {
        detail.body = call.ask(super::provided::ReadSkill { name: wanted.name, is_global })?;
    }
    Ok(detail)
}
