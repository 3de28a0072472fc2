//! The servers' tools as a kind.

use kernel::audience::{Size, ToolFormat};
use kernel::items::{Cost, Side};
use kernel::layers::EVERYTHING;

use super::{KnownServer, MCP, MCP_TOOL, known, tool_decision};
use crate::prelude::*;

pub struct Tools;

impl Kind for Tools {
    fn id(&self) -> KindId {
        MCP_TOOL
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for KnownServer { name, decision, tools, .. } in known(view, at)? {
            items.extend(tools.iter().map(|tool| Item {
                id: format!("{name}/{}", tool.name),
                default: State::On,
                decision: tool_decision(at, &name, &decision, tool),
            }));
        }
        Ok(items)
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        Ok(costs(audience)?.tools.clone())
    }

    /// A tool that merely comes on with its server is not named, and one that has not been seen yet may be.
    fn coming_on(&self, old: Side, new: Side, earlier: &dyn Fn(KindId, &str) -> String) -> Result<Option<Vec<String>>> {
        gained(MCP_TOOL, old, new, earlier, |(was, then), (server, now), tool| {
            let (then, now) = (was.decide(then, tool), server.decide(now, tool));
            then.state == State::Off && !then.via_parent && now.state != State::Off
        })
    }
}

/// The tools, seen or only named by a switch of some kind, that a change lets do more.
pub fn gained(
    kind: KindId,
    (before, old): Side,
    (after, new): Side,
    earlier: &dyn Fn(KindId, &str) -> String,
    is_gain: impl Fn((&KnownServer, &Resolver), (&KnownServer, &Resolver), &str) -> bool,
) -> Result<Option<Vec<String>>> {
    let named = |resolver: &Resolver, server: &str| -> Vec<String> {
        let ids = resolver.named(kind).into_iter().chain(resolver.blocked(kind));
        ids.filter_map(|id| Some(id.strip_prefix(server)?.strip_prefix('/')?.to_owned())).collect()
    };
    let (were, mut gained) = (known(before, old)?, Vec::new());
    for server in known(after, new)? {
        let name = earlier(MCP, &server.name);
        let Some(was) = were.iter().find(|was| was.name == name) else { continue };
        let seen = server.tools.iter().map(|tool| tool.name.clone());
        let tools: BTreeSet<_> = seen.chain(named(old, &name)).chain(named(new, &server.name)).collect();
        let tools = tools.iter().map(String::as_str).chain([EVERYTHING]);
        gained.extend(
            tools
                .filter(|tool| is_gain((was, old), (&server, new), tool))
                .map(|tool| format!("{}/{tool}", server.name)),
        );
    }
    Ok(Some(gained))
}

#[derive(Default)]
pub struct Costs {
    pub servers: Vec<Cost>,
    tools: Vec<Cost>,
}

/// A server costs what its tools and its instructions do, so the two kinds are worked out together.
pub fn costs(audience: &Audience) -> Result<Arc<Costs>> {
    let Audience { view, resolver, .. } = audience;
    audience.cached(|| {
        let (format, mut costs) = (ToolFormat::of(view.room)?, Costs::default());
        for server in known(view, resolver)? {
            let switched_on = Decision { state: State::On, ..server.decision.clone() };
            let (mut sent, mut when_on) = (Size::default(), Size::default());
            for tool in server.tools.iter() {
                let (id, under) = (format!("{}/{}", server.name, tool.name), |parent| {
                    tool_decision(resolver, &server.name, parent, tool)
                });
                let (decision, size) =
                    (under(&server.decision), format.size(&tool.host_name, &tool.description, &tool.parameters));
                let is_sent = audience.has(MCP_TOOL, &id, decision.state) && audience.permits(&tool.host_name);
                (sent, when_on) =
                    (sent + size.when(is_sent), when_on + size.when(under(&switched_on).state == State::On));
                costs.tools.push(Cost { id, decision, when_on: size, sent: size.when(is_sent) });
            }
            // The older host sends no instructions.
            let instructions = Size::of(&server.instructions).when(format == ToolFormat::Messages);
            let sent = sent + instructions.when(sent.bytes > 0 || server.decision.state == State::On);
            costs.servers.push(Cost {
                id: server.name,
                decision: server.decision,
                when_on: when_on + instructions,
                sent,
            });
        }
        Ok(costs)
    })
}
