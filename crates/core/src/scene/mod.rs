//! Scenes: named sets that a layer can enter and leave.

mod capture;
mod entering;
mod listing;
mod preview;
mod profile;
mod saving;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeSet;

pub use profile::{Pick, Scene};
pub use saving::put;

use crate::context::Audience;
use crate::prelude::*;
use crate::scope::Layer;
use crate::text::name;

/// Folders under `memories/` that are in effect in every scene, in the order in which they are sent.
pub const EVERYWHERE: [&str; 2] = ["global", "_shared"];

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("scene.list", "Lists the scenes with their profiles and the layers that use them.", listing::list),
        Op::read("scene.missing", "Lists what the scenes name that does not exist in a layer.", listing::missing),
        Op::write("scene.save", "Creates or updates a scene. `null` leaves a domain alone.", saving::save).confirms(),
        Op::write("scene.rename", "Renames a scene. Its memories and its users follow.", saving::rename).confirms(),
        Op::write("scene.duplicate", "Copies a scene with its memories.", saving::duplicate).confirms(),
        Op::write("scene.remove", "Moves a scene and its memories to the recycle bin.", saving::remove).confirms(),
        Op::write("scene.capture", "Saves what is on in a layer as a new scene.", capture::capture).confirms(),
        Op::write("scene.keep", "Saves the edits made in a layer into the scene that it entered.", capture::keep)
            .confirms(),
        Op::write("scene.reset", "Drops the edits made in a layer since it entered its scene.", entering::reset),
        Op::read("scene.preview", "Tells what entering a scene would turn on and off.", preview::preview),
        Op::write("scene.enter", "Puts a layer in a scene.", entering::enter),
        Op::write("scene.leave", "Takes a layer out of its scene, entered or inherited.", entering::leave),
        Op::write("scene.vacate", "Takes every layer out of a scene.", entering::vacate).confirms(),
        Op::write("scene.follow", "Lets a layer inherit the scene of outer layers again.", entering::follow).confirms(),
    ]
}

/// A folder made by hand under `memories/` is a scene too: one that leaves every domain alone.
pub fn names(view: &View) -> Result<BTreeSet<String>> {
    let folders = crate::memory::folders(view)?.into_iter().filter(|folder| !EVERYWHERE.contains(&folder.as_str()));
    Ok(view.keys::<Scene>()?.into_iter().chain(folders).collect())
}

pub fn require(view: &View, name: &str) -> Result<Scene> {
    match view.get(name)? {
        Some(scene) => Ok(scene),
        None if names(view)?.contains(name) => Ok(Scene::default()),
        None => fail!(
            "scene.missing",
            "There is no scene \"{name}\". Create it first.",
            "没有名为“{name}”的场景，请先创建。"
        ),
    }
}

/// Accepts the name of an existing scene, or one that a new scene can have.
pub fn check_name(view: &View, name: &str) -> Result<()> {
    check_name_among(name, names(view)?)
}

fn check_name_among(name: &str, others: BTreeSet<String>) -> Result<()> {
    if EVERYWHERE.contains(&name::fold(name).as_str()) {
        fail!(
            "name.reserved",
            "\"{name}\" is reserved for the memories that every scene shares. Choose another name.",
            "“{name}”保留给所有场景共用的记忆，请换一个名称。"
        );
    }
    if others.contains(name) { Ok(()) } else { name::check_among(name, others) }
}

/// Each layer that is in a scene by its own record, with that scene.
fn users(view: &View) -> Result<Vec<(LayerId, String)>> {
    let user = |(key, layer): (String, Layer)| Some((LayerId::from_key(&key), layer.held_scene()?.to_owned()));
    Ok(view.all()?.into_iter().filter_map(user).collect())
}

pub(crate) fn require_unused(view: &View, name: &str) -> Result<()> {
    const NAMED: usize = 5;
    let users = users(view)?.into_iter().filter(|(_, scene)| scene == name);
    let (en, zh): (Vec<_>, Vec<_>) = users.map(|(layer, _)| layer.label()).map(|label| (label.en, label.zh)).unzip();
    if en.is_empty() {
        return Ok(());
    }
    let shown = en.len().min(NAMED);
    let more = if en.len() > shown { format!(" +{}", en.len() - shown) } else { String::new() };
    let (en, zh) = (en[..shown].join(", "), zh[..shown].join("、"));
    fail!(
        "scene.in-use",
        "\"{name}\" is in use by {en}{more}. Leave it there first.",
        "{zh}{more} 正在使用“{name}”，请先在那里退出。"
    )
}

/// A scene is announced only if its description has something to tell the model.
pub(crate) fn context(audience: &Audience) -> Result<Option<String>> {
    let Some((name, _)) = audience.resolver.scene() else { return Ok(None) };
    let description = audience.view.get::<Scene>(name)?.map(|scene| scene.description).filter(|text| !text.is_empty());
    Ok(description.map(|description| format!("Current scene: {name}\n{description}")))
}
