//! Listing the files under a folder that the user pointed at.

use crate::prelude::*;

const MAX_ENTRIES: usize = 200_000;
const SKIPPED: [&str; 3] = [".git", "node_modules", "__MACOSX"];

/// In name order. Links are followed, but a folder is entered once. An entry that cannot be read is a problem.
pub fn files(root: &Path, problems: &mut Vec<Text>) -> Result<Vec<PathBuf>> {
    let mut entered = HashSet::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_noise = entry.depth() > 0 && (SKIPPED.contains(&&*name) || name.starts_with("._"));
        !is_noise && (!entry.file_type().is_dir() || entered.insert(dunce::canonicalize(entry.path()).ok()))
    };
    let walker = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for (count, entry) in walker.filter_entry(is_wanted).enumerate() {
        if count >= MAX_ENTRIES {
            let root = root.display();
            fail!(
                LimitExceeded,
                "{root} holds more than {MAX_ENTRIES} files. Choose a folder inside it.",
                "{root} 中的文件超过 {MAX_ENTRIES} 个，请选择其中的子文件夹。"
            );
        }
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            Err(cause) if cause.loop_ancestor().is_some() => {}
            Err(cause) => problems.push(text!("Could not read an entry: {cause}", "无法读取某一项：{cause}")),
        }
    }
    Ok(files)
}
