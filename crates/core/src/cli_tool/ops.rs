//! Operations of the CLI tab.

use std::path::PathBuf;

use rusqlite::OptionalExtension;

use super::findings::{Findings, KeyState};
use super::probe::{self, Steps};
use super::registry::{self, CliOrigin, Registered, Tool};
use crate::prelude::*;
use crate::process::locate;
use crate::scope;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS cli_probes (commands TEXT PRIMARY KEY, findings TEXT NOT NULL)";

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("cli.list", "Lists the command-line tools with what is known of them. It runs nothing.", list),
        Op::write("cli.save", "Registers a command-line tool, or changes its entry.", save).confirms(),
        Op::write("cli.remove", "Drops a registered tool from the list. The program stays.", remove),
        Op::task("cli.probe", "Runs a tool to learn its version, state and subcommands.", probe).guarded().confirms(),
    ]
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct CliList {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct CliRow {
    name: String,
    command: String,
    note: String,
    key_variable: String,
    origin: CliOrigin,
    /// The skill that wraps it.
    skill: Option<String>,
    path: Option<PathBuf>,
    installed: bool,
    /// Switching it on tells the model of it.
    can_announce: bool,
    api_key: Option<KeyState>,
    /// What a probe may run.
    probe_commands: Vec<String>,
    /// What the last probe of those commands found.
    probe: Option<Findings>,
    #[serde(flatten)]
    decision: Decision,
}

fn row(view: &View, resolver: &Resolver, name: String, tool: Tool) -> CliRow {
    let home = &view.room.home;
    let probe_commands = Steps::of(home, &tool).shown();
    let remembered = view.room.cache(SCHEMA, |sql| {
        let query = "SELECT findings FROM cli_probes WHERE commands = ?1";
        Ok(sql.query_row(query, [probe_commands.join("\n")], |row| row.get::<_, String>(0)).optional()?)
    });
    let probe: Option<Findings> = remembered.ok().flatten().and_then(|json| serde_json::from_str(&json).ok());
    let path = locate(home, &tool.entry.command).or_else(|| probe.as_ref()?.path.clone());
    let can_announce = super::announce::line(home, &tool).is_some();
    let Registered { command, note, key_variable } = tool.entry;
    let variable = Some(&key_variable).filter(|name| !name.is_empty());
    let in_environment = variable.map(|name| home.var(name).map_or(KeyState::Missing, |_| KeyState::Present));
    CliRow {
        decision: resolver.decide(Kind::Cli, &name, State::Off),
        installed: path.is_some() || probe.as_ref().is_some_and(|probe| probe.installed == Some(true)),
        api_key: in_environment.or(probe.as_ref().and_then(|probe| probe.api_key)),
        origin: tool.origin,
        skill: tool.wrapper.map(|wrapper| wrapper.skill),
        name,
        command,
        note,
        key_variable,
        path,
        can_announce,
        probe_commands,
        probe,
    }
}

fn list(view: &View, CliList { layer, paging }: CliList) -> Result<Page<CliRow>> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let Page { total, items } = paging.cut(registry::all(view, &resolver)?.into_iter().collect())?;
    Ok(Page { total, items: items.into_iter().map(|(name, tool)| row(view, &resolver, name, tool)).collect() })
}

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
struct CliSave {
    name: String,
    /// A program's name or full path. At first it is the same as `name`.
    command: Option<String>,
    /// The model reads it beside the command.
    note: Option<String>,
    /// The name of the environment variable that holds its API key.
    key_variable: Option<String>,
}

pub fn register(tx: &mut Tx, name: &str, command: &str) -> Result<()> {
    put(tx, CliSave { name: name.into(), command: Some(command.into()), ..CliSave::default() })
}

