//! Keeping a skill that came from git up to date: a three-way merge, shown before it is made.

use base::archive::Remote;
use base::text::digest;
use kernel::items::Find;
use kernel::store::blobs;
use similar::{MergeResolution, TextDiff, TextMerge};

use super::Skills;
use super::finding::Found;
use super::header::{parse, spelled_like};
use super::scan::FILE;
use crate::prelude::*;

/// Larger files are replaced or kept whole.
const MAX_MERGED: usize = 256 << 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Origin {
    pub remote: Remote,
    pub commit: String,
    /// Of all the skill's files at that commit.
    pub hash: String,
    /// Where it lies within the remote's folder, and what it is called there.
    folder: String,
    name: String,
    /// For each file, the blob that the local copy was last in step with.
    bases: BTreeMap<String, String>,
    /// The files that were executable at that commit.
    #[serde(default)]
    executables: BTreeSet<String>,
}

impl Record for Origin {
    const KIND: &str = "skill-origin";
}

impl Origin {
    pub fn new(remote: &Remote, commit: &str, skill: &Found) -> Self {
        let bases: BTreeMap<_, _> = skill.files().map(|(path, bytes)| (path.to_owned(), digest(bytes))).collect();
        let hash = digest(bases.iter().map(|(path, hash)| [hash, " ", path, "\n"].concat()).collect::<String>());
        let (folder, name) = (skill.folder.clone(), skill.header.name.clone());
        let executables =
            skill.content.beside.iter().filter(|file| file.executable).map(|file| file.path.clone()).collect();
        Self { remote: remote.clone(), commit: commit.to_owned(), hash, folder, name, bases, executables }
    }

    /// Its authors may have moved it, or renamed it.
    fn locate<'a>(&self, found: &'a [Found]) -> Result<&'a Found> {
        let likeness =
            |skill: &Found| (skill.header.name == self.name, skill.folder == self.folder && !self.folder.is_empty());
        let best = found.iter().rev().max_by_key(|skill| likeness(skill));
        best.filter(|skill| likeness(skill) != (false, false)).ok_or_else(|| {
            error!(
                SkillGone,
                "The repository no longer has this skill. Your copy is kept.", "仓库中已没有此技能，本地副本保持不变。"
            )
        })
    }
}

