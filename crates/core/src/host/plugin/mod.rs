//! The plugins that DSH has loaded: listing, switching and adding them without putting the next boot at risk.

mod adding;
pub mod listing;
pub mod live;
pub mod profile;
mod switching;
#[cfg(test)]
mod tests;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    let change = |op: Op| op.needs_host().writes().sensitive();
    vec![
        Op::task("plugin.list", "Lists the plugins that DSH has loaded.", listing::list).needs_host(),
        change(Op::task("plugin.switch", "Switches one of the user's plugins on or off.", switching::switch)),
        change(Op::task("plugin.add", "Installs a plugin by its package name.", adding::add)).irreversible(),
    ]
}
