//! Renames. Every switch, block, pin, scene and recycle-bin entry that names the thing follows it.

use std::cell::Cell;
use std::sync::OnceLock;

use super::bin::BinEntry;
use crate::audience::Loaded;
use crate::layers::{Layer, PinList, Respell, Scene, switches};
use crate::names::Rename;
use crate::prelude::*;

/// Something that is no kind, and yet keeps items' names.
pub type Follower = fn(&mut Tx, &Rename) -> Result<()>;

pub(crate) static FOLLOWERS: OnceLock<Vec<Follower>> = OnceLock::new();

impl Rename {
    /// Changes each record of one type that may hold the old name.
    pub fn amend<R: Record>(&self, tx: &mut Tx, change: impl Fn(&mut R, Respell)) -> Result<()> {
        for (key, mut record) in tx.naming::<R>(&self.from)? {
            change(&mut record, &|of, reference| self.respell(of, reference));
            tx.put(&key, &record)?;
        }
        Ok(())
    }
}

/// Carries every reference over to an item's new name. What it owns goes along.
pub fn rename(tx: &mut Tx, kind: KindId, from: &str, to: &str) -> Result<()> {
    if from == to {
        return Ok(());
    }
    switches::clear(tx, to, |of, id| kind.rest(to, of, id).is_some())?;
    let rename = Rename { kind, from: from.to_owned(), to: to.to_owned() };
    redirect(tx, &rename)?;
    tx.renames.push(rename);
    Ok(())
}

/// As [`rename`], for a name that may be in use already, and whose own references stay.
pub fn redirect(tx: &mut Tx, rename: &Rename) -> Result<()> {
    let Rename { kind, from, .. } = rename;
    let respell: Respell = &|of, reference| rename.respell(of, reference);
    switches::change_layers(tx, from, |layer| layer.respell(respell))?;
    rename.amend(tx, PinList::respell)?;
    rename.amend(tx, Scene::respell)?;
    for (id, mut entry) in tx.all::<BinEntry>()? {
        // What lies in the bin under the old name is an earlier thing, and keeps its own switches.
        if entry.kind != kind.key || entry.name != *from {
            follow_in_bin(tx, &mut entry, rename)?;
            tx.put(&id, &entry)?;
        }
    }
    Loaded::carry(tx, respell)?;
    crate::layers::Tie::follow(tx, rename)?;
    KindId::all().try_for_each(|kind| kind.handler().follow_rename(tx, rename))?;
    FOLLOWERS.get().into_iter().flatten().try_for_each(|follow| follow(tx, rename))
}

/// How often the layers and scenes name a rename's new name.
pub(crate) fn count_references(view: &View, Rename { kind, to, .. }: &Rename) -> Result<usize> {
    let count = Cell::new(0);
    let tally: Respell = &|of, reference| {
        count.set(count.get() + usize::from(kind.rest(to, of, reference).is_some()));
        None
    };
    view.naming::<PinList>(to)?.iter_mut().for_each(|(_, list)| list.respell(tally));
    view.naming::<Layer>(to)?.iter_mut().for_each(|(_, layer)| layer.respell(tally));
    view.naming::<Scene>(to)?.iter_mut().for_each(|(_, scene)| scene.respell(tally));
    Ok(count.get())
}

fn follow_in_bin(view: &View, entry: &mut BinEntry, rename: &Rename) -> Result<()> {
    let respell: Respell = &|of, reference| rename.respell(of, reference);
    for (_, _, value) in entry.records.iter_mut().filter(|(kind, ..)| kind == Scene::KIND) {
        let mut scene: Scene = serde_json::from_value(value.take())?;
        scene.respell(respell);
        *value = serde_json::to_value(scene)?;
    }
    entry.switches.iter_mut().flatten().for_each(|switch| switch.respell(respell));
    // A deleted item comes back to its owner, whatever that is called by then.
    if let Some(kind) = KindId::from_key(&entry.kind).filter(|kind| kind.owner == Some(rename.kind))
        && let Some(id) = respell(kind, &entry.name)
    {
        let home = &view.room.home;
        let [old, new] =
            [&rename.from, &rename.to].map(|owner| home.portable(&kind.handler().shelf().dir(home).join(owner)));
        for path in entry.files.iter_mut().map(|(path, _)| path).chain(&mut entry.roots) {
            *path = path.replacen(&old, &new, 1);
        }
        entry.name = id;
    }
    Ok(())
}
