//! JSON as JavaScript writes it.

use std::borrow::Cow;

use memchr::memmem::Finder;
use once_cell::sync::Lazy;
use serde::de::DeserializeOwned;

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    let mut json = encoding_rs::UTF_8.decode(bytes).0;
    mend_surrogates(&mut json);
    serde_json::from_str(&json)
}

/// Replaces each escape for half a surrogate pair, which JavaScript writes and Rust refuses. Returns whether any was.
pub fn mend_surrogates(json: &mut Cow<str>) -> bool {
    static ESCAPE: Lazy<Finder> = Lazy::new(|| Finder::new(br"\u"));
    let bytes = json.as_bytes();
    let unit_at = |at: usize| match bytes.get(at..at + 6)? {
        [b'\\', b'u', digits @ ..] if matches!(digits[0], b'd' | b'D') => {
            u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
        }
        _ => None,
    };
    let (mut lone, mut paired) = (Vec::new(), None);
    for at in ESCAPE.find_iter(bytes) {
        let Some(unit @ 0xD800..=0xDFFF) = unit_at(at) else { continue };
        let is_escaped = bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
        if is_escaped || paired == Some(at) {
            continue;
        }
        match unit_at(at + 6) {
            Some(0xDC00..=0xDFFF) if unit < 0xDC00 => paired = Some(at + 6),
            _ => lone.push(at),
        }
    }
    for &at in &lone {
        json.to_mut().replace_range(at..at + 6, r"\ufffd");
    }
    !lone.is_empty()
}
