//! What the shim tells the core before anything else.

use std::sync::atomic::{AtomicUsize, Ordering};

use kernel::access::Source;

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("host.start", "Takes the plugin's config.", start).internal(),
        Op::task("host.copies", "Takes the number of further copies that stand down.", count_copies).internal(),
    ]
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct HostStart {
    token: Option<String>,
    token_source: Option<Source>,
    /// Keys of the config that are unknown, or whose values cannot be used.
    ignored_keys: Option<Vec<String>>,
}

fn start(call: &Call, args: HostStart) -> Result<()> {
    if let Err(failure) = kernel::access::supply(call.room, args.token.as_deref().zip(args.token_source)) {
        call.room.report(failure);
    }
    for key in args.ignored_keys.unwrap_or_default() {
        call.room.report(error!(
            ConfigIgnored,
            "\"{key}\" in Toolroom's config was ignored. The keys are enabled (true or false), token (text) and \
             maxRequestBytes (a number).",
            "已忽略 Toolroom 配置中的“{key}”。可用的键：enabled（true 或 false）、token（文本）和 maxRequestBytes（数字）。"));
    }
    Ok(())
}

#[derive(Default)]
struct StandingDown(AtomicUsize);

#[derive(Deserialize, TS)]
struct HostCopies {
    count: usize,
}

fn count_copies(call: &Call, HostCopies { count }: HostCopies) -> Result<()> {
    call.room.shared::<StandingDown>().0.store(count, Ordering::Relaxed);
    Ok(())
}

pub fn mounted_twice(room: &Toolroom) -> Option<Error> {
    (room.shared::<StandingDown>().0.load(Ordering::Relaxed) > 0).then(|| {
        error!(
            PluginTwice,
            "Toolroom is loaded more than once. Only the first copy runs. Remove the extra dsh-toolroom row from \
             cordis.patch.yml.",
            "Toolroom 被加载了多次，只有第一份在运行。请从 cordis.patch.yml 中删除多余的 dsh-toolroom 条目。"
        )
    })
}
