//! Which servers and tools an agent should have, and what it is told about them.

use super::catalog::{self, Entry};
use super::live::{self, MountKey, Status};
use super::names::{host_tool_name, without_server};
use super::seen::{KnownTool, Offer, ServerPrompt};
use super::{MCP_TOOL, approval, pool};
use crate::prelude::*;

pub struct KnownServer {
    pub name: String,
    pub decision: Decision,
    /// The scene's, if it has one for this server.
    pub note: String,
    pub instructions: String,
    pub tools: Arc<Vec<KnownTool>>,
    pub prompts: Arc<Vec<ServerPrompt>>,
    pub is_cautious: bool,
    /// It could not connect, so no conversation has its tools.
    pub has_failed: bool,
}

impl KnownServer {
    /// A tool that has not been seen is decided by its name alone.
    pub fn decide(&self, resolver: &Resolver, tool: &str) -> Decision {
        match self.tools.iter().find(|known| known.name == tool) {
            Some(known) => tool_decision(resolver, &self.name, &self.decision, known),
            None => resolver.decide_part(MCP_TOOL, &self.decision, &format!("{}/{tool}", self.name)),
        }
    }
}

pub fn in_use(view: &View) -> Result<impl Iterator<Item = Entry>> {
    Ok(catalog::all(view)?.into_iter().filter(|entry| !entry.marks.archived))
}

/// Every server that is not archived, with the tools that it has now or had last.
pub fn known(view: &View, resolver: &Resolver) -> Result<Vec<KnownServer>> {
    let server = |entry: Entry| {
        let mount = live::mount(view.room, &entry, resolver);
        let offer = live::offer(view.room, &entry, mount.as_ref()).unwrap_or_default();
        let has_failed = mount.is_some_and(|mount| mount.status == Status::Failed && mount.offer.tools.is_empty());
        let (decision, note) = (entry.decide(resolver), note(&entry, resolver).to_owned());
        let (is_cautious, Offer { instructions, tools, prompts, .. }) = (entry.is_cautious(view)?, offer);
        Ok(KnownServer { name: entry.name, decision, note, instructions, tools, prompts, is_cautious, has_failed })
    };
    in_use(view)?.map(server).collect()
}

pub fn note<'a>(entry: &'a Entry, resolver: &'a Resolver) -> &'a str {
    resolver.note(&entry.name).unwrap_or(&entry.marks.note).trim()
}

