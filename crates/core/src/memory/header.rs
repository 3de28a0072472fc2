//! A memory's header as people type it, which is often not quite YAML.

use std::borrow::Cow;

use once_cell::sync::Lazy;
use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::text::frontmatter::{self, Document};

const KEYS: &[&str] = &["name", "description", "tags", "order"];

pub(super) fn parse(text: &str) -> Document {
    Document::parse(&mended(text), KEYS)
}

/// As [`frontmatter::edit`], for the header that [`parse`] finds.
pub(super) fn edit(text: &str, changes: &[(&str, Option<Value>)], body: Option<&str>) -> String {
    let edited = frontmatter::edit(&mended(text), changes, body);
    // A body that only mending would take for a header needs an empty one in front, too.
    if frontmatter::split(&edited).0.is_none() && parse(&edited).has_header {
        format!("---\n---\n{edited}")
    } else {
        edited
    }
}

/// Without blank lines above the header, and with our own keys spelled as YAML needs them.
fn mended(text: &str) -> Cow<'_, str> {
    static OURS: Lazy<Regex> =
        Lazy::new(|| Regex::new("(?m)^((?i-u:description|tags|order)) *[:：](.*)").expect("a valid pattern"));
    let start = text.trim_start();
    let Some(end) = start.strip_prefix("---").and_then(|rest| rest.find("\n---")) else { return text.into() };
    let (header, rest) = start.split_at("---".len() + end);
    let line = |found: &Captures| {
        let key = found[1].to_ascii_lowercase();
        format!("{key}: {}", as_yaml(&key, found[2].trim())).trim_end().to_owned()
    };
    let mended = OURS.is_match(header).then(|| format!("{}{rest}", OURS.replace_all(header, line)));
    mended.filter(|mended| frontmatter::split(mended).0.is_some()).map_or(text.into(), Cow::Owned)
}

fn as_yaml(key: &str, typed: &str) -> String {
    let is_hashtag = |word: &str| word.len() > 1 && word.starts_with('#');
    match key {
        // In a sentence, `#12` is no comment.
        "description" if !typed.starts_with(['"', '\'', '>', '|']) && typed.split(' ').any(is_hashtag) => {
            json!(typed).to_string()
        }
        "tags" if typed.split(' ').next().is_some_and(is_hashtag) => {
            json!(typed.split(['#', ' ', ',', '，']).filter(|tag| !tag.is_empty()).collect::<Vec<_>>()).to_string()
        }
        "tags" if typed.starts_with('[') && !typed.contains(['"', '\'']) => {
            typed.replace(['，', '、'], ", ").replace('\u{a0}', " ")
        }
        _ => typed.to_owned(),
    }
}
