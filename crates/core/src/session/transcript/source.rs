//! Where a transcript's bytes come from, and fetching a piece of them later.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};

use super::blocks;
use crate::prelude::*;

const MIB: u64 = 1024 * 1024;
pub const MAX_FILE_BYTES: u64 = 4096 * MIB;
/// A compressed file has no places to seek to, so it is unpacked in memory.
pub const MAX_UNPACKED_BYTES: u64 = 512 * MIB;
pub const MAX_TEXT_BYTES: u64 = 32 * MIB;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];

#[derive(Clone)]
pub enum Source {
    File(PathBuf),
    Bytes(Arc<[u8]>),
}

/// The text of one part of a message.
#[derive(Clone)]
pub enum Body {
    Text(Box<str>),
    /// A JSON value in the source.
    At {
        offset: u64,
        length: u32,
    },
}

impl From<String> for Body {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

pub struct Bodies<'a> {
    source: &'a Source,
    content: Box<dyn Seekable + 'a>,
}

impl Source {
    /// The first `bytes` of the content.
    pub fn head(&self, bytes: u64) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        self.stream()?.take(bytes).read_to_end(&mut head).map_err(|cause| self.failure(cause))?;
        Ok(head)
    }

    /// The content from its start, unpacked if need be.
    pub fn stream(&self) -> Result<Box<dyn BufRead + Send + '_>> {
        const BUFFER_BYTES: usize = 128 * 1024;
        let (stored, is_packed) = self.stored()?;
        if !is_packed {
            return Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, stored)));
        }
        let decoder = zstd::Decoder::new(stored).map_err(|cause| self.failure(cause))?;
        Ok(Box::new(BufReader::with_capacity(BUFFER_BYTES, Unpacked(decoder.take(MAX_UNPACKED_BYTES)))))
    }

    /// All of it as text, or `None` if it has more than `most` bytes.
    pub fn text(&self, most: u64) -> Result<Option<String>> {
        let bytes = self.head(most + 1)?;
        Ok((bytes.len() as u64 <= most).then(|| base::text::decode(&bytes)))
    }

    pub fn bodies(&self) -> Result<Bodies<'_>> {
        let (stored, is_packed) = self.stored()?;
        let content: Box<dyn Seekable> = if is_packed { Box::new(Cursor::new(self.head(u64::MAX)?)) } else { stored };
        Ok(Bodies { source: self, content })
    }

    pub fn failure(&self, cause: io::Error) -> Error {
        if cause.kind() == io::ErrorKind::FileTooLarge {
            return error!(
                LimitExceeded,
                "A transcript can be at most 4 GiB, or 512 MiB if it comes compressed or as one JSON document.",
                "对话记录最大为 4 GiB；压缩文件解压后或单个 JSON 文档最大为 512 MiB。"
            );
        }
        error!(TranscriptUnreadable, "The file could not be read: {cause}", "无法读取文件：{cause}")
    }

    /// The bytes as they are stored, and whether they are compressed.
    fn stored(&self) -> Result<(Box<dyn Seekable + '_>, bool)> {
        let mut stored: Box<dyn Seekable> = match self {
            Self::Bytes(bytes) => Box::new(Cursor::new(bytes)),
            Self::File(path) => match std::fs::metadata(path).at(path)? {
                // Opening a pipe would wait for ever.
                metadata if !metadata.is_file() => return Err(self.failure(io::Error::other("not a regular file"))),
                metadata if metadata.len() > MAX_FILE_BYTES => {
                    return Err(self.failure(io::ErrorKind::FileTooLarge.into()));
                }
                _ => Box::new(File::open(path).at(path)?),
            },
        };
        let mut magic = [0; 4];
        let is_packed = stored.read_exact(&mut magic).is_ok() && magic == ZSTD_MAGIC;
        stored.rewind().map_err(|cause| self.failure(cause))?;
        Ok((stored, is_packed))
    }
}

/// Fails at its limit. A stream that was cut short just ends, as a file with a torn last line does.
struct Unpacked<R>(io::Take<R>);

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Ok(0) if self.0.limit() == 0 => Err(io::ErrorKind::FileTooLarge.into()),
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => Ok(0),
            other => other,
        }
    }
}

impl Bodies<'_> {
    pub fn load(&mut self, body: &Body) -> Result<String> {
        let (offset, length) = match body {
            Body::Text(text) => return Ok(text.to_string()),
            Body::At { offset, length } => (*offset, *length as usize),
        };
        let mut json = vec![0; length];
        let read = self.content.seek(SeekFrom::Start(offset)).and_then(|_| self.content.read_exact(&mut json));
        read.map_err(|cause| self.source.failure(cause))?;
        let changed = |_| error!(FileChanged, "The file changed while it was read.", "文件在读取过程中被修改。");
        Ok(blocks::text_of(serde_json::from_slice(&json).map_err(changed)?))
    }
}
