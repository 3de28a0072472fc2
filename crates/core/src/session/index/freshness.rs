//! When the index is brought up to date. Nothing runs until someone lists or searches.
//!
//! Looking at every log takes longer than a search. So the host says which logs it wrote to, a new or deleted one
//! shows in the time of its project's folder, and the rest (another host's writing) is left to an occasional scan.

use std::time::{Instant, SystemTime};

use rusqlite::OptionalExtension;

use super::update::{PORTION_BYTES, Update, write_all};
use super::{Entry, SCHEMA, entries, forget, stored};
use crate::prelude::*;
use crate::session::host;
use crate::session::log::Log;

/// After this long a scan is started in the background, and after `TRUSTED_FOR` it is waited for.
const RESCAN_AFTER: Duration = Duration::from_secs(10);
const TRUSTED_FOR: Duration = Duration::from_secs(60);
/// How long a page is kept waiting before the rest is left to the background.
const GLANCE: Duration = Duration::from_millis(400);
const LOGS_PER_PORTION: usize = 250;

#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// Take what is there, and hear how far indexing has come.
    Glance,
    Wait,
    /// Look at every log, whatever is known.
    Scan,
}

impl Patience {
    /// A page shows progress and asks again. Everyone else gets a whole answer.
    pub fn of(call: &Call) -> Self {
        if matches!(call.caller.actor, Actor::Panel | Actor::Menu) { Self::Glance } else { Self::Wait }
    }
}

/// Counted in conversations.
#[derive(Debug, Clone, Copy, Serialize, TS)]
pub struct IndexProgress {
    done: usize,
    total: usize,
}

#[derive(Default)]
struct Indexer {
    /// Held while the index is being written.
    last_scan: Mutex<Option<Scan>>,
    touched: Mutex<HashSet<PathBuf>>,
    /// Set while there is more to do than a glance could.
    progress: Mutex<Option<IndexProgress>>,
    /// What stands in for the index while the host has no logs.
    listed: Mutex<Option<Vec<Entry>>>,
}

pub fn listed(room: &Toolroom) -> Option<Vec<Entry>> {
    room.shared::<Indexer>().listed.lock().clone()
}

/// Call it after [`refresh`], before a conversation's text is read or its files are deleted.
pub fn require_logs(room: &Toolroom) -> Result<()> {
    if room.shared::<Indexer>().listed.lock().is_some() {
        fail!(
            SessionNoFiles,
            "This DSH keeps its conversations in a database, so Toolroom can list and archive them, but cannot search, \
             export or delete them.",
            "此 DSH 把对话保存在数据库中，因此 Toolroom 只能列出和归档对话，不能搜索、导出或删除。"
        );
    }
    Ok(())
}

struct Scan {
    at: Instant,
    projects: Vec<(PathBuf, Option<SystemTime>)>,
}

/// The folder that has a folder of logs for each project.
pub fn log_root(call: &Call) -> Result<PathBuf> {
    Ok(root(call.room, host::activity(call)?.root)?.0)
}

pub fn rescan(call: &Call, _: NoArgs) -> Result<()> {
    refresh(call, Patience::Scan).map(drop)
}

/// For a log that we had the host write, which it does not count among those that it wrote to.
pub fn touch(room: &Toolroom, dir: PathBuf) {
    room.shared::<Indexer>().touched.lock().insert(dir);
}

/// Returns how far indexing has come, unless it is complete.
pub fn refresh(call: &Call, patience: Patience) -> Result<Option<IndexProgress>> {
    let indexer = call.room.shared::<Indexer>();
    let activity = host::activity(call)?;
    if let Some(listed) = activity.listed {
        *indexer.listed.lock() = Some(listed.into_iter().map(Entry::listed).collect());
        return Ok(None);
    }
    indexer.touched.lock().extend(activity.touched);
    let last_scan = match patience {
        Patience::Glance if indexer.progress.lock().is_some() => None,
        Patience::Glance => indexer.last_scan.try_lock_for(GLANCE),
        _ => Some(indexer.last_scan.lock()),
    };
    let Some(mut last_scan) = last_scan else { return leave_to_background(call, &indexer) };

    let (root, is_known) = root(call.room, activity.root)?;
    let modified = |dir: &PathBuf| std::fs::metadata(dir).and_then(|found| found.modified()).ok();
    let projects: Vec<_> = disk::entries(&root)?.into_iter().map(|(_, dir)| (dir.clone(), modified(&dir))).collect();
    let may_trust = is_known && call.has_host() && patience != Patience::Scan;
    let trusted =
        last_scan.take().filter(|scan| may_trust && scan.projects == projects && scan.at.elapsed() < TRUSTED_FOR);
    let started = Instant::now();
    let touched: Vec<_> = indexer.touched.lock().drain().filter(|dir| dir.starts_with(&root)).map(as_key).collect();
    let work = match trusted {
        Some(_) => {
            call.room.cache(SCHEMA, |sql| touched.iter().map(|dir| Ok((dir.clone(), stored(sql, dir)?))).collect())?
        }
        None => every_folder(call.room, &projects)?,
    };
    let deadline = (patience == Patience::Glance && call.has_host()).then(|| started + GLANCE);
    match catch_up(call, &indexer, work, deadline) {
        Ok(false) => return leave_to_background(call, &indexer),
        outcome => {
            *indexer.progress.lock() = None;
            outcome?;
        }
    }
    let scan = last_scan.insert(trusted.unwrap_or(Scan { at: Instant::now(), projects }));
    if scan.at.elapsed() > RESCAN_AFTER {
        call.ask(host::IndexLater {})?;
    }
    Ok(None)
}

