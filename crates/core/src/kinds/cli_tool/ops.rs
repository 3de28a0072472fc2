//! Operations of the CLI tab.

use base::process::locate;
use rusqlite::OptionalExtension;

use super::findings::{Findings, KeyState};
use super::probe::{self, Steps};
use super::registry::{self, CliOrigin, Registered, Tool, missing};
use super::{CLI, CliTools};
use crate::prelude::*;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS cli_probes (commands TEXT PRIMARY KEY, findings TEXT NOT NULL)";

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("cli.list", "Lists the command-line tools with what is known of them. It runs nothing.", list),
        Op::write("cli.save", "Registers a command-line tool, or changes or renames its entry.", save).confirms(),
        Op::write("cli.remove", "Moves a tool's entry to the recycle bin. The program stays.", |tx, args: CliRef| {
            CliTools.remove(tx, &args.name)
        }),
        Op::task("cli.probe", "Runs a tool to learn its version, state and subcommands.", probe).guarded().confirms(),
    ]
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
        decision: resolver.decide(CLI, &name, State::Off),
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

fn list(view: &View, Listing { layer, paging }: Listing) -> Result<Page<CliRow>> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let Page { total, items } = paging.cut(registry::all(view, &resolver)?.into_iter().collect())?;
    Ok(Page { total, items: items.into_iter().map(|(name, tool)| row(view, &resolver, name, tool)).collect() })
}

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
struct CliSave {
    name: String,
    /// Its name so far, to rename it.
    from: Option<String>,
    /// Refuses to change an entry that exists.
    is_new: Option<bool>,
    /// A program's name or full path. At first it is the same as `name`.
    command: Option<String>,
    /// The model reads it beside the command.
    note: Option<String>,
    /// The name of the environment variable that holds its API key.
    key_variable: Option<String>,
}

fn save(tx: &mut Tx, CliSave { name, from, is_new, command, note, key_variable }: CliSave) -> Result<Receipt> {
    if is_new == Some(true) {
        registry::require_free(tx, &name, None)?;
    }
    from.map(|from| CliTools.rename(tx, &from, &name)).transpose()?;
    let old = tx.get::<Registered>(&name)?.or_else(|| registry::well_known(&name)).unwrap_or_default();
    let (command, note) = (command.unwrap_or(old.command), note.unwrap_or(old.note));
    registry::put(tx, &name, &Registered { command, note, key_variable: key_variable.unwrap_or(old.key_variable) })?;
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
            CliNotInstalled,
            "{command} is not on the PATH that DSH was started with. Install it, or register its full path.",
            "DSH 启动时的 PATH 中没有 {command}。请先安装，或登记它的完整路径。"
        );
    }
    let findings = serde_json::to_string(&steps.run(&call.room.home, probe::TIME_LIMIT, &|| call.is_cancelled())?)?;
    call.room
        .cache(SCHEMA, |sql| Ok(sql.execute("REPLACE INTO cli_probes VALUES (?1, ?2)", [&commands, &findings])?))?;
    // It may have been installed since the conversations were last told.
    kernel::audience::touch(call.room);
    call.read(|view| Ok(row(view, &resolver, name, tool)))
}
