//! File primitives. Only "not found" ever means absent: any other failure is an error.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{AtPath, Result};

const DRAFT: &str = ".toolroom-draft-";

pub fn optional<T>(result: io::Result<T>, path: &Path) -> Result<Option<T>> {
    match result {
        Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some).at(path),
    }
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    optional(fs::read(path), path)
}

pub fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.map(|bytes| crate::text::decode(&bytes)))
}

/// A folder's entries by name, without those that start with a dot. A missing folder has none.
pub fn entries(dir: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in optional(fs::read_dir(dir), dir)?.into_iter().flatten() {
        let entry = entry.at(dir)?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            found.push((name, entry.path()));
        }
    }
    found.sort();
    Ok(found)
}

/// Creates a folder, and any missing parents, for the owner alone.
pub fn create_private_dir(dir: &Path) -> Result<()> {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir).at(dir)
}

/// Replaces a file in one step. A new file is owner-only, an existing one keeps its mode, and a link stays a link.
pub fn replace(path: &Path, bytes: &[u8], executable: bool) -> Result<()> {
    let path = &real_path(path);
    let dir = path.parent().unwrap_or(path);
    create_private_dir(dir)?;
    let mut draft = tempfile::Builder::new().prefix(DRAFT).tempfile_in(dir).at(dir)?;
    draft.write_all(bytes).at(path)?;
    if let Some(old) = optional(fs::metadata(path), path)? {
        draft.as_file().set_permissions(old.permissions()).at(path)?;
    }
    set_executable(draft.as_file(), executable).at(path)?;
    draft.as_file().sync_data().at(path)?;
    let draft = draft.into_temp_path().keep().map_err(|failed| failed.error).at(path)?;
    rename(&draft, path).inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Where a path leads, or the path itself if nothing is there.
pub fn real_path(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// A temporary hard link to a file, in `dir`. There is none across volumes, or on one without hard links.
pub fn link(path: &Path, dir: &Path) -> Option<tempfile::TempPath> {
    let made = tempfile::Builder::new().prefix(DRAFT).make_in(dir, |link| fs::hard_link(real_path(path), link));
    Some(made.ok()?.into_temp_path())
}

/// Removes what interrupted calls of [`replace`] left in a folder.
pub fn remove_drafts(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    patiently(|| fs::rename(from, to)).at(to)
}

pub fn remove(path: &Path) -> Result<()> {
    optional(patiently(|| fs::remove_file(path)), path).map(drop)
}

/// On Windows, virus scanners and indexers hold a fresh file for a moment.
fn patiently(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    for wait in [10, 20, 50, 100, 200, 400, 800] {
        match attempt() {
            Err(e) if cfg!(windows) && matches!(e.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) => {
                std::thread::sleep(Duration::from_millis(wait));
            }
            done => return done,
        }
    }
    attempt()
}

#[cfg(unix)]
pub fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &fs::Metadata) -> bool {
    false
}

#[cfg(unix)]
fn set_executable(file: &fs::File, executable: bool) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let mode = file.metadata()?.permissions().mode();
    file.set_permissions(fs::Permissions::from_mode(if executable { mode | 0o100 } else { mode & !0o111 }))
}

#[cfg(not(unix))]
fn set_executable(_: &fs::File, _: bool) -> io::Result<()> {
    Ok(())
}

/// `path` from `root`, with `/` on every platform.
pub fn relative(root: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(root).unwrap_or(path);
    inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
