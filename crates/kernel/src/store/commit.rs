//! The one function through which every change is made.

use base::fault;
use rusqlite::TransactionBehavior;

use super::database::{self, WRITE_WAIT};
use super::intent::{self, Intent};
use super::opened::Store;
use super::{FileState, blobs, journal};
use crate::prelude::*;

/// How long bookkeeping that holds up a conversation waits for the write lock.
const BRIEF_WAIT: Duration = Duration::from_millis(250);

const COPIES_PER_THREAD: usize = 8;

/// What a change is, as far as the store cares.
pub struct Deed {
    /// The operation, for the journal.
    pub name: &'static str,
    pub can_be_undone: bool,
    /// A conversation waits for it, so it gives up on a write lock that is not free.
    pub is_impatient: bool,
}

impl Toolroom {
    /// Runs `work` under the write lock of the whole home, then makes all of its change durable, or none of it.
    pub(crate) fn commit<T>(&self, deed: &Deed, caller: &Caller, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let (store, patience) = (self.store()?, if deed.is_impatient { BRIEF_WAIT } else { WRITE_WAIT });
        self.save_unsaved(&store, patience)?;
        self.write(&store, caller, patience, |tx| {
            let value = work(tx)?;
            if tx.is_changed() {
                journal::append(tx, deed)?;
            }
            Ok(value)
        })
    }

    /// Runs `work` as [`Toolroom::commit`] would, then drops its change: a preview made by the real code.
    pub fn rehearse<T>(&self, caller: &Caller, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let store = self.store()?;
        let mut connection = store.writer.lock();
        connection.busy_timeout(WRITE_WAIT)?;
        let sql = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        work(&mut Tx::new(View::new(self, caller, &store, &sql), true))
    }

    /// Saves the records that are only held in memory, if that can be done now. They hold either way.
    pub fn try_saving(&self) -> bool {
        self.store().and_then(|store| self.save_unsaved(&store, BRIEF_WAIT)).is_ok()
    }

    /// In a change of their own, so that undoing the next one leaves them alone.
    fn save_unsaved(&self, store: &Store, patience: Duration) -> Result<()> {
        let due = self.unsaved().due();
        if !due.is_empty() {
            self.write(store, &Caller::new(Actor::Shim), patience, |tx| {
                due.iter().try_for_each(|((kind, key), value)| tx.insert_missing(kind, key, value))
            })?;
            self.unsaved().note_saved(&due);
        }
        Ok(())
    }

    fn write<T>(
        &self,
        store: &Store,
        caller: &Caller,
        patience: Duration,
        work: impl FnOnce(&mut Tx) -> Result<T>,
    ) -> Result<T> {
        let home = &self.home;
        store.refusal.clone().map_or(Ok(()), Err)?;
        let queued =
            if patience < WRITE_WAIT { store.writer.try_lock_for(patience) } else { Some(store.writer.lock()) };
        let mut connection = queued.ok_or_else(base::error::busy)?;
        let attempt = || {
            let connection = &mut *connection;
            connection.busy_timeout(patience)?;
            let sql = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if database::is_newer(&sql)? {
                return Err(database::newer());
            }
            intent::recover(home, &sql)?;
            let mut tx = Tx::new(View::new(self, caller, store, &sql), false);
            let value = work(&mut tx)?;
            if tx.is_changed() {
                sql.execute("UPDATE revision SET number = number + 1", [])?;
            }
            let revision = database::revision(&sql)?;
            fault::point("commit.gathered");

            let intent = announce_files(&tx)?;
            fault::point("commit.announced");
            let outcome = intent.as_ref().map_or(Ok(()), |intent| replace_files(home, intent)).and_then(|()| {
                fault::point("commit.replaced");
                store.finish(&sql)
            });
            fault::point("commit.committed");
            // If tidying up fails too, the intent stays for the next writer to settle.
            let _ = intent.map(|intent| if outcome.is_ok() { intent.discard() } else { intent.roll_back(home) });
            outcome?;
            self.publish(store, &tx, revision);
            Ok(value)
        };
        attempt().inspect_err(|failure| store.note_failure(failure))
    }

    fn publish(&self, store: &Store, tx: &Tx, revision: i64) {
        let Some(spare) = &store.spare else { return };
        if !tx.is_changed() {
            return spare.refresh_soon();
        }
        let written = tx.changed_records().map(|it| (it.kind.clone(), it.key.clone(), it.after.clone()));
        spare.note(revision, &written.collect());
        self.note_commit();
        database::announce(&self.home);
    }
}

/// Keeps a copy of every file involved, then records the intent. No copy, no write.
fn announce_files(tx: &Tx) -> Result<Option<Intent>> {
    let mut changes: Vec<_> = tx.changed_files().cloned().collect();
    // What moves leaves before it arrives. A rename that changes only case needs that where case is ignored, and a
    // patch row that a killed writer left in two files would stop the host from booting.
    let size = |state: &Option<FileState>| state.as_ref().map(|state| tx.staged.contents[&state.hash].len());
    changes.sort_by_key(|change| (change.after.is_some(), size(&change.after) > size(&change.before)));
    if changes.is_empty() {
        return Ok(None);
    }
    let hashes: BTreeSet<_> =
        changes.iter().flat_map(|it| it.before.iter().chain(&it.after)).map(|it| &it.hash).collect();
    let (home, contents) = (&tx.room.home, Vec::from_iter(hashes.into_iter().map(|hash| &tx.staged.contents[hash])));
    base::threads::map(&contents, COPIES_PER_THREAD, |bytes| blobs::put(home, bytes))
        .into_iter()
        .try_for_each(|put| put.map(drop))?;
    Intent::record(&tx.room.home, tx.sql, changes).map(Some)
}

fn replace_files(home: &Home, intent: &Intent) -> Result<()> {
    for change in &intent.changes {
        let path = home.locate(&change.path);
        if !intent::holds(&path, change.before.as_ref())? {
            let path = path.display();
            fail!(
                FileChanged,
                "{path} was edited just now by something else. Nothing was saved; try again.",
                "{path} 刚被其他程序修改。未保存任何内容，请重试。"
            );
        }
        intent::set_file(home, &path, change.after.as_ref())?;
        fault::point("commit.file");
    }
    Ok(())
}
