//! ZIP files, folders and git repositories as untrusted sets of files.
//!
//! Nothing here extracts to disk. A reader returns files whose paths are safe to join to any folder on any platform.

mod folder;
mod git;
mod links;
mod transfer;
mod zipped;

use std::io::Read;

use crate::prelude::*;
use crate::text::name::fold;

pub use folder::list_folder;
pub use git::{Remote, is_git_url};
pub use links::resolve;
pub use transfer::{Download, Upload};
pub use zipped::zip;

pub const MAX_PACKED: u64 = 64 << 20;
pub const MAX_UNPACKED: u64 = 512 << 20;
pub const MAX_ENTRIES: usize = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    /// Relative, with `/` between its parts.
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl File {
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), executable: false }
    }

    /// The same file inside a folder.
    pub fn under(self, folder: &str) -> Self {
        Self { path: format!("{folder}/{}", self.path), ..self }
    }
}

#[derive(Debug, Default)]
pub struct Contents {
    /// Of the folder, file or repository, without its ending.
    pub name: String,
    /// In path order.
    pub files: Vec<File>,
    /// One for each entry that was left out.
    pub problems: Vec<Text>,
    /// Of a git repository.
    pub commit: Option<String>,
}

/// Reads a folder, a ZIP file, or any other file as a set of one.
pub fn read_path(path: &Path) -> Result<Contents> {
    let metadata = std::fs::metadata(path).at(path)?;
    let real = dunce::canonicalize(path).at(path)?;
    let name = path.file_name().or(real.file_name()).unwrap_or_default().to_string_lossy();
    if metadata.is_dir() {
        return folder::read(&name, &real);
    }
    if !metadata.is_file() {
        let path = path.display();
        fail!(ArchiveInvalid, "{path} is neither a file nor a folder.", "{path} 既不是文件，也不是文件夹。");
    }
    check_packed(metadata.len())?;
    let mut bytes = Vec::new();
    std::fs::File::open(path).and_then(|file| file.take(MAX_PACKED + 1).read_to_end(&mut bytes)).at(path)?;
    read_bytes(&name, bytes)
}

/// Reads a ZIP file, or any other file as a set of one.
pub fn read_bytes(file_name: &str, bytes: Vec<u8>) -> Result<Contents> {
    check_packed(bytes.len() as u64)?;
    let file_name = file_name.rsplit(['/', '\\']).next().unwrap_or_default();
    let (stem, ending) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    if bytes.starts_with(b"PK\x03\x04") || ending.eq_ignore_ascii_case("zip") {
        return zipped::read(stem, &bytes);
    }
    Ok(Contents::gather(stem, vec![File::new(file_name, bytes)], Vec::new()))
}

impl Contents {
    /// Keeps the files that every platform can hold side by side, and names the others.
    fn gather(name: &str, found: Vec<File>, mut problems: Vec<Text>) -> Self {
        let mut files = Vec::with_capacity(found.len());
        let (mut taken, mut folders) = (HashSet::new(), HashSet::new());
        for file in found {
            let shown = file.path.escape_debug();
            let Some(path) = safe_path(&file.path) else {
                problems.push(text!(
                    "Left out {shown}: its path leads outside the folder, or is not valid on every system.",
                    "已跳过 {shown}：其路径指向文件夹之外，或在某些系统上无效。"
                ));
                continue;
            };
            if file.bytes.len() < 1024 && file.bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
                problems.push(text!(
                    "Left out {shown}: it only points to a file in Git LFS. Clone the repository with LFS, and import the folder.",
                    "已跳过 {shown}：它只是 Git LFS 的指针。请用 LFS 克隆仓库后导入该文件夹。"
                ));
                continue;
            }
            let folded = fold(&path);
            let parents: Vec<_> = folded.match_indices('/').map(|(end, _)| folded[..end].to_owned()).collect();
            if folders.contains(&folded) || parents.iter().any(|up| taken.contains(up)) || !taken.insert(folded) {
                problems.push(text!(
                    "Left out {shown}: another entry has the same path, case aside.",
                    "已跳过 {shown}：另一个条目的路径与它相同（不计大小写）。"
                ));
                continue;
            }
            folders.extend(parents);
            files.push(File { path, ..file });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { name: name.to_owned(), files, problems, commit: None }
    }
}

/// The path with `/` between its parts, unless it could leave its folder or some file system would refuse it.
pub(crate) fn safe_path(path: &str) -> Option<String> {
    const MAX_PART_BYTES: usize = 255;
    const MAX_PARTS: usize = 64;
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let is_plain = |part: &&str| {
        let stem: String = part.chars().take_while(|c| *c != '.').take(8).collect();
        // The rule for names knows the Windows devices, none of which is longer than this.
        let is_device = stem.chars().all(char::is_alphanumeric) && crate::text::name::check(&stem).is_err();
        part.len() <= MAX_PART_BYTES
            && !part.ends_with(['.', ' '])
            && !part.chars().any(|c| c.is_control() || r#"<>:"|?*"#.contains(c))
            && (stem.is_empty() || !is_device)
    };
    let is_safe =
        !path.starts_with(['/', '\\']) && (1..=MAX_PARTS).contains(&parts.len()) && parts.iter().all(is_plain);
    is_safe.then(|| parts.join("/"))
}

/// What operating systems and git leave in a folder.
fn is_litter(part: &str) -> bool {
    part.starts_with("._")
        || ["__MACOSX", ".DS_Store", "Thumbs.db", ".git"].iter().any(|litter| part.eq_ignore_ascii_case(litter))
}

fn check_packed(size: u64) -> Result<()> {
    if size > MAX_PACKED {
        fail!(
            LimitExceeded,
            "It is over the limit of 64 MiB. Import it in smaller parts.",
            "超过 64 MiB 的上限，请拆分后再导入。"
        );
    }
    Ok(())
}

pub fn check_unpacked(entries: usize, size: u64) -> Result<()> {
    if entries > MAX_ENTRIES {
        fail!(
            LimitExceeded,
            "It has more than 100,000 entries. Take a smaller part of it.",
            "条目超过 100,000 个，请只选取其中一部分。"
        );
    }
    if size > MAX_UNPACKED {
        fail!(
            LimitExceeded,
            "Its files come to more than 512 MiB. Take a smaller part of it.",
            "文件总大小超过 512 MiB，请只选取其中一部分。"
        );
    }
    Ok(())
}

pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The files at the top, and the others by their first folder, which is taken off their paths.
pub fn first_level(files: Vec<File>) -> (Vec<File>, BTreeMap<String, Vec<File>>) {
    let (mut flat, mut folders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for file in files {
        match file.path.split_once('/').map(|(folder, rest)| (folder.to_owned(), rest.to_owned())) {
            Some((folder, path)) => folders.entry(folder).or_default().push(File { path, ..file }),
            None => flat.push(file),
        }
    }
    (flat, folders)
}
