//! The open database, and opening it again once it has been replaced, repaired or deleted.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

use rusqlite::Connection;

use super::database;
use super::sighting::Sighting;
use super::spare::{self, Spare};
use crate::prelude::*;

/// How long a copy in memory stands in before the database is tried again.
const RETRY_AFTER: Duration = Duration::from_secs(2);
/// How long the operations that still use a store are waited for.
const DRAIN: Duration = Duration::from_secs(2);

pub struct Store {
    /// What its connections open: the file, or a copy in memory.
    source: PathBuf,
    file: PathBuf,
    /// No two stores of one process have the same.
    pub(super) generation: u32,
    // Before the connections: the last copy is made while they still keep the log in place.
    pub(super) spare: Option<Spare>,
    /// Threads of this process queue here; other processes queue on SQLite's own lock.
    pub(super) writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    /// Why nothing can be written.
    pub(super) refusal: Option<Error>,
    seen: Arc<Mutex<Sighting>>,
    opened_at: Instant,
    is_doubted: AtomicBool,
}

impl Store {
    fn open(home: &Home, had_data: bool) -> Result<Self> {
        static GENERATIONS: AtomicU32 = AtomicU32::new(0);
        let file = database::path(home);
        let (source, writer, refusal) = match database::open(home, had_data) {
            Ok(writer) => {
                let refusal = database::is_newer(&writer)?.then(database::newer);
                (file.clone(), writer, refusal)
            }
            Err(failure) if failure.code == Code::StoreLost => return Err(failure),
            Err(failure) => {
                let uri = database::in_memory();
                match spare::load_file(&file, &uri).or_else(|_| spare::load(home, &uri)) {
                    Ok(copy) => (uri, copy, Some(failure)),
                    Err(_) => return Err(failure),
                }
            }
        };
        let seen = Arc::new(Mutex::new(Sighting::of(&file)));
        Ok(Self {
            spare: refusal.is_none().then(|| Spare::new(home, seen.clone())),
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            writer: Mutex::new(writer),
            readers: Mutex::default(),
            opened_at: Instant::now(),
            is_doubted: AtomicBool::new(false),
            source,
            file,
            refusal,
            seen,
        })
    }

    fn is_current(&self, seen: &Sighting) -> bool {
        let is_due = self.source != self.file && self.opened_at.elapsed() > RETRY_AFTER;
        !is_due && !self.is_doubted.load(Ordering::Relaxed) && *seen == Sighting::of(&self.file)
    }

    /// Brings the good copy up to date now, and empties SQLite's log.
    pub(super) fn flush(&self, home: &Home) -> Result<()> {
        spare::copy(home, &self.seen)
    }

    pub(super) fn shrink(&self) -> Result<()> {
        let writer = self.writer.lock();
        let mut seen = self.seen.lock();
        let was_current = *seen == Sighting::of(&self.file);
        writer.execute_batch("VACUUM")?;
        if was_current {
            *seen = Sighting::of(&self.file);
        }
        self.spare.iter().for_each(Spare::refresh_soon);
        Ok(())
    }

    /// A failure of the database itself has the next operation open it afresh.
    pub(super) fn note_failure(&self, failure: &Error) {
        if matches!(failure.code, Code::StoreCorrupt | Code::StoreUnwritable | Code::StoreFailed | Code::StoreNewer) {
            self.is_doubted.store(true, Ordering::Relaxed);
        }
    }

    /// Commits, and fails if the change has gone into a file that nobody will open again.
    pub(super) fn finish(&self, sql: &Connection) -> Result<()> {
        let before = *self.seen.lock();
        let was_current = before == Sighting::of(&self.file);
        sql.execute_batch("COMMIT")?;
        let (mut seen, now) = (self.seen.lock(), Sighting::of(&self.file));
        if !now.has_same_files(&before) {
            fail!(
                StoreReplaced,
                "Toolroom's data was replaced or deleted just now, so nothing was saved. Try again.",
                "Toolroom 的数据刚刚被替换或删除，因此未保存任何内容。请重试。"
            );
        }
        // The commit may have made a checkpoint.
        if was_current {
            *seen = now;
        }
        Ok(())
    }

    /// A connection on which a snapshot has begun. It never waits for a writer.
    fn begin_reading(&self) -> Result<Connection> {
        let idle = self.readers.lock().pop();
        let connection = idle.map_or_else(|| database::connect(&self.source), Ok)?;
        connection.prepare_cached("BEGIN")?.execute([])?;
        database::revision(&connection).inspect_err(|_| database::disown(&connection))?;
        Ok(connection)
    }

