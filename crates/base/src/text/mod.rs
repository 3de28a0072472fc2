//! Text in all its forms: bytes, languages, names and frontmatter.

pub mod frontmatter;
pub mod json;
mod language;
pub mod name;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use once_cell::sync::Lazy;
use regex::Regex;
use sha2::{Digest, Sha256};

pub use language::{Language, Text};

const FEW_CHARACTERS: usize = 12;

/// The encoding that `bytes` are most likely in. A byte order mark overrules it when decoding.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Allow);
    // A few Chinese characters fit several legacy encodings, and among DSH's users GBK is the likeliest of those.
    let is_brief = || bytes.iter().filter(|byte| !byte.is_ascii()).nth(2 * FEW_CHARACTERS).is_none();
    if guess != encoding_rs::WINDOWS_1252 && is_brief() {
        detector.guess(Some(b"cn"), Utf8Detection::Allow)
    } else {
        guess
    }
}

/// A file's bytes as text with `\n` line ends, whatever it was saved as.
pub fn decode(bytes: &[u8]) -> String {
    encoding_of(bytes).decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// What a program printed, without its colours.
pub fn decode_output(bytes: &[u8]) -> String {
    without_colours(&decode(bytes)).into_owned()
}

/// Text from a terminal may still hold its colour codes.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    static COLOUR: Lazy<Regex> = Lazy::new(|| Regex::new(r"\x1b\[[0-9;?]*[a-zA-Z]").expect("a valid pattern"));
    COLOUR.replace_all(text, "")
}

pub fn markdown_stem(file_name: &str) -> Option<&str> {
    file_name.rsplit_once('.').filter(|(_, ending)| ending.eq_ignore_ascii_case("md")).map(|(stem, _)| stem)
}

/// Text for a row of a list: on one line, and cut at `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let mut line = String::with_capacity(text.len().min(limit));
    for word in text.split_whitespace() {
        // No character has more bytes.
        if line.len() / 4 > limit {
            break;
        }
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

/// Spells out the characters that would hide or reorder text on screen.
pub fn visible(text: &str) -> String {
    let is_hidden = |c: char| {
        let marks =
            ['\u{200b}'..='\u{200f}', '\u{2028}'..='\u{202e}', '\u{2060}'..='\u{2069}', '\u{e0000}'..='\u{e007f}'];
        c.is_control() || marks.iter().any(|range| range.contains(&c))
    };
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// The first few of some names, and how many more there are.
pub fn some_of(names: &[impl AsRef<str>], most: usize) -> String {
    let shown = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{shown} +{}", names.len() - most) } else { shown }
}

/// SHA-256 in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn a_note_reads_the_same_however_it_was_saved() {
        let clean = "# 术语表\n会话是一次完整的对话。\n";
        let crlf = clean.replace('\n', "\r\n");
        let utf16: Vec<u8> = format!("\u{feff}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let gbk = encoding_rs::GBK.encode(&crlf).0.into_owned();
        for bytes in [format!("\u{feff}{crlf}").into_bytes(), utf16, gbk] {
            assert_eq!(decode(&bytes), clean);
        }
    }

    #[test]
    fn a_preference_for_gbk_does_not_garble_other_encodings() {
        for (encoding, clean) in [
            (encoding_rs::GBK, "简洁"),
            (encoding_rs::GBK, "好"),
            (encoding_rs::GBK, "Always answer in 中文, please."),
            (encoding_rs::WINDOWS_1252, "Réponds en français, s'il te plaît. Le café est prêt."),
            (encoding_rs::WINDOWS_1252, "Don’t use “smart” quotes – ever."),
            (encoding_rs::WINDOWS_1252, "Größere Änderungen müssen geprüft werden"),
            (encoding_rs::BIG5, "請使用繁體中文回答，並保持簡潔。"),
            (encoding_rs::SHIFT_JIS, "日本語で簡潔に答えてください。"),
        ] {
            assert_eq!(decode(&encoding.encode(clean).0), clean);
        }
    }
}
