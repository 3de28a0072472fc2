//! The last scan of each folder, and when it must be made again. There is no watcher.

use std::time::{Instant, SystemTime};

use kernel::store::{Revision, Stamp, stamp};

use super::scan::{self, Known, Listing};
use super::source::{LIBRARY, Source};
use crate::prelude::*;

/// Checking every file of a folder this small is too quick to be worth avoiding.
const SMALL: usize = 1000;
/// How long a larger folder's files are trusted not to have been edited in place.
const TRUST: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Look {
    /// Takes the last scan if there is one.
    Remembered,
    /// Notices an added or removed skill at once, and in a large folder an edited one within [`TRUST`].
    Quick,
    /// Checks every file.
    Thorough,
}

struct Kept {
    listing: Arc<Listing>,
    known: Known,
    root: Option<Stamp>,
    at: Instant,
    /// Of the store, whose changes include those to the library's files.
    revision: Option<Revision>,
}

type Slot = Arc<Mutex<Option<Kept>>>;

#[derive(Default)]
struct Scans(Mutex<HashMap<(PathBuf, bool), Slot>>);

/// A folder's skills, and whether they differ from the last look. One operation looks at a folder once.
pub fn look_at(view: &View, source: &Source, root: &Path, look: Look) -> Result<(Arc<Listing>, bool)> {
    let key = format!("{} {}", source.is_native, root.display());
    let seen = view.once("", &key, || Ok(Mutex::new(None::<(Look, Arc<Listing>)>)))?;
    let mut seen = seen.lock();
    if let Some((_, listing)) = seen.as_ref().filter(|(depth, _)| *depth >= look) {
        return Ok((listing.clone(), false));
    }
    look_again(view, source, root, look).inspect(|(listing, _)| *seen = Some((look, listing.clone())))
}

fn look_again(view: &View, source: &Source, root: &Path, look: Look) -> Result<(Arc<Listing>, bool)> {
    let slot = view.room.shared::<Scans>().0.lock().entry((root.to_owned(), source.is_native)).or_default().clone();
    let mut slot = slot.lock();
    if let Some(kept) = slot.as_ref().filter(|_| look == Look::Remembered) {
        return Ok((kept.listing.clone(), false));
    }
    let revision = (source.key == LIBRARY).then(|| view.revision()).transpose()?;
    let stamp = std::fs::metadata(root).ok().and_then(|metadata| stamp(&metadata, SystemTime::now()));
    let still_holds = |kept: &&Kept| {
        let is_untouched = stamp.is_some() && kept.root == stamp && kept.revision == revision;
        look == Look::Quick && is_untouched && kept.listing.skills.len() > SMALL && kept.at.elapsed() < TRUST
    };
    if let Some(kept) = slot.as_ref().filter(still_holds) {
        return Ok((kept.listing.clone(), false));
    }

    let at = Instant::now();
    let Some((listing, known)) = scan::scan(source, root, slot.as_ref().map(|kept| (&*kept.listing, &kept.known)))
    else {
        let kept = slot.as_mut().expect("only a later scan finds nothing new");
        (kept.root, kept.at, kept.revision) = (stamp, at, revision);
        return Ok((kept.listing.clone(), false));
    };
    // `Arc` compares by value here, so the files that were not read again are passed over first.
    let is_same = |old: &Listing| {
        let mut pairs = old.skills.iter().zip(&listing.skills);
        old.skills.len() == listing.skills.len() && pairs.all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    };
    let has_changed = slot.as_ref().is_some_and(|kept| !is_same(&kept.listing));
    let listing = Arc::new(listing);
    *slot = Some(Kept { listing: listing.clone(), known, root: stamp, at, revision });
    if has_changed {
        kernel::audience::touch(view.room);
    }
    Ok((listing, has_changed))
}
