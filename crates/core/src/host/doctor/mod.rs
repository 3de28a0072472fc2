//! A list of small checks that need no running host, and a report of them that is safe to share.

mod data;
pub mod report;
mod servers;
mod setup;
#[cfg(test)]
mod tests;

use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "CheckLevel")]
pub enum Level {
    Ok,
    Warn,
    Error,
    /// It could not be checked, which is not the same as a problem.
    Unknown,
}

#[derive(Serialize, TS)]
#[ts(rename = "DoctorCheck")]
pub struct Check {
    id: String,
    pub level: Level,
    pub title: Text,
    pub detail: Text,
}

impl Check {
    fn new(id: impl Into<String>, title: Text, (level, detail): (Level, Text)) -> Self {
        Self { id: id.into(), level, title, detail }
    }

    /// A check for each problem that was found, or one that says there was none.
    fn each(id: &str, title: &Text, found: Result<Vec<Error>>) -> Vec<Self> {
        let outcomes = match found {
            Ok(problems) if problems.is_empty() => vec![(Level::Ok, text!("This check passed.", "此项检查已通过。"))],
            Ok(problems) => problems.into_iter().map(|problem| (Level::Error, problem.message)).collect(),
            Err(failure) => vec![(Level::Unknown, failure.message)],
        };
        outcomes.into_iter().map(|outcome| Self::new(id, title.clone(), outcome)).collect()
    }
}

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("doctor", "Checks Toolroom's data, the patch files and the servers.", run),
        Op::task("doctor.report", "Writes a diagnostics report that holds no secret.", report::write),
    ]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct DoctorArgs {
    /// Also connects to each server that is on.
    pub probe: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct Diagnosis {
    /// No check found an error.
    pub healthy: bool,
    version: &'static str,
    pub checks: Vec<Check>,
}

pub fn run(call: &Call, args: DoctorArgs) -> Result<Diagnosis> {
    let handshakes = if args.probe == Some(true) { servers::handshakes(call)? } else { Vec::new() };
    let groups = [data::checks(call), setup::checks(call), servers::definitions(call), handshakes];
    let checks: Vec<_> = groups.into_iter().flatten().collect();
    let healthy = checks.iter().all(|check| check.level != Level::Error);
    Ok(Diagnosis { healthy, version: env!("CARGO_PKG_VERSION"), checks })
}
