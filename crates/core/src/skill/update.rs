//! Keeping a skill that came from git up to date: a three-way merge, shown before it is made.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use similar::{TextDiff, TextMerge};

use super::freshness::Look;
use super::import::{Found, find_with_flat};
use super::library::held;
use super::source::LIBRARY;
use crate::archive::{Contents, Remote};
use crate::prelude::*;
use crate::store::{blobs, disk};
use crate::text::digest;

/// Larger files are replaced or kept whole.
const MAX_MERGED: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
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
}

impl Record for Origin {
    const KIND: &str = "skill-origin";
}

impl Origin {
    pub fn new(remote: &Remote, commit: &str, skill: &Found) -> Self {
        let bases: BTreeMap<_, _> = skill.files.iter().map(|file| (file.path.clone(), digest(&file.bytes))).collect();
        let hash = digest(bases.iter().map(|(path, hash)| [hash, " ", path, "\n"].concat()).collect::<String>());
        let (folder, name) = (skill.folder.clone(), skill.host_name.clone());
        Self { remote: remote.clone(), commit: commit.to_owned(), hash, folder, name, bases }
    }

    /// Its authors may have moved it, or renamed it.
    fn locate<'a>(&self, found: &'a [Found]) -> Result<&'a Found> {
        let likeness =
            |skill: &Found| (skill.host_name == self.name, skill.folder == self.folder && !self.folder.is_empty());
        let best = found.iter().rev().max_by_key(|skill| likeness(skill));
        best.filter(|skill| likeness(skill) != (false, false)).ok_or_else(|| {
            error!(
                "skill.gone",
                "The repository no longer has this skill. Your copy is kept.", "仓库中已没有此技能，本地副本保持不变。"
            )
        })
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
enum UpdateAction {
    Add,
    Replace,
    Remove,
    /// Both sides changed different lines.
    Merge,
    /// Both sides changed the same lines, so the local file stays.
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
}

fn as_text(bytes: Option<&[u8]>) -> Option<&str> {
    std::str::from_utf8(bytes.unwrap_or_default()).ok().filter(|text| text.len() <= MAX_MERGED && !text.contains('\0'))
}

/// An editor that saved the file with other line ends has not changed every line.
fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let [base, local, theirs] = [base, ours, theirs].map(|bytes| Some(as_text(Some(bytes))?.replace("\r\n", "\n")));
    let (base, local, theirs) = (base?, local?, theirs?);
    let merged = TextMerge::from_lines(base.as_str(), local.as_str(), theirs.as_str());
    let line_end = if local.len() < ours.len() { "\r\n" } else { "\n" };
    (!merged.is_conflicted()).then(|| merged.to_string().replace('\n', line_end).into_bytes())
}

/// The skill's folder, and what an update does to each file that changed in the repository.
fn plan(view: &View, name: &str, origin: &Origin, latest: &Found) -> Result<(PathBuf, Vec<UpdatedFile>)> {
    let skill = held(view, LIBRARY, name, Look::Quick)?;
    let Some(folder) = skill.as_ref().and_then(|skill| skill.path()) else {
        fail!("skill.missing", "The library has no skill \"{name}\".", "技能库中没有“{name}”。");
    };
    let upstream: BTreeMap<_, _> = latest.files.iter().map(|file| (&file.path, &file.bytes[..])).collect();
    let mut files = Vec::new();
    for path in upstream.keys().copied().chain(origin.bases.keys()).collect::<BTreeSet<_>>() {
        let (base, theirs, ours) =
            (origin.bases.get(path), upstream.get(path).copied(), disk::read(&folder.join(path))?);
        if theirs.map(digest).as_ref() == base || theirs == ours.as_deref() {
            continue;
        }
        let merged = || merge(&blobs::get(&view.room.home, base?).ok()?, ours.as_ref()?, theirs?);
        let (action, merged) = match (ours.as_ref().map(digest).as_ref() == base, &ours, theirs) {
            (true, None, _) => (UpdateAction::Add, None),
            (true, _, None) => (UpdateAction::Remove, None),
            (true, ..) => (UpdateAction::Replace, None),
            (false, ..) => merged().map_or((UpdateAction::Keep, None), |merged| (UpdateAction::Merge, Some(merged))),
        };
        let content = merged.or(theirs.map(<[u8]>::to_vec));
        let texts = as_text(ours.as_deref()).zip(as_text(content.as_deref()));
        let diff = texts.map(|(before, after)| TextDiff::from_lines(before, after).unified_diff().to_string());
        files.push(UpdatedFile { path: path.clone(), action, diff, content });
    }
    Ok((folder.to_owned(), files))
}

