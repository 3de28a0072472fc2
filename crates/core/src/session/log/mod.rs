//! The host's logs on disk: `<root>/<project>/<conversation>/session[.v<N>].jsonl[.zstd]`.

mod read;
mod write;

use std::time::UNIX_EPOCH;

use crate::prelude::*;

pub use read::{Event, Reader};
pub use write::Writer;

#[derive(Debug, Clone, PartialEq)]
pub struct Log {
    pub path: PathBuf,
    pub bytes: i64,
    /// Nanoseconds since 1970.
    pub modified: i64,
}

impl Log {
    /// The log in a conversation's folder. The host keeps older generations, and the highest counts.
    pub fn in_dir(dir: &Path) -> Result<Option<Self>> {
        let generation = |name: &str| match name.trim_end_matches(".zstd").strip_prefix("session")? {
            ".jsonl" => Some(0),
            rest => rest.strip_prefix(".v")?.strip_suffix(".jsonl")?.parse::<u32>().ok(),
        };
        let logs = disk::entries(dir)?.into_iter().filter_map(|(name, path)| Some((generation(&name)?, path)));
        let Some((_, path)) = logs.max() else { return Ok(None) };
        let Some(metadata) = disk::optional(std::fs::metadata(&path), &path)? else { return Ok(None) };
        let modified = metadata.modified().at(&path)?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Some(Self { path, bytes: metadata.len() as i64, modified: modified.as_nanos() as i64 }))
    }
}
