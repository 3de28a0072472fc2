//! The lists of the Skills tab. Rows are made only for the page that was asked for.

use kernel::layers::Reason;

use super::SKILL;
use super::freshness::Look;
use super::scan::Problem;
use super::shelf::{Edition, Shelf};
use super::update::Origin;
use crate::prelude::*;

#[derive(Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct SkillList {
    pub layer: Option<LayerRef>,
    /// Words that must all occur in the name, description, "when to use" or tags.
    pub query: Option<String>,
    pub source: Option<String>,
    pub tag: Option<String>,
    pub state: Option<State>,
    /// `false` leaves one row for each name, and `true` only the copies that are not in use.
    pub shadowed: Option<bool>,
    pub repaired: Option<bool>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkillRow {
    pub name: String,
    pub description: String,
    source: String,
    pub state: State,
    #[serde(flatten)]
    remarks: SkillRemarks,
}

/// Most rows have none of these, and leaving them out halves the cost of a long list.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct SkillRemarks {
    /// Who decided its state. Absent if it is on because nobody has an opinion.
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<Decision>,
    /// The name as its file spells it, where the host would not accept that.
    #[serde(skip_serializing_if = "Option::is_none")]
    declared_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<String>>,
    /// Why the host would drop its file.
    #[serde(skip_serializing_if = "Option::is_none")]
    repairs: Option<Vec<Text>>,
    /// Present where other copies have the same name.
    #[serde(skip_serializing_if = "Option::is_none")]
    shared: Option<SharedName>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct SharedName {
    copies: usize,
    /// The source of the copy that is used instead. Switching this one on has no effect.
    shadowed_by: Option<String>,
    preferred: bool,
    /// Tells two copies in one source apart.
    path: Option<PathBuf>,
}

impl SkillRow {
    pub fn new(shelf: &Shelf, edition: &Edition, copies: &[Edition]) -> Self {
        let header = &edition.skill.header;
        let decision = shelf.decide(edition);
        let shared = || {
            let winner = shelf.winner(copies);
            SharedName {
                copies: copies.len(),
                shadowed_by: (!winner.is(edition)).then(|| winner.source.key.clone()),
                preferred: shelf.is_preferred(edition),
                path: edition.skill.path().map(Into::into),
            }
        };
        Self {
            name: header.name.clone(),
            description: header.description.clone(),
            source: edition.source.key.clone(),
            state: decision.state,
            remarks: SkillRemarks {
                decision: Some(decision).filter(|decision| decision.reason != Reason::Default || decision.via_parent),
                declared_name: (header.declared != header.name).then(|| header.declared.clone()),
                tags: Some(shelf.tags(edition.skill).to_vec()).filter(|tags| !tags.is_empty()),
                repairs: Some(header.repairs.clone()).filter(|repairs| !repairs.is_empty()),
                shared: (copies.len() > 1).then(shared),
            },
        }
    }
}

impl SkillList {
    fn admits(&self, shelf: &Shelf, edition: &Edition, words: &[&str]) -> bool {
        let header = &edition.skill.header;
        let matches = || {
            let own = [&header.name, &header.declared, &header.description].into_iter().chain(&header.when_to_use);
            let text =
                own.chain(shelf.tags(edition.skill)).map(String::as_str).collect::<Vec<_>>().join("\n").to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        self.source.as_ref().is_none_or(|key| *key == edition.source.key)
            && self.tag.as_ref().is_none_or(|tag| shelf.tags(edition.skill).contains(tag))
            && self.repaired.is_none_or(|repaired| repaired != header.repairs.is_empty())
            && self.shadowed.is_none_or(|shadowed| shadowed != shelf.winner(&shelf.named(&header.name)).is(edition))
            && self.state.is_none_or(|state| state == shelf.decide(edition).state)
            && (words.is_empty() || matches())
    }
}

#[derive(Serialize, TS)]
pub struct SkillPage {
    total: usize,
    /// How many of the total each source has, in the order of the rows.
    groups: Vec<(String, usize)>,
    pub items: Vec<SkillRow>,
}

pub fn skills(call: &Call, args: SkillList) -> Result<SkillPage> {
    call.catch_up(SKILL);
    call.read(|view| {
        let resolver = Resolver::load(view, &args.layer.clone().unwrap_or_default())?;
        let shelf = Shelf::load(view, &resolver, Look::Quick)?;
        let query = args.query.as_deref().unwrap_or_default().to_lowercase();
        let words: Vec<_> = query.split_whitespace().collect();
        let rows: Vec<_> = shelf.each().filter(|edition| args.admits(&shelf, edition, &words)).collect();
        let groups =
            rows.chunk_by(|a, b| a.rank == b.rank).map(|rows| (rows[0].source.key.clone(), rows.len())).collect();
        let Page { total, items } = args.paging.cut(rows)?;
        let items = items.iter().map(|it| SkillRow::new(&shelf, it, &shelf.named(&it.skill.header.name))).collect();
        Ok(SkillPage { total, groups, items })
    })
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkillSourceRow {
    pub key: String,
    label: Text,
    path: Option<PathBuf>,
    pub count: usize,
    custom: bool,
    pub removed: bool,
    /// Its skills can be deleted from here.
    writable: bool,
    /// They can be saved, too.
    editable: bool,
    problems: Vec<Problem>,
    #[serde(flatten)]
    pub decision: Decision,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SkillSources {
    #[serde(flatten)]
    pub page: Page<SkillSourceRow>,
    /// Every tag in use.
    tags: BTreeSet<String>,
    /// The library's skills that came from a git repository.
    from_git: Vec<String>,
}

pub fn sources(call: &Call, Listing { layer, paging }: Listing) -> Result<SkillSources> {
    call.catch_up(SKILL);
    call.read(|view| {
        let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
        let shelf = Shelf::load(view, &resolver, Look::Thorough)?;
        let mut rows = Vec::new();
        for (source, listing) in &shelf.sources {
            let mut problems = listing.problems.clone();
            if let Some(root) =
                source.root.as_ref().filter(|root| source.is_custom && !source.is_removed && !root.exists())
            {
                let message =
                    text!("The folder is not there. Its switches are kept.", "文件夹不存在，相关开关仍会保留。");
                problems.push(Problem { path: root.to_string_lossy().into_owned(), message, breaks_host: false });
            }
            rows.push(SkillSourceRow {
                key: source.key.clone(),
                label: source.label.clone(),
                path: source.root.clone(),
                count: listing.skills.len(),
                custom: source.is_custom,
                removed: source.is_removed,
                writable: source.allows_deleting(),
                editable: source.allows_saving(),
                problems,
                decision: source.decide(&resolver),
            });
        }
        let skills = shelf.sources.iter().flat_map(|(_, listing)| &listing.skills);
        let tags = skills.flat_map(|skill| shelf.tags(skill)).cloned().collect();
        Ok(SkillSources { page: paging.cut(rows)?, tags, from_git: view.keys::<Origin>()? })
    })
}