/// The index compares folders as text, and Windows takes either separator.
fn as_key(dir: PathBuf) -> PathBuf {
    dir.components().collect()
}

fn leave_to_background(call: &Call, indexer: &Indexer) -> Result<Option<IndexProgress>> {
    if call.has_host() {
        call.ask(host::IndexLater {})?;
    }
    Ok(Some(indexer.progress.lock().unwrap_or(IndexProgress { done: 0, total: 0 })))
}

/// Where the logs are, and whether the index is of that folder. A host's own setting is kept for the command line.
fn root(room: &Toolroom, of_host: Option<PathBuf>) -> Result<(PathBuf, bool)> {
    room.cache(SCHEMA, |sql| {
        let kept: Option<String> = sql.query_row("SELECT path FROM session_root", [], |row| row.get(0)).optional()?;
        let kept = kept.map(|path| room.home.locate(&path));
        let root = as_key(of_host.clone().or(kept.clone()).unwrap_or_else(|| room.home.dsh.join("sessions")));
        let is_known = kept.as_ref() == Some(&root);
        if !is_known {
            // A portion makes one segment, and segments are merged seldom.
            sql.execute(
                "INSERT INTO session_words (session_words, rank) VALUES ('hashsize', ?1)",
                [8 * PORTION_BYTES as i64],
            )?;
            sql.execute("INSERT INTO session_words (session_words, rank) VALUES ('automerge', 8)", [])?;
            sql.execute("REPLACE INTO session_root (rowid, path) VALUES (1, ?1)", [room.home.portable(&root)])?;
        }
        Ok((root, is_known))
    })
}

/// Each conversation's folder that is on disk or in the index, with its entry.
fn every_folder(room: &Toolroom, projects: &[(PathBuf, Option<SystemTime>)]) -> Result<Vec<(PathBuf, Option<Entry>)>> {
    let mut known: HashMap<_, _> = entries(room)?.into_iter().map(|entry| (entry.dir.clone(), entry)).collect();
    let mut folders = Vec::new();
    for (project, _) in projects {
        match disk::entries(project) {
            Ok(dirs) => folders.extend(dirs.into_iter().map(|(_, dir)| (dir.clone(), known.remove(&dir)))),
            // What cannot be listed is not known to be gone.
            Err(_) => known.retain(|dir, _| !dir.starts_with(project)),
        }
    }
    forget(room, &known.into_keys().collect::<Vec<_>>())?;
    Ok(folders)
}

/// Indexes the logs that have changed, the latest first. Returns whether it got to the end before the deadline.
fn catch_up(
    call: &Call,
    indexer: &Indexer,
    work: Vec<(PathBuf, Option<Entry>)>,
    deadline: Option<Instant>,
) -> Result<bool> {
    let total = work.len();
    let (mut changed, mut gone) = (Vec::new(), Vec::new());
    for (dir, entry) in work {
        let is_current =
            |log: &Log, old: &Entry| (&old.log, old.bytes, old.modified) == (&log.path, log.bytes, Some(log.modified));
        match Log::in_dir(&dir) {
            Ok(Some(log)) if !entry.as_ref().is_some_and(|old| is_current(&log, old)) => {
                changed.push((dir, log, entry))
            }
            Ok(None) if entry.is_some() => gone.push(dir),
            _ => {}
        }
    }
    forget(call.room, &gone)?;
    changed.sort_by_key(|(_, log, _)| log.modified);
    while !changed.is_empty() {
        index_portion(call.room, &mut changed)?;
        if changed.is_empty() {
            break;
        }
        let done = total - changed.len();
        *indexer.progress.lock() = Some(IndexProgress { done, total });
        if deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Ok(false);
        }
        // This fails once the plugin is unloaded, which ends the work.
        let touched = host::activity(call)?.touched;
        indexer.touched.lock().extend(touched);
    }
    Ok(true)
}

/// Takes logs from the end of `changed`. One that is too long for a portion goes back there.
fn index_portion(room: &Toolroom, changed: &mut Vec<(PathBuf, Log, Option<Entry>)>) -> Result<()> {
    let (mut updates, mut bytes, mut unfinished) = (Vec::new(), 0, None);
    while bytes < PORTION_BYTES
        && updates.len() < LOGS_PER_PORTION
        && let Some((dir, log, entry)) = changed.pop()
    {
        // A log that cannot be read now keeps its entry, and is tried again at the next scan.
        let Ok(update) = Update::read(&dir, &log, entry) else { continue };
        bytes += update.bytes();
        unfinished = update.after.modified.is_none().then_some((dir, log));
        updates.push(update);
    }
    write_all(room, &updates)?;
    if let Some((dir, log)) = unfinished {
        let entry = room.cache(SCHEMA, |sql| stored(sql, &dir))?;
        changed.push((dir, log, entry));
    }
    Ok(())
}
