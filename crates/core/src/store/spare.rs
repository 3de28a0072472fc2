//! The last good copy of `state.db`, refreshed shortly after each burst of changes and at close.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{database, disk};
use crate::home::Home;
use crate::prelude::*;

const DELAY: Duration = Duration::from_secs(1);

pub(super) fn path(home: &Home) -> PathBuf {
    home.data.join("state.good.db")
}

pub(super) struct Spare(Option<(Sender<()>, JoinHandle<()>)>);

impl Spare {
    pub fn new(home: &Home, database: &Path) -> Self {
        let (home, database) = (home.clone(), database.to_owned());
        let (changes, changed) = mpsc::channel();
        let worker = std::thread::Builder::new().name("toolroom-spare".into()).spawn(move || {
            while changed.recv().is_ok() {
                let due = Instant::now() + DELAY;
                while changed.recv_timeout(due.saturating_duration_since(Instant::now())).is_ok() {}
                // A failure leaves the earlier copy in place, and the next change tries again.
                let _ = copy(&home, &database);
            }
        });
        Self(worker.ok().map(|worker| (changes, worker)))
    }

    pub fn note_change(&self) {
        if let Some((changes, _)) = &self.0 {
            let _ = changes.send(());
        }
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        if let Some((changes, worker)) = self.0.take() {
            drop(changes);
            let _ = worker.join();
        }
    }
}

fn copy(home: &Home, database: &Path) -> Result<()> {
    // A home that was deleted under us must stay deleted, and an emptied database is no good copy.
    if std::fs::metadata(database).at(database)?.len() == 0 {
        return Ok(());
    }
    let _opening = database::lock_for_opening(home)?;
    let draft = home.data.join("state.good.draft");
    disk::remove(&draft)?;
    database::connect(database)?.execute("VACUUM INTO ?1", [draft.to_string_lossy()])?;
    File::options().write(true).open(&draft).and_then(|file| file.sync_data()).at(&draft)?;
    disk::rename(&draft, &path(home))
}
