//! A file of JSON lines, in which a bad line costs only itself.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::ops::Range;
use std::sync::mpsc;

use base::text::json::mend_surrogates;
use memchr::memmem::Finder;
use serde_json::value::RawValue;

use super::blocks;
use super::source::Body;
use crate::prelude::*;

const MAX_LINE_BYTES: u64 = 64 * 1024 * 1024;
const BATCH_BYTES: u64 = 2 << 20;

/// How many lines could not be taken as they stand.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, TS)]
#[ts(rename = "SkippedLines")]
pub struct Skipped {
    /// Torn, or not JSON.
    pub unreadable: usize,
    /// Of a type that Toolroom does not know.
    pub unknown: usize,
    /// Kept, with U+FFFD in the place of half a character.
    pub repaired: usize,
}

impl Skipped {
    pub fn problem(&self) -> Option<Text> {
        let Self { unreadable, unknown, repaired } = *self;
        let sentences = [
            (unreadable, text!("Damaged lines skipped: {unreadable}.", "已跳过 {unreadable} 行损坏的内容。")),
            (unknown, text!("Lines of an unknown kind skipped: {unknown}.", "已跳过 {unknown} 行未知类型的内容。")),
            (
                repaired,
                text!("Lines with a broken character repaired: {repaired}.", "已修复 {repaired} 行中的残缺字符。"),
            ),
        ];
        let said = sentences.into_iter().filter(|(count, _)| *count > 0).map(|(_, sentence)| sentence);
        said.reduce(|all, next| Text { en: format!("{} {}", all.en, next.en), zh: all.zh + &next.zh })
    }
}

/// Why the reader of a format passed over a line.
pub enum Skip {
    Unreadable,
    Unknown,
}

pub struct Lines<'a> {
    stream: Box<dyn BufRead + Send + 'a>,
    buffer: Vec<u8>,
    offset: u64,
    pub skipped: Skipped,
}

pub struct Line<'a> {
    text: Cow<'a, str>,
    /// Where `text` lies in the source, if it lies there byte for byte.
    offset: Option<u64>,
    is_repaired: bool,
}

/// Lines on their way to another thread, in one allocation.
#[derive(Default)]
struct Batch {
    text: String,
    /// Where each lies in `text`, with the other fields of its [`Line`].
    places: Vec<(Range<usize>, Option<u64>, bool)>,
}

impl Batch {
    fn lines(&self) -> Vec<Line<'_>> {
        let line = |(place, offset, is_repaired)| Line { text: Cow::Borrowed(&self.text[place]), offset, is_repaired };
        self.places.iter().cloned().map(line).collect()
    }
}

impl<'a> Lines<'a> {
    pub fn new(stream: Box<dyn BufRead + Send + 'a>) -> Self {
        Self { stream, buffer: Vec::new(), offset: 0, skipped: Skipped::default() }
    }

    /// Hands every line to `take`, and counts those that it passes over.
    pub fn each(&mut self, mut take: impl FnMut(&Line) -> Result<(), Skip>) -> io::Result<()> {
        self.each_batch(|batch| batch.iter().map(&mut take).collect())
    }

    /// As [`Lines::each`], for many lines at once. Another thread reads and decodes ahead.
    pub fn each_batch(&mut self, mut take: impl FnMut(&[Line]) -> Vec<Result<(), Skip>>) -> io::Result<()> {
        let ((sender, batches), mut skipped) = (mpsc::sync_channel::<Batch>(1), self.skipped);
        let (read, ()) = base::threads::both(
            || self.send_all(sender),
            || {
                for batch in batches {
                    let batch = batch.lines();
                    for (outcome, line) in take(&batch).into_iter().zip(&batch) {
                        match outcome {
                            Ok(()) => skipped.repaired += usize::from(line.is_repaired),
                            Err(Skip::Unreadable) => skipped.unreadable += 1,
                            Err(Skip::Unknown) => skipped.unknown += 1,
                        }
                    }
                }
            },
        );
        self.skipped = skipped;
        read
    }

    fn send_all(&mut self, sender: mpsc::SyncSender<Batch>) -> io::Result<()> {
        loop {
            let (mut batch, end) = (Batch::default(), self.offset + BATCH_BYTES);
            batch.text.reserve(2 * BATCH_BYTES as usize);
            while self.offset < end
                && let Some(Line { text, offset, is_repaired }) = self.next()?
            {
                batch.places.push((batch.text.len()..batch.text.len() + text.len(), offset, is_repaired));
                batch.text += &text;
            }
            if batch.places.is_empty() || sender.send(batch).is_err() {
                return Ok(());
            }
        }
    }

    /// The next line that is not blank.
    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let start = loop {
            self.buffer.clear();
            let start = self.offset;
            self.offset += (&mut self.stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut self.buffer)? as u64;
            if self.buffer.len() as u64 == MAX_LINE_BYTES && !self.buffer.ends_with(b"\n") {
                self.offset += self.stream.skip_until(b'\n')? as u64;
            }
            if self.buffer.is_empty() {
                return Ok(None);
            }
            if !self.buffer.trim_ascii_start().is_empty() {
                break start;
            }
        };
        let bytes = self.buffer.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.buffer);
        let utf8 = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes);
        let mut text = utf8.unwrap_or_else(|| base::text::decode(bytes).into());
        let is_repaired = mend_surrogates(&mut text);
        let offset = matches!(text, Cow::Borrowed(_)).then_some(start + (self.buffer.len() - bytes.len()) as u64);
        Ok(Some(Line { text, offset, is_repaired }))
    }
}

impl Line<'_> {
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        self.text.trim_ascii_start().starts_with('{').then(|| serde_json::from_str(&self.text).ok())?
    }

    /// Whether the first `content` in it is a list. It is only a hint.
    pub fn seems_to_have_blocks(&self) -> bool {
        static KEY: Lazy<Finder> = Lazy::new(|| Finder::new(br#""content":"#));
        KEY.find(self.text.as_bytes()).is_some_and(|at| self.text[at + KEY.needle().len()..].starts_with('['))
    }

    /// The text of `value`, which was parsed from this line, to be fetched when it is needed.
    pub fn body(&self, value: &RawValue) -> Body {
        let within = value.get().as_ptr() as usize - self.text.as_ptr() as usize;
        match self.offset {
            Some(offset) => Body::At { offset: offset + within as u64, length: value.get().len() as u32 },
            None => blocks::text_of(value).into(),
        }
    }
}
