//! Finding transcripts: in the folders where other agents keep them, or wherever the user points.

use kernel::access::Outside;
use walkdir::{DirEntry, WalkDir};

use super::ledger;
use crate::agents::{AGENTS, Agent};
use crate::prelude::*;
use crate::session::transcript::{Source, Transcript, TranscriptFormat};

/// Enough of a long file to name it in a list.
const HEAD_BYTES: u64 = 256 * 1024;
const MAX_ENTRIES: usize = 200_000;
const PASSED_OVER: [&str; 3] = ["subagents", "node_modules", ".git"];

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct TranscriptSearch {
    /// A file, or a folder to search at any depth. Without it: the other agents' own folders.
    path: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FoundTranscript {
    path: String,
    format: TranscriptFormat,
    /// How many the file holds. The title is the first one's.
    conversations: usize,
    title: String,
    folder: Option<String>,
    bytes: u64,
    modified_at: i64,
    /// This file was imported, and has not grown since.
    is_imported: bool,
}

#[derive(Serialize, TS)]
pub struct FoundTranscripts {
    #[serde(flatten)]
    page: Page<FoundTranscript>,
    /// One for each file or folder that could not be read.
    problems: Vec<Text>,
}

pub fn discover(call: &Call, args: TranscriptSearch) -> Result<FoundTranscripts> {
    let outside = call.outside()?;
    let (mut found, mut problems) = (Vec::new(), Vec::new());
    let files = match args.path.map(|typed| outside.path(&typed)) {
        Some(path) if !path.is_dir() => {
            found.extend(describe(&path, Transcript::require(Source::File(path.clone()))?)?);
            Vec::new()
        }
        Some(folder) => candidates(call, &[(folder, true)], &mut problems)?,
        None => candidates(call, &usual_folders(outside), &mut problems)?,
    };
    for (done, path) in files.iter().enumerate() {
        call.progress(done, files.len(), Text::default())?;
        match glance(path).and_then(|read| describe(path, read)) {
            Ok(transcript) => found.extend(transcript),
            Err(error) if matches!(error.code, Code::TranscriptSubagent | Code::TranscriptEmpty) => {}
            Err(error) => problems.push(Text::verbatim(format!("{}: {error}", path.display()))),
        }
    }
    let imported = call.read(ledger::imported_files)?;
    for transcript in &mut found {
        transcript.is_imported = imported.contains(&(transcript.path.as_str().into(), transcript.bytes));
    }
    found.sort_by(|a, b| (b.modified_at, &a.path).cmp(&(a.modified_at, &b.path)));
    Ok(FoundTranscripts { page: args.paging.cut(found)?, problems })
}

/// Each with whether text files in it may be transcripts too.
fn usual_folders(Outside { home }: Outside) -> Vec<(PathBuf, bool)> {
    let of = |agent: &'static Agent| {
        agent.paths(home, agent.transcripts).into_iter().map(|dir| (dir, agent.has_text_transcripts))
    };
    AGENTS.iter().flat_map(of).filter(|(dir, _)| dir.is_dir()).collect()
}

fn candidates(call: &Call, folders: &[(PathBuf, bool)], problems: &mut Vec<Text>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for (folder, with_text) in folders {
        let is_wanted =
            |entry: &DirEntry| entry.depth() == 0 || !PASSED_OVER.iter().any(|name| entry.file_name() == *name);
        let endings: &[&str] = if *with_text { &["json", "md", "txt"] } else { &["json"] };
        let may_be_one = |path: &Path| is_lines(path) || has_ending(path, endings);
        for (seen, entry) in WalkDir::new(folder).into_iter().filter_entry(is_wanted).enumerate() {
            call.progress(0, 0, Text::default())?;
            if seen == MAX_ENTRIES {
                let folder = folder.display();
                fail!(
                    LimitExceeded,
                    "{folder} holds more than {MAX_ENTRIES} files. Choose a folder inside it.",
                    "{folder} 中的文件超过 {MAX_ENTRIES} 个，请选择其中的子文件夹。"
                );
            }
            match entry {
                Ok(entry) => files.extend(Some(entry.into_path()).filter(|path| may_be_one(path) && path.is_file())),
                Err(cause) => problems.push(Text::verbatim(cause.to_string())),
            }
        }
    }
    Ok(files)
}

/// Reads the beginning of a long file, and all of it only if that is not enough.
fn glance(path: &Path) -> Result<Vec<Transcript>> {
    let source = Source::File(path.to_owned());
    if is_lines(path)
        && let Ok(transcripts) = Transcript::read(Source::Bytes(source.head(HEAD_BYTES)?.into()))
        && !transcripts.is_empty()
    {
        return Ok(transcripts);
    }
    Transcript::read(source)
}

fn describe(path: &Path, transcripts: Vec<Transcript>) -> Result<Option<FoundTranscript>> {
    let conversations = transcripts.len();
    let Some(transcript) = transcripts.into_iter().next() else { return Ok(None) };
    let metadata = std::fs::metadata(path).at(path)?;
    let modified = metadata.modified().ok().and_then(|time| jiff::Timestamp::try_from(time).ok());
    Ok(Some(FoundTranscript {
        conversations,
        path: path.to_string_lossy().into_owned(),
        format: transcript.format,
        title: transcript.title,
        folder: transcript.folder,
        bytes: metadata.len(),
        modified_at: modified.unwrap_or_default().as_millisecond(),
        is_imported: false,
    }))
}

fn is_lines(path: &Path) -> bool {
    has_ending(path, &["jsonl", "zst"])
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|wanted| ending.eq_ignore_ascii_case(wanted)))
}
