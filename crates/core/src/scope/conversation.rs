//! What Toolroom remembers of a conversation: where it works, and whose subagent it is.

use std::path::PathBuf;

use super::address::real_folder;
use super::{Depth, Layer, inventory};
use crate::prelude::*;

/// Far beyond any real chain of delegation; it stops a loop in damaged records.
const MAX_ANCESTORS: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    pub folder: Option<PathBuf>,
    /// Set on a subagent, which has no layer of its own.
    pub parent: Option<String>,
    /// Set on a subagent that Toolroom started.
    pub role: Option<crate::subagent::Role>,
}

impl Record for Conversation {
    const KIND: &str = "conversation";
}

/// A conversation and its ancestors, nearest first. The last is a top-level conversation, known or not.
pub fn lineage(view: &View, id: &str) -> Result<Vec<(String, Option<Conversation>)>> {
    let mut line = Vec::new();
    let mut next = Some(id.to_owned());
    while let Some(id) = next.filter(|_| line.len() < MAX_ANCESTORS) {
        let record = view.get::<Conversation>(&id)?;
        next = record.as_ref().and_then(|record| record.parent.clone());
        line.push((id, record));
    }
    Ok(line)
}

pub(super) fn root(view: &View, id: &str) -> Result<(String, Option<Conversation>)> {
    Ok(lineage(view, id)?.pop().expect("a lineage holds the conversation itself"))
}

/// What the host says about an agent that it has just created or resumed.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub(super) struct Opened {
    session: String,
    cwd: Option<String>,
    /// The conversation that it was delegated by or forked from.
    parent: Option<String>,
    is_subagent: bool,
    /// Nothing has been said in it yet.
    is_blank: bool,
    role: Option<crate::subagent::Role>,
}

pub(super) fn open(call: &Call, opened: Opened) -> Result<()> {
    if call.read(|view| view.get::<Conversation>(&opened.session))?.is_some() {
        return Ok(());
    }
    crate::history::expire(call).unwrap_or_else(|failure| call.room.report(failure));
    call.commit(|tx| {
        let Opened { session, cwd, parent, is_subagent, is_blank, role } = opened;
        let folder = cwd.map(|cwd| real_folder(cwd.as_ref()));
        tx.put(&session, &Conversation { folder, parent: parent.clone().filter(|_| is_subagent), role })?;
        if let Some(source) = parent.as_deref().filter(|_| !is_subagent) {
            crate::on_demand::copy_loaded(tx, source, &session)?;
        }
        let (id, settings) = (LayerId::Session(session), tx.settings()?);
        match parent {
            _ if is_subagent => {}
            Some(source) if tx.get::<Layer>(&id.key())?.is_none() => {
                let source = LayerId::Session(root(tx, &source)?.0);
                let copy = Layer::load(tx, &source)?;
                Layer::update(tx, &id, |layer| *layer = copy)?;
                crate::budget::copy(tx, &source, &id)?;
            }
            None if is_blank => {
                enter_from_environment(tx, &id, settings.scope)?;
                if settings.pin_new_conversations && settings.scope == Depth::Conversation {
                    inventory::pin(tx, &(&id).into())?;
                }
            }
            _ => {}
        }
        Ok(())
    })
}

/// `DSH_TOOLROOM_SCENE` puts each new conversation of this process in a scene, unless it was given one already.
fn enter_from_environment(tx: &mut Tx, id: &LayerId, scope: Depth) -> Result<()> {
    let Some(name) = tx.room.home.var("DSH_TOOLROOM_SCENE").map(|name| name.trim().to_owned()) else { return Ok(()) };
    if scope != Depth::Conversation {
        tx.room.report(error!(
            "scene.out-of-scope",
            "DSH_TOOLROOM_SCENE has no effect: the Scope setting does not let a conversation have its own scene.",
            "DSH_TOOLROOM_SCENE 未生效：当前的作用范围设置不允许对话拥有自己的场景。"
        ));
    } else if let Err(failure) = crate::scene::require(tx, &name) {
        tx.room.report(failure);
    } else {
        Layer::update(tx, id, |layer| {
            if layer.entered.is_none() && !layer.locked {
                layer.enter(&name);
            }
        })?;
    }
    Ok(())
}

/// Drops all that is stored for a conversation that has been deleted for good. Its lock goes with it.
pub fn erase(tx: &mut Tx, id: &str) -> Result<()> {
    tx.delete::<Conversation>(id)?;
    crate::on_demand::forget_loaded(tx, id)?;
    crate::budget::forget(tx, &LayerId::Session(id.to_owned()))?;
    tx.delete::<Layer>(&LayerId::Session(id.to_owned()).key())
}
