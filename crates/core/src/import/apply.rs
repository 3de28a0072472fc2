//! Carrying out a plan inside one change.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{self, Arrival, Placement, Plan};
use super::{Bundle, Content, ItemKind, Outcome, Report, Tracking, library, names};
use crate::prelude::*;
use crate::scope::{self, Layer, Opinion};
use crate::{cli_tool, mcp, scene, skill};

const MAX_CLI_NOTE_CHARS: usize = 300;

/// What the user picked in a preview.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "MovingChoices", optional_fields)]
pub(crate) struct Choices {
    /// The items to import, by the ids in the preview. By default, all that is new.
    pub ids: Option<BTreeSet<String>>,
    /// Values for what servers ask, by the server's id or name in the preview, and then by key or label.
    pub secrets: Option<BTreeMap<String, BTreeMap<String, String>>>,
}

#[derive(Serialize, TS)]
#[ts(rename = "MovingReceipt")]
pub(crate) struct Applied {
    pub summary: Text,
    /// How many items were added or updated.
    pub added: usize,
    #[serde(flatten)]
    pub report: Report,
}

pub(crate) fn apply(tx: &mut Tx, bundles: &[Bundle], choices: &Choices) -> Result<Applied> {
    let mut plans = plan::plan(tx, bundles, choices.ids.as_ref())?;
    let known: BTreeSet<_> = plans.iter().flat_map(|plan| &plan.placements).map(|placement| &placement.id).collect();
    if let Some(id) = choices.ids.iter().flatten().find(|id| !known.contains(id)) {
        fail!(
            "import.unknown",
            "\"{id}\" is not on offer. Look at the preview again.",
            "没有可导入的“{id}”，请重新预览。"
        );
    }

    let mut notes = Vec::new();
    for plan in &mut plans {
        let mut failed = Vec::new();
        for placement in plan.placements.iter().filter(|placement| placement.is_written()) {
            match add(tx, placement, choices, &mut notes) {
                Ok(()) => {}
                // A domain checks an item before it writes any of it, so the others can go on.
                Err(error) if is_about_the_item(&error.code) => {
                    plan.problems.push(plan::about(&placement.item.name, error.message));
                    failed.push(placement.id.clone());
                }
                Err(error) => return Err(error),
            }
        }
        plan.placements.retain(|placement| !failed.contains(&placement.id));
    }
    for plan in &mut plans {
        for placement in plan.placements.iter().filter(|placement| placement.is_written()) {
            if let Content::Setup { run, .. } = placement.content() {
                run(tx, &plan.names)?;
            }
        }
        remember(tx, plan)?;
    }

    let mut report = Report::of(&plans);
    report.notes.extend(notes);
    let added = report.items.iter().filter(|row| row.outcome.writes()).count();
    let givers = plans.iter().filter(|plan| plan.placements.iter().any(Placement::is_written));
    let from = givers.map(|plan| plan.bundle.title.as_str()).collect::<Vec<_>>().join(", ");
    let summary = match added {
        0 => text!("Nothing new to import", "没有可导入的新内容"),
        1 => text!("Imported 1 item from {from}", "已从 {from} 导入 1 项"),
        _ => text!("Imported {added} items from {from}", "已从 {from} 导入 {added} 项"),
    };
    Ok(Applied { summary: tx.receipt(summary).summary, added, report })
}

fn is_about_the_item(code: &str) -> bool {
    ["mcp.", "name.", "limit.", "args.", "cli."].iter().any(|family| code.starts_with(family))
}

