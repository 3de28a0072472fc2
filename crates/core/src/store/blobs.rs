//! Copies of file contents, named by their hash. Recovery, undo and the recycle bin refer to them.

use std::path::PathBuf;

use super::disk;
use crate::home::Home;
use crate::prelude::*;
use crate::text::digest;

pub fn dir(home: &Home) -> PathBuf {
    home.data.join("blobs")
}

pub fn put(home: &Home, bytes: &[u8]) -> Result<String> {
    let hash = digest(bytes);
    let path = dir(home).join(&hash);
    if disk::read(&path)?.as_deref() != Some(bytes) {
        disk::replace(&path, bytes, false)?;
    }
    Ok(hash)
}

pub fn get(home: &Home, hash: &str) -> Result<Vec<u8>> {
    match disk::read(&dir(home).join(hash))? {
        Some(bytes) if digest(&bytes) == hash => Ok(bytes),
        _ => {
            fail!("store.copy-lost", "The saved copy {hash} is missing or damaged.", "保存的副本 {hash} 已丢失或损坏。")
        }
    }
}
