//! `skill.import`: the skills in a folder, a file or a repository.

use base::archive::{self, Contents, Remote, Upload};

use super::{Bundle, Choices, FindKind, Finds, IfTaken, Row, Source};
use crate::kinds::skill::{Folder, finding};
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillImport {
    /// A folder, a `.md` or a ZIP on the machine that DSH runs on, or a git URL.
    path: Option<String>,
    /// A git URL.
    url: Option<String>,
    /// A `.md` or a ZIP.
    upload: Option<Upload>,
    /// Only the skills of these names.
    names: Option<BTreeSet<String>>,
    /// From the preview of a git URL, so that a later commit is not imported in its place.
    commit: Option<String>,
    /// Tells what would be imported, and writes nothing.
    preview: Option<bool>,
    /// `project-dsh` keeps them in the project of `layer`, instead of the library.
    source: Option<String>,
    layer: Option<LayerRef>,
}

#[derive(Serialize, TS)]
struct SkillFind {
    name: String,
    description: String,
    /// Why it is not imported.
    skipped: Option<Text>,
}

#[derive(Serialize, TS)]
pub struct SkillsImported {
    /// Absent from a preview.
    summary: Option<Text>,
    /// The one that was read, for a git URL.
    commit: Option<String>,
    items: Vec<SkillFind>,
    problems: Vec<Text>,
    notes: Vec<Text>,
}

fn read_local(path: &Path) -> Result<Contents> {
    let contents = archive::read_path(path)?;
    let ([main], Some(folder)) = (&contents.files[..], path.parent().filter(|_| path.is_file())) else {
        return Ok(contents);
    };
    match finding::own_folder(path, &main.bytes) {
        _ if !path.file_name().is_some_and(|name| finding::is_main_file(&name.to_string_lossy())) => Ok(contents),
        Some(folder) => archive::read_path(folder),
        None => {
            Ok(Contents { name: folder.file_name().unwrap_or_default().to_string_lossy().into_owned(), ..contents })
        }
    }
}

pub fn import(
    call: &Call,
    SkillImport { path, url, upload, names, commit, preview, source, layer }: SkillImport,
) -> Result<SkillsImported> {
    if usize::from(path.is_some()) + usize::from(url.is_some()) + usize::from(upload.is_some()) != 1 {
        fail!(ArgsInvalid, "Give one of path, url and upload.", "请提供 path、url、upload 中的一个。");
    }
    url.as_deref().map(Remote::parse).transpose()?;
    let (contents, remote) = Source { path: path.or(url), file: upload, commit, text: None }.files(call, read_local)?;
    let (mut finds, mut bundle) = (Finds::only(Some(FindKind::Skill)), Bundle::given(IfTaken::Skip));
    finds.in_archive(contents, remote.as_ref(), false);
    finds.skills.retain(|it| {
        names.as_ref().is_none_or(|names| names.contains(&it.header.name) || names.contains(&it.header.declared))
    });
    finds.skill_folder = Some(call.read(|view| Folder::of(view, source.as_deref(), layer.as_ref()))?);
    finds.take_items(&mut bundle);
    if bundle.items.is_empty() && bundle.problems.is_empty() {
        fail!(
            SkillNoneFound,
            "No skill was found. A skill is a folder with a SKILL.md, or one .md file.",
            "没有找到技能。技能是含有 SKILL.md 的文件夹，或单个 .md 文件。"
        );
    }
    let is_preview = preview == Some(true);
    let work = |tx: &mut Tx| {
        let report = super::apply(tx, &[bundle], &Choices::default())?.report;
        let [imported, skipped] = <[_; 2]>::from(report.names()).map(|names| names.len());
        let summary =
            text!("Skills imported: {imported}, skipped: {skipped}", "已导入 {imported} 个技能，跳过 {skipped} 个");
        let summary = tx.receipt(summary).summary;
        let item = |row: Row| SkillFind {
            name: row.saved_as,
            description: row.detail,
            skipped: (!row.outcome.writes()).then(|| text!("There is already a skill of this name.", "已有同名技能。")),
        };
        let items = report.items.into_iter().map(item).collect();
        Ok(SkillsImported {
            summary: (!is_preview).then_some(summary),
            commit: finds.commit,
            items,
            problems: report.problems,
            notes: report.notes,
        })
    };
    call.progress(0, 0, text!("Saving the skills", "正在保存技能"))?;
    if is_preview { call.rehearse(work) } else { call.commit(work) }
}
