//! Reading the skills of one folder. Whatever cannot be read costs that entry alone.

use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind, Read};
use std::sync::OnceLock;
use std::time::SystemTime;

use base::text::name::order;
use kernel::audience::{Size, Ware};
use kernel::store::{Stamp, stamp};

use super::finding::{CODEX_POLICY, is_manual};
use super::header::{Header, describe};
use super::source::Source;
use crate::prelude::*;

pub const FILE: &str = "SKILL.md";
/// A header must fit in this much of its file.
const HEAD: u64 = 64 << 10;
/// How many folders deep a skill may lie in a source that only Toolroom reads.
const MAX_DEPTH: usize = 4;
/// Where the host cuts a description in its catalog.
const CATALOG_DESCRIPTION: usize = 500;
pub const ENTRIES_PER_THREAD: usize = 200;

pub struct Skill {
    pub header: Header,
    pub place: Place,
    ware: OnceLock<Arc<Ware>>,
}

impl PartialEq for Skill {
    fn eq(&self, other: &Self) -> bool {
        (&self.header, &self.place) == (&other.header, &other.place)
    }
}

#[derive(Debug, PartialEq)]
pub enum Place {
    /// The `SKILL.md` of a folder that is all the skill's own.
    Folder(PathBuf),
    /// One Markdown file among others.
    Flat(PathBuf),
    /// Only the host can read it.
    Provided { provider: String, is_global: bool },
}

impl Skill {
    pub fn new(header: Header, place: Place) -> Self {
        Self { header, place, ware: OnceLock::new() }
    }

    /// As a line of the host's catalog.
    pub fn ware(&self) -> &Arc<Ware> {
        self.ware.get_or_init(|| {
            let (name, description) = (&self.header.name, self.header.served_description());
            let size = Size::of(&format!("- `{name}`: {}\n", one_line(&description, CATALOG_DESCRIPTION)));
            let when = self.header.when_to_use.as_deref().unwrap_or_default();
            Ware::listed(name.clone(), format!("{description} {when}"), size)
        })
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.place {
            Place::Folder(file) | Place::Flat(file) => Some(file),
            Place::Provided { .. } => None,
        }
    }

