//! Finding skills among files, wherever those come from.

use base::archive::{self, Contents, File, last_part};
use base::text::markdown_stem;
use kernel::items::{Content, Find};

use super::SKILL;
use super::header::{Header, describe, parse, with_name};
use super::scan::FILE;
use crate::prelude::*;

pub struct Found {
    pub header: Header,
    /// Its folder within the set. Empty if that is the whole set.
    pub folder: String,
    pub content: Content,
}

impl Found {
    /// `fallback` is the name of its folder or its file.
    pub fn new(mut content: Content, fallback: &str) -> Self {
        let header = describe(&content.text, fallback);
        // A name that only its folder has would be lost with that folder's spelling.
        if !fallback.is_ascii() && !content.text.trim_ascii().is_empty() && parse(&content.text).text("name").is_none()
        {
            content.text = with_name(&content.text, fallback);
        }
        Self { header, folder: String::new(), content }
    }

    pub fn into_find(self) -> Find {
        let mut notes = super::command::notes_on(&self.content.text);
        let text = base::text::decode(&self.content.text);
        if text.contains(crate::agents::BUNDLE_ROOT) || text.contains("../../") {
            notes.push(text!(
                "It refers to files outside its folder, which did not come along. Import the whole plugin to get them.",
                "它引用了自身文件夹之外的文件，这些文件没有一同导入。请导入整个插件。"
            ));
        }
        Find { notes, ..Find::new(SKILL, self.header.name, self.content) }
    }

    /// By their paths from its folder.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let beside = self.content.beside.iter().map(|file| (&*file.path, &*file.bytes));
        [(FILE, &*self.content.text)].into_iter().chain(beside)
    }
}

pub fn is_main_file(path: &str) -> bool {
    last_part(path).eq_ignore_ascii_case(FILE)
}

/// Each folder with a `SKILL.md`, at any depth and shallowest first. A file belongs to the nearest skill above it.
/// If the files `are_skills`, so is a Markdown file at the top, as in the host's folders.
pub fn among(contents: &Contents, are_skills: bool) -> Vec<Found> {
    let mut mains: Vec<_> = contents.files.iter().filter(|file| is_main_file(&file.path)).collect();
    mains.sort_by_key(|file| file.path.matches('/').count());
    let (mut places, mut found) = (HashMap::new(), Vec::new());
    for file in mains {
        let folder = file.path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let fallback = if folder.is_empty() { &contents.name } else { last_part(folder) };
        places.insert(folder, found.len());
        found.push(Found { folder: folder.to_owned(), ..Found::new(Content::of_text(file.bytes.clone()), fallback) });
    }
    for file in contents.files.iter().filter(|file| !is_main_file(&file.path)) {
        let mut above = file.path.rmatch_indices('/').map(|(at, _)| (&file.path[..at], at + 1)).chain([("", 0)]);
        if let Some((index, start)) = above.find_map(|(folder, start)| Some((*places.get(folder)?, start))) {
            found[index].content.beside.push(File { path: file.path[start..].to_owned(), ..file.clone() });
        } else if let Some(stem) = markdown_stem(&file.path).filter(|stem| are_skills && !stem.contains('/')) {
            let flat = Found::new(Content::of_text(file.bytes.clone()), stem);
            found.extend((flat.header.is_declared || contents.files.len() == 1).then_some(flat));
        }
    }
    found
}

/// The skill that a folder or a Markdown file is, if it is one.
pub fn at(path: &Path) -> Result<Option<Find>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if !path.is_dir() {
        let Some(stem) = markdown_stem(&name) else { return Ok(None) };
        return Ok(disk::read(path)?.map(|bytes| Found::new(Content::of_text(bytes), stem).into_find()));
    }
    let Contents { files, problems, .. } = archive::read_path(path)?;
    match Content::of_folder(files, &[FILE]) {
        Some(content) => Ok(Some(Find { left_out: problems, ..Found::new(content, &name).into_find() })),
        None if path.join(FILE).symlink_metadata().is_err() => Ok(None),
        None => Err(Error {
            code: Code::ArchiveInvalid,
            message: Text::join(problems, " ", "").about(&path.to_string_lossy()),
        }),
    }
}

/// Skills may lie in folders of their own, four deep. They are read one by one: a skill is often a link,
/// and the limits of an archive are meant for one skill, not for many.
pub fn in_folder(dir: &Path, problems: &mut Vec<Text>) -> Result<Vec<Find>> {
    let (mut found, mut open) = (Vec::new(), vec![(dir.to_owned(), 1)]);
    while let Some((folder, depth)) = open.pop() {
        for (name, path) in disk::entries(&folder)? {
            let has_skill =
                || disk::entries(&path).is_ok_and(|entries| entries.iter().any(|(name, _)| is_main_file(name)));
            if path.is_dir() && !has_skill() {
                open.extend((depth < 4 && name != "node_modules").then_some((path, depth + 1)));
            } else if depth == 1 || path.is_dir() {
                found.extend(at(&path).map_err(|failure| problems.push(failure.message)).ok().flatten());
            }
        }
    }
    Ok(found)
}

/// Codex keeps a skill from the model in a file of its own.
pub const CODEX_POLICY: &str = "agents/openai.yaml";

pub fn is_manual(policy: &[u8]) -> bool {
    let settings = serde_yaml::from_str::<Value>(&base::text::decode(policy)).unwrap_or_default();
    [json!(false), json!("false")].contains(&settings["policy"]["allow_implicit_invocation"])
}

/// A `SKILL.md` stands for the folder that is named after it, but not for one that it was merely downloaded to.
pub fn own_folder<'a>(file: &'a Path, bytes: &[u8]) -> Option<&'a Path> {
    let Header { name, declared, .. } = describe(bytes, "");
    file.parent().filter(|folder| folder.file_name().is_some_and(|it| *it == *name || *it == *declared))
}
