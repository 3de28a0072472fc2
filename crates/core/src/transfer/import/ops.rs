//! Importing from a file, a folder, a git URL or pasted text.

use base::archive::Upload;

use super::source::Opened;
use super::{
    Applied, Bundle, Choices, FindKind, Finds, IfTaken, Report, Source, findings, memories, personas, placing, servers,
    skills,
};
use crate::kinds::bundle::BUNDLE;
use crate::kinds::mcp::{MCP, ServerPreview};
use crate::kinds::persona::PERSONA;
use crate::kinds::skill::{Folder, SKILL};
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

#[derive(Clone, Default, Serialize, Deserialize, TS)]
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
    /// An item of `catalog.search`, in place of any other source.
    pub catalog_id: Option<String>,
}

impl ImportSource {
    pub fn search(self, call: &Call) -> Result<(Finds, Bundle)> {
        let Self { source, files, kind, layer, skill_source, scene, number_taken, catalog_id } = self;
        let is_given = source.path.is_some() || source.text.is_some() || source.file.is_some();
        if let Some(id) = catalog_id {
            if is_given || files.is_some() {
                fail!(ArgsInvalid, "Give catalogId or another source, not both.", "catalogId 不能与其他来源同时提供。");
            }
            let entry = crate::transfer::catalog::entry(call, &id, false)?;
            return super::from_catalog::read(call, entry, source.commit.as_deref());
        }
        let if_taken = if number_taken == Some(true) { IfTaken::Number } else { IfTaken::Skip };
        let (mut finds, mut bundle) = (Finds::only(kind), Bundle::given(if_taken));
        finds.skill_folder =
            skill_source.map(|key| call.read(|view| Folder::of(view, Some(&key), layer.as_ref()))).transpose()?;
        let mut sources: Vec<_> = files.iter().flatten().cloned().map(Source::of_upload).collect();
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
                "Found no MCP server, skill, subagent or transcript in {title}.",
                "在 {title} 中没有找到 MCP 服务器、技能、子代理或对话记录。"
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
    /// Plugins. Their members are in the other lists too.
    bundles: Vec<NamedFind>,
    problems: Vec<ImportProblem>,
    notes: Vec<Text>,
    findings: Vec<findings::Finding>,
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
    let (mut finds, _) = source.require(call)?;
    let mut notes = finds.take_notes();
    let Finds { mut servers, skills, personas, transcripts, plugins, mut problems, .. } = finds;
    servers.extend(personas.iter().flat_map(|(_, persona)| persona.servers.clone()));
    let (headers, skills): (Vec<_>, Vec<_>) = skills.into_iter().map(|it| (it.header, it.read)).unzip();
    let copies = personas.iter().map(|(_, persona)| persona.clone().into_find());
    let loose = skills
        .into_iter()
        .filter_map(|read| read().map_err(|failure| problems.push(failure.message)).ok()?)
        .chain(copies);
    let packed = || plugins.iter().flat_map(|plugin| &plugin.items);
    let members = |kind| packed().filter(move |item| item.kind == kind);
    let whole = packed().filter(|item| [BUNDLE, MCP].contains(&item.kind));
    let mut found: Vec<_> = servers.iter().flat_map(findings::of_server).chain(whole.flat_map(findings::of)).collect();
    loose.for_each(|find| found.extend(findings::of(&find)));
    let named = |find: &kernel::items::Find| NamedFind {
        name: find.name.clone(),
        host_name: find.name.clone(),
        description: find.handler().summary(&find.name, &find.content, false).detail,
        tools: None,
    };
    notes.extend(plugins.iter().flat_map(|plugin| plugin.notes.clone()));
    notes.extend(servers.iter().flat_map(|draft| draft.notes().into_iter().map(|note| note.about(&draft.host_name()))));
    notes.extend(personas.iter().flat_map(|(_, it)| it.unmapped.iter().map(|note| note.clone().about(&it.file_name))));
    problems.extend(plugins.iter().flat_map(|plugin| plugin.problems.clone()));
    let share = (PREVIEW_BYTES / transcripts.len().max(1)).clamp(MIN_PREVIEW_BYTES, MAX_PREVIEW_BYTES);
    let previews = transcripts.iter().map(|transcript| transcript.preview(share));
    let drafts = servers.iter().chain(members(MCP).map(|find| find.content.record()));
    Ok(ImportPreview {
        bundles: members(BUNDLE).map(named).collect(),
        notes,
        mcp: drafts.map(|draft| draft.preview()).collect(),
        findings: found,
        skills: headers
            .into_iter()
            .map(|it| NamedFind { name: it.declared, host_name: it.name, description: it.description, tools: None })
            .chain(members(SKILL).map(named))
            .collect(),
        personas: personas
            .into_iter()
            .map(|(_, it)| NamedFind {
                name: it.name,
                host_name: it.file_name,
                description: it.description,
                tools: it.tools,
            })
            .chain(members(PERSONA).map(named))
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
    let (mut finds, bundle) = source.require(call)?;
    let report = super::preview(call, &finds.take_bundles(bundle))?;
    Ok(ImportPlan { report, transcripts: finds.transcripts.len(), commit: finds.commit })
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ImportApply {
    #[serde(flatten)]
    pub source: ImportSource,
    #[serde(flatten)]
    pub choices: Choices,
    /// Switches the imported servers on, and all that is in an imported plugin.
    pub turn_on: Option<bool>,
    /// All that is added starts off, apart from in these layers. They enter a starter scene.
    pub only_in: Option<Vec<LayerRef>>,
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
    let (mut finds, bundle) = args.source.require(call)?;
    let mut bundles = finds.take_bundles(bundle);
    // A starter's servers are on in its scene.
    let has_scene = bundles[0].items.iter().any(|item| item.kind == SCENE);
    bundles.iter_mut().filter(|_| args.turn_on == Some(true) && !has_scene).for_each(|bundle| bundle.turn_on(MCP));
    bundles.iter_mut().filter(|_| args.only_in.is_some()).for_each(placing::start_off);
    let workspace = args.workspace.map(|path| call.outside()?.absolute(&path)).transpose()?;
    let has_items = bundles.iter().any(|bundle| !bundle.items.is_empty());
    let mut applied = call.commit(|tx| {
        let applied = super::apply(tx, &bundles, &args.choices)?;
        args.only_in.iter().flatten().try_for_each(|layer| placing::turn_on(tx, layer, &applied.report))?;
        Ok(applied)
    })?;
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
