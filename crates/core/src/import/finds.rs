//! Telling what each file of a folder, an archive or a paste is.

use std::path::{Path, PathBuf};

use super::{Bundle, Content, Item, library, plan::about, walk};
use crate::archive::{Contents, File};
use crate::mcp::{self, Draft};
use crate::prelude::*;
use crate::session::transcript::{Source, Transcript};
use crate::subagent::{self, Foreign};
use crate::text::{decode, frontmatter};
use crate::{archive, skill};

/// For a config, a skill's text or a persona. Transcripts are streamed, and have no limit.
const MAX_TEXT_BYTES: u64 = 32 * 1024 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(super) enum FindKind {
    Mcp,
    #[serde(alias = "skills")]
    Skill,
    #[serde(alias = "personas")]
    Persona,
    #[serde(alias = "transcripts")]
    Transcript,
}

pub(super) struct FoundSkill {
    /// As the source spells it.
    pub name: String,
    pub host_name: String,
    pub description: String,
    files: SkillFiles,
}

enum SkillFiles {
    /// Read only when it is imported.
    Folder(PathBuf),
    Held(Vec<File>),
}

#[derive(Default)]
pub(super) struct Finds {
    only: Option<FindKind>,
    pub servers: Vec<Draft>,
    pub skills: Vec<FoundSkill>,
    pub personas: Vec<Foreign>,
    pub transcripts: Vec<Transcript>,
    pub problems: Vec<Text>,
    /// Of the repository that was searched.
    pub commit: Option<String>,
}

struct Entry<'a> {
    /// With `/` between its parts. Pasted text has none.
    path: &'a str,
    source: Source,
    /// The user named this very file, so whatever its ending it is tried as everything.
    is_alone: bool,
}

impl Finds {
    pub fn only(kind: Option<FindKind>) -> Self {
        Self { only: kind, ..Self::default() }
    }

    pub fn in_text(&mut self, text: &str) {
        self.examine(Entry { path: "", source: Source::Bytes(text.as_bytes().into()), is_alone: true });
    }

    pub fn on_disk(&mut self, root: &Path) -> Result<()> {
        let is_alone = !std::fs::metadata(root).at(root)?.is_dir();
        for path in walk::files(root, &mut self.problems)? {
            let shown = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if ending(&shown) != "zip" && ending(&shown) != "skill" {
                self.examine(Entry { path: &shown, source: Source::File(path), is_alone });
                continue;
            }
            match archive::read_path(&path) {
                Ok(contents) => self.in_archive(contents, false),
                Err(error) if is_alone => return Err(error),
                Err(error) => self.problems.push(about(&shown, error.message)),
            }
        }
        Ok(())
    }

