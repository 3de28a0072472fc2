//! What other agents hold: their servers, skills, personas and global instructions.

use kernel::items::{Content, Find};

use crate::agents::{AGENTS, Agent};
use crate::kinds::mcp::{self, Definition, Draft, MCP};
use crate::kinds::skill::finding;
use crate::prelude::*;
use crate::transfer::import::{Alias, Bundle, FindKind, Finds, Tracking};

const SOURCE_PREFIX: &str = "agent.";

pub fn is_agent(source: &str) -> bool {
    source.starts_with(SOURCE_PREFIX)
}

/// The agents that have any of their files here. VS Code's settings exist whether or not it is used as an agent.
pub fn present(home: &Home) -> impl Iterator<Item = &'static str> {
    let has_files = |agent: &&Agent| {
        let places =
            agent.paths(home, &[agent.configs, agent.skills, agent.personas, agent.instructions].concat()).into_iter();
        places.filter(|path| !path.ends_with("User/settings.json")).any(|path| path.exists())
    };
    AGENTS.iter().filter(has_files).map(|agent| agent.title)
}

pub fn read(view: &View, predecessors: &[Bundle]) -> Result<Vec<Bundle>> {
    let mut known: Vec<_> = predecessors.iter().flat_map(|bundle| &bundle.items).filter_map(server_of).collect();
    let here: Vec<_> = mcp::names(view)?.into_iter().filter_map(|name| mcp::draft(view, &name).ok()).collect();
    known.extend(here.iter().map(|draft| (draft.name.as_str(), &draft.definition)));

    let mut bundles: Vec<Bundle> = Vec::new();
    for agent in AGENTS {
        let mut bundle = read_agent(view.outside()?.home, agent);
        for mut item in std::mem::take(&mut bundle.items) {
            let twin = server_of(&item).and_then(|(_, own)| known.iter().find(|(_, other)| *other == own));
            // As the agent spells it in its tools' names.
            let spelled = server_of(&item).map(|_| own_name(&item));
            // Under that name it shows as already here.
            if let Some((name, _)) = twin {
                item.name = (*name).to_owned();
            }
            let earlier = bundles.iter_mut().flat_map(|other| other.items.iter_mut().map(|it| (&other.source, it)));
            let first = match earlier.into_iter().find(|(_, other)| is_same_server(other, &item)) {
                Some((source, first)) => {
                    first.also_in.extend((!first.also_in.contains(&bundle.title)).then(|| bundle.title.clone()));
                    (source.clone(), first.name.clone())
                }
                None => match bundle.items.iter().find(|other| is_same_server(other, &item)) {
                    Some(first) => (bundle.source.clone(), first.name.clone()),
                    None => (bundle.source.clone(), bundle.items.push_mut(item).name.clone()),
                },
            };
            bundle.aliases.extend(spelled.map(|name| Alias { kind: MCP, name, twin: first }));
        }
        bundles.extend((!bundle.is_empty()).then_some(bundle));
    }
    Ok(bundles)
}

fn own_name(item: &Find) -> String {
    item.content.record::<Draft>().name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

fn server_of(item: &Find) -> Option<(&str, &Definition)> {
    (item.kind == MCP).then(|| (&*item.name, &item.content.record::<Draft>().definition))
}

/// Under two names, the values must match too: the same program with two tokens is two accounts.
fn is_same_server(a: &Find, b: &Find) -> bool {
    let (Some((a_name, a)), Some((b_name, b))) = (server_of(a), server_of(b)) else { return false };
    let is_same_target = (&a.command, &a.args, &a.url) == (&b.command, &b.args, &b.url);
    is_same_target && (a_name.eq_ignore_ascii_case(b_name) || (&a.env, &a.headers) == (&b.env, &b.headers))
}

fn read_agent(home: &Home, agent: &Agent) -> Bundle {
    let key = agent.title.to_lowercase().replace(' ', "-");
    let mut bundle = Bundle::new(format!("{SOURCE_PREFIX}{key}"), agent.title, Tracking::Once);
    for path in &agent.paths(home, agent.configs) {
        let text = bundle.attempt(disk::read_text(path)).flatten().unwrap_or_default();
        // Without this word a settings file has no servers, and any `command` in it is something else.
        if !path.ends_with("mcp.json") && !text.to_lowercase().contains("mcp") || text.trim().is_empty() {
            continue;
        }
        let parsed = mcp::parse(&text);
        let problems = parsed.problems.into_iter();
        bundle.problems.extend(problems.map(|problem| problem.about(&path.to_string_lossy())));
        bundle.items.extend(parsed.servers.into_iter().map(|draft| draft.into_find().starting(State::Off)));
    }
    for dir in &agent.paths(home, agent.skills) {
        let skills = finding::in_folder(dir, &mut bundle.problems);
        let skills = bundle.attempt(skills).unwrap_or_default();
        bundle.items.extend(skills);
    }
    let mut personas = Finds::only(Some(FindKind::Persona));
    personas.under(agent.paths(home, agent.personas));
    personas.take_items(&mut bundle);
    for path in &agent.paths(home, agent.instructions) {
        let text = bundle.attempt(disk::read_text(path)).flatten().filter(|text| !text.trim().is_empty());
        let topic = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".instructions.md"));
        let name = topic.map_or(key.clone(), |topic| format!("{key}-{topic}"));
        bundle.items.extend(text.map(|text| Find::new(PRESET, name, Content::of_text(text))));
    }
    bundle
}
