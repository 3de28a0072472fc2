//! Adding up the scenes that one layer is in.
//!
//! Each keeps its own tier, so that an item can still name the scene that turned it on. What a tier says is rewritten,
//! so that reading them in order gives the sum.

use super::{EVERYTHING, Opinion, Opinions, Reason, Tier};
use crate::prelude::*;

const OFF: Opinion = Opinion::Is(State::Off);

pub(super) fn add_up(tiers: &mut [Tier]) {
    let mut end = tiers.len();
    while end > 0 {
        let is_fellow = |tier: &&Tier| tier.reason == Reason::Scene && tier.layer == tiers[end - 1].layer;
        let count = tiers[..end].iter().rev().take_while(is_fellow).count();
        let (inner, outer) = tiers.split_at_mut(end);
        if count > 1 || (count == 1 && inner[end - 1].joins) {
            sum(&mut inner[end - count..], outer);
        }
        end -= count.max(1);
    }
}

fn sum(scenes: &mut [Tier], outer: &[Tier]) {
    let take = |it: &mut Tier| Opinions { states: std::mem::take(&mut it.opinions.states), ..Opinions::default() };
    let mut said: Vec<_> = scenes.iter_mut().map(take).collect();
    let last = scenes.len() - 1;
    // What is inherited joins in like a scene that leaves everything alone.
    said.extend(scenes[last].joins.then(Opinions::default));
    let named: BTreeSet<_> = said.iter().flat_map(Opinions::each).map(|(kind, id, _)| (kind, id)).collect();
    for (kind, id) in named {
        let owner = kind.owner.zip(id.split_once('/')).map(|(of, (owner, _))| (of, owner));
        // A scene has a say about the tools of a server only if it has that server, and only a scene about its own items.
        let has_say = |at: &usize| match owner {
            Some((of, owner)) if of == SCENE => scenes.get(*at).is_some_and(|it| it.scene.as_deref() == Some(owner)),
            Some((of, owner)) => {
                said[*at].on(of, owner).or_else(|| outer.iter().find_map(|it| it.opinions.on(of, owner))) != Some(OFF)
            }
            None => true,
        };
        let is_open_to_all = !(0..said.len()).any(|at| has_say(&at));
        let voters = (0..said.len()).filter(|at| is_open_to_all || has_say(at));
        let mut votes: Vec<_> = voters.map(|at| (at, said[at].on(kind, id))).collect();
        votes.sort_by_key(|(_, vote)| match vote {
            Some(OFF) if kind.is_caution => 0,
            None if kind.is_caution => 1,
            Some(Opinion::Is(State::Always)) => 2,
            Some(Opinion::Is(State::On) | Opinion::Ticked) => 3,
            Some(Opinion::Is(State::OnDemand)) => 4,
            None => 5,
            Some(OFF) => 6,
        });
        // What covers many items must come after all that name one.
        let (at, vote) = votes[0];
        scenes[if id.ends_with(EVERYTHING) { last } else { at.min(last) }].opinions.set(kind, id, vote);
    }
}
