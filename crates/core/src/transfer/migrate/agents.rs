//! What other agents hold: their servers, skills, commands, personas, instructions and plugins.

use base::text::frontmatter;
use kernel::items::{Content, Find};
use kernel::layers::{EVERYWHERE, project, real_folder};

use super::{claude_code, permissions, reading};
use crate::agents::{AGENTS, Agent};
use crate::kinds::mcp::{self, Definition, Draft, MCP};
use crate::kinds::persona;
use crate::kinds::prompt::PRESET;
use crate::kinds::skill::{command, finding};
use crate::prelude::*;
use crate::transfer::import::{Alias, Bundle, FindKind, Finds, Tracking, instructions, marketplace, plugin};
use crate::transfer::loose::Loose;

const SOURCE_PREFIX: &str = "agent.";

pub fn is_agent(source: &str) -> bool {
    source.starts_with(SOURCE_PREFIX) || source.starts_with("bundle.")
}

/// The agents that have any of their files here. VS Code's settings exist whether or not it is used as an agent.
pub fn present(home: &Home) -> impl Iterator<Item = &'static str> {
    let has_files = |agent: &&Agent| {
        let plugins = agent.own_folder(home).map(|own| own.join("plugins/installed_plugins.json"));
        let places = agent.paths(home, &agent.places()).into_iter();
        places.chain(plugins).filter(|path| !path.ends_with("User/settings.json")).any(|path| path.exists())
    };
    AGENTS.iter().filter(has_files).map(|agent| agent.title)
}

pub fn read(view: &View, predecessors: &[Bundle]) -> Result<Vec<Bundle>> {
    let mut known: Vec<_> = predecessors.iter().flat_map(|bundle| &bundle.items).filter_map(server_of).collect();
    let here: Vec<_> = mcp::names(view)?.into_iter().filter_map(|name| mcp::draft(view, &name).ok()).collect();
    known.extend(here.iter().map(|draft| (draft.name.as_str(), &draft.definition)));

    let mut bundles: Vec<Bundle> = Vec::new();
    for agent in AGENTS {
        let (mut bundle, plugins) = read_agent(view.outside()?.home, agent);
        for mut item in std::mem::take(&mut bundle.items) {
            let twin = server_of(&item).and_then(|(_, own)| known.iter().find(|(_, other)| *other == own));
            // As the agent spells it in its tools' names.
            let spelled = server_of(&item).map(|_| own_name(&item));
            // Under that name it shows as already here.
            if let Some((name, _)) = twin {
                item.name = (*name).to_owned();
            }
            let loose = bundles.iter_mut().filter(|other| !other.is_whole);
            let mut earlier = loose.flat_map(|other| other.items.iter_mut().map(|it| (&other.source, it)));
            let first = match earlier.find(|(_, other)| is_same_server(other, &item)) {
                Some((source, first)) => {
                    first.also_in.extend((!first.also_in.contains(&bundle.title)).then(|| bundle.title.clone()));
                    keep_muted(first, item);
                    (source.clone(), first.name.clone())
                }
                None => match bundle.items.iter_mut().find(|other| is_same_server(other, &item)) {
                    Some(first) => {
                        keep_muted(first, item);
                        (bundle.source.clone(), first.name.clone())
                    }
                    None => (bundle.source.clone(), bundle.items.push_mut(item).name.clone()),
                },
            };
            bundle.aliases.extend(spelled.map(|name| Alias { kind: MCP, name, twin: first }));
        }
        // Its permissions may name its plugins' servers.
        bundle.aliases.extend(plugins.iter().flat_map(|plugin| plugin.aliases.clone()));
        bundles.extend(plugins);
        bundles.extend((!bundle.is_empty()).then_some(bundle));
    }
    Ok(bundles)
}

/// What either copy of a server mutes stays muted.
fn keep_muted(first: &mut Find, twin: Find) {
    first.parts.extend(twin.parts.into_iter().filter(|(_, state)| *state == State::Off));
}

