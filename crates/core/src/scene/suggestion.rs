//! The scene that a conversation's first message clearly matches. It is only ever suggested.

use base::search::rank::terms_of;

use crate::prelude::*;

/// A word of a scene's name is enough by itself. Of its description and its ticks it takes two.
const ENOUGH: usize = 2;

/// By conversation.
#[derive(Default)]
struct Suggestions(Mutex<HashMap<String, String>>);

pub fn of(room: &Toolroom, session: &str) -> Option<String> {
    room.shared::<Suggestions>().0.lock().get(session).cloned()
}

/// Tells whether there is one now.
pub fn consider(view: &View, session: &str, said: &str) -> Result<bool> {
    if Resolver::load(view, &LayerRef::chat(session))?.scene().is_some() {
        return Ok(false);
    }
    let said = HashSet::<_>::from_iter(terms_of(said));
    let shared = |text: &str| HashSet::<_>::from_iter(terms_of(text)).intersection(&said).count();
    let score = |(name, scene): (String, Scene)| {
        let ticks = Vec::from_iter(scene.sections.0.values().flatten().map(|pick| pick.name.as_str())).join(" ");
        (ENOUGH * shared(&name) + shared(&format!("{} {ticks}", scene.description)), name)
    };
    let mut scores: Vec<_> = view.all::<Scene>()?.into_iter().map(score).collect();
    scores.sort();
    let best =
        scores.pop().filter(|(best, _)| *best >= ENOUGH && scores.last().is_none_or(|(next, _)| next * 2 <= *best));
    Ok(best.map(|(_, name)| view.room.shared::<Suggestions>().0.lock().insert(session.to_owned(), name)).is_some())
}
