//! The `search` operation. Conversations come from the index; memories and skills are few, and are read as they are.

use base::search::rank::{Index, NOTES, PARTIAL_MATCHES};
use base::search::{Query, Snippet};
use kernel::items::Row;

use crate::prelude::*;
use crate::session::index::{self, IndexProgress, Patience};
use crate::session::{SessionFilter, SessionRow, rows_for};

const DEFAULT_LIMIT: usize = 50;
const MAX_QUERY_CHARS: usize = 256;

pub fn ops() -> Vec<Op> {
    vec![Op::task("search", "Searches the text of conversations, memories and skills, the best first.", search)]
}

/// Conversations, or a kind whose texts are searched.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct SearchKind(pub Option<KindId>);

const SESSION: SearchKind = SearchKind(None);

impl SearchKind {
    pub fn all() -> impl Iterator<Item = Self> {
        let searched: Vec<_> = KindId::all().filter(|kind| kind.is_searched).map(|kind| Self(Some(kind))).collect();
        [SESSION].into_iter().chain(searched.into_iter().rev())
    }

    pub fn key(self) -> &'static str {
        self.0.map_or("session", |kind| kind.0.key)
    }
}

kernel::registered_keys!(SearchKind);

#[derive(Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Search {
    pub query: String,
    /// All of them, unless given.
    pub kinds: Option<Vec<SearchKind>>,
    /// These narrow down conversations. A project also adds its own skills.
    #[serde(flatten)]
    pub filter: SessionFilter,
    /// Here the limit is 50 unless given.
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
pub struct SearchHit {
    pub kind: SearchKind,
    pub id: String,
    pub title: String,
    #[serde(flatten)]
    pub snippet: Snippet,
    session: Option<SessionRow>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchResults {
    /// No text has every word, so these are the best partial matches.
    pub is_partial: bool,
    #[serde(flatten)]
    pub page: Page<SearchHit>,
    /// Set while some conversations are not indexed yet. Only the panel gets such an early answer.
    indexing: Option<IndexProgress>,
}

/// A match whose snippet is cut only if it makes the page.
enum Candidate {
    Session(index::Found),
    Passage(Box<index::Passage>),
    Item(SearchKind, Row),
}

pub fn search(call: &Call, args: Search) -> Result<SearchResults> {
    if args.query.trim().is_empty() || args.query.chars().count() > MAX_QUERY_CHARS {
        fail!(
            ArgsInvalid,
            "Type 1 to {MAX_QUERY_CHARS} characters to search for.",
            "请输入 1 到 {MAX_QUERY_CHARS} 个字符进行搜索。"
        );
    }
    let mut query = Query::new(&args.query);
    let wants = |kind| args.kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind));
    let (mut ranked, mut indexing) = (Vec::new(), None);
    if wants(SESSION) {
        indexing = index::refresh(call, Patience::of(call))?;
        let found = match index::require_logs(call.room) {
            Ok(()) => index::find(call.room, &query, &args.filter)?,
            Err(_) if SearchKind::all().skip(1).any(wants) => Vec::new(),
            Err(refusal) => return Err(refusal),
        };
        ranked.extend(found.into_iter().map(Candidate::Session).enumerate());
    }
    let layer = LayerRef::default().in_folder(args.filter.project.clone());
    let mut others = Vec::new();
    for (kind, of) in SearchKind::all().filter(|kind| wants(*kind)).filter_map(|kind| Some((kind, kind.0?))) {
        let rows = call.read(|view| of.handler().rows(view, &Resolver::load(view, &layer)?))?;
        let (mut found, rest): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|Row { id, keywords, text, .. }| query.matches(&[id, keywords, text]));
        found.sort_by_cached_key(|row| !query.matches(&[&row.id]));
        ranked.extend(found.into_iter().map(|row| Candidate::Item(kind, row)).enumerate());
        others.push((kind, rest));
    }
    let is_partial = ranked.is_empty() && Query::may_loosen(&args.query);
    if is_partial {
        query = Query::loose(&args.query);
        if wants(SESSION) && index::require_logs(call.room).is_ok() {
            let found = index::passages(call.room, &query, &args.filter, &|_| true, PARTIAL_MATCHES)?;
            ranked.extend(found.into_iter().map(|passage| Candidate::Passage(passage.into())).enumerate());
        }
        for (kind, rows) in others {
            let documents: Vec<_> = rows.iter().map(|row| [&*row.title, &row.keywords, &row.text, ""]).collect();
            let index = Index::of(&documents, &NOTES);
            let found = index.best(&args.query).map(|hit| Candidate::Item(kind, rows[hit.document].clone()));
            ranked.extend(found.enumerate());
        }
    }
    // Scores of different kinds do not compare, so the kinds take turns.
    ranked.sort_by_key(|(rank, _)| *rank);
    let Page { total, items } =
        Paging { limit: args.paging.limit.or(Some(DEFAULT_LIMIT)), ..args.paging }.cut(ranked)?;

    let (mut hits, mut entries) = (Vec::new(), Vec::new());
    for (_, candidate) in items {
        let (kind, id, snippet) = match candidate {
            Candidate::Item(kind, Row { id, text, .. }) => (kind, id, query.snippet(&text)),
            Candidate::Passage(passage) => (SESSION, entries.push_mut(passage.entry).id.clone(), passage.snippet),
            Candidate::Session(found) => {
                let Some((entry, snippet)) = index::snippet(call.room, &query, &found)? else { continue };
                (SESSION, entries.push_mut(entry).id.clone(), snippet)
            }
        };
        hits.push(SearchHit { kind, title: id.clone(), id, snippet, session: None });
    }
    for (hit, row) in hits.iter_mut().filter(|hit| hit.kind == SESSION).zip(rows_for(call, entries)?) {
        (hit.title, hit.session) = (row.title.clone(), Some(row));
    }
    Ok(SearchResults { is_partial: is_partial && total > 0, page: Page { total, items: hits }, indexing })
}