fn own_name(item: &Find) -> String {
    item.content.record::<Draft>().name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

fn server_of(item: &Find) -> Option<(&str, &Definition)> {
    (item.kind == MCP).then(|| (&*item.name, &item.content.record::<Draft>().definition))
}

/// The same program with two tokens is two accounts, and in two projects or folders two servers.
fn is_same_server(first: &Find, other: &Find) -> bool {
    let (Some((_, a)), Some((_, b))) = (server_of(first), server_of(other)) else { return false };
    let is_in_reach = first.tie.project.is_none() || first.tie.project == other.tie.project;
    is_in_reach
        && (&a.command, &a.args, &a.cwd, &a.url) == (&b.command, &b.args, &b.cwd, &b.url)
        && (&a.env, &a.env_file, &a.headers) == (&b.env, &b.env_file, &b.headers)
}

/// Its own things, and its plugins.
fn read_agent(home: &Home, agent: &Agent) -> (Bundle, Vec<Bundle>) {
    let key = agent.title.to_lowercase().replace(' ', "-");
    let mut bundle = Bundle::new(format!("{SOURCE_PREFIX}{key}"), agent.title, Tracking::Once);
    for path in &agent.paths(home, agent.configs) {
        for mut draft in reading::servers_in(path, &mut bundle) {
            draft.project = draft.project.map(|path| project::of(home, &real_folder(&path)));
            bundle.items.push(draft.into_find().starting(State::Off));
        }
    }
    for dir in &agent.paths(home, agent.skills) {
        let skills = finding::in_folder(dir, &mut bundle.problems);
        let skills = bundle.attempt(skills).unwrap_or_default();
        bundle.items.extend(skills);
    }
    for (inner, file) in Vec::from_iter(
        agent.paths(home, agent.commands).iter().flat_map(|it| reading::files_under(it, None, &mut bundle)),
    ) {
        let read = disk::read(&file).and_then(|bytes| command::find(&inner, &bytes.unwrap_or_default()));
        match bundle.attempt_on(&file.to_string_lossy(), read) {
            Some(None) => bundle.notes.push(reading::not_markdown(&file)),
            found => bundle.items.extend(found.flatten()),
        }
    }
    let mut personas = Finds::only(Some(FindKind::Persona));
    personas.under(agent.paths(home, agent.personas));
    personas.take_items(&mut bundle);
    read_instructions(home, agent, &key, &mut bundle);
    for place in &agent.paths(home, agent.rules) {
        reading::rules_in(home, place, None, EVERYWHERE[0], &mut bundle);
    }

    let (mut rules, mut plugins) = (read_settings(home, agent, &mut bundle), read_extensions(home, agent, &mut bundle));
    if let Some(folder) = agent.own_folder(home).filter(|_| key == "claude-code") {
        plugins.extend(claude_code::plugins(agent, &folder, &mut bundle));
        let config =
            agent.paths(home, agent.configs).first().map(|path| reading::json_at(path, &mut Bundle::default()));
        rules.extend(claude_code::projects(home, &folder, &config.unwrap_or_default(), &mut bundle));
    }
    permissions::add(&mut bundle, rules);
    if !bundle.is_empty() || !plugins.is_empty() {
        bundle.notes.extend(left_behind(home, agent, if key == "claude-code" { &claude_code::READ } else { &[] }));
    }
    bundle.notes = bundle.notes.drain(..).map(|note| note.about(agent.title)).collect();
    (bundle, plugins)
}

fn read_instructions(home: &Home, agent: &Agent, key: &str, bundle: &mut Bundle) {
    for path in &agent.paths(home, agent.instructions) {
        let text = instructions::read(home, path, None, &mut bundle.notes);
        let Some(text) = bundle.attempt(text).flatten() else { continue };
        let topic = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".instructions.md"));
        let name = topic.map_or(key.to_owned(), |topic| format!("{key}-{topic}"));
        let is_overridden = bundle.items.iter().any(|item| item.kind == PRESET && item.name == name);
        let name = if is_overridden { name + "-overridden" } else { name };
        bundle.items.push(Find::new(PRESET, name, Content::of_text(text)));
    }
}

