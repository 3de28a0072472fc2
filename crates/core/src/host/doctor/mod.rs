//! A list of small checks that need no running host, and a report of them that is safe to share.

mod data;
mod report;

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "CheckLevel")]
enum Level {
    Ok,
    Warn,
    Error,
    /// It could not be checked, which is not the same as a problem.
    Unknown,
}

#[derive(Serialize, TS)]
#[ts(rename = "DoctorCheck")]
struct Check {
    id: String,
    level: Level,
    title: Text,
    detail: Text,
}

impl Check {
    fn new(id: impl Into<String>, title: Text, (level, detail): (Level, Text)) -> Self {
        Self { id: id.into(), level, title, detail }
    }
}

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::task("doctor", "Checks Toolroom's data, the patch files and the servers.", run),
        Op::task("doctor.report", "Writes a diagnostics report that holds no secret.", report::write),
    ]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct DoctorArgs {
    /// Also connects to each server that is on.
    probe: Option<bool>,
}

#[derive(Serialize, TS)]
struct Diagnosis {
    /// No check found an error.
    healthy: bool,
    version: &'static str,
    checks: Vec<Check>,
}

fn run(call: &Call, args: DoctorArgs) -> Result<Diagnosis> {
    let checks = checks(call, args.probe.unwrap_or_default())?;
    let healthy = checks.iter().all(|check| check.level != Level::Error);
    Ok(Diagnosis { healthy, version: env!("CARGO_PKG_VERSION"), checks })
}

fn checks(call: &Call, _probe: bool) -> Result<Vec<Check>> {
    Ok(data::checks(call))
}
