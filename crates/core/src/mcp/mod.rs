//! MCP servers: stored here, run through the host's own client, and shown to the conversations that want them.

mod live;
mod ops;
mod secrets;
mod server;

pub(crate) use live::{WantedServer, wanted};
pub(crate) use ops::ops;
pub use server::Server;

use crate::prelude::*;
use crate::scope::inventory::Item;

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    Ok(view.keys::<Server>()?.into_iter().map(|name| Item::plain(resolver, Kind::Mcp, name, State::On)).collect())
}

pub(crate) fn tool_inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for Item { id: server, decision, .. } in inventory(view, resolver)? {
        for tool in live::of(view.room, &server).map(|mount| mount.tools).unwrap_or_default() {
            let id = format!("{server}/{}", live::bare_name(&server, &tool));
            items.push(Item { decision: resolver.decide_tool(&decision, &id), id, default: State::On });
        }
    }
    Ok(items)
}

pub(crate) fn context(_: &crate::context::Audience) -> Result<Option<String>> {
    Ok(None)
}
