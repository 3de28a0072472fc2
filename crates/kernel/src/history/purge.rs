//! Deleting for good: the bin's entry, every earlier version in the journal, and the copies of their files.

use crate::items::bin::BinEntry;
use crate::prelude::*;
use crate::store::blobs;
use crate::store::journal::{self, Changes};

/// The entries' `ids`, or `all`.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct BinPurge {
    ids: Option<Vec<String>>,
    all: Option<bool>,
}

pub(super) fn purge(call: &Call, args: BinPurge) -> Result<Receipt> {
    if call.caller.actor == Actor::Model {
        fail!(
            BinUserOnly,
            "Only the user can delete for good, in the Tools panel.",
            "只有用户才能在“工具”面板中彻底删除。"
        );
    }
    let (receipt, purged) = call.commit(|tx| {
        let ids = match args {
            BinPurge { ids: Some(ids), all: None | Some(false) } => ids,
            BinPurge { ids: None, all: Some(true) } => tx.keys::<BinEntry>()?,
            _ => fail!(ArgsInvalid, "Give either ids or all: true.", "请提供 ids 或 all: true（二选一）。"),
        };
        erase(tx, BTreeSet::from_iter(ids))
    })?;
    // Copies go only once the records that needed them are durably gone.
    call.commit(|tx| {
        blobs::sweep(tx)?;
        KindId::all().try_for_each(|kind| {
            let names = purged.iter().filter(|(of, _)| of == kind.key).map(|(_, name)| name.as_str());
            kind.handler().tidy_up(tx, &names.collect::<Vec<_>>())
        })
    })?;
    journal::flush(call.room)?;
    Ok(receipt)
}

/// Applies the retention setting. No timer does: a new conversation or a look at the bin is occasion enough.
pub fn expire(call: &Call) -> Result<()> {
    let ids = call.read(expired)?;
    if !ids.is_empty() {
        call.run_as(&Caller::new(Actor::Shim), purge, BinPurge { ids: Some(ids), all: None })?;
    }
    Ok(())
}

fn expired(view: &View) -> Result<Vec<String>> {
    let Some(days) = view.settings()?.bin_retention_days else { return Ok(Vec::new()) };
    let entries = view.all::<BinEntry>()?.into_iter();
    Ok(entries.filter(|(_, entry)| entry.is_expired(days)).map(|(id, _)| id).collect())
}

/// Returns the kind and the name of each, too.
fn erase(tx: &mut Tx, ids: BTreeSet<String>) -> Result<(Receipt, Vec<(String, String)>)> {
    let (mut trails, mut purged) = (Vec::new(), Vec::new());
    for id in ids {
        let entry = tx.get::<BinEntry>(&id)?.ok_or_else(|| super::restore::missing(&id))?;
        tx.delete::<BinEntry>(&id)?;
        purged.push((entry.kind.clone(), entry.name.clone()));
        trails.push(Trail::new(id, entry));
    }
    for (id, at, json) in journal::with_copies(tx)? {
        let changes = serde_json::from_str(&json)?;
        if trails.iter_mut().map(|trail| trail.follow(at, &changes)).filter(|found| *found).count() > 0 {
            journal::drop_copies(tx, id)?;
        }
    }
    let count = trails.len();
    Ok((tx.receipt(text!("Deleted {count} from the recycle bin for good", "已从回收站彻底删除 {count} 项")), purged))
}

/// Where a purged thing has been, gathered while walking the journal backwards.
struct Trail {
    bin_id: String,
    deleted_at: i64,
    records: BTreeSet<(String, String)>,
    /// Files and folders.
    paths: BTreeSet<String>,
}

impl Trail {
    fn new(bin_id: String, entry: BinEntry) -> Self {
        Self {
            bin_id,
            deleted_at: entry.deleted_at,
            records: entry.records.into_iter().map(|(kind, key, _)| (kind, key)).collect(),
            paths: entry.files.into_iter().map(|(path, _)| path).chain(entry.roots).collect(),
        }
    }

    fn covers(&self, path: &str) -> bool {
        self.paths.contains(path) || path.match_indices('/').any(|(end, _)| self.paths.contains(&path[..end]))
    }

    /// Whether a change holds a copy of the thing. If the change renamed it, the trail goes on under the old name.
    fn follow(&mut self, at: i64, changes: &Changes) -> bool {
        let mut in_bin = changes.records.iter().filter(|change| change.kind == BinEntry::KIND);
        if let Some(change) = in_bin.find(|change| change.key == self.bin_id) {
            // An entry's paths change when the owner of a deleted item is renamed.
            let earlier = change.before.as_ref().and_then(|value| BinEntry::deserialize(value).ok());
            self.paths.extend(earlier.into_iter().flat_map(|entry| entry.roots));
            return true;
        }
        // Later changes to the same name concern whatever took its place.
        if at > self.deleted_at {
            return false;
        }
        let is_ours = |kind: &str, key: &str| self.records.contains(&(kind.to_owned(), key.to_owned()));
        let records: Vec<_> = changes.records.iter().filter(|change| is_ours(&change.kind, &change.key)).collect();
        let files: Vec<_> = changes.files.iter().filter(|change| self.covers(&change.path)).collect();
        for created in records.iter().filter(|change| change.before.is_none()) {
            let removed = changes.records.iter().filter(|other| other.kind == created.kind && other.after.is_none());
            self.records.extend(removed.map(|other| (other.kind.clone(), other.key.clone())));
        }
        for created in files.iter().filter(|change| change.before.is_none()) {
            let removed = changes.files.iter().filter(|other| other.after.is_none());
            // A file that was edited as it moved could have been any of those that went.
            let is_unedited = removed.clone().any(|other| other.before == created.after);
            let sources = removed.filter(|other| !is_unedited || other.before == created.after);
            self.paths.extend(sources.map(|other| other.path.clone()));
        }
        !records.is_empty() || !files.is_empty()
    }
}
