//! Asking a tool for its version, its state and its subcommands. This is the only place where one is run.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use once_cell::sync::Lazy;
use regex::Regex;
use serde_json::Value;

use super::process::{Ending, Run, locate};
use super::registry::Tool;
use crate::context::one_line;
use crate::home::Home;
use crate::prelude::*;

/// For all the commands of one probe together.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);
const MAX_SUBCOMMANDS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum KeyState {
    Present,
    Missing,
    Invalid,
}

#[derive(Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "CliFindings")]
pub struct Findings {
    /// Milliseconds since 1970.
    pub probed_at: f64,
    pub version: Option<String>,
    /// Only a skill's `cli-state` script can tell.
    pub update_due: Option<bool>,
    pub api_key: Option<KeyState>,
    /// What that script says, for a tool that it keeps outside `PATH`.
    pub installed: Option<bool>,
    pub path: Option<PathBuf>,
    pub subcommands: Vec<String>,
    pub problem: Option<String>,
}

/// A program and its arguments. No shell reads them.
pub type Command = (PathBuf, Vec<String>);

/// All that a probe may run. Of each list, commands are tried until one answers.
#[derive(Default)]
pub struct Steps {
    state: Option<Command>,
    version: Vec<Command>,
    help: Vec<Command>,
}

impl Steps {
    pub fn of(home: &Home, tool: &Tool) -> Self {
        let asking =
            |program: PathBuf, words: [&str; 2]| words.map(|word| (program.clone(), vec![word.to_owned()])).to_vec();
        let program = locate(home, &tool.entry.command);
        let mut steps = Self {
            state: None,
            version: program.clone().map(|program| asking(program, ["--version", "version"])).unwrap_or_default(),
            help: program.map(|program| asking(program, ["--help", "help"])).unwrap_or_default(),
        };
        if let Some(wrapper) = &tool.wrapper {
            steps.state = wrapper.state.as_deref().and_then(|script| interpreted(home, script, None));
            steps.help.splice(..0, wrapper.run.as_deref().and_then(|script| interpreted(home, script, Some("help"))));
        }
        steps
    }

