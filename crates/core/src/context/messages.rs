//! One message per domain, sent when it differs from the last one that the conversation still holds.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Audience, frame};
use crate::prelude::*;
use crate::prompt::HostInstructions;
use crate::text::digest;

struct Domain {
    name: &'static str,
    /// What holds now, or `None` if there is nothing to say.
    render: fn(&Audience) -> Result<Option<String>>,
    /// What to say when there is nothing any more.
    withdraw: fn(&Audience) -> Result<String>,
    /// It comes from files that people edit by hand, so it is rendered at every step.
    reads_files: bool,
}

const DOMAINS: &[Domain] = &[
    Domain { name: "prompt", render: crate::prompt::context, withdraw: crate::prompt::withdrawal, reads_files: true },
    Domain {
        name: "scene",
        render: crate::scene::context,
        withdraw: |_| Ok("That scene no longer applies.".into()),
        reads_files: false,
    },
    Domain {
        name: "memory",
        render: crate::memory::context,
        withdraw: |_| Ok("The memories given earlier no longer apply.".into()),
        reads_files: true,
    },
    Domain {
        name: "subagents",
        render: crate::subagent::context,
        withdraw: |_| Ok("The personas listed earlier are no longer available.".into()),
        reads_files: true,
    },
    Domain {
        name: "mcp",
        render: crate::mcp::context,
        withdraw: |_| Ok("Those server notes no longer apply.".into()),
        reads_files: false,
    },
    Domain {
        name: "cli",
        render: crate::cli_tool::context,
        withdraw: |_| Ok("The command-line tools listed earlier are no longer announced.".into()),
        reads_files: true,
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
    let audience = Audience::at_step(view, &request.session)?;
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

/// A domain's text in its frame.
struct Framed {
    body: String,
    message: String,
    digest: String,
}

/// What each domain last had to say to an agent.
#[derive(Default)]
struct Rendered(Mutex<HashMap<&'static str, Option<Arc<Framed>>>>);

impl Domain {
    fn current(&self, audience: &Audience) -> Result<Option<Arc<Framed>>> {
        let rendered = audience.cached(|| Ok(Rendered::default()))?;
        let last = match rendered.0.lock().get(self.name).cloned() {
            Some(last) if !self.reads_files => return Ok(last),
            last => last.flatten(),
        };
        let now = (self.render)(audience)?.map(|body| {
            last.filter(|last| last.body == body).unwrap_or_else(|| {
                let message = frame::wrap(self.name, REPLACES, &body);
                Arc::new(Framed { digest: digest(&message), message, body })
            })
        });
        rendered.0.lock().insert(self.name, now.clone());
        Ok(now)
    }

    fn news(&self, audience: &Audience, sent: &[SentMessage]) -> Result<Option<String>> {
        let opening = frame::opening(self.name);
        let last = sent.iter().rfind(|message| message.head.starts_with(&opening));
        Ok(match self.current(audience)? {
            Some(now) => last.is_none_or(|last| last.digest != now.digest).then(|| now.message.clone()),
            None if last.is_some_and(|last| !last.head[opening.len()..].starts_with(frame::WITHDRAWN)) => {
                Some(frame::wrap(self.name, frame::WITHDRAWN, &(self.withdraw)(audience)?))
            }
            None => None,
        })
    }
}
