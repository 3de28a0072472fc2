//! The tools, a file for each family.

mod bin;
mod discover;
mod finder;
mod mcp;
mod memory;
mod prompt;
mod recall;
mod scene;
mod skill;
mod subagent;

/// What every tool is written with.
mod prelude {
    pub use crate::entrances::model_tool::card::{Card, command_line, details};
    pub(super) use crate::entrances::model_tool::refusal;
    pub use crate::entrances::model_tool::tool::*;
    pub use crate::entrances::model_tool::turn::*;
    pub use crate::prelude::*;
}

use super::tool::Tool;

pub fn all() -> impl Iterator<Item = &'static Tool> {
    [
        finder::TOOLS,
        scene::TOOLS,
        memory::TOOLS,
        mcp::TOOLS,
        discover::TOOLS,
        skill::TOOLS,
        subagent::TOOLS,
        prompt::TOOLS,
    ]
    .into_iter()
    .flatten()
}
