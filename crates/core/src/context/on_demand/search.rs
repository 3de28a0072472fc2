//! The `tool_search` tool.

use base::text::some_of;
use kernel::audience::{Loaded, defuse};
use kernel::names::Through;

use super::shelf::{Entry, Shelf};
use crate::kinds::own_tools::ToolSchema;
use crate::prelude::*;

pub const TOOL: &str = "tool_search";

const MOST_LOADED: usize = 5;
const MOST_NAMED: usize = 20;
const MOST_LISTED: usize = 200;
/// A match that scores below this share of the best one is not worth its schema.
const LEAST_SHARE: f32 = 0.3;
/// What having been used lately adds to a score.
const FAMILIARITY: f32 = 1.15;
const MAX_QUERY_CHARACTERS: usize = 1000;

/// Its text never varies, as any change to the tool list costs the provider's whole prompt cache.
pub fn schema() -> ToolSchema {
    ToolSchema {
        name: TOOL,
        description: "Find tools and skills that are available on demand. It loads the best few for your next step, and \
                      names more. Search before you conclude that you lack a tool.",
        parameters: json!({"type": "object", "properties": {
            "query": {"type": "string", "description": "Keywords for one task in both English and Chinese, or exact names"},
            "server": {"type": "string", "description": "Search only this server. With no query, list its tools"},
        }}),
        is_concurrent: false,
    }
}

pub fn offered(audience: &Audience) -> Result<Option<ToolSchema>> {
    Ok(Shelf::of(audience)?.has_waiting().then(schema))
}

#[derive(Deserialize, TS)]
pub struct ToolSearch {
    session: String,
    /// As the model wrote them. The host checks nothing.
    args: Value,
}

pub fn run(call: &Call, ToolSearch { session, args }: ToolSearch) -> Result<String> {
    kernel::ops::check_lengths(&args)?;
    let [query, server] = ["query", "server"].map(|key| args[key].as_str().map(str::trim).unwrap_or_default());
    if (query.is_empty() && server.is_empty()) || query.chars().nth(MAX_QUERY_CHARACTERS).is_some() {
        fail!(
            ArgsInvalid,
            "Give `query`: what you want to do, in 1 to {MAX_QUERY_CHARACTERS} characters. Or give `server`.",
            "请提供 `query`：用 1 到 {MAX_QUERY_CHARACTERS} 个字符说明要做的事。也可以只提供 `server`。"
        );
    }
    let shelf = call.read(|view| Shelf::of(&Audience::at_step(view, &session)?))?;
    let entries: Vec<_> = shelf.entries().collect();
    let is_meant = |it: &Entry| {
        let name = server.trim_start_matches("mcp__");
        server.is_empty()
            || it.group.name.eq_ignore_ascii_case(name)
            || it.group.name.split_once('/').is_some_and(|(kind, _)| kind == name)
    };
    if !server.is_empty() && !entries.iter().any(is_meant) {
        let names = some_of(&shelf.groups.iter().map(|group| &group.name).collect::<Vec<_>>(), 50);
        return Ok(defuse(&format!("There is no such server here. There are: {names}")).into_owned());
    }
    let (best, others) = match by_name(entries.iter().copied().filter(is_meant), query) {
        _ if query.is_empty() => (Vec::new(), entries.iter().copied().filter(is_meant).take(MOST_LISTED).collect()),
        Some(named) => (named, Vec::new()),
        None => by_words(call.room, &shelf, &entries, query, is_meant),
    };
    if best.is_empty() && others.is_empty() {
        return Ok("Nothing on demand matches. Try other words, such as those in the on-demand list.".into());
    }
    load(call, &session, &shelf, &best)?;
    Ok(receipt(&best, &others))
}

/// A query of nothing but exact names means those alone. A single plain word may be either.
fn by_name<'a>(entries: impl Iterator<Item = Entry<'a>> + Clone, query: &str) -> Option<Vec<Entry<'a>>> {
    let mut found = Vec::new();
    for name in query.split([' ', ',']).filter(|name| !name.is_empty()).collect::<BTreeSet<_>>() {
        let is_called = |it: &Entry| [&it.ware.call_name, &it.ware.id, &it.ware.name].iter().any(|own| *own == name);
        let named: Vec<_> =
            name.contains(['_', '-', '/']).then(|| entries.clone().filter(is_called).take(MOST_LOADED))?.collect();
        found.extend(Some(named).filter(|named| !named.is_empty())?);
    }
    found.truncate(MOST_NAMED);
    Some(found)
}

