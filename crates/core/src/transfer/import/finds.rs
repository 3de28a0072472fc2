//! Telling what each file of a folder, an archive or a paste is.

use base::archive::{self, Contents, File, Remote, last_part};
use base::text::{decode, frontmatter};
use kernel::items::{Content, Find};

use super::source::Opened;
use super::{Bundle, walk};
use crate::kinds::mcp::{self, Draft};
use crate::kinds::persona::{self, Foreign, PERSONA};
use crate::kinds::skill::{self, finding};
use crate::prelude::*;
use crate::session::transcript::{Source, Transcript};

/// For a config, a skill's text or a persona. Transcripts are streamed, and have no limit.
const MAX_TEXT_BYTES: u64 = 32 * 1024 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FindKind {
    Mcp,
    #[serde(alias = "skills")]
    Skill,
    #[serde(alias = "personas")]
    Persona,
    #[serde(alias = "transcripts")]
    Transcript,
    /// Only if it is asked for, as any Markdown file could be one.
    #[serde(alias = "memories")]
    Memory,
}

pub struct FoundSkill {
    pub header: skill::Header,
    /// A folder is read only when it is imported.
    read: Box<dyn FnOnce() -> Result<Option<Find>>>,
}

#[derive(Default)]
pub struct Finds {
    only: Option<FindKind>,
    pub servers: Vec<Draft>,
    pub skills: Vec<FoundSkill>,
    /// Where they go, if not into the library.
    pub skill_folder: Option<skill::Folder>,
    /// Each with the path of its file.
    pub personas: Vec<(String, Foreign)>,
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

    pub fn search(&mut self, source: Opened) -> Result<()> {
        match source {
            Opened::Path(path) => self.on_disk(&path)?,
            Opened::Text(text) => {
                self.examine(Entry { path: "", source: Source::Bytes(text.as_bytes().into()), is_alone: true })
            }
            Opened::Files(contents, remote) => {
                let is_alone = remote.is_none()
                    && matches!(&contents.files[..], [only] if !only.path.contains('/') && only.path.starts_with(&contents.name));
                self.in_archive(contents, remote.as_ref(), is_alone);
            }
        }
        Ok(())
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
                Ok(contents) => self.in_archive(contents, None, false),
                Err(error) if is_alone => return Err(error),
                Err(error) => self.problems.push(error.message.about(&shown)),
            }
        }
        Ok(())
    }

    pub fn in_archive(&mut self, contents: Contents, remote: Option<&Remote>, is_alone: bool) {
        let earlier = self.skills.len();
        for found in if self.wants(FindKind::Skill) {
            finding::among(&contents, self.only.is_some())
        } else {
            Default::default()
        } {
            let header = found.header.clone();
            let find = match remote.zip(contents.commit.as_ref()) {
                Some((remote, commit)) => skill::tracked(remote, commit, found),
                None => found.into_find(),
            };
            self.skills.push(FoundSkill { header, read: Box::new(|| Ok(Some(find))) });
        }
        self.commit = contents.commit;
        self.problems.extend(contents.problems);
        for File { path, bytes, .. } in contents.files {
            let is_listed = self.wants(FindKind::Skill) && finding::is_main_file(&path);
            if !(is_listed || is_alone && self.skills.len() > earlier) {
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
        bundle.items.extend(self.servers.drain(..).map(|draft| draft.into_find().starting(State::Off)));
        for FoundSkill { read, .. } in self.skills.drain(..) {
            let found = bundle.attempt(read()).flatten();
            bundle.items.extend(found);
        }
        self.skill_folder.take().into_iter().for_each(|folder| folder.take_in(&mut bundle.items));
        for (_, Foreign { file_name, markdown, unmapped, .. }) in self.personas.drain(..) {
            bundle.notes.extend(unmapped.into_iter().map(|note| note.about(&file_name)));
            bundle.items.push(Find::new(PERSONA, file_name, Content::of_text(markdown)).starting(State::Off));
        }
    }

    /// Looks in those of some files and folders that exist. One that cannot be read costs only itself.
    pub fn under(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths.into_iter().filter(|path| path.exists()) {
            self.on_disk(&path).unwrap_or_else(|failure| self.problems.push(failure.message));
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
        self.problems.push(if entry.path.is_empty() { message } else { message.about(entry.path) });
    }

    fn try_examine(&mut self, entry: &Entry) -> Result<()> {
        let (name, ending) = (last_part(entry.path), ending(entry.path));
        let is_one_of = |endings: &[&str]| endings.contains(&ending.as_str());
        let is_forced = |kind| self.only == Some(kind) && entry.is_alone;
        if is_forced(FindKind::Skill) || (finding::is_main_file(name) && !is_forced(FindKind::Persona)) {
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
        // These lie beside agents' files, and are about them.
        let name = last_part(entry.path).to_lowercase();
        let is_aside = name.ends_with(".toml")
            || ["readme", "license", "changelog", "contributing", "skill.", "agents.", "claude."]
                .iter()
                .any(|start| name.starts_with(start));
        let is_told = (self.only.is_some() || is_placed) && (entry.is_alone || !is_aside);
        if !is_told && entry.size()? > MAX_TEXT_BYTES {
            return Ok(false);
        }
        let text = decode(&entry.bytes()?);
        let name = match last_part(entry.path) {
            "" if text.contains("developer_instructions")
                && !frontmatter::Document::head(&text, &["description"]).0.has_header =>
            {
                "pasted.toml"
            }
            "" => "pasted.md",
            name => name,
        };
        let is_persona = is_told || persona::looks_like_persona(name, &text);
        if is_persona {
            self.personas.push((entry.path.to_owned(), persona::parse_foreign(name, &text)?));
        }
        Ok(is_persona)
    }

    fn add_skill(&mut self, entry: &Entry) -> Result<()> {
        let mut parts = entry.path.rsplit('/');
        let file = parts.next().unwrap_or_default();
        let folder = if finding::is_main_file(file) { parts.next() } else { file.split('.').next() };
        let folder = folder.filter(|name| !name.is_empty()).unwrap_or("pasted");
        let found = finding::Found::new(Content::of_text(entry.bytes()?), folder);
        let own_folder = match &entry.source {
            Source::File(path) if finding::is_main_file(file) && entry.is_alone => {
                finding::own_folder(path, &found.content.text)
            }
            Source::File(path) if finding::is_main_file(file) => path.parent(),
            _ => None,
        };
        let (header, own_folder) = (found.header.clone(), own_folder.map(Path::to_owned));
        let read = move || own_folder.map_or_else(|| Ok(Some(found.into_find())), |folder| finding::at(&folder));
        self.skills.push(FoundSkill { header, read: Box::new(read) });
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
            fail!(LimitExceeded, "It is over 32 MiB, so it was not read.", "文件超过 32 MiB，未读取。");
        }
        match &self.source {
            Source::File(path) => std::fs::read(path).at(path),
            Source::Bytes(bytes) => Ok(bytes.to_vec()),
        }
    }
}

fn ending(path: &str) -> String {
    last_part(path).rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}
