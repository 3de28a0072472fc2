//! The `search` operation. Conversations come from the index; memories and skills are few, and are read as they are.

use super::{Query, Snippet};
use crate::prelude::*;
use crate::session::index::{self, IndexProgress, Patience};
use crate::session::{SessionFilter, SessionRow, rows_for};
use crate::{memory, skill};

const DEFAULT_LIMIT: usize = 50;
const MAX_QUERY_CHARS: usize = 256;

pub(crate) fn ops() -> Vec<Op> {
    vec![Op::task("search", "Searches the text of conversations, memories and skills, the best first.", search)]
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum SearchKind {
    Session,
    Memory,
    Skill,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct Search {
    query: String,
    /// All three, unless given.
    kinds: Option<Vec<SearchKind>>,
    /// These narrow down conversations. A project also adds its own skills.
    #[serde(flatten)]
    filter: SessionFilter,
    /// Here the limit is 50 unless given.
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
struct SearchHit {
    kind: SearchKind,
    id: String,
    title: String,
    #[serde(flatten)]
    snippet: Snippet,
    session: Option<SessionRow>,
}

#[derive(Serialize, TS)]
struct SearchResults {
    #[serde(flatten)]
    page: Page<SearchHit>,
    /// Set while some conversations are not indexed yet. Only the panel gets such an early answer.
    indexing: Option<IndexProgress>,
}

/// A match whose snippet is cut only if it makes the page.
enum Candidate {
    Session(index::Found),
    Named(Named),
}

/// A memory or a skill.
struct Named {
    kind: SearchKind,
    id: String,
    tags: String,
    text: String,
}

fn search(call: &Call, args: Search) -> Result<SearchResults> {
    if args.query.trim().is_empty() || args.query.chars().count() > MAX_QUERY_CHARS {
        fail!(
            "args.invalid",
            "Type 1 to {MAX_QUERY_CHARS} characters to search for.",
            "请输入 1 到 {MAX_QUERY_CHARS} 个字符进行搜索。"
        );
    }
    let query = Query::new(&args.query);
    let wants = |kind| args.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind));
    let (mut ranked, mut indexing) = (Vec::new(), None);
    if wants(SearchKind::Session) {
        indexing = index::refresh(call, Patience::of(call))?;
        let found = match index::require_logs(call.room) {
            Ok(()) => index::find(call.room, &query, &args.filter)?,
            Err(_) if wants(SearchKind::Memory) || wants(SearchKind::Skill) => Vec::new(),
            Err(refusal) => return Err(refusal),
        };
        ranked.extend(found.into_iter().map(Candidate::Session).enumerate());
    }
    for kind in [SearchKind::Memory, SearchKind::Skill].into_iter().filter(|&kind| wants(kind)) {
        let mut found = call.read(|view| every(view, kind, &args.filter))?;
        found.retain(|Named { id, tags, text, .. }| query.matches(&[id, tags, text]));
        found.sort_by_cached_key(|named| !query.matches(&[&named.id]));
        ranked.extend(found.into_iter().map(Candidate::Named).enumerate());
    }
    // Scores of different kinds do not compare, so the kinds take turns.
    ranked.sort_by_key(|(rank, _)| *rank);
    let Page { total, items } =
        Paging { limit: args.paging.limit.or(Some(DEFAULT_LIMIT)), ..args.paging }.cut(ranked)?;

    let (mut hits, mut entries) = (Vec::new(), Vec::new());
    for (_, candidate) in items {
        let (kind, id, snippet) = match candidate {
            Candidate::Named(Named { kind, id, text, .. }) => (kind, id, query.snippet(&text)),
            Candidate::Session(found) => {
                let Some((entry, snippet)) = index::snippet(call.room, &query, &found)? else { continue };
                let id = entry.id.clone();
                entries.push(entry);
                (SearchKind::Session, id, snippet)
            }
        };
        hits.push(SearchHit { kind, title: id.clone(), id, snippet, session: None });
    }
    for (hit, row) in hits.iter_mut().filter(|hit| hit.kind == SearchKind::Session).zip(rows_for(call, entries)?) {
        (hit.title, hit.session) = (row.title.clone(), Some(row));
    }
    Ok(SearchResults { page: Page { total, items: hits }, indexing })
}

fn every(view: &View, kind: SearchKind, filter: &SessionFilter) -> Result<Vec<Named>> {
    if kind == SearchKind::Memory {
        let text = |memory: memory::Memory| {
            let described = memory.document.text("description").unwrap_or_default();
            Named {
                kind,
                tags: memory.tags().join(" "),
                text: format!("{described}\n{}", memory.document.body),
                id: memory.id,
            }
        };
        return Ok(memory::all(view)?.into_iter().map(text).collect());
    }
    let layer = filter.project.as_ref().map(|path| serde_json::json!({ "workspace": path }));
    let layer = layer.map(crate::ops::parse_args::<LayerRef>).transpose()?.unwrap_or_default();
    let skills = skill::catalog(view, &Resolver::load(view, &layer)?)?;
    Ok(skills
        .into_iter()
        .map(|skill| Named { kind, id: skill.name, tags: String::new(), text: skill.description })
        .collect())
}
