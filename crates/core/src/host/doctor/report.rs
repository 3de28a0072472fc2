//! The diagnostics report. It is in English, for whoever reads the bug report that it goes into.

use std::env::consts::{ARCH, OS};

use kernel::room::log;

use crate::prelude::*;

const LOG_LINES: usize = 50;

#[derive(Serialize, TS)]
pub struct DiagnosticsReport {
    /// Markdown.
    pub text: String,
}

pub fn write(call: &Call, _: NoArgs) -> Result<DiagnosticsReport> {
    let mut lines = vec![format!("# Toolroom {} on {OS} {ARCH}", env!("CARGO_PKG_VERSION")), "\n## Checks".into()];
    for check in super::run(call, super::DoctorArgs { probe: None })?.checks {
        lines.push(format!("- {:?}: {}. {}", check.level, check.title.en, check.detail.en));
    }
    lines.push("\n## Log, newest first".into());
    lines.extend(log::lines(call.room).unwrap_or_default().iter().take(LOG_LINES).map(|line| format!("    {line}")));
    let (text, user) = (call.room.scrubbed(&lines.join("\n")), &call.room.home.user);
    // The home folder's name is often the user's own.
    let text = if user.parent().is_some() { text.replace(&*user.to_string_lossy(), "~") } else { text };
    Ok(DiagnosticsReport { text: text + "\n" })
}
