//! Installing a plugin: through the host's manager, or else by `dsh plugin add` and a trial boot.

use base::process::{Ending, Run};
use regex::Regex;

use super::live::{self, Loader};
use super::profile;
use crate::host::tasks::{DescribeLoader, InstallPlugin, TryBoot};
use crate::prelude::*;

const TIME_LIMIT: Duration = Duration::from_secs(600);

/// On Windows `dsh plugin` goes through a shell, so no range such as `^1` or `>1` may pass.
static SPEC: Lazy<Regex> =
    Lazy::new(|| Regex::new(r"(?-u)^((?:@\w[\w.-]*/)?\w[\w.-]{0,213})(?:@\w[\w.+-]*)?$").expect("a fixed pattern"));

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PluginAdd {
    /// A name, or `name@version`.
    package: String,
}

/// Two package managers in one folder would undo each other's work.
#[derive(Default)]
struct Installing(Mutex<()>);

pub fn add(call: &Call, PluginAdd { package }: PluginAdd) -> Result<Receipt> {
    let spec = package.trim();
    let is_archive = [".tgz", ".tar.gz", ".tar"].iter().any(|ending| spec.ends_with(ending));
    let Some(name) = SPEC.captures(spec).filter(|_| !is_archive).map(|parts| parts[1].to_owned()) else {
        fail!(
            ArgsInvalid,
            "Give just the package's name, such as dsh-example or @scope/dsh-example@1.2.0.",
            "请只填写包名，例如 dsh-example 或 @scope/dsh-example@1.2.0。"
        );
    };
    let installing = call.room.shared::<Installing>();
    let Some(_alone) = installing.0.try_lock() else {
        fail!(PluginBusy, "Another plugin is still being added.", "另一个插件仍在添加中。");
    };
    let loader = call.ask(DescribeLoader {})?;
    if profile::dependencies(&loader.profile_dir)?.contains(&name) {
        fail!(PluginExists, "{name} is already installed.", "{name} 已安装。");
    }
    call.progress(0, 0, text!("Installing {name}…", "正在安装 {name}…"))?;
    let needs_restart = match loader.has_manager {
        true => live::manage(call, InstallPlugin { spec: spec.into() })?,
        false => install_or_take_back(call, &loader, spec, &name).map(|()| true)?,
    };
    let summary = match needs_restart {
        true => text!("Added {name}. It starts when DSH is restarted.", "已添加 {name}，重启 DSH 后启动。"),
        false => text!("Added {name}", "已添加 {name}"),
    };
    Ok(Receipt { summary, layer: None })
}

fn install_or_take_back(call: &Call, loader: &Loader, spec: &str, name: &str) -> Result<()> {
    let outcome =
        dsh_plugin(call, loader, &["add", spec], &|| call.is_cancelled()).and_then(|()| try_out(call, loader, name));
    if outcome.is_err() && profile::dependencies(&loader.profile_dir)?.iter().any(|installed| installed == name) {
        dsh_plugin(call, loader, &["remove", name], &|| false).map_err(|failure| {
            let Text { en, zh } = failure.message;
            error!(
                PluginStuck,
                "{name} does not work and could not be removed. Remove it with \"dsh plugin\" before you restart DSH. {en}",
                "{name} 无法使用，且未能移除。请在重启 DSH 之前用“dsh plugin”将其移除。{zh}"
            )
        })?;
    }
    outcome
}

fn try_out(call: &Call, loader: &Loader, name: &str) -> Result<()> {
    if profile::bundles(&loader.profile_dir)?.iter().all(|bundle| bundle.name != name) {
        fail!(
            PluginNotBundle,
            "{name} is not a DSH plugin, so it was not kept.",
            "{name} 不是 DSH 插件，因此没有保留。"
        );
    }
    let checking = text!("Checking that DSH still starts…", "正在检查 DSH 能否正常启动…");
    call.progress(0, 0, checking.clone())?;
    let failure = call.ask(TryBoot {})?;
    call.progress(0, 0, checking)?;
    if let Some(output) = failure {
        let cause = live::explain(call, &output);
        fail!(
            PluginStopsBoot,
            "DSH would not start with {name}, so it was not kept.\n{cause}",
            "安装 {name} 后 DSH 将无法启动，因此没有保留。\n{cause}"
        );
    }
    Ok(())
}

fn dsh_plugin(call: &Call, loader: &Loader, words: &[&str], should_stop: &dyn Fn() -> bool) -> Result<()> {
    let profile = loader.profile_dir.file_name().unwrap_or_default().to_string_lossy();
    let mut line: Vec<_> = loader.launcher.iter().map(String::as_str).collect();
    line.extend(["plugin", "--profile", &profile].iter().chain(words));
    let (program, folder) = (Path::new(line[0]), &loader.profile_dir);
    let run = Run { program, args: &line[1..], folder, env: &[], time_limit: TIME_LIMIT, max_output: 1024 * 1024 };
    let output = run.finish(&call.room.home, should_stop)?;
    match output.ending {
        Ending::Exited(true) => Ok(()),
        Ending::Stopped => fail!(JobCancelled, "Cancelled.", "已取消。"),
        Ending::TimedOut => {
            fail!(PluginInstall, "The package manager took over 10 minutes.", "包管理器运行超过了 10 分钟。")
        }
        Ending::Exited(false) => {
            let cause = live::explain(call, &base::text::decode_output(&[output.stdout, output.stderr].concat()));
            fail!(
                PluginInstall,
                "The package manager failed. Check the name.\n{cause}",
                "包管理器运行失败，请检查包名。\n{cause}"
            )
        }
    }
}
