//! What the core asks about the host itself and its plugins.

use super::plugin::live::{Loader, Managed};
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[ts(rename = "HostProbe", optional_fields = nullable)]
pub struct Probe {
    pub version: Option<String>,
    pub node: String,
    pub features: BTreeSet<String>,
}

kernel::tasks! {
    ProbeHost "host.probe" {} -> Probe;
    DescribeLoader "plugins.loaded" {} -> Loader;
    /// The services that a plugin needs, and that nothing provides.
    ListLacking "plugins.lacking" { id: String } -> Vec<String>;
    /// Starts a second host. It gives that one's output if it fails.
    TryBoot "plugins.tryBoot" {} -> Option<String>;
    SwitchPlugin "plugins.switch" { id: String, on: bool } -> Managed;
    SwitchBundle "plugins.switchBundle" { name: String, on: bool } -> Managed;
    InstallPlugin "plugins.install" { spec: String } -> Managed;
}
