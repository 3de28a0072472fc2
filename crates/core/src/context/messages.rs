//! One message per domain, sent when it differs from the last one that the conversation still holds.

use base::text::digest;
use kernel::store::Glance;

use super::frame;
use crate::kinds::prompt::HostInstructions;
use crate::prelude::*;

struct Domain {
    name: &'static str,
    /// For people, in English and Chinese.
    title: [&'static str; 2],
    /// What holds now, or `None` if there is nothing to say.
    render: fn(&Audience) -> Result<Option<String>>,
    /// What to say when there is nothing any more.
    withdraw: fn(&Audience) -> Result<String>,
    /// The files and folders that it comes from, which people edit by hand. With none, it is rendered only once.
    files: fn(&Audience) -> Vec<PathBuf>,
}

const DOMAINS: &[Domain] = &[
    Domain {
        name: "prompt",
        title: ["Prompt", "提示词"],
        render: crate::kinds::prompt::context,
        withdraw: crate::kinds::prompt::withdrawal,
        files: crate::kinds::prompt::context_files,
    },
    Domain {
        name: "scene",
        title: ["Scene", "场景"],
        render: crate::scene::context,
        withdraw: |_| Ok("That scene no longer applies.".into()),
        files: |_| Vec::new(),
    },
    Domain {
        name: "memory",
        title: ["Memories", "记忆"],
        render: crate::kinds::memory::context,
        withdraw: |_| Ok("The memories given earlier no longer apply.".into()),
        files: crate::kinds::memory::context_files,
    },
    Domain {
        name: "subagents",
        title: ["Personas", "角色"],
        render: crate::kinds::persona::context,
        withdraw: |_| Ok("The personas listed earlier are no longer available.".into()),
        files: crate::kinds::persona::context_files,
    },
    Domain {
        name: "mcp",
        title: ["Server notes", "服务器说明"],
        render: crate::kinds::mcp::context,
        withdraw: |_| Ok("Those server notes no longer apply.".into()),
        files: |_| Vec::new(),
    },
    Domain {
        name: "on-demand",
        title: ["What is on demand", "按需内容摘要"],
        render: crate::context::on_demand::context,
        withdraw: |_| Ok("Nothing is on demand any more.".into()),
        files: |_| Vec::new(),
    },
    Domain {
        name: "cli",
        title: ["CLI tools", "命令行工具"],
        render: crate::kinds::cli_tool::context,
        withdraw: |_| Ok("The command-line tools listed earlier are no longer announced.".into()),
        files: |_| Vec::new(),
    },
];

const REPLACES: &str = " This replaces any earlier message with this tag.";
const MUTED: &str = "What was sent earlier with this tag no longer applies.";

/// A message of ours that is still part of what the model reads.
#[derive(Deserialize, TS)]
struct SentMessage {
    /// Its first 100 characters.
    head: String,
    /// SHA-256 of its whole text.
    digest: String,
}

#[derive(Deserialize, TS)]
pub struct ContextRequest {
    session: String,
    /// Oldest first.
    sent: Vec<SentMessage>,
    /// The host's own instruction texts that are about to enter the conversation.
    instructions: Vec<HostInstructions>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ContextDue {
    messages: Vec<String>,
    /// The host's instruction texts as they should enter, in the order given.
    instructions: Vec<String>,
    /// Whether the host's catalog of skills may enter.
    admits_skills: bool,
}

pub fn due(view: &View, request: ContextRequest) -> Result<ContextDue> {
    let audience = Audience::at_step(view, &request.session)?;
    let glance = Glance::take(DOMAINS.iter().flat_map(|domain| (domain.files)(&audience)).collect());
    let (mut messages, problems) = (Vec::new(), view.room.times_reported());
    for domain in DOMAINS {
        // A domain that cannot be read keeps what it last said: a failure is not "cleared".
        match domain.news(&audience, &request.sent) {
            Ok(message) => messages.extend(message),
            Err(failure) => view.room.report(failure),
        }
    }
    // What could not be read is tried again at the next step, though no file may have changed.
    *Rendered::of(&audience)?.from.lock() = glance.filter(|_| view.room.times_reported() == problems);
    let instructions = match audience.is_told("prompt")? {
        true => crate::kinds::prompt::admit(&audience, request.instructions),
        false => request.instructions.iter().map(crate::kinds::prompt::without_global).collect(),
    };
    Ok(ContextDue { messages, instructions, admits_skills: audience.is_told("skills")? })
}

#[derive(Deserialize, TS)]
pub struct HeldContext {
    session: String,
    sent: Vec<SentMessage>,
}

/// Whether [`due`] would find no message due.
pub fn is_complete(view: &View, HeldContext { session, sent }: HeldContext) -> Result<bool> {
    let Some(audience) = Audience::unchanged(view, &session)? else { return Ok(false) };
    let rendered = Rendered::of(&audience)?;
    let is_sent = |domain: &Domain| {
        let last = rendered.texts.lock().get(domain.name).cloned().flatten();
        domain.is_sent(last.as_deref(), &sent)
    };
    Ok(DOMAINS.iter().all(is_sent) && rendered.from.lock().as_ref().is_some_and(Glance::still_holds))
}

#[derive(Serialize, TS)]
#[ts(rename = "InjectedMessage")]
pub struct Injected {
    pub domain: &'static str,
    title: Text,
    pub text: String,
}

/// The message that holds now in one domain.
fn message(audience: &Audience, domain: &str) -> Result<Option<Injected>> {
    let Some(domain) = DOMAINS.iter().find(|known| known.name == domain) else { return Ok(None) };
    let [en, zh] = domain.title.map(String::from);
    Ok(domain.current(audience)?.map(|framed| Injected {
        domain: domain.name,
        title: Text { en, zh },
        text: framed.message.clone(),
    }))
}

pub fn all_messages(audience: &Audience) -> Result<Vec<Injected>> {
    DOMAINS.iter().filter_map(|domain| message(audience, domain.name).transpose()).collect()
}

/// A domain's text in its frame.
struct Framed {
    body: String,
    message: String,
    digest: String,
}

/// What each domain last had to say to an agent.
#[derive(Default)]
struct Rendered {
    texts: Mutex<HashMap<&'static str, Option<Arc<Framed>>>>,
    /// The files as they were when every domain was last rendered.
    from: Mutex<Option<Glance>>,
}

impl Rendered {
    fn of(audience: &Audience) -> Result<Arc<Self>> {
        audience.cached(|| Ok(Self::default()))
    }
}

impl Domain {
    fn is_told(&self, audience: &Audience) -> Result<bool> {
        // What is on demand is mostly servers, so their switch covers it.
        audience.is_told(if self.name == "on-demand" { "mcp" } else { self.name })
    }

