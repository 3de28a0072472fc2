//! Reading another agent's files, in its own folder or in a repository. One that cannot be read costs only itself.

use crate::kinds::mcp::{self, Draft};
use crate::prelude::*;
use crate::transfer::import::{Bundle, instructions, marketplace, walk};

/// `null` if there is no such file.
pub fn json_at(path: &Path, bundle: &mut Bundle) -> Value {
    let read = disk::read(path).and_then(|bytes| bytes.map(|bytes| marketplace::parse_json(&bytes)).transpose());
    bundle.attempt_on(&path.to_string_lossy(), read).flatten().unwrap_or_default()
}

pub fn servers_in(path: &Path, bundle: &mut Bundle) -> Vec<Draft> {
    let text = bundle.attempt(disk::read_text(path)).flatten().unwrap_or_default();
    // Without this word a settings file has no servers, and any `command` in it is something else.
    if !path.to_string_lossy().ends_with("mcp.json") && !text.to_lowercase().contains("mcp") || text.trim().is_empty() {
        return Vec::new();
    }
    let parsed = mcp::parse(&text);
    bundle.problems.extend(parsed.problems.into_iter().map(|problem| problem.about(&path.to_string_lossy())));
    parsed.servers
}

/// Whether a file exists and, links followed, lies inside the fence if there is one.
pub fn may_read(path: &Path, fence: Option<&Path>, bundle: &mut Bundle) -> bool {
    let Ok(real) = dunce::canonicalize(path) else { return false };
    let (is_inside, path) = (fence.is_none_or(|fence| real.starts_with(fence)), path.display());
    bundle.notes.extend((!is_inside).then(|| {
        text!("{path} is not read: it links to something outside the project.", "未读取 {path}：它链接到项目之外。")
    }));
    is_inside
}

/// The files in a folder, or the one that a path names, each with its path from there.
pub fn files_under(place: &Path, fence: Option<&Path>, bundle: &mut Bundle) -> Vec<(String, PathBuf)> {
    let listed = may_read(place, fence, bundle).then(|| walk::files(place, &mut bundle.problems));
    let top = if place.is_dir() { place } else { place.parent().unwrap_or(place) };
    let files = listed.and_then(|listed| bundle.attempt(listed)).unwrap_or_default();
    let readable = files.into_iter().filter(|file| may_read(file, fence, bundle));
    readable.map(|file| (disk::relative(top, &file), file)).collect()
}

/// Each with a name made of its path. Any other file gets a note.
pub fn markdown_under(place: &Path, fence: Option<&Path>, bundle: &mut Bundle) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for (inner, file) in files_under(place, fence, bundle) {
        match base::text::markdown_stem(&inner).or(inner.strip_suffix(".mdc")) {
            Some(stem) => found.push((stem.replace('/', "-"), file)),
            None => bundle.notes.push(not_markdown(&file)),
        }
    }
    found
}

pub fn not_markdown(file: &Path) -> Text {
    let file = file.display();
    text!(
        "{file} stays behind: it is not a kind of file that this folder is for.",
        "未迁入 {file}：它不是该文件夹应有的文件类型。"
    )
}

/// As memories of a scene or a project.
pub fn rules_in(home: &Home, place: &Path, fence: Option<&Path>, scene: &str, bundle: &mut Bundle) {
    for (name, file) in markdown_under(place, fence, bundle) {
        let text = instructions::read(home, &file, fence, &mut bundle.notes);
        let text = bundle.attempt(text).flatten();
        bundle.items.extend(text.map(|text| instructions::rule(scene, &name, &text)));
    }
}