fn add(tx: &mut Tx, placement: &Placement, choices: &Choices, notes: &mut Vec<Text>) -> Result<()> {
    let Placement { item, name, outcome, .. } = placement;
    let (kind, is_update) = (item.content.kind(), *outcome == Outcome::Update);
    match placement.content() {
        Content::Setup { .. } => return Ok(()),
        Content::Server(draft) => {
            let mut draft = mcp::Draft { name: name.clone(), ..(**draft).clone() };
            let given = choices.secrets.as_ref().and_then(|all| all.get(&placement.id).or(all.get(&item.name)));
            let answer =
                |ask: mcp::ServerAsk| Some((ask.key.clone(), given?.get(&ask.key).or(given?.get(&ask.label))?.clone()));
            draft.answer(&draft.asks().into_iter().filter_map(answer).collect());
            if is_update { mcp::replace(tx, draft) } else { mcp::add(tx, draft).map(drop) }?;
            let asks = mcp::draft(tx, name)?.asks().into_iter();
            let missing: Vec<_> = asks.filter(|ask| ask.required).map(|ask| ask.label).collect();
            if !missing.is_empty() {
                let missing = missing.join(", ");
                notes.push(text!(
                    "\"{name}\" cannot start until you enter {missing} on the MCP tab.",
                    "“{name}”需要先在 MCP 标签页填写 {missing} 才能启动。"
                ));
            }
        }
        Content::Cli(cli) => {
            cli_tool::register(tx, name, &cli.command)?;
            let mut stored = tx.get::<cli_tool::Registered>(name)?.unwrap_or_default();
            if !cli.note.is_empty() {
                stored.note = crate::context::one_line(&cli.note, MAX_CLI_NOTE_CHARS);
            }
            tx.put(name, &cli_tool::Registered { key_variable: cli.key_variable.clone(), ..stored })?;
        }
        Content::Scene(profile) => scene::put(tx, name, names::rehomed(profile, "", name))?,
        content => {
            if is_update {
                remove_files(tx, kind, name)?;
            } else if kind == ItemKind::Skill {
                skill::start_afresh(tx, name)?;
            } else if let Some(switch) = kind.switch() {
                scope::forget(tx, switch, name)?;
            }
            for file in content.files(name) {
                let path = tx.room.home.data.join(&file.path);
                // An edit to such a file does not count as an edit of the item, so an update must spare it.
                if !(is_update && library::is_env_file(&file.path) && path.exists()) {
                    tx.write_file_with_mode(&path, file.bytes, file.executable)?;
                }
            }
        }
    }
    if is_update { Ok(()) } else { set_first_switches(tx, placement) }
}

/// They go beneath any entered scene, so that leaving it does not turn the item on.
fn set_first_switches(tx: &mut Tx, Placement { item, name, .. }: &Placement) -> Result<()> {
    let own = item.content.kind().switch().zip(item.state).map(|(switch, state)| (switch, name.clone(), state));
    let tools = item.tools.iter().map(|(tool, state)| (Kind::McpTool, format!("{name}/{tool}"), *state));
    Layer::update(tx, &LayerId::Global, |global| {
        for (kind, id, state) in own.into_iter().chain(tools) {
            // A well-known CLI can have the user's switch before it is registered.
            if kind != Kind::Cli || global.switches.on(kind, &id).is_none() {
                global.switches.set(kind, &id, Some(Opinion::Is(state)));
            }
        }
    })
}

fn remove_files(tx: &mut Tx, kind: ItemKind, name: &str) -> Result<()> {
    let files = Content::load(tx, kind, name)?.map(|old| old.files(name)).unwrap_or_default();
    files
        .iter()
        .filter(|file| !library::is_env_file(&file.path))
        .try_for_each(|file| tx.remove_file(&tx.room.home.data.join(&file.path)))
}

/// Records what a tracked source gave.
fn remember(tx: &mut Tx, Plan { bundle, placements, .. }: &Plan) -> Result<()> {
    if bundle.tracking == Tracking::None {
        return Ok(());
    }
    for placement in placements.iter().filter(|placement| placement.is_written()) {
        let (name, content) = (placement.name.clone(), placement.content());
        // The store tidies a server, and files are only staged so far.
        let stored = if content.kind() == ItemKind::Mcp { Content::load(tx, ItemKind::Mcp, &name)? } else { None };
        let (print, source_print) =
            (stored.as_ref().unwrap_or(content).print(&name)?, bundle.source_print(content, &name)?);
        tx.put(&placement.id, &Arrival { name, source_print, print })?;
    }
    if bundle.tracking != Tracking::Mirror {
        return Ok(());
    }
    // Any other item that the source dropped has left its scene, but a memory is in effect by being in the folder.
    let memories = format!("{}:{}:", bundle.source, ItemKind::Memory.key());
    for (id, Arrival { name, print, .. }) in tx.all::<Arrival>()? {
        if id.starts_with(&memories) && !placements.iter().any(|placement| placement.id == id) {
            let here = Content::load(tx, ItemKind::Memory, &name)?.map(|memory| memory.print(&name)).transpose()?;
            if here == Some(print) {
                remove_files(tx, ItemKind::Memory, &name)?;
            }
            tx.delete::<Arrival>(&id)?;
        }
    }
    Ok(())
}
