//! What the user says about a name, kept in the store because most skills' files are not ours to change.

use super::{SKILL, source};
use crate::prelude::*;

const MAX_TAGS: usize = 20;
const MAX_TAG_CHARS: usize = 40;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// These replace the file's own.
    pub tags: Option<Vec<String>>,
    /// The key of the source whose copy is used.
    pub preferred: Option<String>,
}

impl Record for Note {
    const KIND: &str = "skill-note";
}

fn update(tx: &mut Tx, name: &str, change: impl FnOnce(&mut Note)) -> Result<()> {
    let mut note = tx.get::<Note>(name)?.unwrap_or_default();
    change(&mut note);
    if note == Note::default() { tx.delete::<Note>(name) } else { tx.put(name, &note) }
}

pub fn tidy_tags<'a>(typed: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let (tags, mut seen) = (typed.into_iter().map(|tag| one_line(tag, MAX_TAG_CHARS)), HashSet::new());
    tags.filter(|tag| !tag.is_empty() && seen.insert(tag.clone())).take(MAX_TAGS).collect()
}

pub fn prefer(tx: &mut Tx, name: &str, source: &str) -> Result<()> {
    set_preferred(tx, name, Some(source))
}

fn set_preferred(tx: &mut Tx, name: &str, source: Option<&str>) -> Result<()> {
    kernel::guards::lock::guard(tx, SKILL, name)?;
    update(tx, name, |note| note.preferred = source.map(str::to_owned))
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SkillTag {
    name: String,
    tags: Vec<String>,
}

pub fn tag_op(tx: &mut Tx, SkillTag { name, tags }: SkillTag) -> Result<Receipt> {
    if tags.len() > MAX_TAGS || tags.iter().any(|tag| tag.trim().chars().count() > MAX_TAG_CHARS) {
        fail!(
            LimitExceeded,
            "A skill can have {MAX_TAGS} tags of up to {MAX_TAG_CHARS} characters.",
            "每个技能最多 {MAX_TAGS} 个标签，每个标签最多 {MAX_TAG_CHARS} 个字符。"
        );
    }
    update(tx, &super::host_name(&name), |note| note.tags = Some(tidy_tags(tags.iter().map(String::as_str))))?;
    Ok(tx.receipt(text!("Saved the tags of {name}", "已保存 {name} 的标签")))
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SkillPrefer {
    pub name: String,
    /// Left out, the order of the sources decides again.
    pub source: Option<String>,
    /// Also switches the skill on there, as a copy that is off with its source is passed over.
    pub on_in: Option<LayerRef>,
}

pub fn prefer_op(tx: &mut Tx, SkillPrefer { name, source, on_in }: SkillPrefer) -> Result<Receipt> {
    let summary = match source.as_deref().map(|key| source::find(tx, key)).transpose()?.map(|source| source.label) {
        Some(Text { en, zh }) => text!("{name}: the copy in \"{en}\" is preferred", "{name}：优先使用“{zh}”中的副本"),
        None => text!("{name}: the order of the sources decides", "{name}：按来源顺序决定"),
    };
    set_preferred(tx, &super::host_name(&name), source.as_deref())?;
    on_in.map(|layer| kernel::operations::switch_on(tx, layer, SKILL, vec![super::host_name(&name)])).transpose()?;
    Ok(tx.receipt(summary))
}
