//! The record of each import. It keeps a transcript from coming in twice, and half of one from staying.

use std::fs::{File, TryLockError};

use sha2::{Digest, Sha256};

use crate::prelude::*;
use crate::session::log::Log;
use crate::session::transcript::{Source, Transcript};
use crate::session::{Detail, host};

/// Kept under the transcript's fingerprint, from before its first event is written.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Import {
    pub session: String,
    /// The conversation's folder, in the form of [`Home::portable`].
    pub dir: String,
    pub started: i64,
    /// The file that it came from, and its size then.
    pub file: Option<(String, u64)>,
    pub is_finished: bool,
}

impl Record for Import {
    const KIND: &str = "session-import";
}

impl Import {
    pub fn begin(home: &Home, session: &str, dir: &Path, started: i64, transcript: &Transcript) -> Self {
        let file = match &transcript.source {
            Source::File(path) => {
                std::fs::metadata(path).ok().map(|found| (path.to_string_lossy().into(), found.len()))
            }
            Source::Bytes(_) => None,
        };
        Self { session: session.to_owned(), dir: home.portable(dir), started, file, is_finished: false }
    }
}

/// The same for the same conversation, however its file is named, saved or compressed.
pub fn fingerprint(transcript: &Transcript) -> Result<String> {
    let mut hash = Sha256::new();
    hash.update(serde_json::to_vec(&(transcript.format, transcript.started_at(), transcript.message_count()))?);
    for message in transcript.messages(Detail::Text)? {
        let message = message?;
        hash.update([0xFF, message.role as u8]);
        hash.update(message.text());
    }
    Ok(hex::encode(hash.finalize()))
}

/// The conversation that a transcript became, if it is still there.
pub fn conversation_of(call: &Call, fingerprint: &str) -> Result<Option<String>> {
    let Some(import) = call.read(|view| view.get::<Import>(fingerprint))? else { return Ok(None) };
    let is_there = import.is_finished && Log::in_dir(&call.room.home.locate(&import.dir))?.is_some();
    Ok(is_there.then_some(import.session))
}

/// As paths, which are equal whichever separator Windows users type.
pub fn imported_files(view: &View) -> Result<HashSet<(PathBuf, u64)>> {
    let finished = view.all::<Import>()?.into_iter().filter(|(_, import)| import.is_finished);
    Ok(finished.filter_map(|(_, import)| import.file).map(|(path, bytes)| (path.into(), bytes)).collect())
}

pub fn forget(tx: &mut Tx, sessions: &HashSet<&str>) -> Result<()> {
    let imports = tx.all::<Import>()?.into_iter();
    imports.filter(|(_, import)| sessions.contains(&*import.session)).try_for_each(|(key, _)| tx.delete::<Import>(&key))
}

/// Removes what failed imports left. Only the holder of the turn may call it. Returns whether all is gone.
pub fn discard_unfinished(call: &Call) -> Result<bool> {
    let mut is_all_gone = true;
    for (key, import) in call.read(|view| view.all::<Import>())?.iter().filter(|(_, import)| !import.is_finished) {
        is_all_gone &= discard(call, key, import)?;
    }
    Ok(is_all_gone)
}

pub fn discard(call: &Call, key: &str, import: &Import) -> Result<bool> {
    let is_gone = host::remove(call, &import.session, &call.room.home.locate(&import.dir))?;
    if is_gone {
        call.commit(|tx| tx.delete::<Import>(key))?;
    }
    Ok(is_gone)
}

/// One import runs at a time on a home, so an unfinished one that nobody holds the turn for has failed.
pub fn take_turn(home: &Home) -> Result<File> {
    let (path, file) = lock_file(home)?;
    file.lock().at(&path)?;
    Ok(file)
}

pub fn try_turn(home: &Home) -> Result<Option<File>> {
    let (path, file) = lock_file(home)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause).at(&path),
    }
}

fn lock_file(home: &Home) -> Result<(PathBuf, File)> {
    disk::create_private_dir(&home.data)?;
    let path = home.data.join("import.lock");
    let file = File::options().create(true).write(true).truncate(false).open(&path).at(&path)?;
    Ok((path, file))
}
