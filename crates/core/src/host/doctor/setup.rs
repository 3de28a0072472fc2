//! Checks of DSH's own files: what is installed in each profile, and the patch files.

use super::{Check, Level};
use crate::host::plugin::profile;
use crate::host::tasks::ProbeHost;
use crate::prelude::*;

pub fn checks(call: &Call) -> Vec<Check> {
    let mut checks = vec![Check::new("host", text!("DSH version", "DSH 版本"), host_version(call))];
    match disk::entries(&call.room.home.dsh.join("profiles")) {
        Ok(profiles) => checks.extend(profiles.iter().filter_map(|(name, dir)| installed(name, dir))),
        Err(failure) => {
            checks.push(Check::new("profile", text!("Profiles", "配置"), (Level::Unknown, failure.message)))
        }
    }
    let problems = call.read(|view| Ok(crate::kinds::mcp::patch::problems(view)));
    checks.extend(Check::each("patch", &text!("DSH's config files", "DSH 的配置文件"), problems));
    checks
}

/// A running host is asked. Otherwise, a host from npm has left links to its packages in the home.
fn host_version(call: &Call) -> (Level, Text) {
    let linked = || profile::manifest(&call.room.home.dsh.join("profiles/node_modules/@deepseek-ai/dsh-base"));
    let stated = |_| Some(linked().ok()?["version"].as_str()?.to_owned());
    match call.ask(ProbeHost {}).map_or_else(stated, |probe| probe.version) {
        Some(version) => (Level::Ok, Text::verbatim(version)),
        None => (Level::Unknown, text!("It shows on the Host tab while DSH runs.", "DSH 运行时可在“宿主”页查看。")),
    }
}

fn installed(name: &str, dir: &std::path::Path) -> Option<Check> {
    let outcome = match profile::bundles(dir) {
        Ok(bundles) if bundles.is_empty() => return None,
        Ok(bundles) => {
            let named =
                bundles.iter().map(|bundle| format!("{} {}", bundle.name, bundle.version.as_deref().unwrap_or("?")));
            (Level::Ok, Text::verbatim(named.collect::<Vec<_>>().join(", ")))
        }
        Err(failure) => (Level::Error, failure.message),
    };
    Some(Check::new("profile", text!("Plugins of profile {name}", "配置 {name} 的插件"), outcome))
}