/// A skill from a repository, which notes where it came from once it is stored.
pub fn tracked(remote: &Remote, commit: &str, skill: Found) -> Find {
    let (origin, text) = (Origin::new(remote, commit, &skill), skill.content.text.clone());
    let note = move |tx: &mut Tx, name: &str| {
        // Under another name the stored text is not the repository's, which a merge starts from.
        (name != origin.name && !tx.is_rehearsal()).then(|| blobs::put(&tx.room.home, &text)).transpose()?;
        tx.put(name, &origin)
    };
    Find { sequel: Some(Box::new(note)), ..skill.into_find() }
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
enum UpdateAction {
    Add,
    Replace,
    Remove,
    /// Both sides changed different lines.
    Merge,
    /// Both sides changed the same lines. Those stay as they are here, and the other changes are taken.
    Keep,
}

#[derive(Serialize, TS)]
struct UpdatedFile {
    path: String,
    action: UpdateAction,
    /// From the local file to what it becomes or, if it is kept, to the repository's. Absent unless both are text.
    diff: Option<String>,
    #[serde(skip)]
    content: Option<Vec<u8>>,
    /// Of a file that is kept: the local one with the changes that do not clash.
    #[serde(skip)]
    partly_merged: Option<Vec<u8>>,
    #[serde(skip)]
    executable: bool,
}

fn as_text(bytes: Option<&[u8]>) -> Option<&str> {
    std::str::from_utf8(bytes.unwrap_or_default()).ok().filter(|text| text.len() <= MAX_MERGED && !text.contains('\0'))
}

/// The merged file, with the local lines wherever the two clash, and whether they do.
fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<(Vec<u8>, bool)> {
    // An editor that saved the file with other line ends has not changed every line.
    let [base, local, theirs] = [base, ours, theirs].map(|bytes| Some(as_text(Some(bytes))?.replace("\r\n", "\n")));
    let (base, local, theirs) = (base?, local?, theirs?);
    let (merged, mut text) = (TextMerge::from_lines(base.as_str(), local.as_str(), theirs.as_str()), String::new());
    for region in merged.regions() {
        match region.resolution() {
            MergeResolution::Theirs => text.extend(region.theirs_range().filter_map(|at| merged.theirs_line(at))),
            _ => text.extend(region.ours_range().filter_map(|at| merged.ours_line(at))),
        }
    }
    let line_end = if local.len() < ours.len() { "\r\n" } else { "\n" };
    Some((text.replace('\n', line_end).into_bytes(), merged.is_conflicted()))
}

/// The skill's folder, and what an update does to each file that changed in the repository.
fn plan(view: &View, name: &str, origin: &Origin, latest: &Found) -> Result<(PathBuf, Vec<UpdatedFile>)> {
    let folder = Skills.shelf().require(view, name)?.root().to_owned();
    let local = parse(&disk::read(&folder.join(FILE))?.unwrap_or_default());
    // The user or its authors may have renamed it, and the name here is what switches and this record go by.
    let as_named =
        |path: &str, bytes: &[u8]| if path == FILE { spelled_like(&local, bytes, name) } else { bytes.to_vec() };
    let upstream: BTreeMap<_, _> = latest.files().map(|(path, bytes)| (path, as_named(path, bytes))).collect();
    let mut files = Vec::new();
    for path in upstream.keys().copied().chain(origin.bases.keys().map(String::as_str)).collect::<BTreeSet<_>>() {
        let (theirs, ours) = (upstream.get(path).map(Vec::as_slice), disk::read(&folder.join(path))?);
        let base =
            origin.bases.get(path).and_then(|hash| Some(as_named(path, &blobs::get(&view.room.home, hash).ok()?)));
        let is_base =
            |bytes: Option<&[u8]>| bytes.map(digest) == base.as_ref().map(digest).or(origin.bases.get(path).cloned());
        let was_executable = folder.join(path).metadata().is_ok_and(|metadata| disk::is_executable(&metadata));
        let there = latest.content.beside.iter().any(|file| file.path == path && file.executable);
        let executable =
            if there == origin.executables.contains(path) && ours.is_some() { was_executable } else { there };
        let merged = || merge(base.as_ref()?, ours.as_ref()?, theirs?);
        let (action, merged) = match (is_base(ours.as_deref()), &ours, theirs) {
            _ if is_base(theirs) || theirs == ours.as_deref() => (UpdateAction::Replace, ours.clone()),
            (true, None, _) => (UpdateAction::Add, theirs.map(<[u8]>::to_vec)),
            (true, _, None) => (UpdateAction::Remove, None),
            (true, ..) => (UpdateAction::Replace, theirs.map(<[u8]>::to_vec)),
            (false, ..) => match merged() {
                Some((merged, false)) => (UpdateAction::Merge, Some(merged)),
                partly => (UpdateAction::Keep, partly.map(|(merged, _)| merged)),
            },
        };
        let (content, partly_merged) =
            if action == UpdateAction::Keep { (theirs.map(<[u8]>::to_vec), merged) } else { (merged, None) };
        if content != ours || (executable != was_executable && ours.is_some()) {
            let texts = as_text(ours.as_deref()).zip(as_text(content.as_deref()));
            let diff = texts.map(|(before, after)| {
                TextDiff::from_lines(before, after).unified_diff().missing_newline_hint(false).to_string()
            });
            files.push(UpdatedFile { path: path.to_owned(), action, diff, content, partly_merged, executable });
        }
    }
    Ok((folder, files))
}

fn origin_of(view: &View, name: &str) -> Result<Origin> {
    view.get(name)?
        .ok_or_else(|| error!(SkillNotGit, "{name} was not imported from a git URL.", "{name} 不是从 git 地址导入的。"))
}

fn fetch(call: &Call, remote: &Remote) -> Result<(String, Vec<Found>)> {
    let contents = remote.read(&call.room.home, None, &|| call.is_cancelled())?;
    Ok((contents.commit.clone().unwrap_or_default(), super::finding::among(&contents, true)))
}

#[derive(Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillCheck {
    /// Left out, every skill that came from git.
    names: Option<Vec<String>>,
}

