//! A conversation's start and end: what it begins with, and all that is stored for it.

use kernel::audience::{Loaded, standing};
use kernel::items::scenes;
use kernel::layers::conversation::{Conversation, root};
use kernel::layers::real_folder;
use kernel::names::Depth;

use super::allowance::Budget;
use super::{held_back, on_demand};
use crate::prelude::*;

/// What the host says about an agent that it has just created or resumed.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Opened {
    session: String,
    cwd: Option<String>,
    /// The conversation that it was delegated by or forked from.
    parent: Option<String>,
    is_subagent: bool,
    /// Nothing has been said in it yet.
    is_blank: bool,
    role: Option<kernel::layers::Role>,
}

/// It needs no write: what it learns holds at once, and is saved when the database takes it.
pub fn open(call: &Call, opened: Opened) -> Result<()> {
    let (unsaved, session) = (call.room.unsaved(), &opened.session);
    if let Some(known) = call.read(|view| view.get::<Conversation>(session))? {
        // Its first message may have come while nothing could be saved.
        let has_begun = known.is_blank && !opened.is_blank;
        return if has_begun { note_begun(call, session, known).map(drop) } else { unsaved.keep(session, &known) };
    }
    let id = LayerId::Session(session.clone());
    let (stored, first) = call.read(|view| {
        let stored = view.get::<Layer>(&id.key())?;
        let mut first = stored.clone().unwrap_or_default();
        match &opened.parent {
            _ if opened.is_subagent => {}
            Some(source) => inherit(view, source, session)?,
            None if opened.is_blank => prepare(view, &mut first)?,
            None => {}
        }
        Ok((stored, first))
    })?;
    let Opened { session, cwd, parent, is_subagent, role, is_blank } = opened;
    let folder = cwd.map(|cwd| real_folder(cwd.as_ref()));
    let (parent, is_blank) = (parent.filter(|_| is_subagent), is_blank && !is_subagent);
    unsaved.keep(&session, &Conversation { folder, parent, role, is_blank, log: None })?;
    let upkeep = || match stored {
        Some(stored) if stored != first => call.commit(|tx| tx.put(&id.key(), &first)),
        _ => kernel::history::expire(call),
    };
    if first != Layer::default() {
        unsaved.hold(Layer::KIND, &id.key(), serde_json::to_value(&first)?);
    }
    if call.room.try_saving() {
        upkeep().unwrap_or_else(|failure| call.room.report(failure));
    }
    Ok(())
}

/// A fork starts with its source's layer and budget. Its history holds the source's searches, so it has what they loaded.
fn inherit(view: &View, source: &str, fork: &str) -> Result<()> {
    let [from, to] = [root(view, source)?.0, fork.to_owned()].map(|id| LayerId::Session(id).key());
    let of_layer = [Budget::KIND, Layer::KIND].into_iter().map(|kind| (kind, &*from, &*to));
    for (kind, from, to) in of_layer.chain([(Loaded::KIND, source, fork)]) {
        view.get_raw(kind, from)?.into_iter().for_each(|value| view.room.unsaved().hold(kind, to, value));
    }
    on_demand::inherit_choice(view.room, source, fork);
    Ok(())
}

/// Gives a blank conversation the scene that `DSH_TOOLROOM_SCENE` names, unless it has one.
fn prepare(view: &View, layer: &mut Layer) -> Result<()> {
    let has_layer = view.settings()?.scope == Depth::Conversation;
    match view.room.home.var("DSH_TOOLROOM_SCENE").map(str::trim) {
        Some(_) if !has_layer => view.room.report(error!(
            SceneOutOfScope,
            "DSH_TOOLROOM_SCENE has no effect: the Scope setting does not let a conversation have its own scene.",
            "DSH_TOOLROOM_SCENE 未生效：当前的作用范围设置不允许对话拥有自己的场景。"
        )),
        Some(name) => match scenes::require(view, name) {
            Ok(_) if layer.entered.is_none() && !layer.locked => layer.enter(name),
            Ok(_) => {}
            Err(failure) => view.room.report(failure),
        },
        None => {}
    }
    Ok(())
}

#[derive(Deserialize, TS)]
pub struct FirstMessage {
    session: String,
    said: String,
}

/// A conversation is pinned only now, as the host may keep a blank one for days. Returns whether a scene is suggested.
pub fn begin(call: &Call, FirstMessage { session, said }: FirstMessage) -> Result<bool> {
    let Some(known) = call.read(|view| view.get::<Conversation>(&session))?.filter(|known| known.is_blank) else {
        return Ok(false);
    };
    let is_saved = note_begun(call, &session, known)?;
    let settings = call.read(|view| view.settings())?;
    if is_saved && settings.pin_new_conversations && settings.scope == Depth::Conversation {
        call.commit(|tx| inventory::pin(tx, &LayerRef::new(Some(session.clone()), None)).map(drop))?;
    }
    call.read(|view| crate::scene::suggestion::consider(view, &session, &said))
}

/// A stored record goes before one that is only held, so this takes a commit. Tells whether the store took it.
fn note_begun(call: &Call, session: &str, known: Conversation) -> Result<bool> {
    let begun = Conversation { is_blank: false, ..known };
    call.room.unsaved().keep(session, &begun)?;
    let save = || call.commit(|tx| tx.put(session, &begun)).map_err(|failure| call.room.report(failure));
    Ok(call.room.try_saving() && save().is_ok())
}

/// Drops all that is stored for a conversation that has been deleted for good. Its lock goes with it.
pub fn erase(tx: &mut Tx, id: &str) -> Result<()> {
    tx.room.unsaved().release::<Conversation>(id);
    tx.delete::<Conversation>(id)?;
    tx.delete::<Loaded>(id)?;
    crate::kinds::memory::proposals::erase(tx, id)?;
    super::allowance::forget(tx, &LayerId::Session(id.to_owned()))?;
    tx.delete::<Layer>(&LayerId::Session(id.to_owned()).key())
}

#[derive(Deserialize, TS)]
pub struct ClosedAgent {
    session: String,
}

pub fn close(call: &Call, ClosedAgent { session }: ClosedAgent) -> Result<()> {
    standing::forget(call.room, &session);
    call.room.unsaved().release::<Conversation>(&session);
    held_back::note(call.room, session, None);
    Ok(())
}
