//! Which tools there are. Finding them runs nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use once_cell::sync::Lazy;
use regex::Regex;

use crate::prelude::*;
use crate::scope::inventory::Item;

/// Each is listed from the start, with what the model is told of it.
const WELL_KNOWN: [(&str, &str); 10] = [
    ("cargo", "Rust builds and packages"),
    ("curl", "HTTP requests"),
    ("docker", "Containers and images"),
    ("gh", "GitHub issues, pull requests and releases"),
    ("git", "Version control"),
    ("jq", "JSON queries"),
    ("node", "JavaScript runtime"),
    ("npm", "JavaScript packages"),
    (if cfg!(windows) { "python" } else { "python3" }, "Python interpreter"),
    ("rg", "Fast search in files"),
];
const SCRIPT_ENDING: &str = if cfg!(windows) { "ps1" } else { "sh" };

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Registered {
    /// A program's name or path, without arguments.
    pub command: String,
    pub note: String,
    /// The name of the environment variable that holds its API key.
    pub key_variable: String,
}

impl Record for Registered {
    const KIND: &str = "cli";
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum CliOrigin {
    WellKnown,
    Registered,
    Skill,
}

pub struct Tool {
    pub origin: CliOrigin,
    pub entry: Registered,
    pub wrapper: Option<Wrapper>,
}

/// The scripts by which a skill runs a tool and reports on it.
pub struct Wrapper {
    pub skill: String,
    pub is_skill_off: bool,
    pub run: Option<PathBuf>,
    pub state: Option<PathBuf>,
}

pub fn well_known(name: &str) -> Option<Registered> {
    let (command, note) = WELL_KNOWN.into_iter().find(|(command, _)| *command == name)?;
    Some(Registered { command: command.into(), note: note.into(), ..Registered::default() })
}

pub fn all(view: &View, resolver: &Resolver) -> Result<BTreeMap<String, Tool>> {
    let tool = |origin, entry| Tool { origin, entry, wrapper: None };
    let known = WELL_KNOWN
        .into_iter()
        .filter_map(|(name, _)| Some((name.to_owned(), tool(CliOrigin::WellKnown, well_known(name)?))));
    let own = view.all()?.into_iter().map(|(name, entry)| (name, tool(CliOrigin::Registered, entry)));
    let mut tools: BTreeMap<_, _> = known.chain(own).collect();
    for skill in crate::skill::catalog(view, resolver)? {
        let Some(scripts) = skill.path.map(|path| path.join("scripts")).filter(|scripts| scripts.is_dir()) else {
            continue;
        };
        let script = |stem| Some(scripts.join(stem).with_extension(SCRIPT_ENDING)).filter(|script| script.is_file());
        let (run, state) = (script("run-cli"), script("cli-state"));
        if run.is_none() && state.is_none() {
            continue;
        }
        let command = run.as_deref().and_then(command_in).unwrap_or_else(|| skill.name.clone());
        // A skill never takes over another row: probing `git` must not run some skill's script.
        let name = if tools.contains_key(&command) { format!("{command}@{}", skill.name) } else { command.clone() };
        let wrapper = Wrapper { skill: skill.name, is_skill_off: skill.decision.state == State::Off, run, state };
        let entry = Registered { command, ..Registered::default() };
        tools.insert(name, Tool { origin: CliOrigin::Skill, entry, wrapper: Some(wrapper) });
    }
    Ok(tools)
}

/// The quoted value of a `…CliCommandName=` line, if it is a bare name.
fn command_in(script: &Path) -> Option<String> {
    static LINE: Lazy<Regex> = Lazy::new(|| {
        let line = r#"(?m)^[^#\n]*CliCommandName[ \t]*=[ \t]*["']([A-Za-z0-9][A-Za-z0-9._+-]{0,63})["']"#;
        Regex::new(line).expect("a valid pattern")
    });
    std::fs::metadata(script).ok().filter(|metadata| metadata.len() < 1 << 20)?;
    Some(LINE.captures(&crate::store::disk::read_text(script).ok()??)?[1].to_owned())
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    Ok(all(view, resolver)?.into_keys().map(|name| Item::plain(resolver, Kind::Cli, name, State::Off)).collect())
}
