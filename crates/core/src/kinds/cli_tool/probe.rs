//! Asking a tool for its version, its state and its subcommands. This is the only place where one is run.

use std::time::Instant;

use base::process::{Ending, Run, locate};

use super::findings::{Findings, json_in, subcommands_in, version_in};
use super::registry::Tool;
use crate::prelude::*;

/// For all the commands of one probe together.
pub const TIME_LIMIT: Duration = Duration::from_secs(20);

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
        let program = locate(home, &tool.entry.command);
        let asking = |words: [&str; 2]| {
            program.iter().flat_map(|program| words.map(|word| (program.clone(), vec![word.to_owned()]))).collect()
        };
        let mut steps =
            Self { state: None, version: asking(["--version", "version"]), help: asking(["--help", "help"]) };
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
            args.iter().fold(quoted(&program.to_string_lossy()), |line, arg| line + " " + &quoted(arg))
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
            fail!(JobCancelled, "Cancelled.", "已取消。");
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
        let time_limit = self.deadline.checked_duration_since(Instant::now()).filter(|_| !(self.is_cancelled)())?;
        let args = &args.iter().map(String::as_str).collect::<Vec<_>>();
        let run =
            Run { program, args, folder: self.folder, env: &[("NO_COLOR", "1")], time_limit, max_output: 256 << 10 };
        let output = run.finish(self.home, self.is_cancelled).map_err(|failure| self.note(failure.message)).ok()?;
        let Ending::Exited(succeeded) = output.ending else {
            self.note(text!("It did not answer in time, and was stopped.", "它未能及时响应，已被终止。"));
            return None;
        };
        let text = [output.stdout, output.stderr].map(|bytes| base::text::decode_output(&bytes)).join("\n");
        Some((succeeded, text))
    }

    fn note(&mut self, problem: Text) {
        self.problem.get_or_insert(problem);
    }
}
