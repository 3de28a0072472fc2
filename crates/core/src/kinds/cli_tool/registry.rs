//! Which tools there are. Finding them runs nothing.

use kernel::names::{Bill, KindInfo, PLAIN};
use regex::Regex;

use crate::prelude::*;

pub const CLI: KindId = KindId(&KindInfo {
    key: Registered::KIND,
    rank: 90,
    noun: ["command-line tool", "命令行工具"],
    default: State::Off,
    scene_field: Some("clis"),
    tab: Some("cli"),
    bill: Some(Bill {
        part: "cli",
        title: ["CLI tools", "命令行工具"],
        messages: &["cli"],
        has_items: false,
        is_allowed_for: false,
    }),
    pack_section: Some("clis"),
    ..PLAIN
});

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
const MAX_COMMAND_BYTES: usize = 4096;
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
    for (skill, scripts) in crate::kinds::skill::with_scripts(view, resolver)? {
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
    Some(LINE.captures(&base::disk::read_text(script).ok()??)?[1].to_owned())
}

pub fn missing(name: &str) -> Error {
    error!(CliMissing, "No command-line tool \"{name}\" is registered.", "没有登记名为“{name}”的命令行工具。")
}

/// Refuses a name that an entry other than `own` has.
pub fn require_free(view: &View, name: &str, own: Option<&str>) -> Result<()> {
    let others: Vec<_> = view.keys::<Registered>()?.into_iter().filter(|other| Some(other.as_str()) != own).collect();
    if others.iter().any(|other| other == name) {
        fail!(
            NameTaken,
            "There is already a command-line tool \"{name}\". Choose another name.",
            "已有名为“{name}”的命令行工具，请换一个名称。"
        );
    }
    base::text::name::check_among(name, others)
}

/// Stores an entry, new or not, once it has been checked.
pub fn put(tx: &mut Tx, name: &str, entry: &Registered) -> Result<()> {
    require_free(tx, name, Some(name))?;
    let command =
        Some(entry.command.trim().trim_matches('"')).filter(|command| !command.is_empty()).unwrap_or(name).to_owned();
    let (note, key_variable) = (entry.note.trim().to_owned(), entry.key_variable.trim().to_owned());
    let is_bare =
        command.chars().all(|c| c.is_alphanumeric() || "._+-".contains(c)) && !command.starts_with(['-', '.']);
    let path = tx.room.home.expand(&command);
    let is_path = path.is_absolute() && !command.contains(|c: char| c.is_control() || c == '`');
    if command.len() > MAX_COMMAND_BYTES || !is_bare && !(is_path && (!command.contains(' ') || path.is_file())) {
        fail!(
            ArgsInvalid,
            "A command is one program's name or full path, without arguments.",
            "命令应为单个程序的名称或完整路径，不带参数。"
        );
    }
    // Capitals only, which also keeps most pasted keys out of the store.
    if key_variable.len() > 64
        || !key_variable.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
    {
        fail!(
            ArgsInvalid,
            "Give the name of the key's environment variable, such as GH_TOKEN, and not the key.",
            "请填写存放密钥的环境变量名（如 GH_TOKEN），而不是密钥本身。"
        );
    }
    if note.chars().count() > 300 {
        fail!(LimitExceeded, "A note can have at most 300 characters.", "说明最多 300 个字符。");
    }
    if tx.get::<Registered>(name)?.or_else(|| well_known(name)).is_none() {
        kernel::layers::forget(tx, CLI, name)?;
    }
    tx.put(name, &Registered { command, note, key_variable })
}
