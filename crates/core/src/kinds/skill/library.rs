//! The folders of skills in the file library. A skill goes by the name in its header, wherever it lies.

use std::rc::Rc;

use base::archive::{File, first_level};
use kernel::items::{Content, Find, Layout, Place};
use kernel::layers::conversation::Conversation;

use super::finding::Found;
use super::freshness::Look;
use super::header::{MAX_NAME, host_name, is_kebab, named};
use super::scan::{FILE, Listing, Skill, with_staged};
use super::source::{self, LIBRARY, Source};
use super::update::Origin;
use super::{SKILL, Skills};
use crate::prelude::*;

/// A folder of skills that Toolroom writes to: the library, or the `.dsh/skills` of a project.
pub struct Folder(Source);

impl Folder {
    /// By its key as a source. Without one, the library.
    pub fn of(view: &View, key: Option<&str>, layer: Option<&LayerRef>) -> Result<Self> {
        let Some(key) = key.filter(|key| *key != LIBRARY) else { return source::find(view, LIBRARY).map(Self) };
        let folder = layer.map(|layer| layer.chain(view)).transpose()?.and_then(|(_, folder)| folder);
        let own = source::all(view, folder.as_deref())?.into_iter().find(|it| it.key == key && it.allows_saving());
        own.map(Self).ok_or_else(|| {
            error!(
                SkillReadOnly,
                "Skills can be saved in the library, or in the source project-dsh of a project.",
                "技能只能保存到技能库，或某个项目的 project-dsh 来源。"
            )
        })
    }

    pub fn is_library(&self) -> bool {
        self.0.key == LIBRARY
    }

    fn listing(&self, view: &View, look: Look) -> Result<Arc<Listing>> {
        with_staged(view, &self.0, self.0.listing(view, look)?)
    }

    /// Its skill of that name.
    pub fn held(&self, view: &View, name: &str, look: Look) -> Result<Option<Arc<Skill>>> {
        Ok(self.listing(view, look)?.get(name).cloned())
    }

    /// Whether another folder has a skill of that name, in any project that Toolroom knows.
    pub fn has_namesake(&self, view: &View, name: &str) -> Result<bool> {
        let listings = view.once("", "", || {
            let mut folders: BTreeSet<_> =
                view.all::<Conversation>()?.into_iter().map(|(_, known)| known.folder).collect();
            folders.insert(None);
            folders.extend(view.keys::<Layer>()?.iter().map(|key| match LayerId::from_key(key) {
                LayerId::Workspace(path) => Some(path.into()),
                _ => None,
            }));
            let mut listings = HashMap::new();
            for folder in folders {
                for source in source::all(view, folder.as_deref())? {
                    let listing = source.listing(view, Look::Remembered)?;
                    listings.insert((source.key, source.root), listing);
                }
            }
            Ok(listings)
        })?;
        Ok(listings.iter().any(|((_, root), listing)| *root != self.0.root && listing.get(name).is_some()))
    }

    /// Has the skills among some finds stored here. Updates from git are for the library alone.
    pub fn take_in(self, finds: &mut [Find]) {
        if !self.is_library() {
            let keeper: Rc<dyn Kind> = Rc::new(self);
            for find in finds.iter_mut().filter(|find| find.kind == SKILL) {
                (find.keeper, find.sequel) = (Some(keeper.clone()), None);
            }
        }
    }
}

impl Kind for Folder {
    fn id(&self) -> KindId {
        SKILL
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(if self.is_library() { &Skills } else { self })
    }
}

