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
