//! One message per domain, sent when it differs from the last one that the conversation still holds.

use super::{Audience, frame};
use crate::prelude::*;
use crate::prompt::HostInstructions;
use crate::text::digest;

pub(super) struct Domain {
    pub name: &'static str,
    /// What holds now, or `None` if there is nothing to say.
    pub render: fn(&Audience) -> Result<Option<String>>,
    /// What to say when there is nothing any more.
    withdraw: fn(&Audience) -> Result<String>,
}

pub(super) const DOMAINS: &[Domain] = &[
    Domain { name: "prompt", render: crate::prompt::context, withdraw: crate::prompt::withdrawal },
    Domain { name: "scene", render: crate::scene::context, withdraw: |_| Ok("That scene no longer applies.".into()) },
    Domain {
        name: "memory",
        render: crate::memory::context,
        withdraw: |_| Ok("The memories given earlier no longer apply.".into()),
    },
    Domain {
        name: "subagents",
        render: crate::subagent::context,
        withdraw: |_| Ok("The personas listed earlier are no longer available.".into()),
    },
    Domain { name: "mcp", render: crate::mcp::context, withdraw: |_| Ok("Those server notes no longer apply.".into()) },
    Domain {
        name: "cli",
        render: crate::cli_tool::context,
        withdraw: |_| Ok("The command-line tools listed earlier are no longer announced.".into()),
    },
];

const REPLACES: &str = " This replaces any earlier message with this tag.";

/// A message of ours that is still part of what the model reads.
#[derive(Deserialize, TS)]
struct SentMessage {
    /// Its first 100 characters.
    head: String,
    /// SHA-256 of its whole text.
    digest: String,
}

#[derive(Deserialize, TS)]
pub(super) struct ContextRequest {
    session: String,
    /// Oldest first.
    sent: Vec<SentMessage>,
    /// The host's own instruction texts that are about to enter the conversation.
    instructions: Vec<HostInstructions>,
}

#[derive(Serialize, TS)]
pub(super) struct ContextDue {
    messages: Vec<String>,
    /// The host's instruction texts as they should enter, in the order given.
    instructions: Vec<String>,
}

pub(super) fn due(view: &View, request: ContextRequest) -> Result<ContextDue> {
    let audience = Audience::load(view, &request.session)?;
    let mut messages = Vec::new();
    for domain in DOMAINS {
        // A domain that cannot be read keeps what it last said: a failure is not "cleared".
        match domain.news(&audience, &request.sent) {
            Ok(message) => messages.extend(message),
            Err(failure) => view.room.report(failure),
        }
    }
    Ok(ContextDue { messages, instructions: crate::prompt::admit(&audience, request.instructions) })
}

impl Domain {
    fn news(&self, audience: &Audience, sent: &[SentMessage]) -> Result<Option<String>> {
        let opening = frame::opening(self.name);
        let last = sent.iter().rfind(|message| message.head.starts_with(&opening));
        Ok(match (self.render)(audience)? {
            Some(body) => {
                let message = frame::wrap(self.name, REPLACES, &body);
                last.is_none_or(|last| last.digest != digest(&message)).then_some(message)
            }
            None if last.is_some_and(|last| !last.head[opening.len()..].starts_with(frame::WITHDRAWN)) => {
                Some(frame::wrap(self.name, frame::WITHDRAWN, &(self.withdraw)(audience)?))
            }
            None => None,
        })
    }
}
