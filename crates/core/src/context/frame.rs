//! The frame around each message that Toolroom adds to a conversation.

use kernel::audience::defuse;

/// The tag names the domain, so that the conversation's own log tells what it was last sent.
pub fn opening(domain: &str) -> String {
    format!("<system-reminder>\n[toolroom:{domain}]")
}

/// Follows the opening of a message that says a domain has nothing any more.
pub const WITHDRAWN: &str = " Withdrawn.";

pub fn wrap(domain: &str, lead: &str, body: &str) -> String {
    format!("{}{lead}\n{}\n</system-reminder>", opening(domain), defuse(body))
}
