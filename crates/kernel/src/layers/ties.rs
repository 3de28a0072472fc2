//! What an item belongs to: the holder whose switch it follows, or the one project that it is for.

use super::{Holder, Opinion, Opinions, Reason, Tier, project};
use crate::names::Rename;
use crate::prelude::*;

/// Kept under the item's kind and name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tie {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<Member>,
    /// Elsewhere the item is off, unless a scene, a project or a conversation turns it on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    #[serde(flatten)]
    pub holder: Holder,
    /// What the holder calls it.
    #[serde(default)]
    pub key: String,
    /// Where its own files lie in the holder.
    #[serde(default)]
    pub folder: String,
    /// Its prints in the holder and as it was stored, which tell an update from an edit.
    #[serde(default)]
    pub source_print: String,
    #[serde(default)]
    pub print: String,
}

impl Member {
    pub fn new(kind: KindId, holder: &str, key: String, folder: String) -> Self {
        let holder = Holder { kind, name: holder.to_owned() };
        Self { holder, key, folder, source_print: String::new(), print: String::new() }
    }
}

impl Record for Tie {
    const KIND: &str = "tie";
}

impl Tie {
    pub fn key(kind: KindId, id: &str) -> String {
        format!("{}:{id}", kind.key)
    }

    pub fn of(view: &View, kind: KindId, id: &str) -> Result<Self> {
        Ok(view.get(&Self::key(kind, id))?.unwrap_or_default())
    }

    pub fn all(view: &View) -> Result<Vec<(KindId, String, Self)>> {
        let split = |(key, tie): (String, Self)| {
            let (kind, id) = key.split_once(':')?;
            Some((KindId::from_key(kind)?, id.to_owned(), tie))
        };
        Ok(view.all()?.into_iter().filter_map(split).collect())
    }

    pub fn members(view: &View, of: KindId, name: &str) -> Result<Vec<(KindId, String, Member)>> {
        let all = Self::all(view)?.into_iter().filter_map(|(kind, id, tie)| Some((kind, id, tie.member?)));
        Ok(all.filter(|(.., member)| member.holder.kind == of && member.holder.name == name).collect())
    }

    pub fn store(&self, tx: &mut Tx, kind: KindId, id: &str) -> Result<()> {
        let key = Self::key(kind, id);
        if *self == Self::default() { tx.delete::<Self>(&key) } else { tx.put(&key, self) }
    }

    pub(crate) fn follow(tx: &mut Tx, rename: &Rename) -> Result<()> {
        for (kind, id, mut tie) in Self::all(tx)? {
            let (before, renamed) = (tie.clone(), rename.respell(kind, &id));
            if let Some(Member { holder, .. }) = &mut tie.member {
                super::respell_name(&mut holder.name, holder.kind, &|of, id| rename.respell(of, id));
            }
            if renamed.is_some() || tie != before {
                tx.delete::<Self>(&Self::key(kind, &id))?;
                tie.store(tx, kind, &renamed.unwrap_or(id))?;
            }
        }
        Ok(())
    }
}

/// Writes out what the ties imply. In each tier a holder's switch counts for every member that has none of its own.
/// `here` is the key of the project that is looked from. The global layer has no value there, and sees all projects.
pub(super) fn spell_out(
    view: &View,
    tiers: &mut Vec<Tier>,
    blocks: &mut BTreeMap<KindId, BTreeSet<String>>,
    here: Option<Option<&str>>,
) -> Result<()> {
    let (ties, mut keys) = (view.once(Tie::KIND, "", || Tie::all(view))?, HashMap::new());
    let is_global = |tier: &Tier| tier.layer == LayerId::Global && tier.reason == Reason::Switch;
    let has_global = tiers.iter().all(|tier| tier.reason != Reason::Pin);
    for (kind, id, Tie { member, project }) in ties.iter() {
        let is_foreign = project
            .as_ref()
            .zip(here)
            .is_some_and(|(own, here)| here != Some(keys.entry(own).or_insert_with(|| project::key(own)).as_str()));
        if is_foreign && has_global {
            if !tiers.last().is_some_and(is_global) {
                tiers.push(Tier::new(LayerId::Global, Reason::Switch, Opinions::default()));
            }
            tiers.last_mut().into_iter().for_each(|global| global.imply(*kind, id, Opinion::Is(State::Off)));
        }
        let Some(Member { holder, .. }) = member else { continue };
        if blocks.get(&holder.kind).is_some_and(|blocked| blocked.contains(&holder.name)) {
            blocks.entry(*kind).or_default().insert(id.clone());
        }
        for tier in tiers.iter_mut().filter(|tier| !tier.opinions.names(*kind, id)) {
            tier.opinions.on(holder.kind, &holder.name).into_iter().for_each(|opinion| tier.imply(*kind, id, opinion));
        }
    }
    Ok(())
}
