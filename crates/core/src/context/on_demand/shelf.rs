//! What is on demand for an agent. Whatever is off, or outside its persona's limit, never gets here.

use super::rank::Document;
use crate::kinds::mcp::{MCP, MCP_TOOL};
use crate::kinds::skill::{SKILL, SKILL_SOURCE, SKILL_TOOL};
use crate::prelude::*;

pub struct Entry {
    pub kind: KindId,
    /// As a switch names it.
    pub id: String,
    /// As the model names it.
    pub call_name: String,
    pub document: Document,
}

pub struct Group {
    /// `None` for the skills.
    pub server: Option<String>,
    pub note: String,
    pub entries: Vec<Entry>,
}

/// What has been loaded stays on it, so that a load rewrites neither the summary nor the search tool.
pub struct Shelf(pub Vec<Group>);

impl Shelf {
    pub fn of(audience: &Audience) -> Result<Arc<Self>> {
        audience.cached(|| {
            let mut groups = servers(audience)?;
            groups.push(Group { server: None, note: String::new(), entries: skills(audience)? });
            groups.retain(|group| !group.entries.is_empty());
            Ok(Self(groups))
        })
    }
}

fn servers(audience: &Audience) -> Result<Vec<Group>> {
    let resolver = &audience.resolver;
    if !resolver.any_on_demand(MCP) && !resolver.any_on_demand(MCP_TOOL) {
        return Ok(Vec::new());
    }
    let mut groups = Vec::new();
    for server in crate::kinds::mcp::known(audience.view, resolver)? {
        let waiting = server.tools.iter().filter(|tool| {
            crate::kinds::mcp::tool_decision(resolver, &server.name, &server.decision, tool).state == State::OnDemand
                && audience.permits(&tool.host_name)
        });
        let entries = waiting.map(|tool| Entry {
            kind: MCP_TOOL,
            id: format!("{}/{}", server.name, tool.name),
            call_name: tool.host_name.clone(),
            document: Document {
                name: tool.name.clone(),
                origin: format!("{} {}", server.name, server.note),
                description: tool.description.clone(),
                parameters: parameter_words(&tool.parameters),
            },
        });
        groups.push(Group { entries: entries.collect(), server: Some(server.name), note: server.note });
    }
    Ok(groups)
}

/// The name and the description of each top-level parameter.
fn parameter_words(schema: &Value) -> String {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let words = properties.flat_map(|(name, property)| [name.as_str(), property["description"].as_str().unwrap_or("")]);
    words.collect::<Vec<_>>().join(" ")
}

fn skills(audience: &Audience) -> Result<Vec<Entry>> {
    let resolver = &audience.resolver;
    let any = resolver.any_on_demand(SKILL) || resolver.any_on_demand(SKILL_SOURCE);
    if !any || !audience.can_call(SKILL_TOOL) {
        return Ok(Vec::new());
    }
    let catalog = crate::kinds::skill::catalog(audience.view, resolver)?.into_iter();
    let waiting = catalog.filter(|skill| skill.model_invocable && skill.decision.state == State::OnDemand);
    let entries = waiting.map(|skill| Entry {
        kind: SKILL,
        id: skill.name.clone(),
        call_name: skill.name.clone(),
        document: Document {
            name: skill.name,
            origin: SKILL_TOOL.into(),
            description: format!("{} {}", skill.description, skill.when_to_use.unwrap_or_default()),
            parameters: String::new(),
        },
    });
    Ok(entries.collect())
}
