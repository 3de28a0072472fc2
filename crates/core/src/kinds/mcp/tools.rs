//! The servers' tools as a kind.

use base::search::Query;
use kernel::audience::{Size, ToolFormat, Ware, Wares};
use kernel::items::{Cost, Row, Side};
use kernel::layers::EVERYTHING;

use super::seen::KnownTool;
use super::{KnownServer, MCP, MCP_TOOL, known, tool_decision};
use crate::prelude::*;

pub struct Tools;

impl Kind for Tools {
    fn id(&self) -> KindId {
        MCP_TOOL
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        items(view, at, |server, tool| tool_decision(at, &server.name, &server.decision, tool))
    }

    fn matching(&self, view: &View, at: &Resolver, query: &Query) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        for server in known(view, at)? {
            for tool in server.tools.iter().filter(|tool| query.matches(&[&tool.name, &tool.description])) {
                let state = tool_decision(at, &server.name, &server.decision, tool).state;
                rows.push(Row::new(tool.id(&server.name), tool.description.clone(), state));
            }
        }
        Ok(rows)
    }

    /// The host's name for a tool may be cut and hashed, so it is looked up rather than taken apart.
    fn called(&self, view: &View, session: &str, host_name: &str, _: &Value) -> Result<Option<String>> {
        if !host_name.starts_with("mcp__") {
            return Ok(None);
        }
        Ok(known(view, &Audience::load(view, session)?.resolver)?.iter().find_map(|server| {
            let tool = server.tools.iter().find(|tool| tool.host_name == host_name)?;
            Some(tool.id(&server.name))
        }))
    }

    fn costs(&self, audience: &Audience) -> Result<Vec<Cost>> {
        Ok(costs(audience)?.tools.clone())
    }

    fn wares(&self, audience: &Audience) -> Result<Vec<Wares>> {
        let (Audience { view, resolver, .. }, mut groups) = (audience, Vec::new());
        let format = ToolFormat::of(view.room)?;
        for server in known(view, resolver)?.into_iter().filter(|server| server.decision.state != State::Off) {
            let state_of = |tool| tool_decision(resolver, &server.name, &server.decision, tool).state;
            let mut items: Vec<_> =
                wares_of(view.room, &server, format).iter().cloned().zip(server.tools.iter().map(state_of)).collect();
            items.retain(|(ware, state)| *state != State::Off && audience.permits(&ware.call_name));
            let overhead = instructions(&server, format);
            groups.push(Wares { kind: MCP_TOOL, name: server.name, note: server.note, domain: "mcp", overhead, items });
        }
        Ok(groups)
    }

    /// A tool that merely comes on with its server is not named, and one that has not been seen yet may be.
    fn coming_on(&self, old: Side, new: Side, earlier: &dyn Fn(KindId, &str) -> String) -> Result<Option<Vec<String>>> {
        gained(MCP_TOOL, old, new, earlier, |(was, then), (server, now), tool| {
            let (then, now) = (was.decide(then, tool), server.decide(now, tool));
            then.state == State::Off && !then.via_parent && now.state != State::Off
        })
    }
}

/// An item for each known tool, for either kind that switches tools.
pub fn items(view: &View, at: &Resolver, decide: impl Fn(&KnownServer, &KnownTool) -> Decision) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for server in known(view, at)? {
        items.extend(server.tools.iter().map(|tool| Item {
            id: tool.id(&server.name),
            default: State::On,
            decision: decide(&server, tool),
        }));
    }
    Ok(items)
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
        let gains = tools.filter(|tool| is_gain((was, old), (&server, new), tool));
        gained.extend(gains.map(|tool| format!("{}/{tool}", server.name)));
    }
    Ok(Some(gained))
}

type Measured = (Arc<Vec<KnownTool>>, ToolFormat, Arc<[Arc<Ware>]>);

/// By server. Measuring thousands of schemas takes too long to be done at each change to the store.
#[derive(Default)]
struct Measures(Mutex<HashMap<String, Measured>>);

fn wares_of(room: &Toolroom, KnownServer { name, tools, .. }: &KnownServer, format: ToolFormat) -> Arc<[Arc<Ware>]> {
    let measures = room.shared::<Measures>();
    if let Some((.., wares)) =
        measures.0.lock().get(name).filter(|(of, then, _)| Arc::ptr_eq(of, tools) && *then == format)
    {
        return wares.clone();
    }
    let ware = |tool: &KnownTool| {
        let properties = tool.parameters["properties"].as_object().into_iter().flatten();
        let words: Vec<_> =
            properties.flat_map(|(name, it)| [name, it["description"].as_str().unwrap_or("")]).collect();
        let texts =
            [tool.id(name), tool.host_name.clone(), tool.name.clone(), tool.description.clone(), words.join(" ")];
        Ware::new(texts, format.size(&tool.host_name, &tool.description, &tool.parameters))
    };
    let wares: Arc<[_]> = tools.iter().map(ware).collect();
    measures.0.lock().insert(name.clone(), (tools.clone(), format, wares.clone()));
    wares
}

/// The older host sends none.
fn instructions(server: &KnownServer, format: ToolFormat) -> Size {
    Size::of(&server.instructions).when(format == ToolFormat::Messages)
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
            for (tool, ware) in server.tools.iter().zip(wares_of(view.room, &server, format).iter()) {
                let under = |parent| tool_decision(resolver, &server.name, parent, tool);
                let (decision, size) = (under(&server.decision), ware.size);
                let is_had = audience.has(MCP_TOOL, &ware.id, decision.state) && audience.permits(&tool.host_name);
                let own = size.when(is_had && !server.has_failed);
                (sent, when_on) = (sent + own, when_on + size.when(under(&switched_on).state != State::Off));
                costs.tools.push(Cost { id: ware.id.clone(), decision, when_on: size, sent: own });
            }
            let instructions = instructions(&server, format);
            let is_bare = server.tools.is_empty() && matches!(server.decision.state, State::On | State::Always);
            let sent = sent + instructions.when(sent.bytes > 0 || is_bare);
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
