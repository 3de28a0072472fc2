//! Skills as a ZIP file, to give to somebody else.

use super::detail::files_of;
use super::freshness::Look;
use super::shelf::Shelf;
use crate::archive::{self, Download, File};
use crate::import::library::withhold_env_files;
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct SkillExport {
    /// Left out, every skill of `source`.
    names: Option<Vec<String>>,
    /// Left out, the copies that are in use.
    source: Option<String>,
    layer: Option<LayerRef>,
}

#[derive(Serialize, TS)]
pub(super) struct SkillArchive {
    #[serde(flatten)]
    file: Download,
    /// What could not be included.
    problems: Vec<Text>,
}

pub(super) fn run(view: &View, SkillExport { names, source, layer }: SkillExport) -> Result<SkillArchive> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let shelf = Shelf::load(view, &resolver, Look::Thorough)?;
    let mut chosen = match &names {
        Some(names) => names.iter().map(|name| shelf.pick(name, source.as_deref(), None)).collect::<Result<_>>()?,
        None => shelf
            .editions()
            .into_iter()
            .filter(|edition| Some(&edition.source.key) == source.as_ref())
            .collect::<Vec<_>>(),
    };
    chosen.sort_by_key(|edition| &edition.skill.header.name);
    chosen.dedup_by_key(|edition| &edition.skill.header.name);
    let (mut files, mut problems, mut size) = (Vec::new(), Vec::new(), 0);
    for edition in &chosen {
        let (mut own, left_out) = files_of(edition.skill)?;
        problems.extend(withhold_env_files(&edition.skill.header.name, &mut own));
        size += own.iter().map(|file| file.bytes.len() as u64).sum::<u64>();
        archive::check_unpacked(files.len() + own.len(), size)?;
        files.extend(
            own.into_iter().map(|file| File { path: format!("{}/{}", edition.skill.header.name, file.path), ..file }),
        );
        problems.extend(left_out);
    }
    let stem = match &chosen[..] {
        [] => fail!(
            "args.invalid",
            "There is no skill to export. Give names, or a source.",
            "没有可导出的技能。请指定名称或来源。"
        ),
        [only] => &only.skill.header.name,
        _ => "skills",
    };
    Ok(SkillArchive { file: Download::new(format!("{stem}.zip"), &archive::zip(&files)?), problems })
}
