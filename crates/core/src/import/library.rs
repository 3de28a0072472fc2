//! The folder layout that the data folder, packs and the largest predecessor share, read into items.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Content, Item, ItemKind};
use crate::archive::{self, Contents, File};
use crate::prelude::*;
use crate::skill;

pub(crate) const PRESET_FILE: &str = "AGENTS.md";
const QUICK_PROMPT_FILE: &str = "PROMPT.md";
const SKILL_FILE: &str = "SKILL.md";

/// The kinds that are files.
pub(crate) const KINDS: [ItemKind; 5] =
    [ItemKind::Skill, ItemKind::Persona, ItemKind::Preset, ItemKind::QuickPrompt, ItemKind::Memory];

pub(crate) fn folder_of(kind: ItemKind) -> &'static str {
    match kind {
        ItemKind::Skill => "skills",
        ItemKind::Persona => "subagents",
        ItemKind::Preset => "prompts",
        ItemKind::QuickPrompt => "quick-prompts",
        ItemKind::Memory => "memories",
        ItemKind::Mcp | ItemKind::Cli | ItemKind::Scene | ItemKind::Setup => "",
    }
}

/// The items in a kind's folder on disk.
pub(crate) fn read_folder(kind: ItemKind, dir: &Path, problems: &mut Vec<Text>) -> Result<Vec<Item>> {
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    if kind == ItemKind::Skill {
        // One by one: a skill is often a link, and the archive limits are meant for one skill, not a library.
        let skills = crate::store::disk::entries(dir)?.into_iter().map(|(_, path)| skill_at(&path));
        return Ok(skills.filter_map(|read| read.map_err(|error| problems.push(error.message)).ok()?).collect());
    }
    let contents = archive::read_path(dir)?;
    problems.extend(contents.problems);
    Ok(read(kind, contents.files))
}

/// The items among files whose paths start inside a kind's folder.
pub(crate) fn read(kind: ItemKind, mut files: Vec<File>) -> Vec<Item> {
    files.retain(|file| !file.path.starts_with('.'));
    let holds = |files: &[File], name: &str| files.iter().any(|file| file.path == name);
    let (flat, folders) = first_level(files);
    let folders = folders.into_iter();
    match kind {
        ItemKind::Skill => folders.filter_map(|(name, files)| skill_of(&name, files)).collect(),
        ItemKind::Persona => markdown(flat).map(|(name, text)| Item::new(name, Content::Persona(text))).collect(),
        ItemKind::Preset => folders
            .filter(|(_, files)| holds(files, PRESET_FILE))
            .map(|(name, files)| Item::new(name, Content::Preset(files)))
            .collect(),
        ItemKind::QuickPrompt => folders
            .filter(|(_, files)| holds(files, QUICK_PROMPT_FILE))
            .map(|(name, files)| Item::new(name, Content::QuickPrompt(files)))
            .collect(),
        ItemKind::Memory => folders.flat_map(|(scene, files)| memories(&scene, files)).collect(),
        ItemKind::Mcp | ItemKind::Cli | ItemKind::Scene | ItemKind::Setup => Vec::new(),
    }
}

/// The skill that a folder or a flat `.md` file is, if it is one.
pub(crate) fn skill_at(path: &Path) -> Result<Option<Item>> {
    let name = |part: Option<&std::ffi::OsStr>| part.unwrap_or_default().to_string_lossy().into_owned();
    if path.is_dir() {
        let Contents { files, problems, .. } = archive::read_path(path)?;
        return match (skill_of(&name(path.file_name()), files), problems) {
            (Some(skill), left_out) => Ok(Some(Item { left_out, ..skill })),
            (None, problems) => {
                let cause = problems.into_iter().find(|problem| problem.en.contains(SKILL_FILE));
                let message = cause.map(|cause| super::about(&path.to_string_lossy(), cause));
                message.map_or(Ok(None), |message| Err(crate::Error { code: "archive.invalid".into(), message }))
            }
        };
    }
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) {
        return Ok(None);
    }
    let file = crate::store::disk::read(path)?.map(|bytes| File::new(SKILL_FILE, bytes));
    Ok(file.and_then(|file| skill_of(&name(path.file_stem()), vec![file])))
}

pub(crate) fn skill_of(folder: &str, mut files: Vec<File>) -> Option<Item> {
    let main = files.iter_mut().find(|file| is_skill_file(&file.path))?;
    main.path = SKILL_FILE.into();
    Some(Item::new(skill::describe(&main.bytes, folder).name, Content::Skill(files)))
}

pub(crate) fn is_skill_file(path: &str) -> bool {
    path.eq_ignore_ascii_case(SKILL_FILE)
}

/// Such a file holds one person's secrets, so it is no part of what an item is.
pub(crate) fn is_env_file(path: &str) -> bool {
    let name = last_part(path).to_lowercase();
    let is_sample = name.split('.').any(|part| ["example", "sample", "template"].contains(&part));
    (name.starts_with(".env.") || name.ends_with(".env") || name == ".envrc") && !is_sample
}

/// Takes such files out of what is about to be shared, and gives a note for each.
pub(crate) fn withhold_env_files(owner: &str, files: &mut Vec<File>) -> Vec<Text> {
    let note = |File { path, .. }| {
        text!("{owner}/{path} is not included, as it may hold secrets.", "未包含 {owner}/{path}，因为其中可能有密钥。")
    };
    files.extract_if(.., |file| is_env_file(&file.path)).map(note).collect()
}

pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The memory that a folder's files make up, if it holds a text named after it.
pub(crate) fn memory_bundle(id: &str, mut files: Vec<File>) -> Option<Content> {
    let text = files.remove(memory_text(id, &files)?).bytes;
    Some(Content::Memory { text, attachments: files })
}

fn memory_text(id: &str, files: &[File]) -> Option<usize> {
    let own = format!("{}.md", last_part(id));
    [own.as_str(), SKILL_FILE].iter().find_map(|name| files.iter().position(|file| file.path == *name))
}

fn memories(parent: &str, files: Vec<File>) -> Vec<Item> {
    let (flat, folders) = first_level(files);
    let plain = |(name, text)| (format!("{parent}/{name}"), Content::Memory { text, attachments: Vec::new() });
    let mut found: BTreeMap<_, _> = markdown(flat).map(plain).collect();
    for (name, files) in folders.into_iter().filter(|(name, _)| !name.starts_with('.')) {
        let id = format!("{parent}/{name}");
        match memory_text(&id, &files) {
            // It hides a flat file of the same name.
            Some(_) => found.extend(memory_bundle(&id, files).map(|bundle| (id, bundle))),
            None => found.extend(memories(&id, files).into_iter().map(|item| (item.name, item.content))),
        }
    }
    found.into_iter().map(|(id, content)| Item::new(id, content)).collect()
}

fn markdown(files: Vec<File>) -> impl Iterator<Item = (String, Vec<u8>)> {
    files.into_iter().filter_map(|file| {
        let (stem, ending) = file.path.rsplit_once('.')?;
        (ending.eq_ignore_ascii_case("md") && !file.path.starts_with('.')).then(|| (stem.to_owned(), file.bytes))
    })
}

/// The files at the top, and the others by their first folder, which is taken off their paths.
pub(crate) fn first_level(files: Vec<File>) -> (Vec<File>, BTreeMap<String, Vec<File>>) {
    let (mut flat, mut folders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for file in files {
        match file.path.split_once('/').map(|(folder, rest)| (folder.to_owned(), rest.to_owned())) {
            Some((folder, path)) => folders.entry(folder).or_default().push(File { path, ..file }),
            None => flat.push(file),
        }
    }
    (flat, folders)
}
