//! Reading a folder within the limits of an archive.

use std::fs::Metadata;

use walkdir::WalkDir;

use super::{Contents, File, check_unpacked, is_litter};
use crate::disk;
use crate::prelude::*;

pub struct FolderListing {
    /// By relative path, in order.
    pub files: Vec<(String, Metadata)>,
    pub problems: Vec<Text>,
}

/// Lists a folder's files at any depth, and reads none.
///
/// A link is followed only within the folder, or to another skill: skill folders are often linked in, but a link to
/// `~/.ssh` in a downloaded folder must not bring the keys along.
pub fn list_folder(root: &Path) -> Result<FolderListing> {
    let root = &dunce::canonicalize(root).at(root)?;
    let mut listing = FolderListing { files: Vec::new(), problems: Vec::new() };
    let (mut entries, mut size) = (0, 0);
    let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(found) = walk.next() {
        entries += 1;
        check_unpacked(entries, size)?;
        let found = found.map_err(|cause| cause.to_string()).and_then(|entry| {
            let metadata = std::fs::metadata(entry.path()).at(entry.path());
            metadata.map(|metadata| (entry, metadata)).map_err(|cause| cause.to_string())
        });
        let (entry, metadata) = match found {
            Ok(found) => found,
            Err(cause) => {
                listing.problems.push(text!("Left out an entry: {cause}", "已跳过一个条目：{cause}"));
                continue;
            }
        };
        let path = disk::relative(root, entry.path());
        let name = entry.file_name().to_string_lossy();
        let may_follow = |real: PathBuf| {
            real.starts_with(root)
                || real.join("SKILL.md").is_file()
                || real.ends_with("SKILL.md") && metadata.is_file()
        };
        let leads_out = entry.path_is_symlink() && !dunce::canonicalize(entry.path()).is_ok_and(may_follow);
        if leads_out {
            listing.problems.push(text!(
                "Left out {path}: it links to something outside the folder.",
                "已跳过 {path}：它链接到文件夹之外。"
            ));
        }
        if leads_out || is_litter(&name) || matches!(&*name, "node_modules" | "__pycache__" | ".venv") {
            if metadata.is_dir() {
                walk.skip_current_dir();
            }
        } else if metadata.is_file() {
            size += metadata.len();
            listing.files.push((path, metadata));
        }
    }
    check_unpacked(entries, size)?;
    Ok(listing)
}

pub(super) fn read(name: &str, root: &Path) -> Result<Contents> {
    let FolderListing { files: listed, mut problems } = list_folder(root)?;
    let mut files = Vec::with_capacity(listed.len());
    for (path, metadata) in listed {
        match std::fs::read(root.join(&path)) {
            Ok(bytes) => files.push(File { path, bytes, executable: disk::is_executable(&metadata) }),
            Err(cause) => problems.push(text!("Left out {path}: {cause}", "已跳过 {path}：{cause}")),
        }
    }
    Ok(Contents::gather(name, files, problems))
}
