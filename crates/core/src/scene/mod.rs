//! Scenes: named sets that a layer can enter and leave.

mod entering;
mod profile;
mod saving;

pub use profile::{Pick, Scene};

use crate::context::Audience;
use crate::prelude::*;

/// Folders under `memories/` that are in effect in every scene, in the order in which they are sent.
pub const EVERYWHERE: [&str; 2] = ["global", "_shared"];

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("scene.list", "Lists the scenes with their profiles.", saving::list),
        Op::write("scene.save", "Creates or updates a scene. `null` leaves a domain alone.", saving::save).confirms(),
        Op::write("scene.remove", "Moves a scene and its memories to the recycle bin.", saving::remove).confirms(),
        Op::write("scene.enter", "Puts a layer in a scene.", entering::enter).confirms(),
        Op::write("scene.leave", "Takes a layer out of its scene, entered or inherited.", entering::leave).confirms(),
        Op::write("scene.follow", "Lets a layer inherit the scene of outer layers again.", entering::follow).confirms(),
    ]
}

pub fn require(view: &View, name: &str) -> Result<Scene> {
    view.get(name)?.ok_or_else(|| {
        error!("scene.missing", "There is no scene \"{name}\". Create it first.", "没有名为“{name}”的场景，请先创建。")
    })
}

/// A scene is announced only if its description has something to tell the model.
pub(crate) fn context(audience: &Audience) -> Result<Option<String>> {
    let Some((name, _)) = audience.resolver.scene() else { return Ok(None) };
    let description = audience.view.get::<Scene>(name)?.map(|scene| scene.description).filter(|text| !text.is_empty());
    Ok(description.map(|description| format!("Current scene: {name}\n{description}")))
}
