//! The folders of the machine that DSH runs on. A browser's own picker would show another machine's, and no path.

use kernel::access::Outside;

use crate::prelude::*;

const MAX_FOLDERS: usize = 2000;

pub fn existing_folder(outside: Outside, typed: &str) -> Result<PathBuf> {
    let path = outside.path(typed);
    if !path.is_absolute() || !path.is_dir() {
        fail!(
            FolderMissing,
            "There is no folder \"{typed}\". Give its full path, or one that starts with ~.",
            "找不到文件夹“{typed}”。请填写完整路径，或以 ~ 开头的路径。"
        );
    }
    Ok(path)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct FolderList {
    /// The user's home folder if left out.
    path: Option<String>,
}

#[derive(Serialize, TS)]
pub struct FolderView {
    path: PathBuf,
    parent: Option<PathBuf>,
    /// Name and path of the first 2,000.
    folders: Vec<(String, PathBuf)>,
}

pub fn list(call: &Call, FolderList { path }: FolderList) -> Result<FolderView> {
    let path = existing_folder(call.outside()?, path.as_deref().unwrap_or("~"))?.components().collect::<PathBuf>();
    let named = |entry: std::fs::DirEntry| Some((entry.file_name().into_string().ok()?, entry.path()));
    let entries = std::fs::read_dir(&path).at(&path)?.flatten().filter_map(named);
    let mut folders: Vec<_> = entries.filter(|(_, path)| path.is_dir()).collect();
    folders.sort_by_cached_key(|(name, _)| name.to_lowercase());
    folders.truncate(MAX_FOLDERS);
    Ok(FolderView { parent: path.parent().map(Into::into), path, folders })
}
