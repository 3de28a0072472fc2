//! The `recall` operation. It sees what one layer may see: the memories that are on, and its project's conversations.

use base::search::rank::things_in;
use base::search::{Query, Snippet};
use kernel::layers::{conversation, project};

use crate::kinds::memory::{Stock, aging, is_on};
use crate::prelude::*;
use crate::session::SessionFilter;
use crate::session::index::{self, Passage, Patience};
use crate::session::preview::{self, SessionGet, SessionStretch};

const DEFAULT_LIMIT: usize = 10;
pub const MAX_LIMIT: usize = 100;
const MAX_QUERY_CHARS: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RecallKind {
    Memory,
    Session,
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Recall {
    /// A question, in English or Chinese.
    pub query: String,
    pub layer: Option<LayerRef>,
    pub kinds: Option<Vec<RecallKind>>,
    /// 10 unless given, and at most 100.
    pub limit: Option<usize>,
    /// Searches the conversations of other projects too.
    pub all_projects: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct Recalled {
    pub kind: RecallKind,
    pub id: String,
    pub title: String,
    /// When it was last written to, in milliseconds since 1970.
    pub at: i64,
    #[serde(flatten)]
    pub snippet: Snippet,
    /// From 0 to 1: how much of the question it has.
    #[serde(skip)]
    share: f64,
}

/// The date here, as 2027-01-31.
pub fn day(milliseconds: i64) -> String {
    let time = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).date().to_string()
}

#[derive(Serialize, TS)]
pub struct Recollection {
    pub items: Vec<Recalled>,
}

/// Whose conversations a call may read.
struct Reach<'a> {
    home: &'a Home,
    /// `None` for every project's. An agent that has no project gets none.
    only: Option<Option<&'a str>>,
}

impl<'a> Reach<'a> {
    /// Fails where a model asks for other projects and the user has not agreed.
    fn of(call: &Call<'a>, resolver: &'a Resolver, all_projects: bool) -> Result<Self> {
        match (all_projects, call.caller.actor, &call.caller.session) {
            (true, Actor::Model, _) => call.require_consent()?,
            (true, Actor::Cli, Some(_)) => fail!(
                AccessAgent,
                "This runs in an agent's shell, which may recall only its own project. Call memory_manager_search instead, which asks the user.",
                "此命令在智能体的命令行中运行，只能回想它所在的项目。请改为调用 memory_manager_search，它会先询问用户。"
            ),
            _ => {}
        }
        let is_bound = !all_projects && (resolver.project.is_some() || is_agent(call.caller));
        Ok(Self { home: &call.room.home, only: is_bound.then(|| resolver.project_key()) })
    }

    /// For a conversation that was held in this folder.
    fn admits(&self, folder: Option<&str>) -> bool {
        let key_of = |folder: &str| project::key(&project::of(self.home, Path::new(folder)));
        self.only.is_none_or(|own| own.is_some() && folder.map(key_of).as_deref() == own)
    }
}

fn is_agent(caller: &Caller) -> bool {
    matches!(caller.actor, Actor::Model | Actor::Cli) && caller.session.is_some()
}

