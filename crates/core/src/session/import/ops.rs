//! Previewing and importing transcripts by path.

use super::{Imported, import};
use crate::prelude::*;
use crate::session::Detail;
use crate::session::transcript::{Skipped, Source, Transcript, TranscriptPreview};

const PREVIEW_BYTES: usize = 64 * 1024;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct TranscriptPath {
    path: String,
}

#[derive(Serialize, TS)]
pub struct TranscriptOpening {
    #[serde(flatten)]
    preview: TranscriptPreview,
    /// Which lines were skipped, in words.
    problem: Option<Text>,
}

pub fn preview(call: &Call, TranscriptPath { path }: TranscriptPath) -> Result<TranscriptOpening> {
    let transcript = Transcript::require(Source::File(call.outside()?.path(&path)))?.swap_remove(0);
    Ok(TranscriptOpening { preview: transcript.preview(PREVIEW_BYTES)?, problem: transcript.skipped.problem() })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SessionImport {
    paths: Vec<String>,
    /// Without it, each goes to the folder that it was held in or, failing that, to the only workspace.
    workspace: Option<String>,
    /// Everything, unless given.
    detail: Option<Detail>,
}

#[derive(Serialize, TS)]
pub struct SessionImportReport {
    summary: Text,
    /// One for each conversation, and for each file that could not be read.
    items: Vec<SessionImportOutcome>,
}

#[derive(Serialize, TS)]
struct SessionImportOutcome {
    path: String,
    session: Option<Imported>,
    error: Option<Error>,
    skipped: Skipped,
    /// What was skipped or cut, in words.
    notes: Vec<Text>,
}

pub fn import_files(call: &Call, args: SessionImport) -> Result<SessionImportReport> {
    let outside = call.outside()?;
    let (mut transcripts, mut readings) = (Vec::new(), Vec::new());
    for (done, path) in args.paths.iter().enumerate() {
        call.progress(done, args.paths.len(), text!("Reading…", "正在读取…"))?;
        match Transcript::require(Source::File(outside.path(path))) {
            Ok(read) => {
                readings.extend(read.iter().map(|transcript| (path.clone(), Ok(transcript.skipped))));
                transcripts.extend(read);
            }
            Err(failure) => readings.push((path.clone(), Err(failure))),
        }
    }
    let workspace = args.workspace.map(|typed| outside.path(&typed));
    let mut outcomes = import(call, &transcripts, workspace.as_deref(), args.detail.unwrap_or_default())?.into_iter();

    let item = |(path, reading): (String, Result<Skipped>)| {
        let skipped = reading.clone().unwrap_or_default();
        let outcome = reading.and_then(|_| outcomes.next().expect("one outcome for each transcript"));
        let cuts = outcome.as_ref().map_or(0, |imported| imported.cuts);
        let cut = (cuts > 0)
            .then(|| text!("Texts over 1 MiB that were cut: {cuts}.", "有 {cuts} 段超过 1 MiB 的文本被截断。"));
        let notes = skipped.problem().into_iter().chain(cut).collect();
        SessionImportOutcome { path, error: outcome.clone().err(), session: outcome.ok(), skipped, notes }
    };
    let items: Vec<_> = readings.into_iter().map(item).collect();
    let count = |is_new| items.iter().flat_map(|item| &item.session).filter(|done| done.is_new == is_new).count();
    let (new, known) = (count(true), count(false));
    let failed = items.len() - new - known;
    if let Some(error) = items.first().and_then(|first| first.error.clone()).filter(|_| items.len() == 1) {
        return Err(error);
    }
    let summary = match (known, failed) {
        (0, 0) => text!("Conversations imported: {new}", "已导入 {new} 个对话"),
        _ => text!(
            "Conversations imported: {new}. Already there: {known}. Not imported: {failed}",
            "已导入 {new} 个对话，{known} 个此前已导入，{failed} 个未能导入"
        ),
    };
    Ok(SessionImportReport { summary, items })
}
