//! Transcripts from the browser. They come in pieces, as one large request would stall the host.

use std::io::Write;

use base::archive::Upload;
use uuid::Uuid;

use crate::prelude::*;
use crate::session::transcript::MAX_FILE_BYTES;

/// For uploads that a closed page left behind.
const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct TranscriptPiece {
    /// The upload that it continues.
    id: Option<String>,
    piece: Upload,
}

#[derive(Serialize, TS)]
pub struct UploadedTranscript {
    id: String,
    path: PathBuf,
}

pub fn upload(call: &Call, TranscriptPiece { id, piece }: TranscriptPiece) -> Result<UploadedTranscript> {
    let (is_first, bytes) = (id.is_none(), piece.bytes()?);
    let id = id.unwrap_or_else(|| Uuid::new_v4().to_string());
    let path = path_of(&call.room.home, &id)?;
    disk::create_private_dir(&dir(&call.room.home))?;
    let mut file = std::fs::File::options().create_new(is_first).append(true).open(&path).at(&path)?;
    if file.metadata().at(&path)?.len() + bytes.len() as u64 > MAX_FILE_BYTES {
        fail!(LimitExceeded, "A transcript can be at most 4 GiB.", "对话记录最大为 4 GiB。");
    }
    file.write_all(&bytes).at(&path)?;
    Ok(UploadedTranscript { id, path })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct UploadIds {
    ids: Vec<String>,
}

pub fn drop_uploads(call: &Call, UploadIds { ids }: UploadIds) -> Result<()> {
    ids.iter().try_for_each(|id| disk::remove(&path_of(&call.room.home, id)?))
}

pub fn sweep_uploads(home: &Home) -> Result<()> {
    let age = |path: &PathBuf| std::fs::metadata(path).ok()?.modified().ok()?.elapsed().ok();
    let mut old =
        disk::entries(&dir(home))?.into_iter().filter(|(_, path)| age(path).is_some_and(|age| age > KEPT_FOR));
    old.try_for_each(|(_, path)| disk::remove(&path))
}

fn dir(home: &Home) -> PathBuf {
    home.data.join("uploads")
}

fn path_of(home: &Home, id: &str) -> Result<PathBuf> {
    let id =
        Uuid::parse_str(id).map_err(|_| error!(ArgsInvalid, "That is no upload's id.", "这不是有效的上传 ID。"))?;
    Ok(dir(home).join(id.to_string()))
}
