//! Finding skills in a set of files, and bringing them into the library.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::freshness::Look;
use super::header::{Header, describe};
use super::library::{install, start_afresh};
use super::scan::FILE;
use super::source;
use super::update::Origin;
use crate::archive::{self, Contents, File, Remote, Upload};
use crate::prelude::*;

#[derive(Debug)]
pub struct Found {
    /// As its file spells it.
    pub name: String,
    pub host_name: String,
    pub description: String,
    /// Its folder within the set. Empty if that is the whole set.
    pub folder: String,
    /// Relative to its folder.
    pub files: Vec<File>,
}

impl Found {
    fn new(Header { name, declared, description, .. }: Header, folder: &str, files: Vec<File>) -> Self {
        Self { name: declared, host_name: name, description, folder: folder.to_owned(), files }
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Each folder with a `SKILL.md`, at any depth and shallowest first. A file belongs to the nearest skill above it.
pub fn find(contents: &Contents) -> Vec<Found> {
    let mut own: Vec<_> = contents.files.iter().filter(|file| split(&file.path).1.eq_ignore_ascii_case(FILE)).collect();
    own.sort_by_key(|file| file.path.matches('/').count());
    let mut places = HashMap::new();
    let mut found = Vec::new();
    for file in own {
        let folder = split(&file.path).0;
        let fallback = if folder.is_empty() { &contents.name } else { split(folder).1 };
        places.insert(folder, found.len());
        found.push(Found::new(describe(&file.bytes, fallback), folder, Vec::new()));
    }
    for file in &contents.files {
        let mut above = file.path.rmatch_indices('/').map(|(at, _)| (&file.path[..at], at + 1)).chain([("", 0)]);
        if let Some((index, start)) = above.find_map(|(folder, start)| Some((*places.get(folder)?, start))) {
            let path = Some(&file.path[start..]).filter(|path| !path.eq_ignore_ascii_case(FILE)).unwrap_or(FILE);
            found[index].files.push(File {
                path: path.to_owned(),
                bytes: file.bytes.clone(),
                executable: file.executable,
            });
        }
    }
    found
}

/// As [`find`], for files that the user says are skills: then a lone Markdown file is one, as in the host's folders.
pub fn find_with_flat(contents: &Contents) -> Vec<Found> {
    let mut found = find(contents);
    if found.iter().any(|skill| skill.folder.is_empty()) {
        return found;
    }
    for file in contents.files.iter().filter(|file| !file.path.contains('/')) {
        let Some((stem, _)) = file.path.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("md")) else {
            continue;
        };
        let header = describe(&file.bytes, stem);
        if header.is_declared || contents.files.len() == 1 {
            found.push(Found::new(header, "", vec![File::new(FILE, file.bytes.clone())]));
        }
    }
    found
}

/// The source in everyday use that already has a name. Codex's and Claude's do not count: people import from them.
fn holder(view: &View, name: &str) -> Result<Option<String>> {
    for source in source::all(view, None)? {
        let counts = source.root.is_some() && source.default == State::On && !source.is_removed;
        if counts
            && source
                .listing(view, Look::Remembered)?
                .get(name)
                .and_then(|skill| skill.file())
                .is_some_and(Path::exists)
        {
            return Ok(Some(source.key));
        }
    }
    Ok(None)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SkillImport {
    /// A folder, a `.md` or a ZIP on the machine that DSH runs on, or a git URL.
    path: Option<String>,
    /// A git URL.
    url: Option<String>,
    /// A `.md` or a ZIP.
    upload: Option<Upload>,
    /// Only the skills of these names.
    names: Option<BTreeSet<String>>,
    /// From the preview of a git URL, so that a later commit is not imported in its place.
    commit: Option<String>,
    /// Tells what would be imported, and writes nothing.
    preview: Option<bool>,
}

#[derive(Serialize, TS)]
struct SkillFind {
    name: String,
    description: String,
    /// Why it is not imported.
    skipped: Option<Text>,
}

#[derive(Serialize, TS)]
pub(super) struct SkillsImported {
    /// Absent from a preview.
    summary: Option<Text>,
    /// The one that was read, for a git URL.
    commit: Option<String>,
    items: Vec<SkillFind>,
    problems: Vec<Text>,
}

impl SkillImport {
    fn read(&self, call: &Call) -> Result<(Contents, Option<Remote>)> {
        let home = &call.room.home;
        match (&self.path, &self.url, &self.upload) {
            (Some(path), None, None) if !archive::is_git_url(path) => {
                Ok((read_local(&call.outside()?.path(path))?, None))
            }
            (Some(url), None, None) | (None, Some(url), None) => {
                let remote = Remote::parse(url)?;
                Ok((remote.read(home, self.commit.as_deref(), &|| call.is_cancelled())?, Some(remote)))
            }
            (None, None, Some(upload)) => Ok((upload.read()?, None)),
            _ => fail!("args.invalid", "Give one of path, url and upload.", "请提供 path、url、upload 中的一个。"),
        }
    }
}

/// A `SKILL.md` stands for the folder that is named after it, but not for the one that it was merely downloaded to.
fn read_local(path: &Path) -> Result<Contents> {
    let contents = archive::read_path(path)?;
    let Some(folder) = path.parent().filter(|_| path.ends_with(FILE) && path.is_file()) else { return Ok(contents) };
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_own = contents.files.iter().any(|file| describe(&file.bytes, "").name == name);
    if is_own { archive::read_path(folder) } else { Ok(Contents { name, ..contents }) }
}

pub(super) fn run(call: &Call, args: SkillImport) -> Result<SkillsImported> {
    let (contents, remote) = args.read(call)?;
    let mut found = find_with_flat(&contents);
    found.retain(|skill| {
        args.names.as_ref().is_none_or(|names| names.contains(&skill.host_name) || names.contains(&skill.name))
    });
    if found.is_empty() && contents.problems.is_empty() {
        fail!(
            "skill.none-found",
            "No skill was found. A skill is a folder with a SKILL.md, or one .md file.",
            "没有找到技能。技能是含有 SKILL.md 的文件夹，或单个 .md 文件。"
        );
    }
    let is_preview = args.preview == Some(true);
    let work = |tx: &mut Tx| {
        // One look now spares each skill its own.
        super::shelf::Shelf::load(tx, &Resolver::load(tx, &LayerRef::default())?, Look::Thorough)?;
        let mut items = Vec::new();
        for skill in &found {
            let skipped = bring_in(tx, skill)?;
            if let (None, Some(remote), Some(commit)) = (&skipped, &remote, &contents.commit) {
                let origin = Origin::new(remote, commit, skill);
                tx.put(&skill.host_name, &origin)?;
            }
            items.push(SkillFind { name: skill.host_name.clone(), description: skill.description.clone(), skipped });
        }
        let skipped = items.iter().filter(|item| item.skipped.is_some()).count();
        let imported = items.len() - skipped;
        let summary =
            text!("Skills imported: {imported}, skipped: {skipped}", "已导入 {imported} 个技能，跳过 {skipped} 个");
        let summary = Some(tx.receipt(summary).summary).filter(|_| !is_preview);
        Ok(SkillsImported { summary, commit: contents.commit.clone(), items, problems: contents.problems.clone() })
    };
    call.progress(0, 0, text!("Saving the skills", "正在保存技能"))?;
    if is_preview { call.rehearse(work) } else { call.commit(work) }
}

/// Returns why it was skipped, if it was.
fn bring_in(tx: &mut Tx, skill: &Found) -> Result<Option<Text>> {
    let name = &skill.host_name;
    if let Some(key) = holder(tx, name)? {
        let Text { en, zh } = source::find(tx, &key)?.label;
        return Ok(Some(text!("\"{en}\" already has a skill of this name.", "“{zh}”中已有同名技能。")));
    }
    match install(tx, name, &skill.files) {
        Ok(true) => start_afresh(tx, name).map(|()| None),
        Ok(false) => Ok(Some(text!(
            "Another skill has just taken this name or its folder.",
            "已有另一个技能占用了此名称或其文件夹。"
        ))),
        Err(failure) if failure.code == "name.invalid" => Ok(Some(failure.message)),
        Err(failure) => Err(failure),
    }
}
