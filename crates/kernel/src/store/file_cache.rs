//! Parsed files, read again only when they change. This is how a hand edit shows without a watcher.

use std::fs::Metadata;
use std::time::SystemTime;

use crate::prelude::*;

/// File times are coarse: a file this fresh could change again without its time moving.
const SETTLE: Duration = Duration::from_secs(2);

const FILES_PER_THREAD: usize = 200;
const MAX_BYTES: u64 = 8 << 20;

pub type Stamp = (SystemTime, u64);

/// What tells that a file has changed, unless it is too fresh to tell by.
pub fn stamp(metadata: &Metadata, now: SystemTime) -> Option<Stamp> {
    let modified = metadata.modified().ok()?;
    let age = now.duration_since(modified).unwrap_or_else(|ahead| ahead.duration());
    (age > SETTLE).then_some((modified, metadata.len()))
}

pub struct FileCache<T>(Mutex<HashMap<std::ffi::OsString, (Stamp, Arc<T>)>>);

impl<T> Default for FileCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> FileCache<T> {
    /// The file's decoded text as parsed by `parse`, or `None` if there is no such file.
    pub fn get(&self, path: &Path, parse: impl FnOnce(&str) -> T) -> Result<Option<Arc<T>>> {
        let Some(metadata) = disk::optional(std::fs::metadata(path), path)? else {
            self.0.lock().remove(path.as_os_str());
            return Ok(None);
        };
        if metadata.len() > MAX_BYTES {
            let path = path.display();
            fail!(LimitExceeded, "{path} is over 8 MiB, so it is not read.", "{path} 超过 8 MiB，因此未被读取。");
        }
        let stamp = stamp(&metadata, SystemTime::now());
        if let Some((_, parsed)) = self.0.lock().get(path.as_os_str()).filter(|(seen, _)| Some(*seen) == stamp) {
            return Ok(Some(parsed.clone()));
        }
        let Some(text) = disk::read_text(path)? else { return Ok(None) };
        if text.contains('\0') {
            let path = path.display();
            fail!(
                FileNotText,
                "{path} is not read, as it holds NUL bytes. If it is UTF-16 with no byte order mark, save it as UTF-8.",
                "{path} 含有 NUL 字节，因此未被读取。如果它是没有 BOM 的 UTF-16，请另存为 UTF-8。"
            );
        }
        let parsed = Arc::new(parse(&text));
        if let Some(stamp) = stamp {
            self.0.lock().insert(path.into(), (stamp, parsed.clone()));
        }
        Ok(Some(parsed))
    }
}

impl View<'_> {
    /// As [`FileCache::get`], with one cache for each type.
    pub fn parsed<T: Send + Sync + 'static>(
        &self,
        path: &Path,
        parse: impl FnOnce(&str) -> T,
    ) -> Result<Option<Arc<T>>> {
        match self.staged_bytes(path) {
            Some(bytes) => Ok(bytes.map(|bytes| Arc::new(parse(&base::text::decode(bytes))))),
            None => self.room.shared::<FileCache<T>>().get(path, parse),
        }
    }

    /// As [`View::parsed`], for many files at once.
    pub fn each_parsed<T: Send + Sync + 'static>(
        &self,
        paths: &[&Path],
        parse: fn(&str) -> T,
    ) -> Vec<Result<Option<Arc<T>>>> {
        if !self.staged.files.is_empty() {
            return paths.iter().map(|path| self.parsed(path, parse)).collect();
        }
        let cache = self.room.shared::<FileCache<T>>();
        base::threads::map(paths, FILES_PER_THREAD, |path| cache.get(path, parse))
    }

    /// A file that the user wrote, as one item of a list: if it is too large or not text, it is reported and left out.
    pub fn item_in<T: Send + Sync + 'static>(
        &self,
        path: &Path,
        parse: impl FnOnce(&str) -> T,
    ) -> Result<Option<Arc<T>>> {
        match self.parsed(path, parse) {
            Err(failure) if matches!(failure.code, Code::LimitExceeded | Code::FileNotText) => {
                self.room.report(failure);
                Ok(None)
            }
            read => read,
        }
    }
}