#[derive(Default, Serialize, TS)]
pub struct SkillUpdate {
    pub name: String,
    url: String,
    /// The newest commit, if it has anything that has not been taken.
    pub commit: Option<String>,
    files: Vec<UpdatedFile>,
    pub problem: Option<Text>,
}

pub fn check(call: &Call, SkillCheck { names }: SkillCheck) -> Result<Page<SkillUpdate>> {
    let mut origins = call.read(|view| match names {
        Some(names) => names.into_iter().map(|name| origin_of(view, &name).map(|origin| (name, origin))).collect(),
        None => view.all::<Origin>(),
    })?;
    origins.sort_by(|(_, a), (_, b)| a.remote.cmp(&b.remote));
    let mut updates = Vec::new();
    for same_remote in origins.chunk_by(|(_, a), (_, b)| a.remote == b.remote) {
        let remote = &same_remote[0].1.remote;
        call.progress(updates.len(), origins.len(), Text::verbatim(&remote.url))?;
        let fetched = fetch(call, remote);
        for (name, origin) in same_remote {
            let mut update = SkillUpdate { name: name.clone(), url: remote.url.clone(), ..SkillUpdate::default() };
            let compared = fetched.as_ref().map_err(Clone::clone).and_then(|(commit, found)| {
                let latest = origin.locate(found)?;
                update.files = call.read(|view| plan(view, name, origin, latest))?.1;
                let has_news = !update.files.is_empty() || Origin::new(remote, commit, latest).hash != origin.hash;
                update.commit = has_news.then(|| commit.clone());
                Ok(())
            });
            updates.push(SkillUpdate { problem: compared.err().map(|failure| failure.message), ..update });
        }
    }
    Paging::default().cut(updates)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillUpdateApply {
    name: String,
    /// From `skill.check`, so that only what was shown is applied.
    commit: String,
    /// Files whose conflicting local edits are given up.
    overwrite: Option<BTreeSet<String>>,
}

pub fn apply(call: &Call, SkillUpdateApply { name, commit, overwrite }: SkillUpdateApply) -> Result<Receipt> {
    let (newest, found) = fetch(call, &call.read(|view| origin_of(view, &name))?.remote)?;
    if newest != commit {
        fail!(
            SkillMovedOn,
            "The repository has changed since the check. Check again to see what is new.",
            "仓库在检查之后又有变动，请重新检查更新。"
        );
    }
    call.commit(|tx| {
        let old = origin_of(tx, &name)?;
        let latest = old.locate(&found)?;
        let (folder, files) = plan(tx, &name, &old, latest)?;
        let (mut origin, mut kept) = (Origin::new(&old.remote, &commit, latest), Vec::new());
        for UpdatedFile { path, action, content, partly_merged, executable, .. } in files {
            if action == UpdateAction::Keep && overwrite.as_ref().is_none_or(|paths| !paths.contains(&path)) {
                // Its old base stays, so the next update offers this change again.
                origin.bases.remove(&path);
                origin.bases.extend(old.bases.get(&path).map(|base| (path.clone(), base.clone())));
                partly_merged.map(|bytes| tx.write_file(&folder.join(&path), bytes)).transpose()?;
                kept.push(path);
                continue;
            }
            match content {
                Some(bytes) => tx.write_file_with_mode(&folder.join(&path), bytes, executable),
                None => tx.remove_file(&folder.join(&path)),
            }?;
        }
        latest.files().try_for_each(|(_, bytes)| blobs::put(&tx.room.home, bytes).map(drop))?;
        tx.put(&name, &origin)?;
        let (short, kept) = (&commit[..7], kept.join(", "));
        Ok(tx.receipt(match kept.is_empty() {
            true => text!("Updated {name} to {short}", "已将 {name} 更新到 {short}"),
            false => text!(
                "Updated {name} to {short}, and kept your {kept}",
                "已将 {name} 更新到 {short}，并保留了你的 {kept}"
            ),
        }))
    })
}
