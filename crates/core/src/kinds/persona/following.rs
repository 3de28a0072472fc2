//! A persona's limits name tools by their servers, so they follow a server to its new name.

use base::text::decode;
use base::text::frontmatter::Document;
use kernel::items::Place;
use kernel::items::bin::BinEntry;
use kernel::layers::conversation::Conversation;
use kernel::layers::{ToolLimit, matches};
use kernel::store::blobs;

use super::file::{DENY_KEYS, parse_header};
use super::{PERSONA, Persona, Personas, restrictions};
use crate::kinds::mcp::{KnownServer, host_tool_name};
use crate::prelude::*;

/// Servers by their old names, each with its new one. One that keeps its name is listed too.
#[derive(Default)]
pub struct ServerMoves(Vec<Move>);

struct Move {
    from: String,
    to: String,
    tools: Vec<String>,
}

impl ServerMoves {
    pub fn among(servers: &[KnownServer], from: &str, to: &str) -> Self {
        let tools = |server: &KnownServer| server.tools.iter().map(|tool| tool.name.clone()).collect();
        let others = servers.iter().filter(|server| server.name != from);
        let mut moves = Self::of(others.map(|server| (&*server.name, &*server.name)));
        let tools = servers.iter().find(|server| server.name == from).map(tools).unwrap_or_default();
        moves.0.push(Move { from: from.into(), to: to.into(), tools });
        moves
    }

    pub fn of<'a>(names: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self(names.into_iter().map(|(from, to)| Move { from: from.into(), to: to.into(), tools: Vec::new() }).collect())
    }

    fn list(&self, names: &[String], is_deny_list: bool) -> Vec<String> {
        let prefix = |server: &str| format!("mcp__{server}__");
        let mut moved = Vec::new();
        for name in names {
            // `mcp__a__b__c` is server `a__b`'s if there is one.
            let owners = self.0.iter().filter(|it| matches(&format!("{}*", prefix(&it.from)), name));
            let Some(Move { from, to, .. }) = owners.max_by_key(|it| it.from.len()) else {
                let is_lost = |it: &&Move| matches(name, &prefix(&it.from)) && !matches(name, &prefix(&it.to));
                let kept = self.0.iter().filter(is_lost).map(|it| format!("{}*", prefix(&it.to)));
                restrictions::add(&mut moved, [name.clone()].into_iter().chain(kept));
                continue;
            };
            let rest = &name[prefix(from).len()..];
            let is_pattern = rest.ends_with('*');
            moved.push(if is_pattern || from == to {
                format!("{}{rest}", prefix(to))
            } else {
                host_tool_name(to, rest)
            });
            // The host cuts a long name and hashes it with the server's, which only a known tool can be traced through.
            let is_hashed = rest.rsplit_once('_').is_some_and(|(_, end)| end.len() == 12 && hex::decode(end).is_ok());
            if is_hashed
                && is_deny_list
                && from != to
                && self.0.iter().all(|it| it.from != *from || it.tools.is_empty())
            {
                restrictions::add(&mut moved, [format!("{}*", prefix(to))]);
            }
        }
        for Move { from, to, tools } in &self.0 {
            let is_in = |list: &[String], tool: &str| list.iter().any(|name| matches(name, tool));
            for tool in tools.iter().filter(|tool| is_in(names, &host_tool_name(from, tool))) {
                let now = host_tool_name(to, tool);
                moved.extend((!is_in(&moved, &now)).then_some(now));
            }
        }
        moved
    }

    fn limit(&self, ToolLimit { allow, deny }: &ToolLimit) -> ToolLimit {
        ToolLimit { allow: allow.as_ref().map(|allow| self.list(allow, false)), deny: self.list(deny, true) }
    }

    /// A persona's file with its limits moved, or `None` if they name none of the servers.
    pub fn persona(&self, bytes: &[u8]) -> Option<String> {
        let text = decode(bytes);
        let (persona, mut header) = (Persona::parse(&text), parse_header(&text));
        let (was, by_preset) = (persona.limit_in(None), persona.tools_by_preset);
        let now = self.limit(&was);
        let moved: BTreeMap<_, _> =
            by_preset.iter().map(|(preset, limit)| (preset.clone(), self.limit(limit))).collect();
        if now == was && moved == by_preset {
            return None;
        }
        if now != was {
            set_limit(&mut header, &now);
        }
        if moved != by_preset {
            header.set(&["toolsByPreset"], Some(json!(moved)));
        }
        Some(header.to_markdown())
    }
}

/// Writes both lists, in place of whatever set them in another agent's spelling.
pub fn set_limit(header: &mut Document, limit: &ToolLimit) {
    if header.names(&["tools"]) != limit.allow || restrictions::switches_tools(header) {
        header.set(&["tools"], limit.allow.clone().map(Value::from));
    }
    let deny = Some(&limit.deny).filter(|deny| !deny.is_empty());
    if header.names(DENY_KEYS).as_ref() != deny {
        header.set(DENY_KEYS, deny.map(|deny| json!(deny)));
    }
    header.set(restrictions::KEYS, None);
    // These stay in the file unless they would bring back what is being lifted.
    if restrictions::of(header, &mut Vec::new()).deny.iter().any(|tool| !limit.deny.contains(tool)) {
        header.set(&["hooks", "permissionMode"], None);
    }
}

/// In every persona, in those in the recycle bin, and in the subagents that were started as one.
pub fn follow_server(tx: &mut Tx, moves: &ServerMoves) -> Result<()> {
    for (_, Place { main: path, .. }) in Personas.places(tx)? {
        let moved = tx.read_file(&path)?.and_then(|bytes| moves.persona(&bytes));
        moved.map(|text| tx.write_file(&path, text)).transpose()?;
    }
    for (id, mut entry) in tx.all::<BinEntry>()?.into_iter().filter(|(_, entry)| entry.kind == PERSONA.key) {
        for (_, state) in &mut entry.files {
            if let Some(text) = blobs::get(&tx.room.home, &state.hash).ok().and_then(|bytes| moves.persona(&bytes)) {
                state.hash = blobs::put(&tx.room.home, text.as_bytes())?;
            }
        }
        tx.put(&id, &entry)?;
    }
    for (id, mut child) in tx.all::<Conversation>()? {
        if let Some(role) = &mut child.role {
            role.limit = moves.limit(&role.limit);
            tx.put(&id, &child)?;
        }
    }
    Ok(())
}
