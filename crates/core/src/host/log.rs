//! `logs/toolroom.log`: a line for each change, refusal and failure. Arguments are never written.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::prelude::*;
use crate::store::disk;
use crate::{Actor, Caller, Error, Toolroom};

const MAX_BYTES: u64 = 1024 * 1024;
const OLDER_FILES: usize = 2;
const MAX_LINE_CHARS: usize = 1000;

/// Generation 0 is the file being written.
fn path(room: &Toolroom, generation: usize) -> PathBuf {
    let name = if generation == 0 { "toolroom.log".to_owned() } else { format!("toolroom.{generation}.log") };
    room.home.data.join("logs").join(name)
}

pub(crate) fn operation(room: &Toolroom, op: &Op, caller: &Caller, outcome: &Result<Value>) {
    // A preview or a test leaves no trace, unless it was refused.
    let is_refused = outcome.as_ref().is_err_and(|failure| failure.code.starts_with("access."));
    if caller.actor == Actor::Shim || !(op.writes || op.sensitive || is_refused) {
        return;
    }
    // A failure's message may quote what was sent, so only its code is kept.
    let result = outcome.as_ref().map_or_else(|failure| failure.code.as_str(), |_| "ok");
    let actor = format!("{:?}", caller.actor).to_lowercase();
    write(room, if outcome.is_ok() { "info" } else { "warn" }, &format!("{} by {actor}: {result}", op.name));
}

pub(super) fn problem(room: &Toolroom, problem: &Error) {
    write(room, "error", &super::scrub::scrub(room, &format!("{}: {}", problem.code, problem.message.en)));
}

/// A log that cannot be written must not fail the work that it describes.
pub(crate) fn write(room: &Toolroom, level: &str, text: &str) {
    let text: String = text.chars().take(MAX_LINE_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let _ = append(room, &format!("{:.0} {level:5} {text}\n", jiff::Timestamp::now()));
}

fn append(room: &Toolroom, line: &str) -> Result<()> {
    let current = path(room, 0);
    match disk::optional(std::fs::metadata(&current), &current)? {
        Some(file) if file.len() >= MAX_BYTES => {
            for generation in (0..OLDER_FILES).rev().filter(|generation| path(room, *generation).exists()) {
                disk::rename(&path(room, generation), &path(room, generation + 1))?;
            }
        }
        Some(_) => {}
        // A data folder that was deleted stays deleted, so that a backup can take its place.
        None if !room.home.data.exists() => return Ok(()),
        None => disk::create_private_dir(&room.home.data.join("logs"))?,
    }
    open(&current).and_then(|mut file| file.write_all(line.as_bytes())).at(&current)
}

fn open(path: &Path) -> std::io::Result<std::fs::File> {
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}

/// Every line that is kept, newest first.
pub(super) fn lines(room: &Toolroom) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for generation in 0..=OLDER_FILES {
        lines.extend(disk::read_text(&path(room, generation))?.unwrap_or_default().lines().rev().map(String::from));
    }
    Ok(lines)
}

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::task("log.list", "Lists the lines of Toolroom's log, newest first.", |call, paging: Paging| {
            paging.cut(lines(call.room)?)
        }),
        Op::task("log.clear", "Deletes Toolroom's log.", clear).writes().irreversible(),
    ]
}

fn clear(call: &Call, _: NoArgs) -> Result<Receipt> {
    (0..=OLDER_FILES).try_for_each(|generation| disk::remove(&path(call.room, generation)))?;
    Ok(Receipt { summary: text!("Cleared the log", "已清空日志"), layer: None })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::TestRoom;

    #[test]
    fn changes_and_refusals_are_logged_without_their_arguments() {
        let t = TestRoom::new();
        t.ok("scene.save", json!({"name": "work"}));
        t.ok("scene.list", json!({}));
        t.err("mcp.save", json!({"name": "files", "env": "sk-mistyped"}));
        let lines = t.ok("log.list", json!({}));
        let texts: Vec<_> =
            lines["items"].as_array().unwrap().iter().map(|line| &line.as_str().unwrap()[21..]).collect();
        assert_eq!(texts, ["warn  mcp.save by script: args.invalid", "info  scene.save by script: ok"]);
    }

    #[test]
    fn a_full_log_is_rotated_and_the_oldest_file_dropped() {
        let t = TestRoom::new();
        for round in ["a", "b", "c"] {
            t.write("dsh/toolroom/logs/toolroom.log", round.repeat(super::MAX_BYTES as usize));
            t.ok("scene.save", json!({"name": round}));
        }
        assert_eq!(std::fs::read_dir(t.path("dsh/toolroom/logs")).unwrap().count(), 3);
        assert!(t.read("dsh/toolroom/logs/toolroom.2.log").starts_with('b'));
        assert_eq!(t.read("dsh/toolroom/logs/toolroom.log").lines().count(), 1);
    }
}