/// What to load, and what only to name.
fn by_words<'a>(
    room: &Toolroom,
    shelf: &Shelf,
    entries: &[Entry<'a>],
    query: &str,
    is_meant: impl Fn(&Entry) -> bool,
) -> (Vec<Entry<'a>>, Vec<Entry<'a>>) {
    let ranked = shelf.index(room).rank(query).into_iter().map(|hit| (hit, entries[hit.document]));
    let mut hits: Vec<_> = ranked.filter(|(_, entry)| is_meant(entry)).take(5 * MOST_NAMED).collect();
    for (hit, entry) in &mut hits {
        if shelf.lately.iter().any(|(kind, id)| *kind == entry.kind() && *id == entry.ware.id) {
            hit.score *= FAMILIARITY;
        }
    }
    hits.sort_by(|(a, _), (b, _)| b.score.total_cmp(&a.score));
    let (least, mut best, mut others) =
        (hits.first().map_or(0.0, |(hit, _)| hit.score * LEAST_SHARE), Vec::new(), Vec::new());
    for (at, (hit, entry)) in hits.into_iter().take(MOST_NAMED).enumerate() {
        let is_worth_it = at < MOST_LOADED && hit.score >= least && (hit.things > 0 || entry.ware.name == query);
        if is_worth_it { &mut best } else { &mut others }.push(entry);
    }
    (best, others)
}

/// Where a request would get too many tools, those that earlier searches loaded make room, unused ones first.
fn load(call: &Call, session: &str, shelf: &Shelf, found: &[Entry]) -> Result<()> {
    fn key<'a>(entry: &Entry<'a>) -> (KindId, &'a str) {
        (entry.kind(), &entry.ware.id)
    }
    let (added, dropped) = call.read(|view| {
        let audience = Audience::at_step(view, session)?;
        let is_loaded = |it: &Entry| audience.standing.loaded.contains(it.kind(), &it.ware.id);
        let added: Vec<_> = found.iter().filter(|it| shelf.is_waiting(it) && !is_loaded(it)).map(key).collect();
        let sent = shelf.entries().filter(|it| it.is_tool() && (!shelf.is_waiting(it) || is_loaded(it)));
        let (mut loaded, whole): (Vec<_>, Vec<_>) = sent.partition(|it| shelf.is_waiting(it));
        let count = loaded.len() + whole.len() + added.iter().filter(|(kind, _)| kind.through.is_none()).count();
        loaded.retain(|it| found.iter().all(|new| key(new) != key(it)));
        if count > shelf.places {
            let used = crate::context::usage::lately(&audience).unwrap_or_default();
            loaded.sort_by_key(|it| used.iter().any(|(_, id)| *id == it.ware.id));
        }
        Ok((added, loaded.iter().take(count.saturating_sub(shelf.places)).map(key).collect::<Vec<_>>()))
    })?;
    if added.is_empty() { Ok(()) } else { call.commit(|tx| Loaded::change(tx, session, &added, &dropped)) }
}

fn receipt(best: &[Entry], others: &[Entry]) -> String {
    let line =
        |entry: &Entry, length| format!("- {}: {}", entry.ware.call_name, one_line(&entry.ware.description, length));
    let mut lines = Vec::new();
    for kind in KindId::all() {
        let mut entries = best.iter().filter(|entry| entry.kind() == kind).peekable();
        lines.extend(entries.peek().map(|_| match &kind.through {
            Some(Through { tool, verb, .. }) => format!("The `{tool}` tool can {verb} these from your next step:"),
            None => "Tools that you can call from your next step:".to_owned(),
        }));
        lines.extend(entries.map(|entry| line(entry, 120)));
    }
    if !others.is_empty() {
        lines.push("Not loaded by this search. To load one, search for its exact name:".to_owned());
    }
    lines.extend(others.iter().map(|entry| line(entry, 60)));
    defuse(&lines.join("\n")).into_owned()
}

#[derive(Deserialize, TS)]
pub struct CalledByName {
    session: String,
    tool: String,
    arguments: Value,
}

/// What is on is available, so a call of it need not fail for lack of a search. It tells whether it loaded anything.
pub fn fetch(call: &Call, CalledByName { session, tool, arguments }: CalledByName) -> Result<bool> {
    let is_called = |it: &Entry| match &it.kind().through {
        Some(through) => through.tool == tool && arguments[through.argument] == it.ware.call_name,
        None => it.ware.call_name == tool,
    };
    let shelf = call.read(|view| Shelf::of(&Audience::at_step(view, &session)?))?;
    match shelf.entries().find(is_called) {
        Some(entry) if entry.state == State::On && shelf.is_waiting(&entry) => {
            load(call, &session, &shelf, &[entry]).map(|()| true)
        }
        _ => Ok(false),
    }
}
