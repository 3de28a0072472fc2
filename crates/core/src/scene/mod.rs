//! Scenes: named sets that a layer can enter and leave.

mod capture;
pub mod entering;
mod kind;
pub mod listing;
mod preview;
pub mod saving;
pub mod suggestion;
#[cfg(test)]
mod sum_tests;
#[cfg(test)]
pub mod tests;

pub use kind::Scenes;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("scene.list", "Lists the scenes with their profiles and the layers that use them.", listing::list),
        Op::read("scene.missing", "Lists what the scenes name that does not exist in a layer.", listing::missing),
        Op::write("scene.save", "Creates or updates a scene. `null` leaves a domain alone.", saving::save).confirms(),
        Op::write("scene.rename", "Renames a scene. Its memories and its users follow.", saving::rename).confirms(),
        Op::write("scene.duplicate", "Copies a scene with its memories.", saving::duplicate).confirms(),
        Op::write("scene.capture", "Saves what is on in a layer as a new scene.", capture::capture).confirms(),
        Op::write("scene.keep", "Saves the edits made in a layer into the scene that it entered.", capture::keep)
            .confirms(),
        Op::write("scene.reset", "Drops the edits made in a layer since it entered its scene.", entering::reset),
        Op::read("scene.preview", "Tells what entering a scene would turn on and off.", preview::preview),
        Op::write("scene.enter", "Puts a layer in a scene, or adds one to those that it is in.", entering::enter),
        Op::write("scene.leave", "Takes a layer out of its scene, entered or inherited.", entering::leave),
        Op::write("scene.carry", "Moves the scenes of one blank conversation to another.", entering::carry),
        Op::write("scene.vacate", "Takes every layer out of a scene.", entering::vacate).confirms(),
        Op::write("scene.follow", "Lets a layer inherit the scene of outer layers again.", entering::follow).confirms(),
    ]
}

/// A scene is announced only if its description has something to tell the model.
pub fn context(audience: &Audience) -> Result<Option<Told>> {
    let mut described = Vec::new();
    for (name, _) in audience.resolver.scenes() {
        let description =
            audience.view.get::<Scene>(name)?.map(|scene| scene.description).filter(|text| !text.is_empty());
        described.splice(..0, description.map(|description| (name, format!("Current scene: {name}\n{description}"))));
    }
    let (names, texts): (Vec<_>, Vec<_>) = described.into_iter().unzip();
    Ok((!names.is_empty()).then(|| Told::single(format!("scene {}", names.join(", ")), texts.join("\n\n"))))
}