    fn current(&self, audience: &Audience) -> Result<Option<Arc<Framed>>> {
        if !self.is_told(audience)? {
            return Ok(None);
        }
        let rendered = Rendered::of(audience)?;
        let last = match rendered.texts.lock().get(self.name).cloned() {
            Some(last) if (self.files)(audience).is_empty() => return Ok(last),
            last => last.flatten(),
        };
        let now = (self.render)(audience)?.map(|body| {
            last.filter(|last| last.body == body).unwrap_or_else(|| {
                let message = frame::wrap(self.name, REPLACES, &body);
                Arc::new(Framed { digest: digest(&message), message, body })
            })
        });
        rendered.texts.lock().insert(self.name, now.clone());
        Ok(now)
    }

    /// Whether the conversation's last word in this domain is `now`.
    fn is_sent(&self, now: Option<&Framed>, sent: &[SentMessage]) -> bool {
        let opening = frame::opening(self.name);
        let last = sent.iter().rfind(|message| message.head.starts_with(&opening));
        match now {
            Some(now) => last.is_some_and(|last| last.digest == now.digest),
            None => last.is_none_or(|last| last.head[opening.len()..].starts_with(frame::WITHDRAWN)),
        }
    }

    fn news(&self, audience: &Audience, sent: &[SentMessage]) -> Result<Option<String>> {
        Ok(match self.current(audience)? {
            now if self.is_sent(now.as_deref(), sent) => None,
            Some(now) => Some(now.message.clone()),
            None => {
                let notice = if self.is_told(audience)? { (self.withdraw)(audience)? } else { MUTED.into() };
                Some(frame::wrap(self.name, frame::WITHDRAWN, &notice))
            }
        })
    }
}
