//! Copies of patch files, for backups and undo, with each secret swapped for its id in the secrets file.

use std::collections::BTreeSet;
use std::io::Read;
use std::ops::Range;

use super::backups;
use super::yaml::{self, Node, Shape};
use crate::home::Home;
use crate::mcp::{mask, secrets};
use crate::prelude::*;
use crate::store::{blobs, disk};

const HEADER: &[u8] = b"# Toolroom took the secrets out of this copy. Restore it with: toolroom call patch.restore\n";

/// Seals a file's bytes, and files the result where the store would otherwise put a plain copy.
pub(super) fn keep(tx: &Tx, bytes: &[u8]) -> Result<Vec<u8>> {
    let sealed = seal(tx, bytes)?;
    disk::replace(&blobs::dir(&tx.room.home).join(crate::text::digest(bytes)), &sealed, false)?;
    Ok(sealed)
}

fn seal(tx: &Tx, bytes: &[u8]) -> Result<Vec<u8>> {
    // A stand-in of the same length, so that a file in any encoding can be searched.
    let ascii: String = bytes.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { '~' }).collect();
    let text = std::str::from_utf8(bytes).unwrap_or(&ascii);
    let spans = secret_spans(text);
    if spans.is_empty() {
        return Ok(bytes.to_vec());
    }
    let ids = secrets::store(tx, spans.iter().map(|span| hex::encode(&bytes[span.clone()])).collect())?;
    let (mut sealed, mut done) = (HEADER.to_vec(), 0);
    for (span, id) in spans.into_iter().zip(ids) {
        sealed.extend([&bytes[done..span.start], b"<", id.as_bytes(), b">"].concat());
        done = span.end;
    }
    sealed.extend(&bytes[done..]);
    Ok(sealed)
}

/// The original bytes of a sealed copy. Any other content comes back as it is.
pub fn unseal(home: &Home, bytes: Vec<u8>) -> Result<Vec<u8>> {
    let Some(body) = bytes.strip_prefix(HEADER) else { return Ok(bytes) };
    let (vault, mut plain, mut done) = (secrets::Vault::open(home)?, Vec::new(), 0);
    for (span, id) in references(body) {
        plain.extend(&body[done..span.start]);
        plain.extend(hex::decode(vault.get(&id)?).unwrap_or_default());
        done = span.end;
    }
    plain.extend(&body[done..]);
    Ok(plain)
}

/// The ids of the secrets that sealed copies refer to.
pub(crate) fn secrets_in_copies(home: &Home) -> Result<BTreeSet<String>> {
    let mut ids = BTreeSet::new();
    let copies = disk::entries(&blobs::dir(home))?.into_iter().map(|(_, path)| path);
    for path in copies.chain(backups::all_files(home)?) {
        let mut start = [0; HEADER.len()];
        let file = disk::optional(std::fs::File::open(&path), &path)?;
        if file.is_some_and(|mut file| file.read_exact(&mut start).is_ok()) && start == HEADER {
            ids.extend(references(&disk::read(&path)?.unwrap_or_default()).map(|(_, id)| id));
        }
    }
    Ok(ids)
}

fn references(body: &[u8]) -> impl Iterator<Item = (Range<usize>, String)> {
    memchr::memchr_iter(b'<', body).filter_map(|at| {
        let (id, close) = body.get(at + 1..at + 2 + secrets::ID_LENGTH)?.split_at(secrets::ID_LENGTH);
        let id = std::str::from_utf8(id).ok().filter(|id| close == b">" && id.starts_with(secrets::ID_PREFIX))?;
        Some((at..at + 2 + secrets::ID_LENGTH, id.to_owned()))
    })
}

fn secret_spans(text: &str) -> Vec<Range<usize>> {
    let mark = text.len() - text.trim_start_matches('\u{feff}').len();
    let body = &text[mark..];
    // In a file that cannot be read, anything might be a secret.
    let Ok(root) = yaml::parse(body) else { return std::iter::once(0..text.len()).collect() };
    let mut spans = Vec::new();
    let mut line_start = 0;
    // Rows that were commented out keep their secrets too.
    for line in body.split_inclusive('\n') {
        spans.extend(mask::spans_in(line.trim_end()).into_iter().map(|at| line_start + at.start..line_start + at.end));
        line_start += line.len();
    }
    if let Some(root) = root {
        add_secret_nodes(&root, &root, "", &mut spans);
    }
    mask::merged(spans).into_iter().map(|span| span.start + mark..span.end + mark).collect()
}

fn add_secret_nodes(root: &Node, node: &Node, previous: &str, spans: &mut Vec<Range<usize>>) {
    let key = node.key.as_deref().unwrap_or_default();
    let text =
        |node: &Node| if let Shape::Scalar(value) = &node.shape { value.as_str().map(str::to_owned) } else { None };
    let is_argument = text(node).is_some_and(|text| !mask::spans_in_argument(previous, &text).is_empty());
    if is_argument || ["env", "headers"].contains(&key) || mask::is_secret_name(key) {
        return add_scalars(root, node, spans);
    }
    let mut previous = String::new();
    for child in node.children() {
        add_secret_nodes(root, child, &previous, spans);
        previous = text(child).filter(|_| child.key.is_none()).unwrap_or_default();
    }
}

fn add_scalars(root: &Node, node: &Node, spans: &mut Vec<Range<usize>>) {
    for inner in node.descendants() {
        match inner.shape {
            Shape::Scalar(_) => spans.push(inner.span.clone()),
            Shape::Alias { anchor_at, .. } => {
                let all = root.descendants().into_iter();
                let anchored = all.filter(|other| (other.lead..other.span.start).contains(&anchor_at));
                spans.extend(anchored.map(|anchored| anchored.span.clone()));
            }
            Shape::Collection { .. } => {}
        }
    }
}
