//! The `tool_search` tool.

use kernel::audience::{Loaded, defuse};

use super::rank;
use super::shelf::{Entry, Shelf};
use crate::kinds::mcp::MCP_TOOL;
use crate::kinds::own_tools::ToolSchema;
use crate::kinds::skill::{SKILL, SKILL_TOOL};
use crate::prelude::*;

pub const TOOL: &str = "tool_search";

const MOST_LOADED: usize = 5;
/// A match that scores below this share of the best one is not worth its schema.
const LEAST_SHARE: f32 = 0.3;
const MAX_QUERY_CHARACTERS: usize = 1000;
const DESCRIPTION_CHARACTERS: usize = 120;

/// Its text never varies, as any change to the tool list costs the provider's whole prompt cache.
pub fn offered(audience: &Audience) -> Result<Option<ToolSchema>> {
    Ok((!Shelf::of(audience)?.0.is_empty()).then(|| ToolSchema {
        name: TOOL,
        description: "Find tools and skills that are available on demand, and load the best few for your next step. \
                      Search before you conclude that you lack a tool.",
        parameters: json!({"type": "object", "required": ["query"], "properties": {
            "query": {"type": "string", "description": "One task in a few words, or exact names"},
        }}),
    }))
}

#[derive(Deserialize, TS)]
pub struct ToolSearch {
    session: String,
    /// As the model wrote them. The host checks nothing.
    args: Value,
}

pub fn run(call: &Call, ToolSearch { session, args }: ToolSearch) -> Result<String> {
    let query = args["query"].as_str().map(str::trim).unwrap_or_default();
    if query.is_empty() || query.chars().nth(MAX_QUERY_CHARACTERS).is_some() {
        fail!(
            ArgsInvalid,
            "Give `query`: what you want to do, in 1 to {MAX_QUERY_CHARACTERS} characters.",
            "请提供 `query`：用 1 到 {MAX_QUERY_CHARACTERS} 个字符说明要做的事。"
        );
    }
    let shelf = call.read(|view| Shelf::of(&Audience::load(view, &session)?))?;
    let found = best(&shelf.0.iter().flat_map(|group| &group.entries).collect::<Vec<_>>(), query);
    if found.is_empty() {
        return Ok("Nothing on demand matches. Try other words, such as those in the on-demand list.".into());
    }
    call.commit(|tx| Loaded::add(tx, &session, found.iter().map(|entry| (entry.kind, entry.id.as_str()))))?;
    Ok(receipt(&found))
}

fn best<'a>(entries: &[&'a Entry], query: &str) -> Vec<&'a Entry> {
    // A query of nothing but exact names loads those alone.
    let named = |name: &str| entries.iter().copied().find(|entry| entry.call_name == name || entry.id == name);
    let names = query.split([' ', ',']).filter(|name| !name.is_empty());
    let exact = names.map(|name| named(name).filter(|_| name.contains(['_', '-', '/']))).collect::<Option<Vec<_>>>();
    if let Some(exact) = exact {
        return exact;
    }
    let ranked = rank::rank(&entries.iter().map(|entry| &entry.document).collect::<Vec<_>>(), query);
    let least = ranked.first().map_or(0.0, |(_, score)| score * LEAST_SHARE);
    ranked.iter().take(MOST_LOADED).filter(|(_, score)| *score >= least).map(|(at, _)| entries[*at]).collect()
}

fn receipt(found: &[&Entry]) -> String {
    let skills_lead = format!("Skills that the `{SKILL_TOOL}` tool can load from your next step:");
    let mut lines = Vec::new();
    for (kind, lead) in [(MCP_TOOL, "Tools that you can call from your next step:"), (SKILL, &skills_lead)] {
        let mut entries = found.iter().filter(|entry| entry.kind == kind).peekable();
        lines.extend(entries.peek().map(|_| lead.to_owned()));
        lines.extend(entries.map(|entry| {
            format!("- {}: {}", entry.call_name, one_line(&entry.document.description, DESCRIPTION_CHARACTERS))
        }));
    }
    defuse(&lines.join("\n")).into_owned()
}
