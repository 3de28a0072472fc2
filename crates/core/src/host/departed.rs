//! Conversations whose files were deleted outside Toolroom. Their layers go too, so that they hold on to no scene.

use kernel::audience::is_live;
use kernel::layers::conversation::Conversation;

use crate::prelude::*;
use crate::scene::{Scenes, entering};

pub fn ops() -> Vec<Op> {
    vec![
        Op::write("scene.remove", "Moves a scene and its memories to the recycle bin.", remove_scene).confirms(),
        Op::task(
            "conversation.sweep",
            "Notes where conversations are stored, and drops the layers of those that are gone.",
            sweep,
        )
        .internal(),
    ]
}

/// `Err` unless every project's folder could be looked into.
fn find(root: &Path, id: &str) -> std::io::Result<Option<PathBuf>> {
    for project in root.read_dir()? {
        let project = project?.path();
        if project.is_dir() && project.join(id).try_exists()? {
            return Ok(Some(project.join(id)));
        }
    }
    Ok(None)
}

/// The conversations that have a layer.
fn with_layers(view: &View) -> Result<Vec<String>> {
    let session = |key: String| if let LayerId::Session(id) = LayerId::from_key(&key) { Some(id) } else { None };
    Ok(view.keys::<Layer>()?.into_iter().filter_map(session).collect())
}

fn gone(view: &View) -> Result<Vec<String>> {
    let mut gone = Vec::new();
    for id in with_layers(view)? {
        let Some(log) = view.get::<Conversation>(&id)?.and_then(|known| known.log) else { continue };
        let is_absent =
            || log.ancestors().nth(2).is_some_and(|root| find(root, &id).is_ok_and(|found| found.is_none()));
        gone.extend((!log.exists() && !is_live(view.room, &id) && is_absent()).then_some(id));
    }
    Ok(gone)
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct ConversationSweep {
    /// One whose turn has just ended. Without it, all that have a layer.
    session: Option<String>,
}

fn sweep(call: &Call, ConversationSweep { session }: ConversationSweep) -> Result<()> {
    let (ids, gone) = match session {
        Some(id) => (vec![id], Vec::new()),
        None => (call.read(with_layers)?, call.read(gone)?),
    };
    let is_unseen = |view: &View, id: &str| matches!(view.get(id), Ok(Some(Conversation { log: None, .. })));
    let unseen: Vec<_> = call.read(|view| Ok(ids.into_iter().filter(|id| is_unseen(view, id)).collect()))?;
    let root = (!unseen.is_empty()).then(|| crate::session::index::log_root(call)).transpose()?.unwrap_or_default();
    let seen: Vec<_> = unseen.iter().filter_map(|id| Some((id, find(&root, id).ok()??))).collect();
    if seen.is_empty() && gone.is_empty() {
        return Ok(());
    }
    call.commit(|tx| {
        for (id, log) in seen {
            // It may have begun, or been deleted, since it was read.
            let Some(known) = tx.get::<Conversation>(id)? else { continue };
            tx.put(id, &Conversation { log: Some(log), ..known })?;
        }
        gone.iter().try_for_each(|id| crate::context::conversation::erase(tx, id))
    })
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SceneRemove {
    pub name: String,
    /// Takes every layer out of it first, in the same change.
    pub vacate: Option<bool>,
}

pub fn remove_scene(tx: &mut Tx, SceneRemove { name, vacate }: SceneRemove) -> Result<Receipt> {
    for id in gone(tx)? {
        Layer::update(tx, &LayerId::Session(id), |layer| {
            *layer = if layer.locked { layer.clone() } else { Layer::default() }
        })?;
    }
    if vacate == Some(true) {
        entering::vacate(tx, Named { name: name.clone() })?;
    }
    Scenes.remove(tx, &name)
}