/// A switch may name a tool as its server does or, where that differs, as the host does after the prefix.
pub fn tool_decision(resolver: &Resolver, server: &str, of_server: &Decision, tool: &KnownTool) -> Decision {
    let id = tool.id(server);
    let alias = without_server(server, &tool.host_name);
    if alias == tool.name {
        return resolver.decide_part(MCP_TOOL, of_server, &id);
    }
    let alias = format!("{server}/{alias}");
    let names = |id: &String| {
        resolver
            .tiers()
            .iter()
            .position(|tier| tier.opinions.states.get(&MCP_TOOL).is_some_and(|ids| ids.contains_key(id)))
    };
    let [own, aliased] = [&id, &alias].map(|id| resolver.decide_part(MCP_TOOL, of_server, id));
    let is_blocked = |decision: &Decision| decision.reason == kernel::layers::Reason::Block;
    let alias_is_nearer = names(&alias).unwrap_or(usize::MAX) < names(&id).unwrap_or(usize::MAX);
    if !is_blocked(&own) && (is_blocked(&aliased) || alias_is_nearer) { aliased } else { own }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WantedServer {
    pub key: MountKey,
    /// The host runs it, so it is only hidden.
    is_hosted: bool,
    /// Nothing needs to be started or waited for.
    is_ready: bool,
    /// That of `mcp.offer`, or 0 while it has nothing.
    revision: u32,
    /// Those of the tools that may ask before they run.
    asking: Vec<String>,
    /// The tools to show, as the host names them.
    tools: Vec<String>,
    /// Whether the agent may have its instructions and resources.
    in_reach: bool,
}

impl WantedServer {
    /// The tools that the host registers, and that the agent may keep.
    pub fn hosted_tools(&self) -> &[String] {
        if self.is_hosted { &self.tools } else { &[] }
    }
}

/// Each server that must run for the agent, and each that the host runs anyway.
pub fn wanted(audience: &Audience) -> Result<Vec<WantedServer>> {
    Ok(catalog::all(audience.view)?.iter().filter_map(|entry| share_of(audience, entry)).collect())
}

/// Keeps an agent's servers from being stopped as idle. `planned` may be empty while its last plan holds.
pub fn note_step(audience: &Audience, planned: &[WantedServer]) -> Result<()> {
    struct InUse(Vec<MountKey>);
    let keys = audience.cached(|| Ok(InUse(planned.iter().map(|server| server.key.clone()).collect())))?;
    pool::note_use(audience.view.room, audience.session, &keys.0);
    Ok(())
}

fn share_of(audience: &Audience, entry: &Entry) -> Option<WantedServer> {
    let (room, resolver, name) = (audience.view.room, &*audience.resolver, &entry.name);
    let decision = entry.decide(resolver);
    if decision.state == State::Off && !entry.is_hosted() {
        return None;
    }
    let key = MountKey { name: entry.running_name().to_owned(), workspace: entry.workspace(resolver) };
    let mount = live::mount(room, entry, resolver);
    let offer = live::offer(room, entry, mount.as_ref());
    let known = offer.as_ref().map_or(&[][..], |offer| &offer.tools);
    // A persona's limits name a renamed row as it is called now.
    let is_permitted = |tool: &KnownTool| match entry.running_name() == name {
        true => audience.permits(&tool.host_name),
        false => audience.permits(&host_tool_name(name, &tool.name)),
    };
    let is_shown = |tool: &&KnownTool| {
        let state = tool_decision(resolver, name, &decision, tool).state;
        audience.has(MCP_TOOL, &tool.id(name), state) && is_permitted(tool)
    };
    let shown: Vec<_> = known.iter().filter(is_shown).collect();
    let is_cautious = entry.is_cautious(audience.view).unwrap_or(true);
    let asks = |tool: &&&KnownTool| approval::decide(resolver, name, is_cautious, tool).state == State::Off;
    let tools: Vec<_> = shown.iter().map(|tool| tool.host_name.clone()).collect();
    let is_barred = !known.is_empty() && !known.iter().any(is_permitted);
    let is_waiting = || known.iter().any(|tool| tool_decision(resolver, name, &decision, tool).state == State::On);
    let is_on = matches!(decision.state, State::On | State::Always);
    let in_reach = !tools.is_empty() || (is_on && !is_barred && !is_waiting());
    // A server on demand is started once, to learn what it has.
    (in_reach || offer.is_none() || entry.is_hosted()).then(|| WantedServer {
        key,
        is_hosted: entry.is_hosted(),
        is_ready: entry.is_hosted() || mount.as_ref().is_some_and(|mount| mount.status != Status::Connecting),
        revision: mount.map_or(0, |mount| mount.revision),
        asking: shown.iter().filter(asks).map(|tool| tool.host_name.clone()).collect(),
        tools,
        in_reach,
    })
}

/// A line for each server in reach that has a note, or has gone down.
pub fn context(audience: &Audience) -> Result<Option<Told>> {
    let (room, resolver) = (audience.view.room, &*audience.resolver);
    let mut lines = Vec::new();
    for entry in in_use(audience.view)? {
        let mount = live::mount(room, &entry, resolver);
        let status = mount.as_ref().map_or(Status::Stopped, |mount| mount.status);
        let is_down = status == Status::Failed && live::offer(room, &entry, mount.as_ref()).is_some();
        let label = match status {
            _ if is_down => "connected before, now down: its tools will fail until it is back",
            Status::Running => "connected",
            Status::Connecting | Status::Stopped => "starting",
            Status::Failed => "could not connect",
        };
        let line = match (&entry.name, note(&entry, resolver).replace('\n', "\n  ")) {
            (name, note) if !note.is_empty() => format!("- {name} ({label}): {note}"),
            (name, _) if is_down => format!("- {name} ({label})"),
            _ => continue,
        };
        lines.extend(share_of(audience, &entry).is_some_and(|share| share.in_reach).then_some((entry.name, line)));
    }
    Ok(Told::list("MCP servers, with the user's notes:", lines))
}
