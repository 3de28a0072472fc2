//! The length of every text in an operation's arguments, checked before any work. Many have a lower limit of their own.

use crate::prelude::*;

/// A name, a path, a description or the value of a variable.
const MAX_WORDS: usize = 256 << 10;
const MAX_QUERY: usize = 8 << 10;
const MAX_DOCUMENT: usize = 64 << 20;
const DOCUMENTS: [&str; 9] = ["arguments", "body", "input", "markdown", "output", "prompt", "said", "task", "text"];
/// An upload is limited by what it is an upload of.
const UPLOAD: &str = "base64";

pub fn check_lengths(args: &Value) -> Result<()> {
    check("arguments", args, MAX_WORDS)
}

fn check(name: &str, value: &Value, limit: usize) -> Result<()> {
    match value {
        Value::String(text) if text.len() > limit => {
            let (name, limit) = (base::text::one_line(name, 40), limit >> 10);
            fail!(LimitExceeded, "\"{name}\" is longer than {limit} KiB.", "“{name}”超过了 {limit} KiB。")
        }
        Value::Array(items) => items.iter().try_for_each(|item| check(name, item, limit)),
        Value::Object(fields) => fields.iter().filter(|(key, _)| *key != UPLOAD).try_for_each(|(key, field)| {
            if key.len() > limit {
                return check(name, &Value::from(key.as_str()), limit);
            }
            let own = match key.as_str() {
                "query" if limit == MAX_WORDS => MAX_QUERY,
                key if DOCUMENTS.contains(&key) => MAX_DOCUMENT,
                _ => limit,
            };
            check(key, field, own)
        }),
        _ => Ok(()),
    }
}
