//! `logs/toolroom.log`: a line for each change, refusal and failure. Arguments are never written.

use std::io::Write;

use crate::prelude::*;

pub const MAX_BYTES: u64 = 1024 * 1024;
const OLDER_FILES: usize = 2;
const MAX_LINE_CHARS: usize = 1000;

/// Generation 0 is the file being written.
fn path(room: &Toolroom, generation: usize) -> PathBuf {
    let name = if generation == 0 { "toolroom.log".to_owned() } else { format!("toolroom.{generation}.log") };
    room.home.data.join("logs").join(name)
}

/// A log that cannot be written must not fail the work that it describes.
pub fn write(room: &Toolroom, level: &str, text: &str) {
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
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(&current).and_then(|mut file| file.write_all(line.as_bytes())).at(&current)
}

/// Every line that is kept, newest first.
pub fn lines(room: &Toolroom) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for generation in 0..=OLDER_FILES {
        lines.extend(disk::read_text(&path(room, generation))?.unwrap_or_default().lines().rev().map(String::from));
    }
    Ok(lines)
}

pub fn clear(room: &Toolroom) -> Result<()> {
    (0..=OLDER_FILES).try_for_each(|generation| disk::remove(&path(room, generation)))
}