    /// For the user to read beforehand.
    pub fn shown(&self) -> Vec<String> {
        let quoted =
            |word: &str| if word.contains(char::is_whitespace) { format!("\"{word}\"") } else { word.to_owned() };
        let line = |(program, args): &Command| {
            [quoted(&program.to_string_lossy())]
                .into_iter()
                .chain(args.iter().map(|arg| quoted(arg)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.state.iter().chain(&self.version).chain(&self.help).map(line).collect()
    }

    pub fn run(&self, home: &Home, time_limit: Duration, is_cancelled: &dyn Fn() -> bool) -> Result<Findings> {
        // To some programs `help` or `version` is a file's name, so they run where there is none to harm.
        let folder = tempfile::Builder::new().prefix("toolroom-probe-").tempdir().at(&std::env::temp_dir())?;
        let mut probe =
            Probe { home, folder: folder.path(), deadline: Instant::now() + time_limit, is_cancelled, problem: None };
        let mut findings =
            Findings { probed_at: jiff::Timestamp::now().as_millisecond() as f64, ..Findings::default() };
        if let Some((_, text)) = self.state.as_ref().and_then(|command| probe.ask(command)) {
            match json_in(&text) {
                Some(state) => findings.take_state(&state),
                None => {
                    probe.note(text!("Its cli-state script printed no JSON.", "它的 cli-state 脚本没有输出 JSON。"))
                }
            }
        }
        if findings.version.is_none() {
            findings.version =
                self.version.iter().find_map(|command| version_in(&probe.ask(command).filter(|(ok, _)| *ok)?.1));
        }
        // A wrapper installs a missing tool when it is run, which nobody has asked for.
        if findings.installed != Some(false) {
            let listed = |command| Some(subcommands_in(&probe.ask(command)?.1)).filter(|names| !names.is_empty());
            findings.subcommands = self.help.iter().find_map(listed).unwrap_or_default();
        }
        if is_cancelled() {
            fail!("job.cancelled", "Cancelled.", "已取消。");
        }
        Ok(Findings { problem: probe.problem.map(|problem| problem.to_string()), ..findings })
    }
}

/// A script is handed to its interpreter as a file, as most lose their executable bit on the way.
fn interpreted(home: &Home, script: &Path, argument: Option<&str>) -> Option<Command> {
    let (interpreters, flags): ([_; 2], &[&str]) = match cfg!(windows) {
        true => (["pwsh", "powershell"], &["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File"]),
        false => (["bash", "sh"], &[]),
    };
    let script = script.to_string_lossy();
    let args = flags.iter().copied().chain([&*script]).chain(argument).map(str::to_owned).collect();
    Some((interpreters.into_iter().find_map(|name| locate(home, name))?, args))
}

struct Probe<'a> {
    home: &'a Home,
    folder: &'a Path,
    deadline: Instant,
    is_cancelled: &'a dyn Fn() -> bool,
    problem: Option<Text>,
}

impl Probe<'_> {
    /// Whether it succeeded, and what it printed.
    fn ask(&mut self, (program, args): &Command) -> Option<(bool, String)> {
        static COLOUR: Lazy<Regex> = Lazy::new(|| Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]").expect("a valid pattern"));
        let time_limit = self.deadline.checked_duration_since(Instant::now()).filter(|_| !(self.is_cancelled)())?;
        let args = &args.iter().map(String::as_str).collect::<Vec<_>>();
        let run =
            Run { program, args, folder: self.folder, env: &[("NO_COLOR", "1")], time_limit, max_output: 256 << 10 };
        let output = run.finish(self.home, self.is_cancelled).map_err(|failure| self.note(failure.message)).ok()?;
        let Ending::Exited(succeeded) = output.ending else {
            self.note(text!("It did not answer in time, and was stopped.", "它未能及时响应，已被终止。"));
            return None;
        };
        let text = [output.stdout, output.stderr].map(|bytes| crate::text::decode(&bytes)).join("\n");
        Some((succeeded, COLOUR.replace_all(&text, "").into_owned()))
    }

    fn note(&mut self, problem: Text) {
        self.problem.get_or_insert(problem);
    }
}

/// Scripts print notices around their JSON.
fn json_in(text: &str) -> Option<Value> {
    let parse = |(start, _)| serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok();
    text.match_indices('{').take(20).find_map(parse)
}

impl Findings {
    /// The script's own words about a key are left out, as they may quote it.
    fn take_state(&mut self, state: &Value) {
        let words = |pointer: &str| state.pointer(pointer)?.as_str().map(str::trim).filter(|text| !text.is_empty());
        let truth = |pointer: &str| match state.pointer(pointer)?.to_string().trim_matches('"').to_lowercase().as_str()
        {
            "true" | "1" | "yes" => Some(true),
            "false" | "0" | "no" => Some(false),
            _ => None,
        };
        self.installed = truth("/cliExists");
        self.path = words("/platform/cliPath").filter(|_| self.installed != Some(false)).map(Into::into);
        self.update_due = truth("/update/needUpdate");
        self.version =
            ["/version", "/cliVersion", "/update/currentVersion"].into_iter().find_map(words).map(|v| one_line(v, 40));
        let status = words("/apiKey/status").unwrap_or_default().to_lowercase();
        self.api_key = match (truth("/apiKey/present"), status.as_str()) {
            (Some(false), _) | (None, "missing") => Some(KeyState::Missing),
            (_, "invalid" | "expired" | "error") => Some(KeyState::Invalid),
            (Some(true), _) if words("/apiKey/error").is_some() => Some(KeyState::Invalid),
            (Some(true), _) | (None, "ok" | "valid" | "configured" | "present") => Some(KeyState::Present),
            (None, _) => None,
        };
    }
}

pub(super) fn version_in(text: &str) -> Option<String> {
    static NUMBER: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"[0-9]+(\.[0-9]+)+([-+][0-9A-Za-z.]*[0-9A-Za-z])?").expect("a valid pattern"));
    Some(one_line(NUMBER.find(text)?.as_str(), 40))
}

/// The first word of each indented line under a heading that speaks of commands.
pub(super) fn subcommands_in(help: &str) -> Vec<String> {
    static HEADING: Lazy<Regex> = Lazy::new(|| {
        Regex::new(r"(?i)^[\p{L} ]*(commands|命令)( [\p{L} ]*:| ?\(.*\):?|[:：])?$").expect("a valid pattern")
    });
    static ROW: Lazy<Regex> =
        Lazy::new(|| Regex::new(r"^([a-z][\w-]*(?::[\w-]+)*)(?:[:*,|]|\s|$)").expect("a valid pattern"));
    let mut names: Vec<String> = Vec::new();
    // The indent of the current section's rows, once its first is seen. Deeper lines continue a description.
    let mut section: Option<Option<usize>> = None;
    for line in help.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        let row = line.trim_start();
        let indent = line.len() - row.len();
        let is_row = matches!(section, Some(Some(rows)) if rows <= indent);
        if !is_row && HEADING.is_match(row) {
            section = Some(None);
        } else if indent == 0 && (row.ends_with([':', '：']) || !row.contains(char::is_lowercase)) {
            section = None;
        } else if let Some(rows) = section.as_mut().filter(|_| indent > 0 && !row.starts_with('-'))
            && *rows.get_or_insert(indent) == indent
        {
            let is_list = row.matches(',').count() > 2 && !row.contains("  ");
            for part in row.splitn(if is_list { usize::MAX } else { 1 }, ", ") {
                let name = ROW.captures(part).map(|found| found[1].to_owned());
                names.extend(name.filter(|name| !names.contains(name) && names.len() < MAX_SUBCOMMANDS));
            }
        }
    }
    names
}
