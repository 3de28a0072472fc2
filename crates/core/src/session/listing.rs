//! Conversations and their projects, as the Sessions tab lists them.

use super::archive::Archived;
use super::host::{self, Registry};
use super::index::{self, Entry, IndexProgress, Patience};
use super::retention::Retention;
use crate::prelude::*;

/// Times are in milliseconds since 1970. A conversation counts if it was going on at some time between them.
#[derive(Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SessionFilter {
    /// The folder that it was held in.
    pub project: Option<String>,
    pub since: Option<i64>,
    pub until: Option<i64>,
}

impl SessionFilter {
    /// The folder as the index spells it.
    pub fn project(&self, home: &Home) -> Option<String> {
        let typed = home.expand(self.project.as_ref()?);
        Some(dunce::canonicalize(&typed).unwrap_or(typed).to_string_lossy().into_owned())
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SessionSummary")]
pub struct SessionRow {
    pub id: String,
    pub title: String,
    project: Option<String>,
    created_at: i64,
    pub updated_at: i64,
    turns: i64,
    /// On disk, without its subagents.
    bytes: i64,
    is_archived: bool,
    archived_at: Option<i64>,
    /// When the retention will delete it.
    expires_at: Option<i64>,
    /// It is to be deleted as soon as the host lets go of it.
    is_deferred: bool,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct SessionList {
    /// Omit it for both.
    archived: Option<bool>,
    #[serde(flatten)]
    filter: SessionFilter,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
pub struct SessionPage {
    #[serde(flatten)]
    page: Page<SessionRow>,
    /// Set while the list is incomplete.
    indexing: Option<IndexProgress>,
}

pub fn list(call: &Call, args: SessionList) -> Result<SessionPage> {
    // The tab lists again after each change of the setting, so the dates that it shows are the ones that hold.
    let _ = Retention::adopt(call);
    let indexing = index::refresh(call, Patience::of(call))?;
    let registry = host::registry(call, None)?;
    let (project, SessionFilter { since, until, .. }) = (args.filter.project(&call.room.home), args.filter);
    let mut entries = listed(call, &registry)?;
    entries.retain(|entry| {
        args.archived.is_none_or(|wanted| wanted == registry.archived.contains(&entry.id))
            && (project.is_none() || project == entry.project)
            && since.is_none_or(|since| entry.updated >= since)
            && until.is_none_or(|until| entry.created <= until)
    });
    let Page { total, items } = args.paging.cut(entries)?;
    Ok(SessionPage { page: Page { total, items: rows(call, items, &registry)? }, indexing })
}

/// Without subagents, and without the blank conversations that the host makes whenever a workspace is opened.
fn listed(call: &Call, registry: &Registry) -> Result<Vec<Entry>> {
    let mut entries = index::entries(call.room)?;
    entries.retain(|entry| entry.parent.is_none() && (entry.turns > 0 || registry.archived.contains(&entry.id)));
    Ok(entries)
}

pub fn rows_for(call: &Call, entries: Vec<Entry>) -> Result<Vec<SessionRow>> {
    let ids: Vec<_> = entries.iter().map(|entry| entry.id.as_str()).collect();
    let registry = if ids.is_empty() { Registry::default() } else { host::registry(call, Some(&ids))? };
    rows(call, entries, &registry)
}

fn rows(call: &Call, entries: Vec<Entry>, registry: &Registry) -> Result<Vec<SessionRow>> {
    call.read(|view| {
        let retention = Retention::in_force(view)?;
        let row = |entry: Entry| {
            let is_archived = registry.archived.contains(&entry.id);
            let record = if is_archived { view.get::<Archived>(&entry.id)? } else { None };
            let archived_at = record.as_ref().map(|record| record.at);
            let expiry = retention.expiry(archived_at.unwrap_or_else(super::now), entry.updated);
            Ok(SessionRow {
                expires_at: expiry.filter(|_| is_archived),
                is_deferred: record.is_some_and(|record| record.is_deferred),
                title: if entry.title.is_empty() { text!("Untitled", "未命名").to_string() } else { entry.title },
                id: entry.id,
                project: entry.project,
                created_at: entry.created,
                updated_at: entry.updated,
                turns: entry.turns,
                bytes: entry.bytes,
                is_archived,
                archived_at,
            })
        };
        entries.into_iter().map(row).collect()
    })
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionProject {
    path: String,
    title: String,
    conversations: usize,
    /// The host lists it as a workspace.
    is_registered: bool,
    /// Its folder is still there.
    exists: bool,
}

pub fn projects(call: &Call, paging: Paging) -> Result<Page<SessionProject>> {
    index::refresh(call, Patience::of(call))?;
    let registry = host::registry(call, None)?;
    let titles: HashMap<_, _> =
        registry.workspaces.iter().map(|workspace| (&workspace.path, &workspace.title)).collect();
    let mut counts: BTreeMap<String, usize> = titles.keys().map(|path| (path.to_string(), 0)).collect();
    for path in listed(call, &registry)?.into_iter().filter_map(|entry| entry.project) {
        *counts.entry(path).or_default() += 1;
    }
    let project = |(path, conversations): (String, usize)| SessionProject {
        title: titles.get(&path).map_or_else(|| last_name(&path), |title| title.to_string()),
        is_registered: titles.contains_key(&path),
        exists: Path::new(&path).is_dir(),
        conversations,
        path,
    };
    paging.cut(counts.into_iter().map(project).collect())
}

fn last_name(path: &str) -> String {
    path.rsplit(['/', '\\']).find(|name| !name.is_empty()).unwrap_or(path).to_owned()
}
