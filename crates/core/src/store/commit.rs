//! The one function through which every change is made.

use rusqlite::TransactionBehavior;

use super::intent::{self, Intent};
use super::{FileState, blobs, journal};
use crate::home::Home;
use crate::prelude::*;
use crate::{Caller, Toolroom, fault};

impl Toolroom {
    /// Runs `work` under the write lock of the whole home, then makes all of its change durable, or none of it.
    pub fn commit<T>(&self, op: &Op, caller: &Caller, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let (home, store) = (&self.home, self.store()?);
        if store.is_newer {
            return Err(crate::host::health::newer_store());
        }
        let mut connection = store.writer.lock();
        let sql = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        intent::recover(home, &sql)?;

        let mut tx = Tx::new(View { room: self, caller, sql: &sql, is_rehearsal: false });
        let value = work(&mut tx)?;
        crate::scope::lock::check(&tx, op)?;
        let changed = tx.changed_records().next().is_some() || tx.changed_files().next().is_some();
        if changed {
            journal::append(&tx, op)?;
            sql.execute("UPDATE revision SET number = number + 1", [])?;
        }
        fault::point("commit.gathered");

        let intent = announce_files(&tx)?;
        fault::point("commit.announced");
        let outcome = intent.as_ref().map_or(Ok(()), |intent| replace_files(home, intent)).and_then(|()| {
            fault::point("commit.replaced");
            Ok(sql.execute_batch("COMMIT")?)
        });
        fault::point("commit.committed");
        // If tidying up fails too, the intent stays for the next writer to settle.
        let _ = intent.map(|intent| if outcome.is_ok() { intent.discard() } else { intent.roll_back(home) });
        outcome?;

        store.spare.note_change();
        if changed {
            // Every host on this home watches this file, and refreshes its pages and conversations.
            let _ = std::fs::write(home.data.join("changed"), uuid::Uuid::new_v4().to_string());
        }
        Ok(value)
    }

    /// Runs `work` as [`Toolroom::commit`] would, then drops its change: a preview made by the real code.
    pub fn rehearse<T>(&self, op: &Op, caller: &Caller, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let mut connection = self.store()?.writer.lock();
        let sql = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut tx = Tx::new(View { room: self, caller, sql: &sql, is_rehearsal: true });
        let value = work(&mut tx)?;
        crate::scope::lock::check(&tx, op)?;
        Ok(value)
    }
}

/// Keeps a copy of every file involved, then records the intent. No copy, no write.
fn announce_files(tx: &Tx) -> Result<Option<Intent>> {
    let mut changes: Vec<_> = tx.changed_files().cloned().collect();
    // What moves leaves before it arrives. A rename that changes only case needs that where case is ignored, and a
    // patch row that a killed writer left in two files would stop the host from booting.
    let size = |state: &Option<FileState>| state.as_ref().map(|state| tx.contents[&state.hash].len());
    changes.sort_by_key(|change| (change.after.is_some(), size(&change.after) > size(&change.before)));
    if changes.is_empty() {
        return Ok(None);
    }
    for state in changes.iter().flat_map(|change| change.before.iter().chain(&change.after)) {
        blobs::put(&tx.room.home, &tx.contents[&state.hash])?;
    }
    Intent::record(&tx.room.home, tx.sql, changes).map(Some)
}

fn replace_files(home: &Home, intent: &Intent) -> Result<()> {
    for change in &intent.changes {
        let path = home.locate(&change.path);
        if !intent::holds(&path, change.before.as_ref())? {
            let path = path.display();
            fail!(
                "file.changed",
                "{path} was edited just now by something else. Nothing was saved; try again.",
                "{path} 刚被其他程序修改。未保存任何内容，请重试。"
            );
        }
        intent::set_file(home, &path, change.after.as_ref())?;
        fault::point("commit.file");
    }
    Ok(())
}
