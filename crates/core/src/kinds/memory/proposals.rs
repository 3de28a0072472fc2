//! Notes that a review has proposed. They reach no model until the user keeps them.

use base::text::frontmatter;
use base::text::name::{self, fold};
use kernel::items::Saving;
use kernel::layers::project::{self, PROJECT};

use super::files::{self, KEYS};
use super::{MEMORY, Memories, aging, projects};
use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub name: String,
    pub text: String,
    /// The user's own words that it rests on.
    pub quote: String,
    pub conversation: String,
    pub project: PathBuf,
    /// The id of the memory that it contradicts.
    pub replaces: Option<String>,
    /// In milliseconds since 1970.
    pub at: i64,
    /// It is kept only so that it is not proposed again.
    pub is_rejected: bool,
}

impl Record for Proposal {
    const KIND: &str = "proposal";
}

pub fn waiting(view: &View) -> Result<Vec<String>> {
    view.keys_holding(Proposal::KIND, r#""isRejected":false"#)
}

/// Drops what was proposed from a conversation that has been deleted for good.
pub fn erase(tx: &mut Tx, conversation: &str) -> Result<()> {
    let field = format!("\"conversation\":{}", json!(conversation));
    tx.keys_holding(Proposal::KIND, &field)?.iter().try_for_each(|id| tx.delete::<Proposal>(id))
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProposalRow {
    id: String,
    #[serde(flatten)]
    proposal: Proposal,
    /// The present text of the memory that it would replace.
    old_text: Option<String>,
}

#[derive(Serialize, TS)]
pub struct Inbox {
    #[serde(flatten)]
    page: Page<ProposalRow>,
    /// The learned notes that no conversation has been given for 90 days.
    unused: Vec<aging::UnusedNote>,
}

pub fn list(view: &View, paging: Paging) -> Result<Inbox> {
    let mut rows = Vec::new();
    for id in waiting(view)? {
        let proposal = require(view, &id)?;
        let old = proposal.replaces.as_ref().and_then(|id| files::require(view, id).ok());
        let proposal = Proposal { replaces: old.as_ref().map(|old| old.id.clone()), ..proposal };
        rows.push(ProposalRow { id, proposal, old_text: old.map(|old| old.text()) });
    }
    rows.sort_by_key(|row| std::cmp::Reverse(row.proposal.at));
    Ok(Inbox { page: paging.cut(rows)?, unused: aging::unused(view)? })
}

fn require(view: &View, id: &str) -> Result<Proposal> {
    let found = view.get::<Proposal>(id)?.filter(|proposal| !proposal.is_rejected);
    found.ok_or_else(|| error!(MemoryMissing, "That proposal has been dealt with already.", "该建议已被处理。"))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ProposalKeep {
    id: String,
    text: Option<String>,
    name: Option<String>,
    /// Keeps it there as a new note. By default it replaces what it contradicts, or else goes to its project.
    scene: Option<String>,
}

pub fn keep(tx: &mut Tx, ProposalKeep { id, text, name, scene }: ProposalKeep) -> Result<Receipt> {
    let proposal = require(tx, &id)?;
    tx.delete::<Proposal>(&id)?;
    let old = proposal.replaces.as_ref().filter(|_| scene.is_none()).and_then(|id| files::require(tx, id).ok());
    let mut fields = vec![("conversation", Some(proposal.conversation.clone().into()))];
    let target = match old {
        Some(old) => old.id,
        None => {
            let layer = LayerRef::default().in_folder(Some(proposal.project.to_string_lossy().into_owned()));
            let scene = projects::scene_for_saving(tx, scene.as_deref().unwrap_or(PROJECT), Some(&layer))?;
            let name = name.unwrap_or(proposal.name);
            [&scene, &name].into_iter().try_for_each(|part| name::check(part))?;
            let taken: HashSet<_> = files::scan(tx, &scene)?.found.into_iter().map(|(id, _)| fold(&id)).collect();
            fields.push(("learned", Some(true.into())));
            let mut ids = name::numbered(&name, MEMORY.max_name).map(|name| format!("{scene}/{name}"));
            ids.find(|id| !taken.contains(&fold(id))).unwrap_or_default()
        }
    };
    let body = format!("{}\n", text.unwrap_or(proposal.text).trim());
    Memories.shelf().save(tx, Saving { name: &target, ..Saving::default() }, |old| {
        Ok(Some(frontmatter::edit(&old.map(base::text::decode).unwrap_or_default(), KEYS, &fields, Some(&body))))
    })?;
    let shown = target.split_once('/').filter(|(scene, _)| project::is_key(scene)).map_or(&*target, |(_, name)| name);
    Ok(tx.receipt(text!("Kept the note \"{shown}\"", "已保留笔记“{shown}”")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ProposalReject {
    ids: BTreeSet<String>,
}

pub fn reject(tx: &mut Tx, ProposalReject { ids }: ProposalReject) -> Result<Receipt> {
    for id in &ids {
        tx.put(id, &Proposal { is_rejected: true, quote: String::new(), ..require(tx, id)? })?;
    }
    let count = ids.len();
    Ok(tx.receipt(text!("Proposed notes rejected: {count}", "已拒绝 {count} 条建议的笔记")))
}
