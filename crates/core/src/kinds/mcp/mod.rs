//! MCP servers: stored here or in the host's patch files, run by Toolroom or by the host, and shown to the
//! conversations that want them.

pub mod approval;
mod bridge;
pub mod calling;
mod catalog;
mod changes;
pub mod checking;
mod client;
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
mod pool;
pub mod relay;
mod row_config;
mod runner;
pub mod running;
pub mod saving;
mod seen;
pub mod sign_in;
mod split;
#[cfg(test)]
mod tests;
mod tools;
mod travelling;
mod wanted;

pub use catalog::{Origin, names, note_new_code, origin};
pub use checking::problems;
pub use client::block_on;
pub use client::http::{builder as http_client, first_bytes};
pub use client::log::ServerLog;
pub use definition::{Definition, Transport};
pub use draft::{Draft, ServerPreview};
pub use foreign::{calls_a_shell, from_listing, parse, transport_of};
pub use kind::{MCP, MCP_TOOL, Servers};
pub use live::Status;
pub use managing::{lacking_in_a_row, move_out, row_for};
pub use mask::{MASK, mask_arguments, spans_in as secrets_in};
pub use names::host_tool_name;
pub use running::TASKS;
pub use saving::{draft, set_note};
pub use seen::{ServerPrompt, remember_tools};
pub use tools::Tools;
pub use wanted::{KnownServer, WantedServer, context, known, note_step, tool_decision, wanted};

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
        Op::write("mcp.archive", "Puts servers away, blocked, or brings them back.", managing::archive),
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
        Op::task("mcp.call", "Calls one of a server's tools. It needs no running DSH.", calling::call_tool)
            .guarded()
            .confirms(),
        Op::task("mcp.prompt", "Fills in one of a server's prompts.", calling::prompt).guarded(),
        Op::read("mcp.log", "Gives what a server has printed and its recent calls, masked.", calling::log).guarded(),
        Op::task(
            "mcp.signIn",
            "Gives the link for signing in to a server, or finishes with the address that it led to.",
            sign_in::sign_in,
        )
        .guarded(),
        Op::write("mcp.signOut", "Deletes a server's tokens.", sign_in::sign_out).irreversible(),
        Op::write(
            "mcp.readOnly",
            "Leaves on only those of a server's tools that say that they only read, or ends that.",
            approval::set_read_only,
        ),
        Op::write("approval.set", "Has tools ask before they run, or run unasked, in a layer.", approval::set),
        Op::task("mcp.dismissChanges", "Stops showing how a server's tools have changed.", seen::dismiss_changes)
            .guarded(),
        Op::task("mcp.start", "Starts the servers that a conversation wants, and waits for them.", running::start)
            .internal(),
        Op::task("mcp.offer", "Gives the tools and instructions of a running server.", running::offer).internal(),
        Op::task("mcp.connect", "Starts the server of a request that found it down.", calling::connect).internal(),
        Op::task("mcp.watch", "Waits until a running server's card would look different.", pool::watch).internal(),
        Op::task("mcp.review", "Stops the servers that nobody wants, and restarts edited ones.", running::review)
            .internal(),
        Op::task("mcp.diagnose", "Looks for the reason why a row failed to start.", running::diagnose).internal(),
        Op::read("mcp.report", "Records the status and tools of a server that the host runs.", live::report).internal(),
        Op::task("mcp.hostRows", "Records the servers in the host's own configuration.", live::learn_rows).internal(),
    ]
}

/// Stops the servers, and whatever else would keep a thread at work.
pub fn close(room: &Toolroom) {
    pool::close(room);
    sign_in::abandon_all(room);
}

/// As if a stored server had started, and had these tools.
#[cfg(test)]
pub fn pretend_running(view: &View, name: &str, tools: Value) -> Result<()> {
    let (entry, key) = (catalog::get(view, name)?, live::MountKey { name: name.into(), workspace: None });
    let offer = seen::Offer { tools: Arc::new(serde_json::from_value(tools)?), ..Default::default() };
    live::amend(view.room, &key, &entry.version(), |mount| mount.connected(offer.clone()));
    seen::put(view.room, name, &entry.shown, &offer)
}
