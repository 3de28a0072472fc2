//! Importing from a file, a folder, a git URL or pasted text.

use base::archive::Upload;

use super::source::Opened;
use super::{Applied, Bundle, Choices, FindKind, Finds, IfTaken, Report, Source, memories, personas, servers, skills};
use crate::kinds::mcp::{MCP, ServerPreview};
use crate::kinds::skill::Folder;
use crate::prelude::*;
use crate::session::transcript::TranscriptPreview;

/// The text that the previews of all transcripts share, and the least and the most that one gets.
const PREVIEW_BYTES: usize = 32 * 1024 * 1024;
const MIN_PREVIEW_BYTES: usize = 4 * 1024;
const MAX_PREVIEW_BYTES: usize = 2 * 1024 * 1024;

pub fn ops() -> Vec<Op> {
    vec![
        Op::task("import.preview", "Lists the servers, skills, personas and transcripts in a source.", preview)
            .guarded(),
        Op::task("import.plan", "Tells what `import.apply` would add and skip in this toolroom.", plan).guarded(),
        Op::task("import.apply", "Imports a source. Taken names are skipped; servers and personas start off.", apply)
            .writes()
            .confirms(),
        Op::write("mcp.import", "Adds servers from pasted text, and skips names that exist.", servers::import)
            .confirms(),
        Op::task("skill.import", "Copies skills from a folder, a file or a git URL into the library.", skills::import)
            .writes()
            .confirms(),
        Op::task("persona.find", "Reads agent files as personas, and tells what could not be mapped.", personas::find)
            .guarded(),
        Op::write("persona.import", "Adds personas that `persona.find` returned. They start off.", personas::import)
            .confirms(),
        Op::task(
            "memory.import",
            "Adds .md files, or a ZIP whose folders are scenes. It never overwrites.",
            memories::import,
        )
        .writes()
        .confirms(),
    ]
}

#[derive(Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportSource {
    #[serde(flatten)]
    pub source: Source,
    /// Several files, in place of `file`.
    pub files: Option<Vec<Upload>>,
    /// Looks for this kind alone, and takes a single file for it whatever its name. For personas, no source means the
    /// folders of other agents.
    pub kind: Option<FindKind>,
    /// Whose project is searched along with those folders.
    pub layer: Option<LayerRef>,
    /// `project-dsh` keeps skills in the project of `layer`, instead of the library.
    pub skill_source: Option<String>,
    /// Where memories that are in no folder go. The default is `global`.
    pub scene: Option<String>,
    /// What has a taken name is added under a numbered one, instead of being skipped.
    pub number_taken: Option<bool>,
}

impl ImportSource {
    pub fn search(self, call: &Call) -> Result<(Finds, Bundle)> {
        let Self { source, files, kind, layer, skill_source, scene, number_taken } = self;
        let if_taken = if number_taken == Some(true) { IfTaken::Number } else { IfTaken::Skip };
        let (mut finds, mut bundle) = (Finds::only(kind), Bundle::given(if_taken));
        finds.skill_folder =
            skill_source.map(|key| call.read(|view| Folder::of(view, Some(&key), layer.as_ref()))).transpose()?;
        let is_given = source.path.is_some() || source.text.is_some() || source.file.is_some();
        let mut sources: Vec<_> =
            files.iter().flatten().map(|file| Source { file: Some(file.clone()), ..Source::default() }).collect();
        sources.extend((is_given || (files.is_none() && kind != Some(FindKind::Persona))).then_some(source));
        if kind == Some(FindKind::Memory) {
            return Ok((finds, Bundle { if_taken, ..memories::find(call, &sources, scene, layer)? }));
        }
        let mut titles = Vec::new();
        for source in &sources {
            let searched = source.open(call).and_then(|opened| {
                titles.push(match (&opened, &source.file) {
                    (_, Some(upload)) => upload.name.clone(),
                    (Opened::Path(path), _) => {
                        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
                    }
                    (Opened::Text(_), _) => text!("pasted text", "粘贴的文本").to_string(),
                    (Opened::Files(contents, _), _) => contents.name.clone(),
                });
                finds.search(opened)
            });
            // Among several, a failure costs only itself.
            if files.is_some() { bundle.attempt(searched).unwrap_or_default() } else { searched? }
        }
        if sources.is_empty() && files.is_none() {
            titles.push(text!("other agents' folders", "其他智能体的文件夹").to_string());
            finds.under(personas::usual_folders(call, &layer.unwrap_or_default())?);
        }
        bundle.title = base::text::some_of(&titles, 3);
        finds.problems.append(&mut bundle.problems);
        Ok((finds, bundle))
    }

    /// As [`ImportSource::search`], and says so if there is nothing.
    fn require(self, call: &Call) -> Result<(Finds, Bundle)> {
        let (mut finds, bundle) = self.search(call)?;
        let title = &bundle.title;
        if finds.is_empty() && finds.problems.is_empty() && bundle.is_empty() {
            finds.problems.push(text!(
                "Found no MCP server, skill, persona or transcript in {title}.",
                "在 {title} 中没有找到 MCP 服务器、技能、角色或对话记录。"
            ));
        }
        Ok((finds, bundle))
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
    let (Finds { servers, skills, personas, transcripts, mut problems, .. }, _) = source.require(call)?;
    let share = (PREVIEW_BYTES / transcripts.len().max(1)).clamp(MIN_PREVIEW_BYTES, MAX_PREVIEW_BYTES);
    let previews = transcripts.iter().map(|transcript| transcript.preview(share));
    Ok(ImportPreview {
        mcp: servers.iter().map(|draft| draft.preview()).collect(),
        skills: skills
            .into_iter()
            .map(|it| NamedFind {
                name: it.header.declared,
                host_name: it.header.name,
                description: it.header.description,
                tools: None,
            })
            .collect(),
        personas: personas
            .into_iter()
            .map(|(_, it)| NamedFind {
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
pub struct ImportPlan {
    #[serde(flatten)]
    pub report: Report,
    /// How many transcripts would become conversations.
    pub transcripts: usize,
    /// The one that was read, for a git URL.
    pub commit: Option<String>,
}

pub fn plan(call: &Call, source: ImportSource) -> Result<ImportPlan> {
    let (mut finds, mut bundle) = source.require(call)?;
    finds.take_items(&mut bundle);
    let report = super::preview(call, &[bundle])?;
    Ok(ImportPlan { report, transcripts: finds.transcripts.len(), commit: finds.commit })
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportApply {
    #[serde(flatten)]
    pub source: ImportSource,
    #[serde(flatten)]
    pub choices: Choices,
    /// Switches the imported servers on.
    pub turn_on: Option<bool>,
    /// The folder in which transcripts become conversations. By default, the one that each names.
    pub workspace: Option<String>,
    pub skip_transcripts: Option<bool>,
}

#[derive(Serialize, TS)]
pub struct ImportReceipt {
    #[serde(flatten)]
    pub applied: Applied,
    /// The conversations that the transcripts became. Undo does not remove them.
    sessions: Vec<String>,
}

pub fn apply(call: &Call, args: ImportApply) -> Result<ImportReceipt> {
    let (mut finds, mut bundle) = args.source.require(call)?;
    finds.take_items(&mut bundle);
    if args.turn_on == Some(true) {
        bundle.turn_on(MCP);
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
