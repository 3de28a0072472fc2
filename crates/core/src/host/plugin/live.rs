//! What the shim sees of the host's plugin loader, and the host's own manager where there is one.

use kernel::ops::Task;

use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PluginLoader")]
pub struct Loader {
    pub profile_dir: PathBuf,
    pub has_manager: bool,
    /// The program and arguments that stand for `dsh`.
    pub launcher: Vec<String>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Deserialize, TS)]
#[ts(rename = "LoadedPlugin")]
pub struct Entry {
    /// The id of its patch row.
    pub id: String,
    pub package: String,
    pub state: PluginState,
    /// The services that it gives to other plugins.
    pub provides: Vec<String>,
    /// The services that it cannot start without.
    pub needs: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum PluginState {
    Running,
    Starting,
    /// For a service that nothing provides.
    Waiting,
    Failed,
    Off,
    /// Installed, but this host takes in a new bundle only when it starts.
    NeedsRestart,
}

impl Loader {
    /// The plugins that would be left waiting without this one.
    pub fn dependents(&self, of: &Entry) -> Vec<&str> {
        let depends = |other: &&Entry| other.id != of.id && other.needs.iter().any(|need| of.provides.contains(need));
        self.entries.iter().filter(depends).map(|other| other.package.as_str()).collect()
    }
}

#[derive(Deserialize, TS)]
#[ts(rename = "ManagedChange")]
pub struct Managed {
    application: String,
    cause: String,
}

/// Has the host's own manager make a change, and returns whether it takes a restart.
pub fn manage(call: &Call, task: impl Task<Answer = Managed>) -> Result<bool> {
    let Managed { application, cause } = call.ask(task)?;
    match application.as_str() {
        "applied" => Ok(false),
        "restart-required" => Ok(true),
        "cancelled" => fail!(JobCancelled, "Cancelled.", "已取消。"),
        "overridden" => fail!(
            PluginOverridden,
            "Another of DSH's config files overrules this switch. Look for the plugin in cordis.patch.yml in DSH's home folder.",
            "DSH 的另一个配置文件覆盖了此开关。请在 DSH 主目录的 cordis.patch.yml 中查找该插件。"
        ),
        _ => {
            let cause = explain(call, &cause);
            fail!(PluginRefused, "DSH's plugin manager refused: {cause}", "DSH 的插件管理器拒绝了此操作：{cause}")
        }
    }
}

/// The lines of a program's output that say what went wrong, without a registry's credentials.
pub fn explain(call: &Call, output: &str) -> String {
    const LINES: usize = 4;
    let lines: Vec<_> =
        output.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("at ")).collect();
    let first = lines.iter().position(|line| line.contains("ERR_") || line.starts_with("Error"));
    let said = &lines[first.unwrap_or(lines.len().saturating_sub(LINES))..];
    call.room.scrubbed(&said[..said.len().min(LINES)].join("\n"))
}
