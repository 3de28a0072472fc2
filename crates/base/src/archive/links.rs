//! The links in an archive. One that stays inside it becomes a copy, and any other is named.

use super::{File, check_unpacked};
use crate::prelude::*;

/// The bytes of each link are its target.
pub(super) fn follow(files: &mut Vec<File>, links: Vec<File>, problems: &mut Vec<Text>) -> Result<()> {
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let (real, mut size) = (files.len(), files.iter().map(|file| file.bytes.len() as u64).sum::<u64>());
    for File { path, bytes, .. } in links {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let target =
            resolve(folder, &String::from_utf8_lossy(&bytes)).filter(|target| !path.starts_with(&format!("{target}/")));
        let before = files.len();
        // `.claude/skills` and its like only show another agent what the repository has anyway.
        if path.split('/').take(2).any(|part| part.starts_with('.'))
            && target.as_ref().is_some_and(|it| files.iter().any(|file| file.path.starts_with(it)))
        {
            continue;
        }
        if let Some(target) = target.filter(|target| !target.is_empty()) {
            let start = files[..real].partition_point(|file| file.path < target);
            for at in start..real {
                let Some(rest) = files[at].path.strip_prefix(&target) else { break };
                if rest.is_empty() || rest.starts_with('/') {
                    size += files[at].bytes.len() as u64;
                    check_unpacked(files.len(), size)?;
                    files.push(File { path: format!("{path}{rest}"), ..files[at].clone() });
                }
            }
        }
        if files.len() == before {
            problems.push(text!(
                "Left out {path}: it links to something that did not come along.",
                "已跳过 {path}：它链接的内容没有一同提供。"
            ));
        }
    }
    Ok(())
}

/// A relative path as seen from the top, unless it leads outside.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    (!relative.starts_with(['/', '\\', '~']) && !relative.contains(':')).then(|| parts.join("/"))
}
