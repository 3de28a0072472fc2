//! Other agents: where each keeps its servers, skills, personas and global instructions.

use std::path::{Path, PathBuf};

use crate::home::Home;
use crate::import::{self, Bundle, Content, Item, ItemKind, Tracking, library};
use crate::mcp::{self, Definition};
use crate::prelude::*;
use crate::store::disk;

const SOURCE_PREFIX: &str = "agent.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum System {
    Linux,
    Mac,
    Windows,
}

pub(super) const THIS_SYSTEM: System = if cfg!(windows) {
    System::Windows
} else if cfg!(target_os = "macos") {
    System::Mac
} else {
    System::Linux
};

#[derive(Default)]
pub(super) struct Agent {
    title: &'static str,
    pub configs: Vec<PathBuf>,
    skills: Vec<PathBuf>,
    personas: Vec<PathBuf>,
    instructions: Vec<PathBuf>,
}

pub(super) fn agents(home: &Home, system: System) -> Vec<Agent> {
    let under = |dir: &Path, names: &[&str]| names.iter().map(|name| dir.join(name)).collect::<Vec<_>>();
    let agent = |title, dir: &Path, configs: &[&str], instructions: &[&str]| Agent {
        title,
        configs: under(dir, configs),
        skills: under(dir, &["skills"]),
        personas: under(dir, &["agents"]),
        instructions: under(dir, instructions),
    };
    let xdg = home.folder_of("XDG_CONFIG_HOME", ".config");
    let apps = match system {
        System::Windows => home.folder_of("APPDATA", "AppData/Roaming"),
        System::Mac => home.user.join("Library/Application Support"),
        System::Linux => xdg.clone(),
    };

    let mut desktop = vec![apps.join("Claude/claude_desktop_config.json")];
    if system == System::Windows {
        let packages =
            disk::entries(&home.folder_of("LOCALAPPDATA", "AppData/Local").join("Packages")).unwrap_or_default();
        let packages = packages.into_iter().filter(|(name, _)| name.starts_with("Claude_"));
        desktop.extend(packages.map(|(_, dir)| dir.join("LocalCache/Roaming/Claude/claude_desktop_config.json")));
    }
    let mut claude = agent("Claude Code", &home.folder_of("CLAUDE_CONFIG_DIR", ".claude"), &[], &["CLAUDE.md"]);
    claude.configs.push(home.folder_of("CLAUDE_CONFIG_DIR", "").join(".claude.json"));
    let mut code = agent("VS Code", &home.user.join(".copilot"), &[], &["copilot-instructions.md"]);
    code.configs = under(&apps.join("Code/User"), &["mcp.json", "settings.json"]);
    let prompts = disk::entries(&apps.join("Code/User/prompts")).unwrap_or_default();
    let ending_in = |ending: &'static str| prompts.iter().filter(move |(name, _)| name.ends_with(ending));
    code.instructions.extend(ending_in(".instructions.md").map(|(_, path)| path.clone()));
    code.personas.extend(ending_in(".agent.md").map(|(_, path)| path.clone()));
    let mut opencode = agent("OpenCode", &xdg.join("opencode"), &["opencode.json", "opencode.jsonc"], &["AGENTS.md"]);
    opencode.skills.push(xdg.join("opencode/skill"));
    opencode.personas.push(xdg.join("opencode/agent"));
    vec![
        Agent { title: "Claude Desktop", configs: desktop, ..Agent::default() },
        claude,
        agent("Cursor", &home.user.join(".cursor"), &["mcp.json"], &[]),
        code,
        agent("Codex", &home.folder_of("CODEX_HOME", ".codex"), &["config.toml"], &["AGENTS.md"]),
        agent("Gemini CLI", &home.user.join(".gemini"), &["settings.json"], &["GEMINI.md"]),
        opencode,
        agent("Windsurf", &home.user.join(".codeium/windsurf"), &["mcp_config.json"], &["memories/global_rules.md"]),
    ]
}