    pub fn in_archive(&mut self, contents: Contents, is_alone: bool) {
        if self.wants(FindKind::Skill) {
            self.skills.extend(skill::find(&contents).into_iter().map(|found| FoundSkill {
                name: found.name,
                host_name: found.host_name,
                description: found.description,
                files: SkillFiles::Held(found.files),
            }));
        }
        self.commit = contents.commit;
        self.problems.extend(contents.problems);
        for File { path, bytes, .. } in contents.files {
            let is_listed = self.wants(FindKind::Skill) && library::is_skill_file(library::last_part(&path));
            if !(is_listed || is_alone && self.skills.len() == 1) {
                self.examine(Entry { path: &path, source: Source::Bytes(bytes.into()), is_alone });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.servers.is_empty() && self.skills.is_empty() && self.personas.is_empty() && self.transcripts.is_empty()
    }

    /// All but the transcripts. Servers and personas start off.
    pub fn take_items(&mut self, bundle: &mut Bundle) {
        bundle.problems.append(&mut self.problems);
        bundle.items.extend(self.servers.drain(..).map(|draft| Item::server(draft).starting(State::Off)));
        for FoundSkill { host_name, files, .. } in self.skills.drain(..) {
            let content = match files {
                SkillFiles::Folder(path) => bundle.attempt(library::skill_at(&path)).flatten(),
                SkillFiles::Held(files) => library::skill_of(&host_name, files),
            };
            bundle.items.extend(content.map(|item| Item { name: host_name, ..item }));
        }
        for Foreign { file_name, markdown, unmapped, .. } in self.personas.drain(..) {
            bundle.notes.extend(unmapped.into_iter().map(|note| about(&file_name, note)));
            bundle.items.push(Item::new(file_name, Content::Persona(markdown.into_bytes())).starting(State::Off));
        }
    }

    fn wants(&self, kind: FindKind) -> bool {
        self.only.is_none_or(|only| only == kind)
    }

    fn examine(&mut self, entry: Entry) {
        if let Err(error) = self.try_examine(&entry) {
            self.problem(&entry, error.message);
        }
    }

    fn problem(&mut self, entry: &Entry, message: Text) {
        self.problems.push(if entry.path.is_empty() { message } else { about(entry.path, message) });
    }

    fn try_examine(&mut self, entry: &Entry) -> Result<()> {
        let (name, ending) = (library::last_part(entry.path), ending(entry.path));
        let is_one_of = |endings: &[&str]| endings.contains(&ending.as_str());
        let is_forced = |kind| self.only == Some(kind) && entry.is_alone;
        if is_forced(FindKind::Skill) || (library::is_skill_file(name) && !is_forced(FindKind::Persona)) {
            return if self.wants(FindKind::Skill) { self.add_skill(entry) } else { Ok(()) };
        }
        let may_be_persona = is_one_of(&["md", "toml"]) || entry.path.is_empty() || is_forced(FindKind::Persona);
        if self.wants(FindKind::Persona) && may_be_persona && self.try_persona(entry)? {
            return Ok(());
        }
        if self.wants(FindKind::Transcript)
            && (entry.is_alone || is_one_of(&["jsonl", "zst", "md", "txt"]))
            && let Some(transcript) = Transcript::read(entry.source.clone())?
        {
            transcript.skipped.problem().into_iter().for_each(|problem| self.problem(entry, problem));
            self.transcripts.push(transcript);
            return Ok(());
        }
        if !entry.is_alone && !is_one_of(&["json", "jsonc", "toml", "txt", "yml", "yaml"]) {
            return Ok(());
        }
        let text = decode(&entry.bytes()?);
        if self.only.is_none() && frontmatter::Document::parse(&text, &["description"]).text("description").is_some() {
            return if entry.is_alone { self.add_skill(entry) } else { Ok(()) };
        }
        if self.wants(FindKind::Mcp) {
            self.add_servers(entry, &text);
        }
        Ok(())
    }

    fn add_servers(&mut self, entry: &Entry, text: &str) {
        // A folder is full of other programs' configs, and their faults and `command` keys are not ours to list.
        let mentions = |text: &str| text.to_lowercase().contains("mcp");
        let is_meant = entry.is_alone || mentions(entry.path) || mentions(text);
        if is_meant {
            let parsed = mcp::parse(text);
            self.servers.extend(parsed.servers);
            parsed.problems.into_iter().for_each(|problem| self.problem(entry, problem));
        }
    }

    fn try_persona(&mut self, entry: &Entry) -> Result<bool> {
        let is_placed = entry.path.rsplit('/').skip(1).any(|folder| matches!(folder, "agents" | "subagents"));
        let is_told = self.only.is_some() || is_placed;
        if !is_told && entry.size()? > MAX_TEXT_BYTES {
            return Ok(false);
        }
        let text = decode(&entry.bytes()?);
        let name = match library::last_part(entry.path) {
            "" if text.contains("developer_instructions") && frontmatter::split(&text).0.is_none() => "pasted.toml",
            "" => "pasted.md",
            name => name,
        };
        let is_persona = is_told || subagent::looks_like_persona(name, &text);
        if is_persona {
            self.personas.push(subagent::parse_foreign(name, &text)?);
        }
        Ok(is_persona)
    }

    fn add_skill(&mut self, entry: &Entry) -> Result<()> {
        let mut parts = entry.path.rsplit('/');
        let file = parts.next().unwrap_or_default();
        let folder = if library::is_skill_file(file) { parts.next() } else { file.split('.').next() };
        let folder = folder.filter(|name| !name.is_empty()).unwrap_or("pasted");
        let bytes = entry.bytes()?;
        let skill::Header { name: host_name, declared, description, .. } = skill::describe(&bytes, folder);
        let files = match &entry.source {
            // A lone SKILL.md may lie among unrelated downloads.
            Source::File(path) if library::is_skill_file(file) && (!entry.is_alone || folder == declared) => {
                SkillFiles::Folder(path.with_file_name(""))
            }
            _ => SkillFiles::Held(vec![File::new("SKILL.md", bytes)]),
        };
        self.skills.push(FoundSkill { name: declared, host_name, description, files });
        Ok(())
    }
}

impl Entry<'_> {
    fn size(&self) -> Result<u64> {
        match &self.source {
            Source::File(path) => Ok(std::fs::metadata(path).at(path)?.len()),
            Source::Bytes(bytes) => Ok(bytes.len() as u64),
        }
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        if self.size()? > MAX_TEXT_BYTES {
            fail!("limit.exceeded", "It is over 32 MiB, so it was not read.", "文件超过 32 MiB，未读取。");
        }
        match &self.source {
            Source::File(path) => std::fs::read(path).at(path),
            Source::Bytes(bytes) => Ok(bytes.to_vec()),
        }
    }
}

fn ending(path: &str) -> String {
    library::last_part(path).rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}

/// Adds the personas in another agent's folder.
pub(crate) fn personas_under(dir: &Path, bundle: &mut Bundle) {
    let mut finds = Finds::only(Some(FindKind::Persona));
    if dir.exists() && bundle.attempt(finds.on_disk(dir)).is_some() {
        finds.take_items(bundle);
    }
}
