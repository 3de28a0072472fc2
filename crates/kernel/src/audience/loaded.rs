//! What searches have loaded in a conversation. It lies outside the layers, so a lock or an undo leaves it alone.

use crate::layers::Respell;
use crate::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Loaded(BTreeMap<KindId, BTreeSet<String>>);

impl Record for Loaded {
    const KIND: &str = "loaded";
}

impl Loaded {
    /// All that any of these conversations has loaded.
    pub fn by<'a>(view: &View, sessions: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut all = Self::default();
        for session in sessions {
            for (kind, ids) in view.get::<Self>(session)?.unwrap_or_default().0 {
                all.0.entry(kind).or_default().extend(ids);
            }
        }
        Ok(all)
    }

    pub fn contains(&self, kind: KindId, id: &str) -> bool {
        self.0.get(&kind).is_some_and(|ids| ids.contains(id))
    }

    /// Loads under an item's new name whatever was loaded of it. The old names stay, as the rename may be undone.
    pub(crate) fn carry(tx: &mut Tx, respell: Respell) -> Result<()> {
        for (session, mut loaded) in tx.all::<Self>()? {
            let mut has_news = false;
            for (kind, ids) in &mut loaded.0 {
                let renamed: Vec<_> = ids.iter().filter_map(|id| respell(*kind, id)).collect();
                has_news |= !renamed.is_empty();
                ids.extend(renamed);
            }
            // A later search must not stand in the way of undoing the rename.
            has_news.then(|| tx.put_for_good(&session, &loaded)).transpose()?;
        }
        Ok(())
    }

    pub fn change(tx: &mut Tx, session: &str, added: &[(KindId, &str)], dropped: &[(KindId, &str)]) -> Result<()> {
        let mut loaded = Self::by(tx, [session])?;
        for (kind, id) in added {
            loaded.0.entry(*kind).or_default().insert((*id).to_owned());
        }
        for (kind, id) in dropped {
            loaded.0.entry(*kind).or_default().remove(*id);
        }
        tx.put(session, &loaded)
    }
}