pub fn recall(call: &Call, Recall { query, layer, kinds, limit, all_projects }: Recall) -> Result<Recollection> {
    let limit = limit.unwrap_or(DEFAULT_LIMIT);
    if query.trim().is_empty() || query.chars().nth(MAX_QUERY_CHARS).is_some() || !(1..=MAX_LIMIT).contains(&limit) {
        fail!(
            ArgsInvalid,
            "Ask in 1 to {MAX_QUERY_CHARS} characters, for 1 to {MAX_LIMIT} results.",
            "问题须为 1 到 {MAX_QUERY_CHARS} 个字符，结果数须为 1 到 {MAX_LIMIT}。"
        );
    }
    // An agent is held to its own conversation's layer, whichever it names.
    let agent = call.caller.session.as_deref().filter(|_| is_agent(call.caller));
    let layer = agent.map(LayerRef::chat).or(layer).unwrap_or_default();
    let (resolver, settings) = call.read(|view| Ok((Resolver::load(view, &layer)?, view.settings()?)))?;
    let wants = |kind| kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind));
    let loose = Query::loose(&query);

    let (mut from_memories, mut from_sessions) = (Vec::new(), Vec::new());
    if wants(RecallKind::Session) && settings.recall_conversations {
        let reach = Reach::of(call, &resolver, all_projects == Some(true))?;
        let own = agent.map(|session| call.read(|view| conversation::root(view, session))).transpose()?;
        from_sessions = conversations(call, &loose, &reach, limit + 1)?;
        from_sessions.retain(|found| own.as_ref().is_none_or(|(own, _)| *own != found.id));
    }
    if wants(RecallKind::Memory) {
        from_memories = call.read(|view| memories(view, &resolver, &query, &loose, limit))?;
    }
    // The two lists' scores do not compare, so each keeps its order and the one that has more of the question goes on.
    let (mut first, mut second, mut items) =
        (from_memories.into_iter().peekable(), from_sessions.into_iter().peekable(), Vec::new());
    while let Some(next) =
        first.next_if(|it| second.peek().is_none_or(|other| it.share >= other.share)).or_else(|| second.next())
    {
        items.push(next);
    }
    items.truncate(limit);
    if agent.is_some() {
        let used = items.iter().filter(|it| it.kind == RecallKind::Memory).map(|it| &it.id);
        aging::note_given(call.room, &used.collect::<Vec<_>>());
    }
    Ok(Recollection { items })
}

fn memories(view: &View, resolver: &Resolver, query: &str, loose: &Query, limit: usize) -> Result<Vec<Recalled>> {
    let (all, things) = (Stock::of(view, resolver)?.searchable(view.room), things_in(query).max(1));
    let hits = all.index.rank(query).into_iter().map(|hit| (hit, &all.memories[hit.document]));
    let on = hits.filter(|(_, memory)| is_on(resolver, &memory.id));
    let mut found = Vec::new();
    for (hit, memory) in on.take(limit) {
        let Some(memory) = memory.reread(view)? else { continue };
        let (title, at, snippet) = (memory.name().to_owned(), memory.modified(), loose.snippet(&memory.text()));
        let share = f64::from(hit.things) / things as f64;
        found.push(Recalled { kind: RecallKind::Memory, id: memory.id, title, at, snippet, share });
    }
    Ok(found)
}

fn conversations(call: &Call, loose: &Query, reach: &Reach, limit: usize) -> Result<Vec<Recalled>> {
    index::refresh(call, Patience::of(call))?;
    if index::require_logs(call.room).is_err() {
        return Ok(Vec::new());
    }
    let passages = index::passages(call.room, loose, &SessionFilter::default(), &|folder| reach.admits(folder), limit)?;
    let recalled = |Passage { entry, snippet, share }| Recalled {
        kind: RecallKind::Session,
        id: entry.id,
        title: entry.title,
        at: entry.updated,
        snippet,
        share,
    };
    Ok(passages.into_iter().map(recalled).collect())
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadOn {
    pub stretch: SessionGet,
    pub all_projects: bool,
}

/// A stretch of a conversation, if the calling agent may recall it.
pub fn read_on(call: &Call, ReadOn { stretch, all_projects }: ReadOn) -> Result<Option<SessionStretch>> {
    let layer = LayerRef::chat(call.caller.session.as_deref().unwrap_or_default());
    let (resolver, settings) = call.read(|view| Ok((Resolver::load(view, &layer)?, view.settings()?)))?;
    let folder = index::entry(call.room, &stretch.id)?.project;
    let admits = |all_projects| Reach::of(call, &resolver, all_projects).map(|reach| reach.admits(folder.as_deref()));
    let may_read = settings.recall_conversations && (admits(false)? || admits(all_projects)?);
    may_read.then(|| preview::get(call, stretch)).transpose()
}