pub(super) fn is_agent(source: &str) -> bool {
    source.starts_with(SOURCE_PREFIX)
}

/// The agents that have any of their files here. VS Code's settings exist whether or not it is used as an agent.
pub(super) fn present(home: &Home) -> impl Iterator<Item = &'static str> {
    let has_files = |agent: &Agent| {
        let places = [&agent.configs, &agent.skills, &agent.personas, &agent.instructions].into_iter().flatten();
        places.filter(|path| !path.ends_with("User/settings.json")).any(|path| path.exists())
    };
    agents(home, THIS_SYSTEM).into_iter().filter(has_files).map(|agent| agent.title)
}

pub(super) fn read(view: &View, predecessors: &[Bundle]) -> Result<Vec<Bundle>> {
    let mut known: Vec<_> = predecessors.iter().flat_map(|bundle| &bundle.items).filter_map(server_of).collect();
    let here: Vec<_> = mcp::names(view)?.into_iter().filter_map(|name| mcp::draft(view, &name).ok()).collect();
    known.extend(here.iter().map(|draft| (draft.name.as_str(), &draft.definition)));

    let mut bundles: Vec<Bundle> = Vec::new();
    for agent in agents(view.outside()?.home, THIS_SYSTEM) {
        let mut bundle = read_agent(&agent);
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
            bundle.twins.extend(spelled.map(|spelled| (spelled, first)));
        }
        bundles.extend((!bundle.is_empty()).then_some(bundle));
    }
    Ok(bundles)
}

fn own_name(item: &Item) -> String {
    let Content::Server(draft) = &item.content else { return item.name.clone() };
    draft.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

fn server_of(item: &Item) -> Option<(&str, &Definition)> {
    let Content::Server(draft) = &item.content else { return None };
    Some((&item.name, &draft.definition))
}

/// Under two names, the values must match too: the same program with two tokens is two accounts.
fn is_same_server(a: &Item, b: &Item) -> bool {
    let (Some((a_name, a)), Some((b_name, b))) = (server_of(a), server_of(b)) else { return false };
    let is_same_target = (&a.command, &a.args, &a.url) == (&b.command, &b.args, &b.url);
    is_same_target && (a_name.eq_ignore_ascii_case(b_name) || (&a.env, &a.headers) == (&b.env, &b.headers))
}

fn read_agent(agent: &Agent) -> Bundle {
    let key = agent.title.to_lowercase().replace(' ', "-");
    let mut bundle = Bundle::new(format!("{SOURCE_PREFIX}{key}"), agent.title, Tracking::Once);
    for path in &agent.configs {
        let text = bundle.attempt(disk::read_text(path)).flatten().unwrap_or_default();
        // Without this word a settings file has no servers, and any `command` in it is something else.
        if !path.ends_with("mcp.json") && !text.to_lowercase().contains("mcp") || text.trim().is_empty() {
            continue;
        }
        let parsed = mcp::parse(&text);
        let problems = parsed.problems.into_iter();
        bundle.problems.extend(problems.map(|problem| import::about(&path.to_string_lossy(), problem)));
        bundle.items.extend(parsed.servers.into_iter().map(|draft| Item::server(draft).starting(State::Off)));
    }
    for dir in &agent.skills {
        let skills = library::read_folder(ItemKind::Skill, dir, &mut bundle.problems);
        let skills = bundle.attempt(skills).unwrap_or_default();
        bundle.items.extend(skills);
    }
    agent.personas.iter().for_each(|path| import::personas_under(path, &mut bundle));
    for path in &agent.instructions {
        let text = bundle.attempt(disk::read_text(path)).flatten().filter(|text| !text.trim().is_empty());
        let topic = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".instructions.md"));
        let name = topic.map_or(key.clone(), |topic| format!("{key}-{topic}"));
        bundle.items.extend(text.map(|text| Item::new(name, Content::preset(text))));
    }
    bundle
}
