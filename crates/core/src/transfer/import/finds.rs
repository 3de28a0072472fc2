//! Telling what each file of a folder, an archive or a paste is.

use base::archive::{self, Contents, File, Remote, last_part};
use base::text::{decode, frontmatter};
use kernel::items::{Content, Find};

use super::marketplace::{self, Root, inside, parent};
use super::source::Opened;
use super::{Bundle, plugin, walk};
use crate::kinds::mcp::{self, Draft};
use crate::kinds::persona::{self, Foreign};
use crate::kinds::skill::{self, finding};
use crate::prelude::*;
use crate::session::transcript::{Source, Transcript};

/// For a config, a skill's text or a persona. Transcripts are streamed, and have no limit.
const MAX_TEXT_BYTES: u64 = 32 * 1024 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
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
    pub read: Box<dyn FnOnce() -> Result<Option<Find>>>,
}

impl FoundSkill {
    fn ready(header: skill::Header, find: Find) -> Self {
        Self { header, read: Box::new(|| Ok(Some(find))) }
    }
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
    /// Plugins, which come whole.
    pub plugins: Vec<Bundle>,
    pub notes: Vec<Text>,
    /// The files that were nothing of all this.
    passed_over: Vec<String>,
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
                self.examine(Entry { path: "", source: Source::Bytes(text.as_bytes().into()), is_alone: true }, "")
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
        let files = walk::files(root, &mut self.problems)?;
        let inner: Vec<_> = files.iter().map(|path| disk::relative(root, path)).collect();
        let paths: Vec<_> = inner.iter().map(String::as_str).collect();
        let real = kernel::layers::real_folder(root);
        let open = |folder: &str| {
            let path =
                folder.split('/').filter(|part| !part.is_empty()).fold(real.clone(), |path, part| path.join(part));
            archive::read_path(&path)
        };
        let read = |path: &str| Entry { path, source: Source::File(root.join(path)), is_alone }.bytes();
        let claimed = self.claim_plugins(&real.to_string_lossy(), &paths, &read, &open);
        let skills = skill_folders(&paths);
        for (path, inner) in
            files.into_iter().zip(&paths).filter(|(_, inner)| !claimed.iter().any(|it| inside(it, inner).is_some()))
        {
            let shown = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if !finding::is_main_file(inner) && is_in_a_skill(&skills, inner) {
                continue;
            }
            if !["zip", "skill", "mcpb", "dxt"].contains(&&*ending(&shown)) {
                self.examine(Entry { path: &shown, source: Source::File(path), is_alone }, inner);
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

    /// Reads the plugins among some files, and returns their folders. `source` is where an update would come from.
    fn claim_plugins(
        &mut self,
        source: &str,
        paths: &[&str],
        read: &dyn Fn(&str) -> Result<Vec<u8>>,
        open: &dyn Fn(&str) -> Result<Contents>,
    ) -> Vec<String> {
        let json = |path: &str| marketplace::parse_json(&read(path)?);
        let roots = self.only.is_none().then(|| marketplace::roots(paths, &json, &mut self.notes, &mut self.problems));
        let mut claimed = Vec::new();
        for Root { folder, entry } in roots.into_iter().flatten() {
            match open(&folder).and_then(|contents| plugin::read(contents, &entry, source.into())) {
                Ok(plugin) => {
                    // Another plugin's skills in a shared folder are not in this one.
                    let is_shared = entry["strict"] == false && entry["skills"].is_array();
                    let members = plugin.items.iter().filter_map(|item| item.tie.member.as_ref());
                    let own = members.filter_map(|member| archive::resolve(&folder, &member.folder));
                    claimed.extend(if is_shared { own.collect() } else { vec![folder.clone()] });
                    self.plugins.push(plugin);
                }
                Err(failure) => self.problems.push(failure.message.about(&folder)),
            }
        }
        claimed
    }

    pub fn in_archive(&mut self, mut contents: Contents, remote: Option<&Remote>, is_alone: bool) {
        let paths: Vec<_> = contents.files.iter().map(|file| file.path.as_str()).collect();
        let files = || contents.files.iter();
        let read =
            |path: &str| Ok(files().find(|file| file.path == path).map(|file| file.bytes.clone()).unwrap_or_default());
        let open = |folder: &str| {
            let own =
                files().filter_map(|file| Some(File { path: inside(folder, &file.path)?.into(), ..file.clone() }));
            let name = Some(last_part(folder)).filter(|name| !name.is_empty()).unwrap_or(&contents.name).to_owned();
            Ok(Contents { name, files: own.collect(), ..Contents::default() })
        };
        let claimed = self.claim_plugins(&remote.map(Remote::typed).unwrap_or_default(), &paths, &read, &open);
        contents.files.retain(|file| !claimed.iter().any(|folder| inside(folder, &file.path).is_some()));

        let earlier = self.skills.len();
        let found =
            if self.wants(FindKind::Skill) { finding::among(&contents, self.only.is_some()) } else { Vec::new() };
        for found in found {
            let header = found.header.clone();
            let find = match remote.zip(contents.commit.as_ref()) {
                Some((remote, commit)) => skill::tracked(remote, commit, found),
                None => found.into_find(),
            };
            self.skills.push(FoundSkill::ready(header, find));
        }
        self.commit = contents.commit;
        self.problems.extend(contents.problems);
        let skills = skill_folders(&Vec::from_iter(contents.files.iter().map(|file| file.path.as_str())));
        for File { path, bytes, .. } in contents.files {
            let is_taken = if is_alone { self.skills.len() > earlier } else { is_in_a_skill(&skills, &path) };
            if !is_taken {
                self.examine(Entry { path: &path, source: Source::Bytes(bytes.into()), is_alone }, &path);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.plugins.is_empty() && self.loose_count() == 0
    }

    /// How many finds are in no plugin.
    fn loose_count(&self) -> usize {
        self.servers.len() + self.skills.len() + self.personas.len() + self.transcripts.len()
    }

    /// What was left, by the first folder of each file.
    pub fn take_notes(&mut self) -> Vec<Text> {
        let mut places = BTreeMap::<_, usize>::new();
        for path in &self.passed_over {
            *places.entry(path.split_inclusive('/').next().unwrap_or_default()).or_default() += 1;
        }
        let place = |(place, count): (&str, usize)| {
            if place.ends_with('/') { format!("{place} ({count})") } else { place.to_owned() }
        };
        let few = self.passed_over.len() <= 30;
        let names = if few { self.passed_over.clone() } else { places.into_iter().map(place).collect() };
        let (count, names) = (std::mem::take(&mut self.passed_over).len(), base::text::some_of(&names, 100));
        self.notes.extend((count > 0).then(|| {
            text!(
                "These files ({count}) stay behind, as they are nothing that this import looks for: {names}",
                "以下文件（{count} 个）不属于本次导入查找的内容，未导入：{names}"
            )
        }));
        std::mem::take(&mut self.notes)
    }

    /// All that was found, as the given bundle and one for each plugin.
    pub fn take_bundles(&mut self, mut loose: Bundle) -> Vec<Bundle> {
        self.take_items(&mut loose);
        [loose].into_iter().chain(self.plugins.drain(..)).collect()
    }

    /// All but the transcripts and the plugins. Servers and personas start off.
    pub fn take_items(&mut self, bundle: &mut Bundle) {
        bundle.problems.append(&mut self.problems);
        bundle.notes.extend(self.take_notes());
        bundle.items.extend(self.servers.drain(..).map(|draft| draft.into_find().starting(State::Off)));
        for FoundSkill { read, .. } in self.skills.drain(..) {
            let found = bundle.attempt(read()).flatten();
            bundle.items.extend(found);
        }
        self.skill_folder.take().into_iter().for_each(|folder| folder.take_in(&mut bundle.items));
        self.personas.drain(..).for_each(|(_, persona)| persona.add_to(&mut bundle.items));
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

    /// `inner` is its path from the top of the source.
    fn examine(&mut self, entry: Entry, inner: &str) {
        let count = |finds: &Self| finds.loose_count() + finds.problems.len();
        let before = count(self);
        if let Err(error) = self.try_examine(&entry, inner) {
            self.problems.push(error.message.about(entry.path));
        }
        self.passed_over.extend((count(self) == before && !entry.is_alone).then(|| inner.to_owned()));
    }

    fn try_examine(&mut self, entry: &Entry, inner: &str) -> Result<()> {
        let (name, ending) = (last_part(entry.path), ending(entry.path));
        let is_one_of = |endings: &[&str]| endings.contains(&ending.as_str());
        let is_forced = |kind| self.only == Some(kind) && entry.is_alone;
        if is_forced(FindKind::Skill) || (finding::is_main_file(name) && !is_forced(FindKind::Persona)) {
            return if self.wants(FindKind::Skill) { self.add_skill(entry) } else { Ok(()) };
        }
        if let Some(path) = command_path(entry.path, inner).filter(|_| self.wants(FindKind::Skill)) {
            let Some(find) = skill::command::find(path, &entry.bytes()?)? else { return Ok(()) };
            self.skills.push(FoundSkill::ready(skill::describe(&find.content.text, ""), find));
            return Ok(());
        }
        let may_be_persona = is_one_of(&["md", "toml"]) || entry.path.is_empty() || is_forced(FindKind::Persona);
        if self.wants(FindKind::Persona) && may_be_persona && self.try_persona(entry, inner)? {
            return Ok(());
        }
        if self.wants(FindKind::Transcript) && (entry.is_alone || is_one_of(&["jsonl", "json", "zst", "md", "txt"])) {
            let transcripts = Transcript::read(entry.source.clone())?;
            self.problems.extend(transcripts.iter().filter_map(|it| Some(it.skipped.problem()?.about(entry.path))));
            if !transcripts.is_empty() {
                self.transcripts.extend(transcripts);
                return Ok(());
            }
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
        // A licence or a list of links is no command line, and a test's or a site's data is no set-up.
        let names_servers =
            ["mcpServers", "mcp_servers", "context_servers", "mcp-client", "registryType", "\"remotes\"", "\"mcp\":"];
        let is_config = mentions(last_part(entry.path)) || names_servers.iter().any(|key| text.contains(key));
        let samples = ["examples", "fixtures", "workflows", "schemas", ".schemas"];
        let is_sample = entry.path.rsplit('/').skip(1).take(2).any(|folder| samples.contains(&folder));
        if entry.is_alone || (is_config && !is_sample) {
            let parsed = mcp::parse(text);
            self.servers.extend(parsed.servers);
            self.problems.extend(parsed.problems.into_iter().map(|problem| problem.about(entry.path)));
        }
    }

    fn try_persona(&mut self, entry: &Entry, inner: &str) -> Result<bool> {
        // A repository that is itself called `agents` holds more than agents.
        let is_agents = |folder: &str| matches!(folder, "agents" | "agent" | "subagents");
        let is_placed = entry.path.rsplit('/').nth(1).is_some_and(is_agents)
            && entry.path.rsplit('/').nth(2) != Some("docs")
            || inner.rsplit('/').skip(1).any(is_agents);
        // These lie beside agents' files, and are about them.
        let name = last_part(entry.path).to_lowercase();
        let is_aside = name.ends_with(".toml")
            || ["readme", "license", "changelog", "contributing", "skill.", "agents.", "claude."]
                .iter()
                .any(|start| name.starts_with(start));
        let is_told = ((self.only.is_some() && !inner.contains('/')) || is_placed) && (entry.is_alone || !is_aside);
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

fn skill_folders(paths: &[&str]) -> HashSet<String> {
    let mains = paths.iter().filter(|path| finding::is_main_file(path));
    mains.map(|path| parent(path).to_owned()).collect()
}

/// A skill's examples and helper texts are its own.
fn is_in_a_skill(skills: &HashSet<String>, path: &str) -> bool {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([""]).any(|folder| skills.contains(folder))
}

/// A file's path in the folder of commands that it lies in.
fn command_path<'a>(path: &'a str, inner: &'a str) -> Option<&'a str> {
    let in_folder = crate::agents::command_folders().find_map(|folder| path.rsplit_once(&format!("{folder}/")));
    let in_folder = in_folder.map(|(_, rest)| rest);
    in_folder.or(inner.strip_prefix("commands/")).or(path.ends_with(".prompt.md").then(|| last_part(path)))
}

fn ending(path: &str) -> String {
    last_part(path).rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default()
}
