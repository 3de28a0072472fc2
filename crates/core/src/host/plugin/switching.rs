//! Switching a plugin while the host runs. The older host does not boot while any plugin fails or waits for a service.

use super::listing;
use super::live::{self, Entry, Loader, PluginState};
use crate::host::tasks::{DescribeLoader, ListLacking, SwitchBundle, SwitchPlugin};
use crate::kinds::mcp::patch::{self, Level};
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PluginSwitch {
    id: String,
    on: bool,
}

pub fn switch(call: &Call, PluginSwitch { id, on }: PluginSwitch) -> Result<Receipt> {
    let loader = call.ask(DescribeLoader {})?;
    let Some(row) = listing::rows(call, &loader)?.into_iter().find(|row| row.id == id) else {
        fail!(PluginMissing, "DSH has no plugin with the id \"{id}\".", "DSH 中没有 id 为“{id}”的插件。");
    };
    let name = &row.package;
    if let Some(Text { en, zh }) = row.read_only {
        fail!(PluginReadOnly, "{name} cannot be switched here. {en}", "无法在此开关 {name}。{zh}");
    }
    let summary = if on {
        text!("Switched {name} on", "已开启 {name}")
    } else {
        text!("Switched {name} off", "已关闭 {name}")
    };
    let needs_restart = match loader.entries.iter().find(|entry| entry.id == id) {
        _ if on == (row.state != PluginState::Off) => false,
        None => live::manage(call, SwitchBundle { name: id, on })?,
        Some(entry) if on => start(call, &loader, entry, &summary)?,
        Some(entry) => stop(call, &loader, entry, &summary)?,
    };
    let Text { en, zh } = &summary;
    let later = text!("{en}. This takes effect when DSH is restarted.", "{zh}，重启 DSH 后生效。");
    let summary = if needs_restart { later } else { summary };
    Ok(Receipt { summary, layer: None })
}

fn stop(call: &Call, loader: &Loader, entry: &Entry, summary: &Text) -> Result<bool> {
    let (name, dependents) = (&entry.package, loader.dependents(entry).join(", "));
    if !dependents.is_empty() {
        fail!(
            PluginNeeded,
            "{dependents} cannot run without {name}, and DSH might not start again. Switch that off first.",
            "{dependents} 依赖 {name}，关闭后 DSH 可能无法再次启动。请先关闭依赖它的插件。"
        );
    }
    write(call, loader, &entry.id, false, summary)
}

fn start(call: &Call, loader: &Loader, entry: &Entry, summary: &Text) -> Result<bool> {
    let name = &entry.package;
    let lacking = call.ask(ListLacking { id: entry.id.clone() }).map_err(|failure| {
        let cause = live::explain(call, &failure.message.en);
        error!(
            PluginFailed,
            "{name} cannot be loaded, so it was left off: {cause}", "无法加载 {name}，因此仍保持关闭：{cause}"
        )
    })?;
    if !lacking.is_empty() {
        let lacking = lacking.join(", ");
        fail!(
            PluginWaiting,
            "{name} needs \"{lacking}\", which no running plugin provides, and DSH might not start again. Switch its provider on first.",
            "{name} 需要“{lacking}”，但没有正在运行的插件提供，开启后 DSH 可能无法再次启动。请先开启提供它的插件。"
        );
    }
    write(call, loader, &entry.id, true, summary)
}

/// If the plugin then fails to start, it is off again afterwards. Tells whether it takes a restart.
fn write(call: &Call, loader: &Loader, id: &str, on: bool, summary: &Text) -> Result<bool> {
    // The host's manager writes only the profile's file, which the home's file overrules.
    let is_in_home = call.read(patch::rows)?.iter().any(|row| row.id == id && row.level == Level::Home);
    if loader.has_manager && !is_in_home {
        let manage = |on: bool| live::manage(call, SwitchPlugin { id: id.into(), on });
        return manage(on).inspect_err(|_| drop(on.then(|| manage(false))));
    }
    patch::commit(call, |tx| {
        patch::set_disabled(tx, id, !on)?;
        Ok(tx.receipt(summary.clone()))
    })
    .map(|_| false)
}
