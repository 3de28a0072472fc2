//! The scene that a conversation's first message clearly matches. It is only ever suggested.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use base::search::rank::terms_of;
use kernel::room::Recent;

use crate::prelude::*;

/// A word of a scene's name is enough by itself. Of its description and its ticks it takes two.
const ENOUGH: usize = 2;

/// By conversation.
#[derive(Default)]
struct Suggestions(Mutex<HashMap<String, String>>);

/// For each scene, those of its name and those of the rest.
type Terms = Vec<[HashSet<String>; 2]>;

fn terms(text: &str) -> HashSet<String> {
    HashSet::from_iter(terms_of(text))
}

pub fn of(room: &Toolroom, session: &str) -> Option<String> {
    room.shared::<Suggestions>().0.lock().get(session).cloned()
}

/// Tells whether there is one now.
pub fn consider(view: &View, session: &str, said: &str) -> Result<bool> {
    if Resolver::load(view, &LayerRef::chat(session))?.scene().is_some() {
        return Ok(false);
    }
    let (said, scenes) = (terms(said), view.all::<Scene>()?);
    let about = |scene: &Scene| {
        let ticks = scene.sections.0.values().flatten().map(|pick| pick.name.as_str());
        Vec::from_iter([scene.description.as_str()].into_iter().chain(ticks)).join(" ")
    };
    let texts: Vec<_> = scenes.iter().map(|(name, scene)| [name.clone(), about(scene)]).collect();
    let print = BuildHasherDefault::<DefaultHasher>::default().hash_one(&texts);
    let known = view
        .room
        .shared::<Recent<Terms>>()
        .get(print, || texts.iter().map(|both| both.each_ref().map(|text| terms(text))).collect());
    let score = |((name, _), [of_name, of_rest]): ((String, Scene), &[HashSet<String>; 2])| {
        (ENOUGH * of_name.intersection(&said).count() + of_rest.intersection(&said).count(), name)
    };
    let mut scores: Vec<_> = scenes.into_iter().zip(known.iter()).map(score).collect();
    scores.sort();
    let best =
        scores.pop().filter(|(best, _)| *best >= ENOUGH && scores.last().is_none_or(|(next, _)| next * 2 <= *best));
    Ok(best.map(|(_, name)| view.room.shared::<Suggestions>().0.lock().insert(session.to_owned(), name)).is_some())
}
