//! MCP servers: stored here or in the host's patch files, run through the host's own client, and shown to the
//! conversations that want them.

mod catalog;
pub mod checking;
mod definition;
mod destination;
mod draft;
mod env_file;
mod foreign;
mod kind;
mod launch;
pub mod listing;
mod live;
pub mod managing;
mod mask;
mod names;
pub mod pasting;
pub mod patch;
mod placeholder;
mod probe;
mod row_config;
pub mod running;
pub mod saving;
mod seen;
mod split;
#[cfg(test)]
mod tests;
mod tools;
mod travelling;
mod wanted;

pub use catalog::{Origin, names, origin};
pub use checking::problems;
pub use definition::{Definition, Transport};
pub use draft::{Draft, ServerPreview};
pub use foreign::{parse, transport_of};
pub use kind::{MCP, MCP_TOOL, Servers};
pub use live::Status;
pub use managing::{lacking_in_a_row, relocate};
pub use mask::{MASK, mask_arguments};
pub use names::host_tool_name;
pub use row_config::refused_key;
pub use running::TASKS;
pub use saving::{draft, set_note};
pub use seen::remember_tools;
pub use tools::Tools;
pub use wanted::{KnownServer, WantedServer, context, known, tool_decision, wanted};

use crate::prelude::*;

/// The package of the host's MCP client.
pub const CLIENT: &str = "@deepseek-ai/dsh-mcp-client";

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("mcp.list", "Lists the servers with their states in a layer and their live status.", listing::list),
        Op::read("mcp.tools", "Lists the tools that a server has now or had last, with their states.", listing::tools),
        Op::read("mcp.export", "Gives servers as `mcpServers` JSON, with their secrets masked.", listing::export),
        Op::read("mcp.reveal", "Gives a server's definition with its secrets.", listing::reveal).reveals(),
        Op::task("mcp.preview", "Lists the servers in pasted text. It writes nothing.", pasting::preview),
        Op::task("mcp.save", "Creates or updates a server. A mask keeps its secret.", saving::save)
            .one_change()
            .confirms(),
        Op::task("mcp.test", "Connects once to a server, saved or not, and lists its tools.", checking::test)
            .guarded()
            .confirms(),
        Op::task("mcp.rename", "Renames a server. Scenes and switches follow.", managing::rename).writes().confirms(),
        Op::task("mcp.remove", "Moves a server to the recycle bin.", managing::remove).writes().confirms(),
        Op::write("mcp.archive", "Puts servers away, off everywhere, or brings them back.", managing::archive),
        Op::task("mcp.move", "Moves a server between the store and the patch files.", managing::move_to)
            .writes()
            .confirms(),
        Op::task("mcp.disableRow", "Stops the host from running a row, or lets it again.", managing::disable_row)
            .writes()
            .confirms(),
        Op::task("mcp.restart", "Starts a server afresh. No switch changes.", running::restart).needs_host().guarded(),
        Op::task("mcp.stop", "Stops a server until a conversation next wants it.", running::stop)
            .needs_host()
            .guarded()
            .confirms(),
        Op::task("mcp.config", "Gives what the host's client needs to start a server.", running::config).internal(),
        Op::task("mcp.diagnose", "Looks for the reason why a server failed to start.", running::diagnose).internal(),
        Op::read("mcp.review", "Tells which processes are still wanted, and in which version.", running::review)
            .internal(),
        Op::read("mcp.report", "Records a running server's status and tools.", live::report).internal(),
        Op::task("mcp.hostRows", "Records the servers in the host's own configuration.", live::learn_rows).internal(),
    ]
}
