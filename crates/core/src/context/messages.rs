//! The messages that an agent lacks: for each domain, the difference from what its conversation still holds.

use base::text::digest;
use kernel::audience::standing::Standing;
use kernel::store::Glance;

use super::telling::{self, Held, SentMessage};
use super::{notes, on_demand};
use crate::kinds::prompt::{self, HostInstructions};
use crate::prelude::*;

struct Domain {
    name: &'static str,
    /// For people, in English and Chinese.
    title: [&'static str; 2],
    /// What holds now, or `None` if there is nothing to say.
    render: fn(&Audience) -> Result<Option<Told>>,
    /// What to say when there is nothing any more.
    withdraw: fn(&Audience) -> Result<String>,
    /// The files and folders that it comes from, which people edit by hand. With none, it is rendered only once.
    files: fn(&Audience) -> Vec<PathBuf>,
}

const DOMAINS: &[Domain] = &[
    Domain {
        name: "prompt",
        title: ["Prompt", "提示词"],
        render: prompt::context,
        withdraw: prompt::withdrawal,
        files: prompt::context_files,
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
        title: ["Subagents", "子代理"],
        render: crate::kinds::persona::context,
        withdraw: |_| Ok("The subagents listed earlier are no longer available.".into()),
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
        render: on_demand::context,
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

const MUTED: &str = "What was sent earlier with this tag no longer applies.";

/// A smaller catalog of skills is sent again as the host words it.
const LARGE_CATALOG: usize = 2_500;

/// The host's latest catalog of skills.
#[derive(Deserialize, TS)]
#[ts(rename = "HostCatalog", optional_fields)]
struct Catalog {
    /// Names and descriptions.
    entries: Vec<(String, String)>,
    /// Its text, if it is about to enter the conversation.
    entering: Option<String>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ContextRequest {
    session: String,
    /// Oldest first.
    sent: Vec<SentMessage>,
    /// The host's own instruction texts that are about to enter the conversation.
    instructions: Vec<HostInstructions>,
    catalog: Option<Catalog>,
    /// What the user has just said.
    said: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ContextDue {
    messages: Vec<String>,
    /// The host's instruction texts as they should enter, in the order given. An empty one stays out.
    instructions: Vec<String>,
    admits_skills: bool,
    /// The text with which the host's catalog of skills should enter.
    catalog: Option<String>,
}

pub fn due(view: &View, request: ContextRequest) -> Result<ContextDue> {
    let (audience, sent) = (Audience::at_step(view, &request.session)?, &request.sent);
    let glance = Glance::take(DOMAINS.iter().flat_map(|domain| (domain.files)(&audience)).collect());
    let (mut messages, mut catalog, problems) = (Vec::new(), None, view.room.times_reported());
    let admits_skills = audience.is_told("skills")?;
    if let Some(Catalog { entries, entering }) = request.catalog.filter(|_| admits_skills) {
        match entering {
            Some(text) => catalog = Some(shortened(view.room, sent, &skills(entries), text)),
            None => messages.extend(lost_catalog(view.room, sent, &skills(entries))),
        }
    }
    let (said, notes) = (request.said.as_deref(), notes::of(&audience));
    let listens = notes.iter().flatten().any(|notes| notes.has_waiting)
        || on_demand::offered(&audience).is_ok_and(|tool| tool.is_some());
    let notes = notes.and_then(|notes| notes::news(view.room, notes.as_ref(), said, sent));
    let hint = said.map(|said| on_demand::hint(&audience, said, sent));
    for news in DOMAINS.iter().map(|domain| domain.news(&audience, sent)).chain([notes]).chain(hint) {
        // A domain that cannot be read keeps what it last said: a failure is not "cleared".
        news.map(|message| messages.extend(message)).unwrap_or_else(|failure| view.room.report(failure));
    }
    on_demand::fix_choice(&audience).unwrap_or_else(|failure| view.room.report(failure));
    let log = sent.iter().map(|it| it.digest.clone()).chain(catalog.iter().chain(&messages).map(digest)).collect();
    // What could not be read is tried again at the next step, though no file may have changed.
    *Rendered::of(&audience)?.settled.lock() =
        glance.filter(|_| view.room.times_reported() == problems).map(|files| Settled { files, log, listens });
    let instructions = match audience.is_told("prompt")? {
        true => prompt::admit(&audience, request.instructions),
        false => request.instructions.iter().map(prompt::without_global).collect(),
    };
    Ok(ContextDue { messages, instructions, admits_skills, catalog })
}

fn skills(entries: Vec<(String, String)>) -> Told {
    let lines = entries.into_iter().map(|(name, description)| (name.clone(), format!("- `{name}`: {description}")));
    Told::list("Skills that the `skill` tool can load:", lines.collect()).unwrap_or_default()
}

/// The host sends its whole catalog at every change.
fn shortened(room: &Toolroom, sent: &[SentMessage], now: &Told, text: String) -> String {
    let held = Held::of(room, "skills", sent);
    let update = (text.len() > LARGE_CATALOG && held.is_known()).then(|| held.update(room, "skills", now));
    update.flatten().unwrap_or_else(|| {
        telling::note_whole(room, &digest(&text), now);
        text
    })
}

/// The host takes one of our updates for a whole catalog, even once the one that it amends has been compacted away.
fn lost_catalog(room: &Toolroom, sent: &[SentMessage], now: &Told) -> Option<String> {
    let (last, held) = (sent.iter().rfind(|message| message.is_about("skills"))?, Held::of(room, "skills", sent));
    (last.is_ours() && !now.entries.is_empty()).then(|| held.update(room, "skills", now))?
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct HeldContext {
    session: String,
    sent: Vec<SentMessage>,
    /// The user has just said something.
    is_spoken: Option<bool>,
}

/// Whether [`due`] would find no message due.
pub fn is_complete(call: &Call, HeldContext { session, sent, is_spoken }: HeldContext) -> Result<bool> {
    let rendered = Standing::in_step(call.room, &session).and_then(|standing| standing.recall::<Rendered>());
    let holds = |Settled { files, log, listens }: &Settled| {
        !(*listens && is_spoken == Some(true)) && sent.iter().map(|it| &it.digest).eq(log) && files.still_holds()
    };
    Ok(rendered.is_some_and(|rendered| rendered.settled.lock().as_ref().is_some_and(holds)))
}

#[derive(Serialize, TS)]
#[ts(rename = "InjectedMessage")]
pub struct Injected {
    pub domain: &'static str,
    title: Text,
    pub text: String,
}

/// The message that holds now in each domain.
pub fn all_messages(audience: &Audience) -> Result<Vec<Injected>> {
    let injected = |domain, title: [&'static str; 2], told: &Told| Injected {
        domain,
        title: title.into(),
        text: telling::whole(domain, told),
    };
    let mut messages = Vec::new();
    for domain in DOMAINS {
        messages.extend(domain.current(audience)?.map(|told| injected(domain.name, domain.title, &told)));
    }
    messages
        .extend(notes::first(audience)?.map(|told| injected(notes::DOMAIN, ["Learned notes", "学到的笔记"], &told)));
    Ok(messages)
}

/// What each domain last had to say to an agent.
#[derive(Default)]
struct Rendered {
    texts: Mutex<HashMap<&'static str, Option<Arc<Told>>>>,
    settled: Mutex<Option<Settled>>,
}

/// How things stood when a conversation was last brought up to date.
struct Settled {
    files: Glance,
    /// The digests of its messages.
    log: Vec<String>,
    /// Something waits that may match what the user says.
    listens: bool,
}

impl Rendered {
    fn of(audience: &Audience) -> Result<Arc<Self>> {
        audience.cached(|| Ok(Self::default()))
    }
}

impl Domain {
    /// What is on demand goes by the switches of its own kinds.
    fn is_told(&self, audience: &Audience) -> Result<bool> {
        Ok(self.name == "on-demand" || audience.is_told(self.name)?)
    }

    fn current(&self, audience: &Audience) -> Result<Option<Arc<Told>>> {
        if !self.is_told(audience)? {
            return Ok(None);
        }
        let rendered = Rendered::of(audience)?;
        if let Some(last) = rendered.texts.lock().get(self.name) {
            return Ok(last.clone());
        }
        let now = (self.render)(audience)?.map(Arc::new);
        if (self.files)(audience).is_empty() {
            rendered.texts.lock().insert(self.name, now.clone());
        }
        Ok(now)
    }

    fn news(&self, audience: &Audience, sent: &[SentMessage]) -> Result<Option<String>> {
        let (room, last) = (audience.view.room, sent.iter().rfind(|message| message.is_about(self.name)));
        let (now, held) = (self.current(audience)?, Held::of(room, self.name, sent));
        let Some(now) = now else {
            let notice = || if self.is_told(audience)? { (self.withdraw)(audience) } else { Ok(MUTED.into()) };
            return held.withdrawal(self.name, notice);
        };
        // Its last message may be older than the cache.
        if let Some(last) = last.filter(|it| !held.is_known() && it.digest == digest(telling::whole(self.name, &now))) {
            telling::note_whole(room, &last.digest, &now);
            return Ok(None);
        }
        Ok(held.update(room, self.name, &now))
    }
}