    /// All that belongs to it: its folder, or its one file.
    pub fn path(&self) -> Option<&Path> {
        if let Place::Folder(file) = &self.place { file.parent() } else { self.file() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SkillProblem")]
pub struct Problem {
    pub path: String,
    pub message: Text,
    /// The host gives up on all its skill folders when it meets this.
    pub breaks_host: bool,
}

#[derive(Default)]
pub struct Listing {
    /// By name. Of two with one name, the first is the one to use.
    pub skills: Vec<Arc<Skill>>,
    pub problems: Vec<Problem>,
    /// Where each name is first.
    starts: OnceLock<HashMap<String, usize>>,
}

impl Listing {
    pub fn new(mut skills: Vec<Arc<Skill>>, problems: Vec<Problem>) -> Self {
        let merit = |skill: &Skill| {
            let is_misnamed = skill.path().and_then(Path::file_stem).is_none_or(|stem| *stem != *skill.header.name);
            (!skill.header.repairs.is_empty(), is_misnamed, skill.file().map(Path::to_owned))
        };
        skills.sort_unstable_by(|a, b| order(&a.header.name, &b.header.name).then_with(|| merit(a).cmp(&merit(b))));
        Self { skills, problems, starts: OnceLock::new() }
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Skill>> {
        self.named(name).next()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Arc<Skill>> {
        let index =
            || self.skills.iter().enumerate().rev().map(|(at, skill)| (skill.header.name.clone(), at)).collect();
        let at = self.starts.get_or_init(index).get(name).copied().unwrap_or(self.skills.len());
        self.skills[at..].iter().take_while(move |skill| skill.header.name == name)
    }
}

/// The files of the last scan, which need not be read again.
pub type Known = HashMap<OsString, (Stamp, Arc<Skill>)>;

struct Scan<'a> {
    source: &'a Source,
    known: &'a Known,
    now: SystemTime,
    buffer: Vec<u8>,
    found: Vec<(Option<Stamp>, Arc<Skill>)>,
    /// One of them had to be read.
    has_news: bool,
    problems: Vec<Problem>,
}

/// `None` if all is as the `last` scan found it.
pub fn scan(source: &Source, root: &Path, last: Option<(&Listing, &Known)>) -> Option<(Listing, Known)> {
    let (now, nothing) = (SystemTime::now(), Known::new());
    let known = last.map_or(&nothing, |(_, known)| known);
    let start =
        || Scan { source, known, now, buffer: Vec::new(), found: Vec::new(), has_news: false, problems: Vec::new() };
    let mut whole = start();
    let entries = whole.entries(root);
    if source.is_custom && entries.iter().any(|entry| entry.file_name() == FILE) {
        whole.folder(root, MAX_DEPTH);
    } else {
        let work = |share: &[DirEntry]| {
            let mut part = start();
            share.iter().for_each(|entry| part.entry(entry, 1));
            part
        };
        for part in base::threads::in_shares(&entries, ENTRIES_PER_THREAD, work) {
            whole.found.extend(part.found);
            whole.problems.extend(part.problems);
            whole.has_news |= part.has_news;
        }
    }
    whole.problems.sort_by(|a, b| a.path.cmp(&b.path));
    let is_as_listed = |last: &Listing| last.skills.len() == whole.found.len() && last.problems == whole.problems;
    (whole.has_news || !last.is_some_and(|(last, _)| is_as_listed(last))).then(|| whole.finish())
}

impl Scan<'_> {
    fn finish(self) -> (Listing, Known) {
        let mut known = Known::with_capacity(self.found.len());
        known.extend(
            self.found.iter().filter_map(|(stamp, skill)| Some((skill.file()?.into(), ((*stamp)?, skill.clone())))),
        );
        let skills = self.found.into_iter().map(|(_, skill)| skill).collect();
        (Listing::new(skills, self.problems), known)
    }

    fn entries(&mut self, folder: &Path) -> Vec<DirEntry> {
        let mut entries = Vec::new();
        let listed = fs::read_dir(folder).and_then(|mut all| all.try_for_each(|entry| entry.map(|e| entries.push(e))));
        if let Err(cause) = listed {
            self.fail(folder, &cause);
        }
        entries
    }

    fn entry(&mut self, entry: &DirEntry, depth: usize) {
        let (path, name) = (entry.path(), entry.file_name());
        let is_hidden = name.as_encoded_bytes().starts_with(b".");
        if name == ".system" || name == "node_modules" || (is_hidden && !self.source.is_native) {
            return;
        }
        let is_markdown = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
        let kind = entry.file_type();
        let is_link = kind.as_ref().is_ok_and(fs::FileType::is_symlink);
        match if is_link { fs::metadata(&path).map(|target| target.file_type()) } else { kind } {
            Ok(kind) if kind.is_dir() && is_link && leads_back(&path) => self.note(
                &path,
                text!("It links to a folder that contains it.", "它链接到了包含它自己的文件夹。"),
                false,
            ),
            Ok(kind) if kind.is_dir() => self.folder(&path, if is_hidden { MAX_DEPTH } else { depth }),
            Ok(kind) if kind.is_file() && is_markdown && (depth == 1 || self.source.has_commands) => {
                self.file(path, Place::Flat);
            }
            Ok(_) => {}
            Err(cause) => self.fail(&path, &cause),
        }
    }

    fn folder(&mut self, folder: &Path, depth: usize) {
        if self.file(folder.join(FILE), Place::Folder) {
            return;
        }
        let entries = self.entries(folder);
        if let Some(misspelt) = entries.iter().find(|entry| entry.file_name().eq_ignore_ascii_case(FILE)) {
            self.file(misspelt.path(), Place::Folder);
        } else if !self.source.is_native || depth == MAX_DEPTH {
            entries.iter().filter(|_| depth < MAX_DEPTH).for_each(|entry| self.entry(entry, depth + 1));
        } else if entries.iter().any(|entry| entry.path().join(FILE).is_file() || entry.file_name() == "skills") {
            // People park skills in a subfolder to switch them off, so these are not served unasked.
            let message = text!(
                "It holds skills in subfolders, where DSH does not look. Add it as a source to use them.",
                "其中的技能位于子文件夹，DSH 不会读取。如需使用，请把它添加为来源。"
            );
            self.note(folder, message, false);
        }
    }

    /// Whether there is such a file, readable or not.
    fn file(&mut self, file: PathBuf, place: fn(PathBuf) -> Place) -> bool {
        match self.read(&file, place) {
            Ok(found) => self.found.extend(found),
            Err(cause) if is_absent(&cause) && !file.is_symlink() => return false,
            Err(cause) => self.fail(&file, &cause),
        }
        true
    }

    fn read(&mut self, file: &Path, place: fn(PathBuf) -> Place) -> io::Result<Option<(Option<Stamp>, Arc<Skill>)>> {
        // Opening a named pipe would wait for ever, so the kind is checked first.
        let metadata = fs::metadata(file)?;
        if !metadata.is_file() {
            return Ok(None);
        }
        let is_outside = |fence: &Path| !dunce::canonicalize(file).is_ok_and(|real| real.starts_with(fence));
        if self.source.fence.as_deref().is_some_and(is_outside) {
            self.note(file, text!("It links to a file outside the project.", "它链接到项目之外的文件。"), false);
            return Ok(None);
        }
        let stamp = stamp(&metadata, self.now);
        if let Some((_, skill)) = self.known.get(file.as_os_str()).filter(|(seen, _)| Some(*seen) == stamp) {
            return Ok(Some((stamp, skill.clone())));
        }
        self.buffer.clear();
        self.buffer.reserve(HEAD as usize);
        fs::File::open(file)?.take(metadata.len().min(HEAD)).read_to_end(&mut self.buffer)?;
        if metadata.len() > HEAD {
            // A cut inside a character would look like another encoding.
            self.buffer.truncate(memchr::memrchr(b'\n', &self.buffer).unwrap_or(HEAD as usize));
        }
        let place = place(file.to_owned());
        let is_flat = matches!(place, Place::Flat(_));
        if !is_flat && self.buffer.trim_ascii().is_empty() {
            self.note(file, text!("The file is empty.", "文件是空的。"), false);
            return Ok(None);
        }
        let own_name = if is_flat { file.file_stem() } else { file.parent().and_then(Path::file_name) };
        let own_name = own_name.unwrap_or_default().to_string_lossy();
        let mut header = if self.source.has_commands {
            super::command::header(&self.buffer, &own_name)
        } else {
            describe(&self.buffer, &own_name)
        };
        if !is_flat && fs::read(file.with_file_name(CODEX_POLICY)).is_ok_and(|policy| is_manual(&policy)) {
            (header.model_invocable, header.needs_filling) = (false, true);
        }
        let spelling = file.file_name().unwrap_or_default().to_string_lossy();
        if !spelling.ends_with(if is_flat { ".md" } else { FILE }) {
            header
                .repairs
                .push(text!("The case of the file name {spelling} is wrong.", "文件名 {spelling} 的大小写不对。"));
        }
        let is_skill = !is_flat || header.is_declared;
        self.has_news |= is_skill;
        Ok(is_skill.then(|| (stamp, Arc::new(Skill::new(header, place)))))
    }

    fn fail(&mut self, path: &Path, cause: &io::Error) {
        let is_link = path.is_symlink();
        let message = match cause.kind() {
            _ if is_absent(cause) && !is_link => return,
            _ if is_absent(cause) => text!("It links to something that is gone.", "它链接的目标已不存在。"),
            ErrorKind::PermissionDenied => text!("You have no permission to read it.", "没有读取它的权限。"),
            _ if is_link => {
                text!("It is a link that goes round in a loop, or cannot be followed.", "该链接构成循环，或无法解析。")
            }
            _ => text!("It could not be read: {cause}", "无法读取：{cause}"),
        };
        self.note(path, message, self.source.is_native && !is_absent(cause));
    }

    fn note(&mut self, path: &Path, message: Text, breaks_host: bool) {
        self.problems.push(Problem { path: path.to_string_lossy().into_owned(), message, breaks_host });
    }
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn leads_back(link: &Path) -> bool {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    !link.join(FILE).is_file()
        && link.parent().and_then(real).zip(real(link)).is_some_and(|(here, to)| here.starts_with(to))
}

/// A source's skills as they will be after the change that is being gathered.
pub fn with_staged(view: &View, source: &Source, listing: Arc<Listing>) -> Result<Arc<Listing>> {
    let changes = source.root.iter().flat_map(|root| view.changes_under(root).into_iter().map(move |it| (root, it)));
    let mut staged = HashMap::new();
    for (root, (inner, _)) in changes {
        let (file, (place, name)) = match inner.rsplit_once('/') {
            Some((folder, file)) if file.eq_ignore_ascii_case(FILE) => {
                (root.join(inner), (Place::Folder as fn(_) -> _, folder.rsplit('/').next().unwrap_or(folder)))
            }
            None if let Some(stem) = base::text::markdown_stem(inner) => (root.join(inner), (Place::Flat as _, stem)),
            _ => continue,
        };
        let skill = view.read_file(&file)?.map(|bytes| Skill::new(describe(&bytes, name), place(file.clone())));
        staged.insert(file, skill.map(Arc::new));
    }
    if staged.is_empty() {
        return Ok(listing);
    }
    let kept = listing.skills.iter().filter(|skill| skill.file().is_none_or(|file| !staged.contains_key(file)));
    let skills = kept.chain(staged.values().flatten()).cloned().collect();
    Ok(Arc::new(Listing::new(skills, listing.problems.clone())))
}
