//! What each item costs in tokens, how much it is used, and what to do about the difference.

mod advice;
mod items;
pub mod overview;
#[cfg(test)]
mod tests;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("context.get", "Shows what the model is given in a layer, and what each part costs.", overview::get),
        Op::read(
            "context.total",
            "Tells what a layer's set-up adds to each request, or a scene would.",
            overview::total,
        ),
        Op::read("context.costs", "Tells what each item of a kind costs while on, and its uses.", overview::costs),
        Op::write("context.trim", "Follows a piece of advice from `context.get`.", advice::follow),
    ]
}
