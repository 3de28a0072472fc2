//! Skills as a ZIP file, to give to somebody else.

use base::archive::{self, Download};
use kernel::items::Find;

use super::Skills;
use super::freshness::Look;
use super::shelf::Shelf;
use crate::prelude::*;

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillExport {
    /// Left out, every skill of `source`.
    names: Option<Vec<String>>,
    /// Left out, the copies that are in use.
    source: Option<String>,
    layer: Option<LayerRef>,
}

#[derive(Serialize, TS)]
pub struct SkillArchive {
    #[serde(flatten)]
    file: Download,
    /// What could not be included.
    problems: Vec<Text>,
}

pub fn run(view: &View, SkillExport { names, source, layer }: SkillExport) -> Result<SkillArchive> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let shelf = Shelf::load(view, &resolver, Look::Thorough)?;
    let mut chosen: Vec<_> = match &names {
        Some(names) => names.iter().map(|name| shelf.pick(name, source.as_deref(), None)).collect::<Result<_>>()?,
        None => shelf.editions().into_iter().filter(|edition| Some(&edition.source.key) == source.as_ref()).collect(),
    };
    chosen.sort_by_key(|edition| &edition.skill.header.name);
    chosen.dedup_by_key(|edition| &edition.skill.header.name);
    let (mut files, mut problems, mut size) = (Vec::new(), Vec::new(), 0);
    for edition in &chosen {
        let Find { name, mut content, left_out, .. } = super::detail::read(edition.skill)?;
        problems.extend(Skills.strip_secrets(&name, &mut content));
        let own = Skills.lay_out(&name, &content);
        size += own.iter().map(|file| file.bytes.len() as u64).sum::<u64>();
        archive::check_unpacked(files.len() + own.len(), size)?;
        files.extend(own);
        problems.extend(left_out);
    }
    let stem = match &chosen[..] {
        [] => fail!(
            ArgsInvalid,
            "There is no skill to export. Give names, or a source.",
            "没有可导出的技能。请指定名称或来源。"
        ),
        [only] => &only.skill.header.name,
        _ => "skills",
    };
    Ok(SkillArchive { file: Download::new(format!("{stem}.zip"), &archive::zip(&files)?), problems })
}