impl Library for Folder {
    fn layout(&self) -> &'static Layout {
        Skills.layout()
    }

    fn dir(&self, _: &Home) -> PathBuf {
        self.0.root.clone().unwrap_or_default()
    }

    fn places(&self, view: &View) -> Result<Vec<(String, Place)>> {
        let skills = &self.listing(view, Look::Quick)?.skills;
        let firsts = skills.chunk_by(|a, b| a.header.name == b.header.name).map(|copies| &copies[0]);
        Ok(firsts.filter_map(|skill| Some((skill.header.name.clone(), place_of(skill)?))).collect())
    }

    fn place_for(&self, tx: &mut Tx, name: &str, _: bool, old: Option<&Place>) -> Result<Place> {
        // The commit function does not know whose a file in a project is.
        kernel::guards::lock::guard(tx, SKILL, name)?;
        place_in(&self.dir(&tx.room.home), name, old)
    }

    fn check(&self, text: &str, beside: &[File]) -> Result<()> {
        Skills.check(text, beside)
    }

    /// The switches of its name may speak for copies in other places.
    fn start_afresh(&self, _: &mut Tx, _: &str) -> Result<()> {
        Ok(())
    }

    fn lay_out(&self, name: &str, content: &Content) -> Vec<File> {
        Skills.lay_out(name, content)
    }
}

fn place_of(skill: &Skill) -> Option<Place> {
    Some(Place { main: skill.file()?.to_owned(), has_folder: skill.file() != skill.path() })
}

impl Library for Skills {
    fn layout(&self) -> &'static Layout {
        &Layout {
            folder: "skills",
            main: Some(FILE),
            max_bytes: 4 << 20,
            codes: [Code::SkillMissing, Code::SkillTaken, Code::FileChanged],
        }
    }

    fn places(&self, view: &View) -> Result<Vec<(String, Place)>> {
        Folder::of(view, None, None)?.places(view)
    }

    fn place_for(&self, tx: &mut Tx, name: &str, _: bool, old: Option<&Place>) -> Result<Place> {
        place_in(&self.dir(&tx.room.home), name, old)
    }

    fn check(&self, text: &str, _: &[File]) -> Result<()> {
        if text.trim().is_empty() {
            fail!(SkillUnreadable, "Its SKILL.md is empty.", "它的 SKILL.md 是空的。");
        }
        self.check_size(text.len())
    }

    /// Switches go by name, so they are dropped only if no other source has a copy that they still speak for.
    fn start_afresh(&self, tx: &mut Tx, name: &str) -> Result<()> {
        if kernel::layers::switches::may_be_named(tx, name)? && !Folder::of(tx, None, None)?.has_namesake(tx, name)? {
            kernel::layers::forget(tx, SKILL, name)?;
        }
        tx.delete::<Origin>(name)
    }

    fn group(&self, files: Vec<File>) -> Vec<Find> {
        let folders = first_level(files).1.into_iter().filter(|(name, _)| !name.starts_with('.'));
        folders
            .filter_map(|(name, files)| Some(Found::new(Content::of_folder(files, &[FILE])?, &name).into_find()))
            .collect()
    }

    fn lay_out(&self, name: &str, Content { text, beside, .. }: &Content) -> Vec<File> {
        [File::new(FILE, named(text, name))]
            .into_iter()
            .chain(beside.iter().cloned())
            .map(|file| file.under(name))
            .collect()
    }
}

fn place_in(dir: &Path, name: &str, old: Option<&Place>) -> Result<Place> {
    if !is_kebab(name) || name.len() > MAX_NAME {
        let (shown, fitting) = (one_line(name, MAX_NAME), host_name(&format!("{name} ")));
        fail!(
            NameInvalid,
            "\"{shown}\" cannot name a skill. Use up to 64 lower-case letters, digits and hyphens, such as {fitting}.",
            "“{shown}”不能用作技能名称。请使用最多 64 个小写字母、数字和连字符，例如 {fitting}。"
        );
    }
    base::text::name::check(name)?;
    let folder = dir.join(name);
    if old.is_none_or(|old| old.root() != folder) && holds_any(&folder) {
        return Err(Skills.taken(name));
    }
    Ok(Place { main: folder.join(FILE), has_folder: true })
}

pub fn holds_any(folder: &Path) -> bool {
    folder.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}
