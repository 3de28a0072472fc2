//! The skills of all sources side by side, and which copy of a shared name is used.

use super::SKILL;
use super::freshness::Look;
use super::notes::Note;
use super::scan::{ENTRIES_PER_THREAD, Listing, Skill};
use super::source::{self, Source};
use crate::prelude::*;

pub struct Shelf<'a> {
    pub resolver: &'a Resolver,
    /// In order of precedence. A removed one has no skills.
    pub sources: Vec<(Source, Arc<Listing>)>,
    pub notes: BTreeMap<String, Note>,
}

/// One source's skill of some name.
#[derive(Clone, Copy)]
pub struct Edition<'a> {
    /// Of its source. Lower comes first.
    pub rank: usize,
    pub source: &'a Source,
    pub skill: &'a Skill,
}

impl Edition<'_> {
    pub fn is(&self, other: &Edition) -> bool {
        self.rank == other.rank && std::ptr::eq(self.skill, other.skill)
    }
}

/// Cuts the result of [`Shelf::editions`] into the copies of each name.
pub fn by_name<'e, 'a>(editions: &'e [Edition<'a>]) -> impl Iterator<Item = &'e [Edition<'a>]> {
    editions.chunk_by(|a, b| a.skill.header.name == b.skill.header.name)
}

impl<'a> Shelf<'a> {
    pub fn load(view: &View, resolver: &'a Resolver, look: Look) -> Result<Self> {
        let listed = |source: Source| {
            let listing = if source.is_removed {
                Arc::default()
            } else {
                super::scan::with_staged(view, &source, source.listing(view, look)?)?
            };
            Ok((source, listing))
        };
        let sources = source::all(view, resolver.folder.as_deref())?.into_iter().map(listed).collect::<Result<_>>()?;
        Ok(Self { resolver, sources, notes: view.all::<Note>()?.into_iter().collect() })
    }

    /// By precedence, then by name.
    pub fn each(&self) -> impl Iterator<Item = Edition<'_>> {
        let sources = self.sources.iter().enumerate();
        sources.flat_map(|(rank, (source, all))| all.skills.iter().map(move |skill| Edition { rank, source, skill }))
    }

    /// By name, then by precedence.
    pub fn editions(&self) -> Vec<Edition<'_>> {
        let mut editions: Vec<_> = self.each().collect();
        editions.sort_by(|a, b| base::text::name::order(&a.skill.header.name, &b.skill.header.name));
        editions
    }

    /// The copy in use of each name.
    pub fn winners(&self) -> Vec<Edition<'_>> {
        by_name(&self.editions()).map(|copies| self.winner(copies)).collect()
    }

    /// The copy in use of one name, if it has any.
    pub fn winner_of(&self, name: &str) -> Option<Edition<'_>> {
        let copies = self.named(name);
        (!copies.is_empty()).then(|| self.winner(&copies))
    }

    pub fn named(&self, name: &str) -> Vec<Edition<'_>> {
        let sources = self.sources.iter().enumerate();
        let copies =
            sources.flat_map(|(rank, (source, all))| all.named(name).map(move |skill| Edition { rank, source, skill }));
        copies.collect()
    }

    /// The copies of one name, which may be spelled as its file has it.
    pub fn copies(&self, name: &str) -> Result<Vec<Edition<'_>>> {
        let spelled =
            self.each().filter(|edition| edition.skill.header.declared == name).map(|e| &e.skill.header.name[..]);
        for name in std::iter::once(name).chain(spelled) {
            let copies = self.named(name);
            if !copies.is_empty() {
                return Ok(copies);
            }
        }
        fail!(SkillMissing, "There is no skill \"{name}\".", "没有名为“{name}”的技能。")
    }

    /// The copy of a name in the given source or at the given path, else the one in use.
    pub fn pick(&self, name: &str, source: Option<&str>, path: Option<&Path>) -> Result<Edition<'_>> {
        let mut copies = self.copies(name)?;
        copies.retain(|copy| {
            source.is_none_or(|key| copy.source.key == key) && (path.is_none() || copy.skill.path() == path)
        });
        if copies.is_empty() {
            fail!(SkillMissing, "That source has no skill \"{name}\".", "该来源中没有名为“{name}”的技能。");
        }
        Ok(self.winner(&copies))
    }

    pub fn decide(&self, Edition { source, skill, .. }: &Edition) -> Decision {
        self.resolver.decide_from(SKILL, &skill.header.name, &source.key, source.default)
    }

    pub fn is_preferred(&self, edition: &Edition) -> bool {
        self.notes
            .get(&edition.skill.header.name)
            .is_some_and(|note| note.preferred.as_ref() == Some(&edition.source.key))
    }

    /// The preferred copy, else the first by precedence. One that is off with its source lets the next through.
    pub fn winner<'e>(&self, copies: &[Edition<'e>]) -> Edition<'e> {
        let is_off = |decision: Decision| decision.state == State::Off;
        let standing = |copy: &&Edition| {
            (is_off(self.decide(copy)), !self.is_preferred(copy), is_off(copy.source.decide(self.resolver)), copy.rank)
        };
        *if let [only] = copies { only } else { copies.iter().min_by_key(standing).expect("a name has a copy") }
    }

    fn listed(&self, edition: Edition) -> Listed {
        Listed {
            name: edition.skill.header.name.clone(),
            source: edition.source.key.clone(),
            path: edition.skill.path().map(Path::to_owned),
            decision: self.decide(&edition),
        }
    }

    /// The user's, else the file's.
    pub fn tags<'e>(&'e self, skill: &'e Skill) -> &'e [String] {
        self.notes.get(&skill.header.name).and_then(|note| note.tags.as_deref()).unwrap_or(&skill.header.tags)
    }
}

/// The copy of a name that is in use, whatever its state.
#[derive(Debug, Clone)]
pub struct Listed {
    pub name: String,
    pub source: String,
    /// Its folder, or its one file.
    pub path: Option<PathBuf>,
    pub decision: Decision,
}

pub fn catalog(view: &View, resolver: &Resolver) -> Result<Vec<Listed>> {
    let shelf = Shelf::load(view, resolver, Look::Quick)?;
    Ok(shelf.winners().into_iter().map(|it| shelf.listed(it)).collect())
}

/// The skills in use that have a folder of scripts, and that folder.
pub fn with_scripts(view: &View, resolver: &Resolver) -> Result<Vec<(Listed, PathBuf)>> {
    let shelf = Shelf::load(view, resolver, Look::Quick)?;
    let scripts = |skill: &Skill| skill.path().map(|path| path.join("scripts"));
    let mut found = Vec::new();
    for (source, listing) in &shelf.sources {
        let look = || {
            let name = |skill: &Arc<Skill>| scripts(skill)?.is_dir().then(|| skill.header.name.clone());
            Ok(Vec::from_iter(base::threads::map(&listing.skills, ENTRIES_PER_THREAD, name).into_iter().flatten()))
        };
        found.extend(view.once("", &format!("scripts {:?}", source.root), look)?.iter().cloned());
    }
    let with_folder = |it: Edition| scripts(it.skill).filter(|path| path.is_dir()).map(|path| (shelf.listed(it), path));
    Ok(BTreeSet::from_iter(found).iter().filter_map(|name| with_folder(shelf.winner_of(name)?)).collect())
}
