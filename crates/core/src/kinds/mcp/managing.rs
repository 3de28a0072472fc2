//! Renaming, archiving, moving and deleting servers.

use kernel::items::Ask;
use kernel::layers::Opinion;

use super::catalog::{self, Entry, Marks, Origin, Server, Source};
use super::client::{log, oauth};
use super::patch::{self, Level};
use super::saving::{Edited, ServerSaved, host_name, taken};
use super::{CLIENT, MCP, Servers, launch, row_config, seen};
use crate::prelude::*;

fn writable(view: &View, name: &str) -> Result<Entry> {
    let entry = catalog::get(view, name)?;
    entry.require_writable(view)?;
    Ok(entry)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ServerRename {
    name: String,
    to: String,
}

pub fn rename(call: &Call, ServerRename { name, to }: ServerRename) -> Result<ServerSaved> {
    let to = host_name(&to)?;
    let receipt = patch::commit(call, |tx| {
        Servers.rename(tx, &name, &to)?;
        Ok(tx.receipt(text!("Renamed server \"{name}\" to \"{to}\"", "已将服务器“{name}”重命名为“{to}”")))
    })?;
    // The cache is no part of the change, so the log moves only once that has been accepted.
    let _ = log::carry(call.room, &name, Some(&to));
    Ok(ServerSaved { name: to, receipt })
}

pub fn give_name(tx: &mut Tx, name: &str, to: &str) -> Result<()> {
    let entry = writable(tx, name)?;
    if catalog::find(tx, to)?.is_some() {
        return Err(taken(to));
    }
    kernel::layers::forget(tx, MCP, to)?;
    kernel::items::rename(tx, MCP, name, to)?;
    match entry.source {
        Source::Row { id, mut config, .. } => {
            config["serverName"] = to.into();
            patch::set_config(tx, &id, config)?;
        }
        Source::Stored(_) => {
            let server = tx.get_raw(Server::KIND, name)?;
            tx.put_raw(Server::KIND, to, server)?;
            tx.delete::<Server>(name)?;
        }
    }
    tx.delete::<Marks>(name)?;
    Marks::update(tx, to, |marks| *marks = Marks { title: String::new(), ..entry.marks })?;
    oauth::follow_rename(tx, name, to)?;
    seen::carry(tx.room, name, to, &entry.shown)
}

pub fn remove(call: &Call, Named { name }: Named) -> Result<Receipt> {
    patch::commit(call, |tx| Servers.remove(tx, &name))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerArchive {
    /// Omit it to bring all back.
    names: Option<Vec<String>>,
    archived: bool,
}

pub fn archive(tx: &mut Tx, ServerArchive { names, archived }: ServerArchive) -> Result<Receipt> {
    let names = match names {
        Some(names) => names,
        None if archived => fail!(ArgsInvalid, "Name the servers to archive.", "请指定要归档的服务器。"),
        None => catalog::all(tx)?.into_iter().filter(|entry| entry.marks.archived).map(|entry| entry.name).collect(),
    };
    for name in &names {
        catalog::get(tx, name)?;
        Marks::update(tx, name, |marks| marks.archived = archived)?;
    }
    let names = names.join(", ");
    Ok(tx.receipt(if archived {
        text!("Archived: {names}", "已归档：{names}")
    } else {
        text!("Brought back: {names}", "已取消归档：{names}")
    }))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ServerMove {
    name: String,
    to: Origin,
}

pub fn move_to(call: &Call, ServerMove { name, to }: ServerMove) -> Result<Receipt> {
    patch::commit(call, |tx| {
        let lacking = if to == Origin::Store { Vec::new() } else { lacking_in_a_row(tx, &name)? };
        relocate(tx, &name, to)?;
        let Text { en, zh } = match to {
            Origin::Home => text!("the home patch file", "主目录的补丁文件"),
            Origin::Profile => text!("the profile's patch file", "当前配置档的补丁文件"),
            _ => Text::verbatim("Toolroom"),
        };
        let moved = text!("Moved server \"{name}\" to {en}", "已将服务器“{name}”移到 {zh}");
        let join = |all: Text, next: Text| Text {
            en: format!("{}. {}", all.en.trim_end_matches('.'), next.en),
            zh: format!("{}。{}", all.zh.trim_end_matches('。'), next.zh),
        };
        Ok(tx.receipt(lacking.into_iter().fold(moved, join)))
    })
}

/// A sentence for each variable that a server uses and that it would not find as a row of a patch file.
pub fn lacking_in_a_row(view: &View, name: &str) -> Result<Vec<Text>> {
    if catalog::get(view, name)?.origin != Origin::Store {
        return Ok(Vec::new());
    }
    let surroundings = launch::Surroundings::without_host(view, &view.room.home, name)?;
    let is_unset = |ask: &Ask| ask.key.contains('{') && surroundings.variable(&ask.label).is_none();
    let sentence = |Ask { label, .. }| {
        text!(
            "\"{name}\" needs {label} in DSH's environment, as a row cannot read DSH's stored credentials.",
            "“{name}”需要在 DSH 的环境变量中设置 {label}，因为补丁文件中的行无法读取 DSH 保存的凭据。"
        )
    };
    Ok(super::draft(view, name)?.asks().into_iter().filter(is_unset).map(sentence).collect())
}

/// Stages a move between the store and the patch files. Call it inside [`patch::commit`].
pub fn relocate(tx: &mut Tx, name: &str, to: Origin) -> Result<()> {
    let entry = writable(tx, name)?;
    let level = match to {
        _ if to == entry.origin => return Ok(()),
        Origin::Bundle | Origin::Host | Origin::Unread => {
            fail!(
                ArgsInvalid,
                "A server cannot be moved into DSH or one of its plugins.",
                "不能把服务器移入 DSH 或其插件。"
            )
        }
        Origin::Store => None,
        Origin::Home => Some(Level::Home),
        Origin::Profile => Some(Level::Profile),
    };
    match (&entry.source, level) {
        (Source::Row { id, .. }, Some(level)) => patch::relocate(tx, id, level),
        (Source::Row { id, config, disabled }, None) => adopt(tx, name, id, config, *disabled),
        (Source::Stored(_), level) => {
            let config = row_for(tx, name)?;
            move_out(tx, level.unwrap_or(Level::Home), vec![(name.to_owned(), config)])
        }
    }
}

/// The config that a stored server would have as a row.
pub fn row_for(view: &View, name: &str) -> Result<Value> {
    let mut definition = launch::for_a_row(name, catalog::get(view, name)?.definition(view)?)?;
    definition.oauth |= oauth::grant_id(&view.room.home, name).is_some();
    row_config::write(&Value::Null, name, &definition)
}

/// Makes rows of stored servers, given by their names and what [`row_for`] says.
pub fn move_out(tx: &mut Tx, level: Level, servers: Vec<(String, Value)>) -> Result<()> {
    let mut taken: HashSet<_> = patch::rows(tx)?.into_iter().map(|row| row.id).collect();
    let row = |(name, config): &(String, Value)| {
        let mut ids =
            (1..).map(|n| if n == 1 { format!("mcp-server-{name}") } else { format!("mcp-server-{name}-{n}") });
        (ids.find(|id| taken.insert(id.clone())).unwrap_or_default(), config.clone())
    };
    patch::insert_all(tx, level, CLIENT, servers.iter().map(row).collect())?;
    servers.iter().try_for_each(|(name, _)| tx.delete::<Server>(name))
}

fn adopt(tx: &mut Tx, name: &str, id: &str, config: &Value, disabled: bool) -> Result<()> {
    if tx.get::<Server>(name)?.is_some() {
        return Err(taken(name));
    }
    if let Some(key) = row_config::untranslatable(config) {
        fail!(
            McpPatchOnly,
            "Toolroom cannot keep the {key} of \"{name}\", so the row stays. Disable the row, or change {key} in the file first.",
            "Toolroom 无法保存“{name}”的 {key}，该行保持不动。请停用该行，或先在文件中修改 {key}。"
        );
    }
    Edited { definition: row_config::read(config), known: Vec::new() }.put(tx, name)?;
    // A disabled row is off unless somebody wants it. In the store that takes a switch.
    Layer::update(tx, &LayerId::Global, |global| {
        if disabled && global.switches.on(MCP, name).is_none() {
            global.switches.set(MCP, name, Some(Opinion::Is(State::Off)));
        }
    })?;
    patch::remove(tx, id)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ServerRowSwitch {
    name: String,
    disabled: bool,
}

pub fn disable_row(call: &Call, ServerRowSwitch { name, disabled }: ServerRowSwitch) -> Result<Receipt> {
    patch::commit(call, |tx| {
        let Source::Row { id, .. } = writable(tx, &name)?.source else {
            fail!(
                McpNoRow,
                "\"{name}\" is not in a patch file. Use its switch.",
                "“{name}”不在补丁文件中，请使用它的开关。"
            );
        };
        patch::set_disabled(tx, &id, disabled)?;
        Ok(tx.receipt(match disabled {
            true => text!("Disabled the row of \"{name}\"", "已停用“{name}”所在的行"),
            false => text!("Enabled the row of \"{name}\"", "已启用“{name}”所在的行"),
        }))
    })
}