fn origin_of(view: &View, name: &str) -> Result<Origin> {
    view.get(name)?.ok_or_else(|| {
        error!("skill.not-git", "{name} was not imported from a git URL.", "{name} 不是从 git 地址导入的。")
    })
}

fn fetch(call: &Call, remote: &Remote) -> Result<(String, Vec<Found>)> {
    let contents: Contents = remote.read(&call.room.home, None, &|| call.is_cancelled())?;
    Ok((contents.commit.clone().unwrap_or_default(), find_with_flat(&contents)))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SkillCheck {
    /// Left out, every skill that came from git.
    names: Option<Vec<String>>,
}

#[derive(Serialize, TS)]
pub(super) struct SkillUpdate {
    name: String,
    url: String,
    /// The newest commit, if the skill differs there from the one that was last taken.
    commit: Option<String>,
    files: Vec<UpdatedFile>,
    problem: Option<Text>,
}

pub(super) fn check(call: &Call, SkillCheck { names }: SkillCheck) -> Result<Page<SkillUpdate>> {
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
            let mut update = SkillUpdate {
                name: name.clone(),
                url: remote.url.clone(),
                commit: None,
                files: Vec::new(),
                problem: None,
            };
            let compared = fetched.as_ref().map_err(Clone::clone).and_then(|(commit, found)| {
                let latest = origin.locate(found)?;
                if Origin::new(remote, commit, latest).hash != origin.hash {
                    update.files = call.read(|view| plan(view, name, origin, latest))?.1;
                    update.commit = Some(commit.clone());
                }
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
pub(super) struct SkillUpdateApply {
    name: String,
    /// From `skill.check`, so that only what was shown is applied.
    commit: String,
    /// Files whose conflicting local edits are given up.
    overwrite: Option<BTreeSet<String>>,
}

pub(super) fn apply(call: &Call, SkillUpdateApply { name, commit, overwrite }: SkillUpdateApply) -> Result<Receipt> {
    let (newest, found) = fetch(call, &call.read(|view| origin_of(view, &name))?.remote)?;
    if newest != commit {
        fail!(
            "skill.moved-on",
            "The repository has changed since the check. Check again to see what is new.",
            "仓库在检查之后又有变动，请重新检查更新。"
        );
    }
    call.commit(|tx| {
        let old = origin_of(tx, &name)?;
        let latest = old.locate(&found)?;
        let (folder, files) = plan(tx, &name, &old, latest)?;
        let (mut origin, mut kept) = (Origin::new(&old.remote, &commit, latest), Vec::new());
        for UpdatedFile { path, action, content, .. } in files {
            if action == UpdateAction::Keep && overwrite.as_ref().is_none_or(|paths| !paths.contains(&path)) {
                // Its old base stays, so the next update offers this change again.
                origin.bases.remove(&path);
                origin.bases.extend(old.bases.get(&path).map(|base| (path.clone(), base.clone())));
                kept.push(path);
                continue;
            }
            let executable = latest.files.iter().any(|file| file.path == path && file.executable);
            match content {
                Some(bytes) => tx.write_file_with_mode(&folder.join(&path), bytes, executable),
                None => tx.remove_file(&folder.join(&path)),
            }?;
        }
        latest.files.iter().try_for_each(|file| blobs::put(&tx.room.home, &file.bytes).map(drop))?;
        // Its authors may have renamed it, and the name is what switches and this record go by.
        let file = tx.read_file(&folder.join(super::scan::FILE))?.unwrap_or_default();
        if super::describe(&file, &name).name != name {
            let renamed = crate::text::frontmatter::edit(
                &super::header::text_of(&file),
                &[("name", Some(name.as_str().into()))],
                None,
            );
            tx.write_file(&folder.join(super::scan::FILE), renamed)?;
        }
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
