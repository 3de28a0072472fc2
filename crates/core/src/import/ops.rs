//! Importing from a file, a folder, a git URL or pasted text.

use super::finds::{FindKind, Finds};
use super::{Applied, Bundle, Choices, ItemKind, Report, Tracking};
use crate::archive::{self, Remote, Upload};
use crate::mcp::ServerPreview;
use crate::prelude::*;
use crate::session::transcript::TranscriptPreview;

/// The text that the previews of all transcripts share, and the least and the most that one gets.
const PREVIEW_BYTES: usize = 32 * 1024 * 1024;
const MIN_PREVIEW_BYTES: usize = 4 * 1024;
const MAX_PREVIEW_BYTES: usize = 2 * 1024 * 1024;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::task("import.preview", "Lists the servers, skills, personas and transcripts in a source.", preview)
            .guarded(),
        Op::task("import.plan", "Tells what `import.apply` would add and skip in this toolroom.", plan).guarded(),
        Op::task("import.apply", "Imports a source. Taken names are skipped; servers and personas start off.", apply)
            .writes()
            .confirms(),
    ]
}

/// Give one of `path`, `text` and `file`.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct ImportSource {
    /// A file, a folder or a git URL.
    path: Option<String>,
    text: Option<String>,
    file: Option<Upload>,
    /// Looks for this kind alone, and takes a single file for it whatever its name.
    kind: Option<FindKind>,
    /// From the plan of a git URL, so that a later commit is not imported in its place.
    commit: Option<String>,
}

impl ImportSource {
    fn search(self, call: &Call) -> Result<(Finds, Bundle)> {
        let (home, mut finds) = (&call.room.home, Finds::only(self.kind));
        let title = match (self.path.filter(|path| !path.trim().is_empty()), self.text, self.file) {
            (Some(url), None, None) if archive::is_git_url(&url) => {
                let contents = Remote::parse(&url)?.read(home, self.commit.as_deref(), &|| call.is_cancelled())?;
                let name = contents.name.clone();
                finds.in_archive(contents, false);
                name
            }
            (Some(path), None, None) => {
                let path = call.outside()?.absolute(&path)?;
                finds.on_disk(&path)?;
                path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
            }
            (None, Some(text), None) => {
                finds.in_text(&text);
                text!("pasted text", "粘贴的文本").to_string()
            }
            (None, None, Some(upload)) => {
                let contents = upload.read()?;
                let is_alone = matches!(&contents.files[..], [only] if only.path == upload.name);
                finds.in_archive(contents, is_alone);
                upload.name
            }
            _ => fail!("args.invalid", "Give one of path, text and file.", "请提供 path、text、file 之一。"),
        };
        if finds.is_empty() && finds.problems.is_empty() {
            finds.problems.push(text!(
                "Found no MCP server, skill, persona or transcript in {title}.",
                "在 {title} 中没有找到 MCP 服务器、技能、角色或对话记录。"
            ));
        }
        Ok((finds, Bundle { skips_taken: true, ..Bundle::new("import", title, Tracking::None) }))
    }
}

#[derive(Serialize, TS)]
struct ImportPreview {
    mcp: Vec<ServerPreview>,
    skills: Vec<NamedFind>,
    personas: Vec<NamedFind>,
    transcripts: Vec<TranscriptPreview>,
    problems: Vec<ImportProblem>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct NamedFind {
    /// As the source spells it.
    name: String,
    host_name: String,
    description: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<Vec<String>>,
}

#[derive(Serialize, TS)]
struct ImportProblem {
    message: Text,
}

fn preview(call: &Call, source: ImportSource) -> Result<ImportPreview> {
    let (Finds { servers, skills, personas, transcripts, mut problems, .. }, _) = source.search(call)?;
    let share = (PREVIEW_BYTES / transcripts.len().max(1)).clamp(MIN_PREVIEW_BYTES, MAX_PREVIEW_BYTES);
    let previews = transcripts.iter().map(|transcript| transcript.preview(share));
    Ok(ImportPreview {
        mcp: servers.iter().map(|draft| draft.preview()).collect(),
        skills: skills
            .into_iter()
            .map(|it| NamedFind { name: it.name, host_name: it.host_name, description: it.description, tools: None })
            .collect(),
        personas: personas
            .into_iter()
            .map(|it| NamedFind {
                name: it.name,
                host_name: it.file_name,
                description: it.description,
                tools: it.tools,
            })
            .collect(),
        transcripts: previews.filter_map(|read| read.map_err(|error| problems.push(error.message)).ok()).collect(),
        problems: problems.into_iter().map(|message| ImportProblem { message }).collect(),
    })
}

#[derive(Serialize, TS)]
struct ImportPlan {
    #[serde(flatten)]
    report: Report,
    /// How many transcripts would become conversations.
    transcripts: usize,
    /// The one that was read, for a git URL.
    commit: Option<String>,
}

fn plan(call: &Call, source: ImportSource) -> Result<ImportPlan> {
    let (mut finds, mut bundle) = source.search(call)?;
    finds.take_items(&mut bundle);
    let report = call.read(|view| super::preview(view, &[bundle]))?;
    Ok(ImportPlan { report, transcripts: finds.transcripts.len(), commit: finds.commit })
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct ImportApply {
    #[serde(flatten)]
    source: ImportSource,
    #[serde(flatten)]
    choices: Choices,
    /// Switches the imported servers on.
    turn_on: Option<bool>,
    /// The folder in which transcripts become conversations. By default, the one that each names.
    workspace: Option<String>,
    skip_transcripts: Option<bool>,
}

#[derive(Serialize, TS)]
struct ImportReceipt {
    #[serde(flatten)]
    applied: Applied,
    /// The conversations that the transcripts became. Undo does not remove them.
    sessions: Vec<String>,
}

fn apply(call: &Call, args: ImportApply) -> Result<ImportReceipt> {
    let (mut finds, mut bundle) = args.source.search(call)?;
    finds.take_items(&mut bundle);
    if args.turn_on == Some(true) {
        bundle.items.iter_mut().filter(|item| item.content.kind() == ItemKind::Mcp).for_each(|item| item.state = None);
    }
    let workspace = args.workspace.map(|path| call.outside()?.absolute(&path)).transpose()?;
    let has_items = !bundle.items.is_empty();
    let mut applied = call.commit(|tx| super::apply(tx, &[bundle], &args.choices))?;
    let mut sessions = Vec::new();
    if !finds.transcripts.is_empty() && args.skip_transcripts != Some(true) {
        let outcomes = match crate::session::import(call, &finds.transcripts, workspace.as_deref(), Default::default())
        {
            Err(error) if has_items => vec![Err(error)],
            outcomes => outcomes?,
        };
        let mut new = 0;
        for outcome in outcomes {
            match outcome {
                Ok(imported) => {
                    new += usize::from(imported.is_new);
                    sessions.push(imported.id);
                }
                Err(error) => applied.report.problems.push(error.message),
            }
        }
        let Text { en, zh } = applied.summary.clone();
        applied.summary = match (new, applied.added) {
            (0, _) => applied.summary,
            (_, 0) => text!("Conversations imported: {new}", "已导入 {new} 个对话"),
            _ => text!("{en}. Conversations imported: {new}", "{zh}，另导入 {new} 个对话"),
        };
    }
    Ok(ImportReceipt { applied, sessions })
}
