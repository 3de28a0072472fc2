//! Where a pack comes from and goes to.

use base::archive::{self, Contents, Download, File};
use kernel::items::{MANIFEST, libraries};

use super::read::IN_PROJECT;
use crate::prelude::*;
use crate::transfer::import::marketplace::parse_json;
use crate::transfer::loose::Loose;

/// A folder is read only where it has a manifest, as it may be a whole project.
pub fn read_path(path: &Path) -> Result<Contents> {
    let path = path.parent().filter(|_| path.ends_with(MANIFEST)).unwrap_or(path);
    if !std::fs::metadata(path).at(path)?.is_dir() && is_zip(path) {
        return archive::read_path(path);
    }
    match [path.to_owned(), path.join(IN_PROJECT)].into_iter().find(|dir| dir.join(MANIFEST).is_file()) {
        Some(dir) => archive::read_path(&dir),
        None => Ok(Contents { name: path.display().to_string(), ..Contents::default() }),
    }
}

#[derive(Serialize, TS)]
#[ts(optional_fields)]
pub struct PackExported {
    pub summary: Text,
    /// The ZIP itself, if no path was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    download: Option<Download>,
    files: Vec<String>,
    /// What had to stay out.
    pub notes: Vec<Text>,
}

pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// Returns a ZIP, or writes one, or writes a folder. It only ever replaces an earlier pack.
pub fn deliver(call: &Call, name: &str, path: Option<&Path>, pack: (Vec<File>, Vec<Text>)) -> Result<PackExported> {
    let (files, notes) = pack;
    let shown = path.map_or(name.into(), Path::to_string_lossy);
    let summary = text!("Exported {shown}", "已导出 {shown}");
    let mut download = None;
    match path {
        None => download = Some(Download::new(name, &archive::zip(&files)?)),
        Some(path) if is_zip(path) => {
            earlier_pack(path)?;
            path.parent().into_iter().try_for_each(|folder| std::fs::create_dir_all(folder).at(folder))?;
            disk::replace(path, &archive::zip(&files)?, false)?;
        }
        Some(dir) => write_folder(call, dir, &files, &summary)?,
    }
    Ok(PackExported { summary, download, files: files.into_iter().map(|file| file.path).collect(), notes })
}

/// A folder holds one scene, and it may be the team's.
pub fn require_same_scene(dir: &Path, scene: &str) -> Result<()> {
    let manifest =
        disk::read(&dir.join(MANIFEST)).ok().flatten().and_then(|bytes| parse_json(&bytes).ok()).unwrap_or_default();
    if let Some((other, _)) = manifest["scenes"].pairs().find(|(other, _)| *other != scene) {
        let dir = dir.display();
        fail!(
            PackOtherScene,
            "{dir} holds the scene \"{other}\", which this export would replace. Choose another folder, or allow replacing it.",
            "{dir} 中已有场景“{other}”，此次导出会替换它。请换一个文件夹，或允许替换。"
        );
    }
    Ok(())
}

/// It is a change like any other, so undo brings back whatever was edited by hand in the folder.
fn write_folder(call: &Call, dir: &Path, files: &[File], summary: &Text) -> Result<()> {
    let is_ours =
        |file: &File| libraries().any(|library| file.path.starts_with(&format!("{}/", library.layout().folder)));
    let earlier = earlier_pack(dir)?;
    // In a cloned repository a link may lead anywhere, and writing would follow it.
    let mut entries = walkdir::WalkDir::new(dir).min_depth(1).into_iter().flatten();
    if let Some(link) = entries.find(walkdir::DirEntry::path_is_symlink) {
        let link = link.path().display();
        fail!(
            PackOccupied,
            "{link} is a link, and an export does not write through links. Remove it first.",
            "{link} 是链接，导出不会经由链接写入。请先删除它。"
        );
    }
    call.commit(|tx| {
        earlier.iter().filter(|file| is_ours(file)).try_for_each(|file| tx.remove_file(&dir.join(&file.path)))?;
        for File { path, bytes, executable } in files {
            tx.write_file_with_mode(&dir.join(path), bytes.clone(), *executable)?;
        }
        tx.receipt(summary.clone());
        Ok(())
    })
}

/// The files of the pack that is there. Anything else in that place is refused.
fn earlier_pack(path: &Path) -> Result<Vec<File>> {
    if !path.exists() || path.is_dir() && disk::entries(path)?.is_empty() {
        return Ok(Vec::new());
    }
    let may_be_pack = if is_zip(path) { path.is_file() } else { path.join(MANIFEST).is_file() };
    let files = may_be_pack.then(|| archive::read_path(path).ok()).flatten().unwrap_or_default().files;
    if !files.iter().any(|file| file.path == MANIFEST) {
        let path = path.display();
        fail!(
            PackOccupied,
            "{path} already holds something that is not a pack. Choose a new file or an empty folder.",
            "{path} 已有其他内容，且不是场景包。请选择新文件或空文件夹。"
        );
    }
    Ok(files)
}
