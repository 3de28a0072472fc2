//! Listing, searching, opening and exporting memories.

use base::archive::{self, Download};
use base::search::{Query, Snippet};
use base::text::frontmatter::Document;
use base::text::{decode, digest};

use super::files::{self, Memory};
use super::selection::{MAX_DESCRIPTION_CHARS, select};
use super::{MEMORY, Memories};
use crate::prelude::*;

#[derive(Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct MemoryList {
    pub layer: Option<LayerRef>,
    pub scene: Option<String>,
    /// Words that must all occur in the id, the description, the tags or the body.
    pub query: Option<String>,
    pub tag: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryRow {
    pub id: String,
    scene: String,
    name: String,
    pub description: String,
    tags: Vec<String>,
    bytes: usize,
    attachments: usize,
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
pub struct MemoryPage {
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
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let (selection, mut problems) = (select(view, &resolver)?, Vec::new());
    let skipped = selection.skipped();
    let mut memories = files::all_with_problems(view, &mut problems)?;
    let tags = memories.iter().flat_map(Memory::tags).collect();
    let query = args.query.filter(|typed| !typed.trim().is_empty()).map(|typed| Query::new(&typed));
    memories.retain(|memory| {
        let tags = memory.tags();
        args.scene.as_ref().is_none_or(|scene| scene == memory.scene())
            && args.tag.as_ref().is_none_or(|tag| tags.contains(tag))
            && query.as_ref().is_none_or(|query| matches(memory, &tags, query))
    });
    let row = |memory: Memory| MemoryRow {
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
        id: memory.id,
    };
    let Page { total, items } = args.paging.cut(memories)?;
    let items = items.into_iter().map(row).collect();
    let skipped = skipped.into_iter().map(str::to_owned).collect();
    let budget = MemoryBudget { used: selection.used, limit: selection.limit, skipped };
    Ok(MemoryPage { total, items, budget, tags, problems })
}

fn matches(Memory { id, document, .. }: &Memory, tags: &[String], query: &Query) -> bool {
    query.matches(&[id, &document.description(), &tags.join(" "), &document.body])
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
    let text = decode(&disk::read(&found.place.main)?.unwrap_or_default());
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