fn read_settings(home: &Home, agent: &Agent, bundle: &mut Bundle) -> Vec<permissions::Rule> {
    let mut rules = Vec::new();
    for path in agent.paths(home, agent.settings) {
        let settings = reading::json_at(&path, bundle);
        rules.extend(permissions::read(&settings, &LayerId::Global, true, &mut bundle.notes));
        for (name, entry) in settings["agent"].pairs().chain(settings["agents"].pairs()) {
            let mut entry = entry.clone();
            let file = entry["prompt"].as_str().and_then(|prompt| prompt.strip_prefix("{file:")?.strip_suffix('}'));
            if let Some(file) = file.map(|file| path.with_file_name("").join(home.expand(file))) {
                entry["prompt"] = bundle.attempt(disk::read_text(&file)).flatten().into();
            }
            let found = bundle.attempt(persona::from_opencode(name, &entry));
            bundle.items.extend(found.map(|found| Find { is_disabled: entry["disable"] == true, ..found.into_find() }));
        }
        for (name, entry) in settings["command"].pairs() {
            let header = [("description", entry.get("description").cloned())];
            let text = frontmatter::edit("", &[], &header, entry["template"].as_str());
            let found = bundle.attempt(command::find(&format!("{name}.md"), text.as_bytes())).flatten();
            bundle.items.extend(found);
        }
    }
    rules
}

fn read_extensions(home: &Home, agent: &Agent, bundle: &mut Bundle) -> Vec<Bundle> {
    let mut plugins = Vec::new();
    for path in agent.paths(home, agent.extensions).into_iter().filter(|path| path.is_dir()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let read = base::archive::read_path(&path)
            .and_then(|contents| plugin::read(contents, &Value::Null, format!("{}: {name}", agent.title)));
        let Some(mut plugin) = bundle.attempt(read) else { continue };
        // Any place where it is disabled is written with a leading `!`.
        let enablement = reading::json_at(&path.with_file_name("extension-enablement.json"), bundle);
        if enablement[&*name]["overrides"].texts().any(|place| place.starts_with('!')) {
            plugin.items[0].state = Some(State::Off);
        }
        plugins.push(plugin);
    }
    plugins
}

/// Notes on the settings, hooks and entries of its folder that nothing above has read.
fn left_behind(home: &Home, agent: &Agent, also_read: &[&str]) -> Vec<Text> {
    const ANY_KEYS: [&str; 8] =
        ["mcpServers", "mcp_servers", "servers", "mcp", "inputs", "projects", "hooks", "$schema"];
    const SETTINGS_KEYS: [&str; 4] = ["permissions", "agent", "agents", "command"];
    let (mut notes, settings_files) = (Vec::new(), agent.paths(home, agent.settings));
    for path in agent.paths(home, &[agent.configs, agent.settings].concat()).into_iter().collect::<BTreeSet<_>>() {
        let text = disk::read_text(&path).ok().flatten().unwrap_or_default();
        let settings =
            marketplace::parse_json(text.as_bytes()).ok().or_else(|| toml::from_str(&text).ok()).unwrap_or_default();
        notes.extend(plugin::note_on_hooks([settings["hooks"].clone()]));
        let read =
            [&ANY_KEYS[..], also_read, if settings_files.contains(&path) { &SETTINGS_KEYS } else { &[] }].concat();
        let keys = settings.pairs().map(|(key, _)| key).filter(|key| !read.contains(key));
        let (keys, path) = (base::text::some_of(&Vec::from_iter(keys), 20), path.display());
        notes.extend((!keys.is_empty()).then(|| {
            text!(
                "These settings in {path} concern that program alone, and stay behind: {keys}",
                "{path} 中的以下设置只与该程序有关，未迁入：{keys}"
            )
        }));
    }
    let read: Vec<_> = AGENTS.iter().flat_map(|agent| agent.paths(home, &agent.places())).collect();
    let entries = agent.own_folder(home).and_then(|own| disk::entries(&own).ok()).unwrap_or_default().into_iter();
    let left = entries.filter(|(name, path)| {
        !also_read.contains(&name.as_str()) && !read.iter().any(|place| place.starts_with(path))
    });
    let left = Vec::from_iter(left.map(|(name, _)| name)).join(", ");
    notes.extend((!left.is_empty()).then(|| {
        text!(
            "These entries of its folder stay behind, as Toolroom has no place for them: {left}",
            "其文件夹中的以下内容在 Toolroom 中没有对应项，未迁入：{left}"
        )
    }));
    let has_conversations = agent.paths(home, agent.transcripts).iter().any(|path| path.is_dir());
    notes.extend(
        has_conversations
            .then(|| text!("Its conversations are imported on the Sessions tab.", "它的对话请在“会话”标签页导入。")),
    );
    notes
}
