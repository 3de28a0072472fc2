//! Deleting for good. It reaches archived conversations and their subagents, and nothing else.

use super::archive::{ArchiveTurn, Archived, SessionBatch, SessionFailure, SessionIds};
use super::index::{self, Entry, Patience};
use super::{host, import, now, upkeep};
use crate::prelude::*;

pub fn delete(call: &Call, SessionIds { ids }: SessionIds) -> Result<SessionBatch> {
    let turn = call.room.shared::<ArchiveTurn>();
    let _turn = turn.0.lock();
    index::refresh(call, Patience::Scan)?;
    index::require_logs(call.room)?;
    let deletable = deletable(call)?;
    let entries = ids.iter().map(|id| index::entry(call.room, id)).collect::<Result<Vec<_>>>()?;
    if let Some(Entry { title, .. }) = entries.iter().find(|entry| !deletable.contains(&entry.id)) {
        fail!(
            SessionNotArchived,
            "\"{title}\" is not archived, so nothing was deleted. Archive it first.",
            "“{title}”尚未归档，因此没有删除任何内容。请先归档。"
        );
    }
    let batch = purge(call, entries)?;
    let (done, deferred) = (batch.done.len(), batch.deferred.len());
    if deferred == 0 {
        return batch.conclude(deleted(done));
    }
    upkeep::ask_for(&call.room.home)?;
    call.commit(|tx| {
        batch.deferred.iter().try_for_each(|id| {
            let at = tx.get::<Archived>(id)?.map_or_else(now, |record| record.at);
            tx.put(id, &Archived { at, is_deferred: true })
        })
    })?;
    batch.conclude(text!(
        "Conversations deleted: {done}. Still open in DSH, and deleted when it next starts: {deferred}",
        "已删除 {done} 个对话。另有 {deferred} 个仍被 DSH 占用，将在它下次启动时删除"
    ))
}

/// What is archived both for this host and on disk, where a second host on the same home may have restored it.
pub fn deletable(call: &Call) -> Result<HashSet<String>> {
    let mut archived = host::live_registry(call, None)?.unwrap_or_default().archived;
    if let Some(stored) = host::stored_registry(&call.room.home)? {
        archived.retain(|id| stored.archived.contains(id));
    }
    Ok(archived)
}

/// Removes each conversation with its subagents, and all that we hold of them. The index must be complete.
pub fn purge(call: &Call, entries: Vec<Entry>) -> Result<SessionBatch> {
    let (mut batch, mut removed, total) = (SessionBatch::default(), Vec::new(), entries.len());
    for (done, entry) in entries.into_iter().enumerate() {
        if call.progress(done, total, Text::default()).is_err() {
            break;
        }
        let id = entry.id.clone();
        match remove_family(call, entry, &mut removed) {
            Ok(true) => batch.done.push(id),
            Ok(false) => batch.deferred.push(id),
            Err(error) => batch.failed.push(SessionFailure { id, error }),
        }
    }
    if removed.is_empty() {
        return Ok(batch);
    }
    index::erase(call.room, &removed)?;
    call.commit(|tx| {
        let ids: HashSet<&str> = removed.iter().map(|entry| entry.id.as_str()).collect();
        for id in &ids {
            tx.delete::<Archived>(id)?;
            crate::context::conversation::erase(tx, id)?;
        }
        import::forget(tx, &ids)?;
        Ok(tx.receipt(deleted(batch.done.len())))
    })?;
    Ok(batch)
}

/// Subagents go first, so that an interruption leaves none without a parent. `false` if the host holds any open.
fn remove_family(call: &Call, entry: Entry, removed: &mut Vec<Entry>) -> Result<bool> {
    let id = entry.id.clone();
    let mut family = index::descendants(call.room, &id)?;
    family.insert(0, entry);
    let ids: Vec<_> = family.iter().map(|member| &member.id).collect();
    if !host::live_registry(call, Some(&[&id]))?.is_some_and(|registry| registry.archived.contains(&id)) {
        fail!(SessionNotArchived, "It was restored meanwhile.", "它在此期间已被恢复。");
    }
    if call.ask(host::IsAnyOpen { ids: ids.iter().map(|id| id.to_string()).collect() })? {
        return Ok(false);
    }
    for member in family.into_iter().rev() {
        if !host::remove(call, &member.id, &member.dir)? {
            return Ok(false);
        }
        removed.push(member);
    }
    Ok(true)
}

fn deleted(count: usize) -> Text {
    text!("Conversations deleted for good: {count}", "已永久删除 {count} 个对话")
}