    fn read_on<T>(&self, connection: Connection, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let outcome = work(&connection).inspect_err(|failure| self.note_failure(failure));
        if connection.prepare_cached("ROLLBACK").and_then(|mut end| end.execute([])).is_ok() {
            self.readers.lock().push(connection);
        }
        outcome
    }

    /// Runs `work` on one consistent snapshot.
    pub(super) fn snapshot<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.read_on(self.begin_reading()?, work)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.spare = None;
        if *self.seen.lock() != Sighting::of(&self.file) {
            self.readers.get_mut().iter().chain([&*self.writer.get_mut()]).for_each(database::disown);
        }
    }
}

#[derive(Default)]
struct Opened {
    store: Mutex<Option<Arc<Store>>>,
    /// This process has seen a change in the database, so it never takes a missing one for a new home's.
    had_data: AtomicBool,
    commits: AtomicU32,
}

impl Toolroom {
    pub(super) fn store(&self) -> Result<Arc<Store>> {
        let opened = self.shared::<Opened>();
        let mut slot = opened.store.lock();
        if let Some(store) = slot.as_ref().filter(|store| store.is_current(&store.seen.lock())) {
            return Ok(store.clone());
        }
        if let Some(old) = slot.take() {
            self.retire(old);
        }
        let store = Store::open(&self.home, self.had_data())?;
        if database::revision(&store.writer.lock())? > 0 {
            self.note_data();
        }
        Ok(slot.insert(Arc::new(store)).clone())
    }

    fn retire(&self, old: Arc<Store>) {
        // Connections to one file share their index of its log, so the old ones must be gone before the new ones come.
        let patience = Instant::now() + DRAIN;
        while Arc::strong_count(&old) > 1 && Instant::now() < patience {
            std::thread::sleep(Duration::from_millis(2));
        }
        let (earlier, now) = (*old.seen.lock(), Sighting::of(&old.file));
        drop(old);
        if now.has_stale_log(&earlier) {
            for ending in &database::ENDINGS[1..] {
                let _ = disk::remove(&self.home.data.join(format!("state.db{ending}")));
            }
        }
        if !now.has_same_files(&earlier) {
            self.close_cache();
        }
        self.unsaved().doubt();
    }

    /// As [`Store::snapshot`], on the good copy if the database has just become unreadable.
    pub(super) fn snapshot<T>(&self, work: impl FnOnce(&Store, &Connection) -> Result<T>) -> Result<T> {
        let mut store = self.store()?;
        let connection = match store.begin_reading() {
            Ok(connection) => connection,
            Err(_) => {
                store.is_doubted.store(true, Ordering::Relaxed);
                drop(store);
                store = self.store()?;
                store.begin_reading()?
            }
        };
        store.read_on(connection, |sql| work(&store, sql))
    }

    /// Whether a read can start at once.
    pub fn is_open(&self) -> bool {
        let is_current = |store: &Arc<Store>| store.seen.try_lock().is_some_and(|seen| store.is_current(&seen));
        self.shared::<Opened>().store.try_lock().is_some_and(|slot| slot.as_ref().is_some_and(is_current))
    }

    pub(super) fn had_data(&self) -> bool {
        self.shared::<Opened>().had_data.load(Ordering::Relaxed)
    }

    fn note_data(&self) {
        self.shared::<Opened>().had_data.store(true, Ordering::Relaxed);
    }

    pub(super) fn note_commit(&self) {
        self.note_data();
        self.shared::<Opened>().commits.fetch_add(1, Ordering::SeqCst);
    }

    /// How many changes this process has made. Unlike the revision, it is known without a look at the database.
    pub(crate) fn own_commits(&self) -> u32 {
        self.shared::<Opened>().commits.load(Ordering::SeqCst)
    }

    /// Fails if nothing can be read, and else tells why nothing can be written, if so.
    pub fn store_refusal(&self) -> Result<Option<Error>> {
        self.snapshot(|store, sql| Ok(store.refusal.clone().or(database::is_newer(sql)?.then(database::newer))))
    }

    /// Starts an empty database in the place of one that is lost.
    pub fn start_afresh(&self) -> Result<()> {
        if !self.store().is_err_and(|failure| failure.code == Code::StoreLost) {
            fail!(ArgsInvalid, "The database is not lost, so it was kept.", "数据库并未丢失，因此保持不变。");
        }
        self.shared::<Opened>().had_data.store(false, Ordering::Relaxed);
        database::give_up(&self.home)
    }
}
