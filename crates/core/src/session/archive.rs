//! Archiving and restoring. The host knows what is archived; we add since when.

use super::index::{self, Patience};
use super::{SessionFilter, host, now};
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Archived {
    pub at: i64,
    /// The user deleted it while the host held it open.
    #[serde(default)]
    pub is_deferred: bool,
}

impl Record for Archived {
    const KIND: &str = "session-archived";
}

/// Held from looking at the archive until acting on it, so that nothing is restored and deleted at once.
#[derive(Default)]
pub struct ArchiveTurn(pub Mutex<()>);

/// Sets the date from which a conversation's retention counts, unless it has one.
pub fn note_archived(tx: &mut Tx, id: &str, at: i64) -> Result<()> {
    match tx.get::<Archived>(id)? {
        Some(_) => Ok(()),
        None => tx.put(id, &Archived { at, is_deferred: false }),
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SessionIds {
    #[ts(as = "Vec<String>")]
    pub ids: BTreeSet<String>,
}

#[derive(Default, Serialize, TS)]
pub struct SessionBatch {
    pub summary: Text,
    pub done: Vec<String>,
    /// Held open by the host. They are deleted when it lets go of them, at the latest at its next start.
    pub deferred: Vec<String>,
    pub failed: Vec<SessionFailure>,
}

#[derive(Serialize, TS)]
pub struct SessionFailure {
    pub id: String,
    pub error: Error,
}

impl SessionBatch {
    /// A batch in which nothing worked is an error, and one in which something failed says so.
    pub fn conclude(mut self, summary: Text) -> Result<Self> {
        self.summary = match self.failed.first() {
            None => summary,
            Some(first) if self.done.is_empty() && self.deferred.is_empty() => return Err(first.error.clone()),
            Some(first) => {
                let (count, cause) = (self.failed.len(), &first.error);
                text!("{summary}. Failed: {count} ({cause})", "{summary}。失败 {count} 个（{cause}）")
            }
        };
        Ok(self)
    }
}

pub fn archive(call: &Call, SessionIds { ids }: SessionIds) -> Result<SessionBatch> {
    let turn = call.room.shared::<ArchiveTurn>();
    let _turn = turn.0.lock();
    let before = host::registry(call, None)?.archived;
    let batch = set_each(call, ids, true);
    let count = batch.done.len();
    let summary = text!("Conversations archived: {count}", "已归档 {count} 个对话");
    call.commit(|tx| {
        for id in batch.done.iter().filter(|id| !before.contains(*id)) {
            tx.put(id, &Archived { at: now(), is_deferred: false })?;
        }
        Ok(tx.receipt(summary.clone()))
    })?;
    batch.conclude(summary)
}

pub fn restore(call: &Call, SessionIds { ids }: SessionIds) -> Result<SessionBatch> {
    let turn = call.room.shared::<ArchiveTurn>();
    let _turn = turn.0.lock();
    let archived = host::registry(call, None)?.archived;
    for id in ids.iter().filter(|id| !archived.contains(*id)) {
        index::refresh(call, Patience::Wait)?;
        index::entry(call.room, id)?;
    }
    let batch = set_each(call, ids, false);
    let count = batch.done.len();
    let summary = text!("Conversations restored: {count}", "已恢复 {count} 个对话");
    call.commit(|tx| {
        batch.done.iter().try_for_each(|id| tx.delete::<Archived>(id))?;
        Ok(tx.receipt(summary.clone()))
    })?;
    batch.conclude(summary)
}

fn set_each(call: &Call, ids: BTreeSet<String>, is_archived: bool) -> SessionBatch {
    let (mut batch, total) = (SessionBatch::default(), ids.len());
    for (done, id) in ids.into_iter().enumerate() {
        if call.progress(done, total, Text::default()).is_err() {
            break;
        }
        match call.ask(host::SetArchived { id: id.clone(), is_archived }) {
            Ok(()) => batch.done.push(id),
            Err(error) => batch.failed.push(SessionFailure { id, error }),
        }
    }
    batch
}

/// Brings our dates in line with the host's archive, which the user also changes in the host's own pages.
pub fn follow_host(call: &Call, archived: &HashSet<String>) -> Result<()> {
    let dated: HashSet<String> = call.read(|view| view.keys::<Archived>())?.into_iter().collect();
    if dated == *archived {
        return Ok(());
    }
    call.commit(|tx| {
        archived.difference(&dated).try_for_each(|id| note_archived(tx, id, now()))?;
        dated.difference(archived).try_for_each(|id| tx.delete::<Archived>(id))
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SessionRegister {
    project: String,
}

pub fn register(call: &Call, SessionRegister { project }: SessionRegister) -> Result<Receipt> {
    let path = SessionFilter { project: Some(project), ..SessionFilter::default() }.project(&call.room.home);
    let path = super::import::existing_folder(path.unwrap_or_default().as_ref())?;
    index::refresh(call, Patience::Wait)?;
    let mut entries = index::entries(call.room)?;
    entries.retain(|entry| entry.parent.is_none() && entry.project.as_deref() == path.to_str());
    // The host puts each one on top, so the latest goes last.
    let ids = entries.into_iter().rev().map(|entry| entry.id).collect();
    call.ask(host::AttachSessions { workspace: path.clone(), ids })?;
    let path = path.display();
    Ok(Receipt { summary: text!("Added {path} as a workspace", "已将 {path} 添加为工作区"), layer: None })
}
