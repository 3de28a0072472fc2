//! Commits a change to the patch files, waits until the running host has loaded it, and takes it back if it has not.

use kernel::history::{self, UndoArgs};

use super::rows::{Patch, clashes, compose, overrides, server_fault};
use super::{Level, Row, edit};
use crate::kinds::mcp::running::ConfirmPatch;
use crate::prelude::*;

/// The host misses a write that follows another closely, so they take turns.
#[derive(Default)]
struct Turn(Mutex<()>);

/// What the host's entry with this id must come to look like. Absent fields may be anything.
#[derive(Serialize, TS)]
pub struct Expectation {
    id: String,
    exists: Option<bool>,
    disabled: Option<bool>,
    config: Option<Value>,
}

#[derive(PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PatchFault {
    /// The host did not load the change.
    Timeout,
    /// It could not start a row.
    Rejected,
}

/// The two files at one moment.
struct Files {
    rows: Vec<Row>,
    entries: Vec<Value>,
}

impl Files {
    fn staged(tx: &Tx) -> Result<Self> {
        let (profile, home) = (Patch::staged(tx, Level::Profile)?, Patch::staged(tx, Level::Home)?);
        Ok(Self { rows: compose([&profile, &home]), entries: [profile.entries, home.entries].concat() })
    }

    fn row(&self, id: &str) -> Option<&Row> {
        self.rows.iter().rfind(|row| row.id == id)
    }

    /// What the overrides say about a row that comes from a bundle.
    fn switch(&self, id: &str) -> Option<bool> {
        self.entries.iter().rev().filter(|entry| overrides(entry, id)).find_map(|entry| entry["disabled"].as_bool())
    }
}

/// As `call.commit`, for work that may edit the patch files. The work must give a receipt.
pub fn commit<T>(call: &Call, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
    let turn = call.room.shared::<Turn>();
    let _turn = turn.0.lock();
    let (value, expected, entry) = call.commit(|tx| {
        // A broken file may be about to be replaced by a backup.
        let before = Files::staged(tx).unwrap_or(Files { rows: Vec::new(), entries: Vec::new() });
        let value = work(tx)?;
        let paths = Level::ALL.map(|level| tx.room.home.portable(&super::path(tx.room, level)));
        if !tx.changed_files().any(|change| paths.contains(&change.path)) {
            return Ok((value, Vec::new(), 0));
        }
        let (after, known) = (Files::staged(tx)?, clashes(&before.rows));
        if let Some(clash) =
            clashes(&after.rows).into_iter().find(|new| known.iter().all(|old| old.message != new.message))
        {
            return Err(clash);
        }
        let was_sound = |row: &&Row| before.row(&row.id).is_none_or(|old| server_fault(tx, old).is_none());
        if let Some(fault) = after.rows.iter().filter(was_sound).find_map(|row| server_fault(tx, row)) {
            return Err(fault);
        }
        edit::keep_copies(tx)?;
        Ok((value, expectations(&before, &after), kernel::store::journal::next_id(tx)?))
    })?;
    if expected.is_empty() || !call.has_host() {
        return Ok(value);
    }
    let files = Level::ALL.map(|level| super::path(call.room, level));
    let Some(cause) = call.ask(ConfirmPatch { expected, files: files.into() })? else {
        return Ok(value);
    };
    call.run_as(&Caller { actor: Actor::Shim, ..call.caller.clone() }, history::undo, UndoArgs { id: Some(entry) })?;

    Err(if cause == PatchFault::Timeout {
        error!(
            PatchNotLoaded,
            "DSH did not load the change, so the file was put back. A --patch overlay may overrule this row.",
            "DSH 没有加载此更改，文件已还原。可能有 --patch 覆盖层盖过了这一行。"
        )
    } else {
        error!(
            PatchRejected,
            "DSH could not start the row as changed, so the file was put back. Test it, correct it and try again.",
            "DSH 无法按更改后的配置启动这一行，文件已还原。请先测试并修正，再重试。"
        )
    })
}

fn expectations(before: &Files, after: &Files) -> Vec<Expectation> {
    let rows = before.rows.iter().chain(&after.rows).map(|row| row.id.as_str());
    let ids: BTreeSet<_> = rows.chain(after.entries.iter().filter_map(|e| e["id"].as_str())).collect();
    let expectation = |id: &str| {
        let (exists, disabled, config) = match (before.row(id), after.row(id)) {
            (Some(old), Some(new)) if old.whole == new.whole => return None,
            (_, Some(new)) => {
                let is_plain = !new.whole["disabled"].is_object();
                (Some(true), is_plain.then_some(new.disabled), Some(new.config.clone()).filter(Value::is_object))
            }
            (Some(_), None) => (Some(false), None, None),
            (None, None) => (None, Some(after.switch(id).filter(|now| before.switch(id) != Some(*now))?), None),
        };
        Some(Expectation { id: id.to_owned(), exists, disabled, config })
    };
    ids.into_iter().filter(|id| !id.starts_with('#')).filter_map(expectation).collect()
}
