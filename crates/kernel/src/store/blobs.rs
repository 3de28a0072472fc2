//! Copies of file contents, named by their hash. Recovery, undo and the recycle bin refer to them.

use base::text::digest;

use super::journal;
use crate::prelude::*;

/// What the copies that only undo needs may take together, in bytes. Older changes then cannot be undone.
pub struct UndoRoom(pub Mutex<usize>);

impl Default for UndoRoom {
    fn default() -> Self {
        Self(Mutex::new(256 << 20))
    }
}

const HASH_LENGTH: usize = 64;

pub fn dir(home: &Home) -> PathBuf {
    home.data.join("blobs")
}

pub fn put(home: &Home, bytes: &[u8]) -> Result<String> {
    let hash = digest(bytes);
    let path = dir(home).join(&hash);
    if get(home, &hash).is_err() {
        disk::replace(&path, bytes, false)?;
    }
    Ok(hash)
}

pub fn get(home: &Home, hash: &str) -> Result<Vec<u8>> {
    match disk::read(&dir(home).join(hash))?.map(|bytes| super::secrets::unseal(home, bytes)).transpose()? {
        Some(bytes) if digest(&bytes) == hash => Ok(bytes),
        _ => {
            fail!(StoreCopyLost, "The saved copy {hash} is missing or damaged.", "保存的副本 {hash} 已丢失或损坏。")
        }
    }
}

/// Bytes that this process may still add before it sweeps. It starts at none, as a process may be short-lived.
#[derive(Default)]
struct Allowance(Mutex<usize>);

pub(super) fn sweep_when_due(tx: &Tx) -> Result<()> {
    if tx.changed_files().next().is_none() {
        return Ok(());
    }
    let sweep_after = *tx.room.shared::<UndoRoom>().0.lock() / 8;
    // A change counts as at least a 64th of that, so many small ones lead to a sweep as well.
    let added = tx.staged.contents.values().map(Vec::len).sum::<usize>().max(sweep_after / 64);
    let allowance = tx.room.shared::<Allowance>();
    let mut left = allowance.0.lock();
    let remaining = left.checked_sub(added);
    *left = remaining.unwrap_or(sweep_after);
    if remaining.is_none() {
        // A copy that cannot be removed now is no reason to refuse the change.
        sweep(tx).unwrap_or_else(|failure| tx.room.report(failure));
    }
    Ok(())
}

/// Deletes every copy whose hash no record, no journal entry and no part of this change holds.
pub fn sweep(tx: &Tx) -> Result<()> {
    let mut unused: HashMap<_, _> = disk::entries(&dir(&tx.room.home))?.into_iter().collect();
    let mut records = tx.sql.prepare("SELECT value FROM records")?;
    for value in records.query_map([], |row| row.get::<_, String>(0))? {
        hashes_in(&value?).for_each(|hash| drop(unused.remove(hash)));
    }
    // This change may yet fail, and then the records that it replaces hold again.
    let own =
        serde_json::to_string(&(tx.changed_records().collect::<Vec<_>>(), tx.changed_files().collect::<Vec<_>>()))?;
    hashes_in(&own).for_each(|hash| drop(unused.remove(hash)));
    let (mut held, most) = (0, *tx.room.shared::<UndoRoom>().0.lock() as u64);
    for (id, _, changes) in journal::with_copies(tx)? {
        let needed: BTreeSet<_> = hashes_in(&changes).filter(|hash| unused.contains_key(*hash)).collect();
        held +=
            needed.iter().filter_map(|hash| unused[*hash].metadata().ok()).map(|metadata| metadata.len()).sum::<u64>();
        if held <= most {
            needed.into_iter().for_each(|hash| drop(unused.remove(hash)));
        } else if !needed.is_empty() {
            journal::drop_copies(tx, id)?;
        }
    }
    unused.values().try_for_each(|path| disk::remove(path))
}

fn hashes_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_hexdigit()).filter(|word| word.len() == HASH_LENGTH)
}
