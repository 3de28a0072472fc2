//! Copies of patch files, for backups and undo, with each secret swapped for its id in the secrets file.

use std::ops::Range;

use kernel::store::{blobs, secrets};

use super::yaml::{self, Node, Shape};
use crate::kinds::mcp::mask;
use crate::prelude::*;

/// Seals a file's bytes, and files the result where the store would otherwise put a plain copy.
pub fn keep(tx: &Tx, bytes: &[u8]) -> Result<Vec<u8>> {
    let sealed = seal(tx, bytes)?;
    disk::replace(&blobs::dir(&tx.room.home).join(base::text::digest(bytes)), &sealed, false)?;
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
    let (mut sealed, mut done) = (secrets::SEALED.to_vec(), 0);
    for (span, id) in spans.into_iter().zip(ids) {
        sealed.extend([&bytes[done..span.start], b"<", id.as_bytes(), b">"].concat());
        done = span.end;
    }
    sealed.extend(&bytes[done..]);
    Ok(sealed)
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
