//! The frame around each message that Toolroom adds to a conversation.

use once_cell::sync::Lazy;
use regex::Regex;

/// The tag names the domain, so that the conversation's own log tells what it was last sent.
pub(super) fn opening(domain: &str) -> String {
    format!("<system-reminder>\n[toolroom:{domain}]")
}

/// Follows the opening of a message that says a domain has nothing any more.
pub(super) const WITHDRAWN: &str = " Withdrawn.";

pub(super) fn wrap(domain: &str, lead: &str, body: &str) -> String {
    format!("{}{lead}\n{}\n</system-reminder>", opening(domain), defuse(body))
}

/// Keeps text from opening or closing a frame, however the tag is spelled.
pub fn defuse(text: &str) -> std::borrow::Cow<'_, str> {
    static TAG: Lazy<Regex> = Lazy::new(|| Regex::new(r"<(\s*/?\s*(?i-u:system-reminder))").expect("a valid pattern"));
    TAG.replace_all(text, "&lt;$1")
}

/// Text for a row of a list: on one line, and cut at `limit` characters.
pub fn one_line(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