fn put(tx: &mut Tx, CliSave { name, command, note, key_variable }: CliSave) -> Result<()> {
    crate::text::name::check(&name)?;
    let old = tx.get::<Registered>(&name)?.or_else(|| registry::well_known(&name));
    if old.is_none() {
        scope::forget(tx, Kind::Cli, &name)?;
    }
    let old = old.unwrap_or_default();
    let typed = command.unwrap_or(old.command);
    let command =
        Some(typed.trim().trim_matches('"')).filter(|command| !command.is_empty()).unwrap_or(&name).to_owned();
    let is_bare =
        command.chars().all(|c| c.is_alphanumeric() || "._+-".contains(c)) && !command.starts_with(['-', '.']);
    let path = tx.room.home.expand(&command);
    let is_path = path.is_absolute() && !command.contains(|c: char| c.is_control() || c == '`');
    if !is_bare && !(is_path && (!command.contains(' ') || path.is_file())) {
        fail!(
            "args.invalid",
            "A command is one program's name or full path, without arguments.",
            "命令应为单个程序的名称或完整路径，不带参数。"
        );
    }
    let key_variable = key_variable.unwrap_or(old.key_variable).trim().to_owned();
    // Capitals only, which also keeps most pasted keys out of the store.
    if key_variable.len() > 64
        || !key_variable.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
    {
        fail!(
            "args.invalid",
            "Give the name of the key's environment variable, such as GH_TOKEN, and not the key.",
            "请填写存放密钥的环境变量名（如 GH_TOKEN），而不是密钥本身。"
        );
    }
    let note = note.unwrap_or(old.note).trim().to_owned();
    if note.chars().count() > 300 {
        fail!("limit.exceeded", "A note can have at most 300 characters.", "说明最多 300 个字符。");
    }
    scope::lock::guard(tx, Kind::Cli, &name)?;
    tx.put(&name, &Registered { command, note, key_variable })
}

fn save(tx: &mut Tx, args: CliSave) -> Result<Receipt> {
    let name = args.name.clone();
    put(tx, args)?;
    Ok(tx.receipt(text!("Saved the command-line tool {name}", "已保存命令行工具 {name}")))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct CliRef {
    name: String,
    /// Its project's skills may wrap the tool.
    layer: Option<LayerRef>,
}

fn missing(name: &str) -> crate::Error {
    error!("cli.missing", "No command-line tool \"{name}\" is registered.", "没有登记名为“{name}”的命令行工具。")
}

fn remove(tx: &mut Tx, CliRef { name, .. }: CliRef) -> Result<Receipt> {
    tx.get::<Registered>(&name)?.ok_or_else(|| missing(&name))?;
    scope::lock::guard(tx, Kind::Cli, &name)?;
    tx.delete::<Registered>(&name)?;
    Ok(tx.receipt(text!("Removed the entry for {name}", "已移除 {name} 的登记")))
}

fn probe(call: &Call, CliRef { name, layer }: CliRef) -> Result<CliRow> {
    let (resolver, tool) = call.read(|view| {
        let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
        let tool = registry::all(view, &resolver)?.remove(&name).ok_or_else(|| missing(&name))?;
        Ok((resolver, tool))
    })?;
    let steps = Steps::of(&call.room.home, &tool);
    let commands = steps.shown().join("\n");
    if commands.is_empty() {
        let command = &tool.entry.command;
        fail!(
            "cli.not-installed",
            "{command} is not on the PATH that DSH was started with. Install it, or register its full path.",
            "DSH 启动时的 PATH 中没有 {command}。请先安装，或登记它的完整路径。"
        );
    }
    let findings = serde_json::to_string(&steps.run(&call.room.home, probe::TIME_LIMIT, &|| call.is_cancelled())?)?;
    call.room
        .cache(SCHEMA, |sql| Ok(sql.execute("REPLACE INTO cli_probes VALUES (?1, ?2)", [&commands, &findings])?))?;
    // It may have been installed since the conversations were last told.
    crate::context::touch(call.room);
    call.read(|view| Ok(row(view, &resolver, name, tool)))
}
