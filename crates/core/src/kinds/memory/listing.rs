//! Listing, searching, opening and exporting memories.

use base::archive::{self, Download};
use base::search::{Query, Snippet};
use base::text::digest;
use base::text::frontmatter::Document;

use super::files::{self, Memory};
use super::selection::{MAX_DESCRIPTION_CHARS, select};
use super::stock::Searchable;
use super::{MEMORY, Memories};
use crate::prelude::*;

#[derive(Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MemoryList {
    pub layer: Option<LayerRef>,
    /// `_project` is the project of the layer.
    pub scene: Option<String>,
    /// Words to find in the id, the description, the tags or the body.
    pub query: Option<String>,
    pub tag: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryRow {
    pub id: String,
    pub scene: String,
    name: String,
    pub description: String,
    tags: Vec<String>,
    bytes: usize,
    attachments: usize,
    /// A model wrote it, so it is sent whole only while all such notes fit the allowance.
    is_learned: bool,
    /// The conversation that it was learned in.
    conversation: Option<String>,
    /// Its scene is in effect in the layer. If not, the switch holds for when it is.
    pub in_scene: bool,
    /// It is on, but does not fit the budget.
    skipped: bool,
    /// Where the body matches the query.
    pub hit: Option<Snippet>,
    #[serde(flatten)]
    pub decision: Decision,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryPage {
    /// No memory has every word of the query, so these are the best partial matches.
    is_partial: bool,
    total: usize,
    pub items: Vec<MemoryRow>,
    budget: MemoryBudget,
    /// Every tag in use.
    tags: BTreeSet<String>,
    /// Files that could not be used.
    problems: Vec<Error>,
}

#[derive(Serialize, TS)]
struct MemoryBudget {
    /// In bytes.
    used: usize,
    limit: usize,
    skipped: Vec<String>,
}

pub fn list(view: &View, args: MemoryList) -> Result<MemoryPage> {
    let resolver = Resolver::load(view, &args.layer.clone().unwrap_or_default())?;
    let (selection, mut problems) = (select(view, &resolver)?, Vec::new());
    let skipped = selection.skipped();
    let scene = args.scene.map(|scene| super::projects::scene_in(view, &scene, args.layer.as_ref())).transpose()?;
    let memories =
        files::all_with_problems(view, &mut problems)?.into_iter().filter(|memory| !resolver.is_foreign(&memory.id));
    let mut memories: Vec<_> = memories.map(Arc::new).collect();
    let tags = memories.iter().flat_map(|memory| memory.tags()).collect();
    memories.retain(|memory| {
        scene.as_ref().is_none_or(|scene| scene == memory.scene())
            && args.tag.as_ref().is_none_or(|tag| memory.tags().contains(tag))
    });
    let (memories, query, is_partial) = match args.query.filter(|typed| !typed.trim().is_empty()) {
        Some(typed) => {
            base::search::check_length(&typed)?;
            search(memories, &typed)
        }
        None => (memories, None, false),
    };
    let row = |memory: Arc<Memory>| MemoryRow {
        is_learned: memory.is_learned(),
        conversation: memory.document.word(&["conversation"]),
        scene: memory.scene().to_owned(),
        name: memory.name().to_owned(),
        description: one_line(&memory.document.description(), MAX_DESCRIPTION_CHARS),
        tags: memory.tags(),
        bytes: memory.document.body.len(),
        attachments: memory.attachments().len(),
        in_scene: resolver.is_in_effect(MEMORY, &memory.id),
        skipped: skipped.contains(&memory.id.as_str()),
        hit: query.as_ref().map(|query| query.snippet(&memory.document.body)).filter(|hit| !hit.marks.is_empty()),
        decision: resolver.decide(MEMORY, &memory.id, State::On),
        id: memory.id.clone(),
    };
    let Page { total, items } = args.paging.cut(memories)?;
    let items = items.into_iter().map(row).collect();
    let skipped = skipped.into_iter().map(str::to_owned).collect();
    let budget = MemoryBudget { used: selection.used, limit: selection.limit, skipped };
    Ok(MemoryPage { is_partial, total, items, budget, tags, problems })
}

/// Those that have every word or, failing that, the best of those that have some.
fn search(memories: Vec<Arc<Memory>>, typed: &str) -> (Vec<Arc<Memory>>, Option<Query>, bool) {
    let query = Query::new(typed);
    let has_all = |it: &&Arc<Memory>| {
        query.matches(&[&it.id, &it.document.description(), &it.tags().join(" "), &it.document.body])
    };
    let whole: Vec<_> = memories.iter().filter(has_all).cloned().collect();
    if !whole.is_empty() || !Query::may_loosen(typed) {
        return (whole, Some(query), false);
    }
    let Searchable { memories, index } = Searchable::of(memories);
    let best: Vec<_> = index.best(typed).map(|hit| memories[hit.document].clone()).collect();
    let is_partial = !best.is_empty();
    (best, Some(Query::loose(typed)), is_partial)
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct MemoryId {
    pub id: String,
}

#[derive(Serialize, TS)]
pub struct MemoryText {
    id: String,
    scene: String,
    name: String,
    /// As the header gives it, so empty if it gives none.
    description: String,
    tags: Vec<String>,
    pub body: String,
    pub path: String,
    pub attachments: Vec<String>,
    /// Give it to `memory.save`, which then refuses if the file has changed.
    version: String,
}

pub fn get(view: &View, MemoryId { id }: MemoryId) -> Result<MemoryText> {
    let found = files::require(view, &id)?;
    // The version and the text must come from one read.
    let text = disk::read_text(&found.place.main)?.unwrap_or_default();
    let memory = Memory { document: Document::parse(&text, files::KEYS).into(), ..found };
    Ok(MemoryText {
        scene: memory.scene().to_owned(),
        name: memory.name().to_owned(),
        description: memory.document.prose("description"),
        tags: memory.tags(),
        body: memory.document.body.clone(),
        path: memory.place.main.display().to_string(),
        attachments: memory.attachments().into_iter().map(|(name, _)| name).collect(),
        version: digest(&text),
        id,
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct MemoryExport {
    ids: Vec<String>,
}

pub fn export(view: &View, MemoryExport { ids }: MemoryExport) -> Result<Download> {
    if ids.is_empty() {
        fail!(ArgsInvalid, "Tick the memories to export first.", "请先勾选要导出的记忆。");
    }
    let (places, mut files) = (BTreeMap::from_iter(Memories.places(view)?), Vec::new());
    for id in BTreeSet::from_iter(ids) {
        let read = places.get(&id).map(|place| place.read(view)).transpose()?.flatten();
        let (mut content, _) = read.ok_or_else(|| Memories.shelf().missing(&id))?;
        content.beside.retain(|file| !file.path.split('/').any(|part| part.starts_with('.')));
        files.extend(Memories.lay_out(&id, &content));
    }
    Ok(Download::new("memories.zip", &archive::zip(&files)?))
}
