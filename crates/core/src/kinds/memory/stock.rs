//! The memories of the scenes in effect, as a turn needs them: without a look at each of thousands of learned notes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Instant, SystemTime};

use base::search::rank::{Index, NOTES};
use kernel::room::Recent;
use kernel::store::{Stamp, stamp};

use super::Memories;
use super::files::{self, Memory};
use crate::prelude::*;

/// Up to this many learned notes in a scene are looked at every time.
const FEW: usize = 200;
/// A note that is edited in place leaves its folder's time alone. It is read again before it is sent, but searches go
/// by its old words for this long.
const TRUSTED_FOR: Duration = Duration::from_secs(300);

/// Each list is in the order in which it is sent.
#[derive(Default)]
pub struct Stock {
    pub written: Vec<Arc<Memory>>,
    pub learned: Vec<Arc<Memory>>,
    /// By the id that each concerns, if it concerns one.
    pub problems: Vec<(Option<String>, Error)>,
}

struct Listed {
    at: Instant,
    folders: Vec<(PathBuf, Stamp)>,
    written: Vec<(String, kernel::items::Place)>,
    learned: Vec<Arc<Memory>>,
}

#[derive(Default)]
struct Listings(Mutex<HashMap<String, Arc<Listed>>>);

fn stamp_of(folder: &Path, now: SystemTime) -> Option<Stamp> {
    stamp(&folder.metadata().ok()?, now)
}

impl Stock {
    pub fn of(view: &View, resolver: &Resolver) -> Result<Self> {
        let mut stock = Self::default();
        resolver.scenes_in_effect().try_for_each(|scene| stock.add(view, scene)).map(|()| stock)
    }

    fn add(&mut self, view: &View, scene: &str) -> Result<()> {
        let (listings, now) = (view.room.shared::<Listings>(), SystemTime::now());
        let is_on_disk = view.changes_under(&Memories.dir(&view.room.home).join(scene)).is_empty();
        let holds = |listed: &Arc<Listed>| {
            is_on_disk
                && listed.at.elapsed() < TRUSTED_FOR
                && listed.folders.iter().all(|(path, was)| stamp_of(path, now) == Some(*was))
        };
        let listed = listings.0.lock().get(scene).cloned();
        if let Some(listed) = listed.filter(holds) {
            self.learned.extend(listed.learned.iter().cloned());
            self.read(view, listed.written.clone());
            return Ok(());
        }
        let (scan, earlier) = (files::scan(view, scene)?, self.learned.len());
        self.problems.extend(scan.problems.into_iter().map(|problem| (None, problem)));
        self.read(view, scan.found.clone());
        let learned = &self.learned[earlier..];
        let folders: Option<_> =
            scan.folders.into_iter().map(|path| Some((path.clone(), stamp_of(&path, now)?))).collect();
        match folders.filter(|_| is_on_disk && learned.len() > FEW) {
            Some(folders) => {
                let ids: HashSet<_> = learned.iter().map(|note| &note.id).collect();
                let written = scan.found.into_iter().filter(|(id, _)| !ids.contains(id)).collect();
                let listed = Listed { at: Instant::now(), folders, written, learned: learned.to_vec() };
                listings.0.lock().insert(scene.to_owned(), Arc::new(listed))
            }
            None => listings.0.lock().remove(scene),
        };
        Ok(())
    }

    fn read(&mut self, view: &View, found: Vec<(String, kernel::items::Place)>) {
        let read = |found: (String, _)| {
            let id = found.0.clone();
            files::read(view, found).map_err(|failure| self.problems.push((Some(id), failure))).ok().flatten()
        };
        let mut memories: Vec<_> = found.into_iter().filter_map(read).collect();
        memories.sort_by_cached_key(Memory::order);
        for memory in memories {
            if memory.is_learned() { &mut self.learned } else { &mut self.written }.push(Arc::new(memory));
        }
    }

    /// Whatever their switches say.
    pub fn searchable(&self, room: &Toolroom) -> Arc<Searchable> {
        // A file that has changed is parsed anew, and the kept index holds on to the old text, so no address recurs.
        let mut hasher = DefaultHasher::new();
        self.written.iter().chain(&self.learned).for_each(|memory| Arc::as_ptr(&memory.document).hash(&mut hasher));
        let make = || Searchable::of(self.written.iter().chain(&self.learned).cloned().collect());
        room.shared::<Recent<Searchable>>().get(hasher.finish(), make)
    }
}

pub struct Searchable {
    pub memories: Vec<Arc<Memory>>,
    pub index: Index,
}

impl Searchable {
    pub fn of(memories: Vec<Arc<Memory>>) -> Self {
        let extras: Vec<_> =
            memories.iter().map(|it| (it.tags().join(" "), it.document.prose("description"))).collect();
        let documents =
            memories.iter().zip(&extras).map(|(it, (tags, about))| [it.name(), tags, &it.document.body, about]);
        Self { index: Index::of(&documents.collect::<Vec<_>>(), &NOTES), memories }
    }
}
