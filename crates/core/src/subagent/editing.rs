//! Listing, saving and deleting personas.

use std::collections::BTreeMap;

use serde::Deserializer;
use serde_json::json;

use super::header::Header;
use super::limits::ToolLimit;
use super::persona::DEPTH_KEYS;
use super::{Persona, files};
use crate::history::bin;
use crate::prelude::*;
use crate::store::disk;
use crate::text::{digest, name};

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub(super) struct PersonaList {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct PersonaRow {
    name: String,
    description: String,
    model: String,
    tools: Option<Vec<String>>,
    tools_deny: Vec<String>,
    problem: Option<Text>,
    #[serde(flatten)]
    decision: Decision,
}

pub(super) fn list(view: &View, args: PersonaList) -> Result<Page<PersonaRow>> {
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let rows = files::load(view, |_| true)?.into_iter().map(|(name, persona)| PersonaRow {
        decision: resolver.decide(Kind::Persona, &name, State::Off),
        description: persona.summary().to_owned(),
        model: persona.model.clone(),
        tools: persona.tools.clone(),
        tools_deny: persona.tools_deny.clone(),
        problem: persona.problem.clone(),
        name,
    });
    args.paging.cut(rows.collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub(super) struct PersonaName {
    name: String,
}

#[derive(Serialize, TS)]
pub(super) struct PersonaFile {
    name: String,
    path: String,
    /// Give it back when saving, and an edit made meanwhile is not overwritten.
    revision: String,
    #[serde(flatten)]
    persona: Persona,
}

pub(super) fn get(view: &View, PersonaName { name }: PersonaName) -> Result<PersonaFile> {
    let path = files::require(view, &name)?;
    let text = disk::read_text(&path)?.unwrap_or_default();
    Ok(PersonaFile { name, path: path.display().to_string(), revision: digest(&text), persona: Persona::parse(&text) })
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PersonaSave {
    name: String,
    /// Its present name, to rename it.
    from: Option<String>,
    /// Refuses to change one that exists.
    is_new: Option<bool>,
    revision: Option<String>,
    description: Option<String>,
    body: Option<String>,
    output: Option<String>,
    provider: Option<String>,
    model: Option<String>,
    reasoning_effort: Option<String>,
    catalog_depth: Option<u32>,
    /// An allow list. `[]` means no tools, and `null` lifts the limit.
    #[serde(default, deserialize_with = "given")]
    tools: Option<Option<Vec<String>>>,
    tools_deny: Option<Vec<String>>,
    tools_by_preset: Option<BTreeMap<String, ToolLimit>>,
}

/// Tells `null` from a field that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(input: D) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

pub(super) fn save(tx: &mut Tx, args: PersonaSave) -> Result<Receipt> {
    let name = args.name.clone();
    let renamed = args.from.as_deref().filter(|from| *from != name);
    let source = match renamed {
        Some(from) => Some(files::require(tx, from)?),
        None => files::find(tx, &name)?,
    };
    let others: Vec<_> = files::names(tx)?.into_iter().filter(|other| Some(other.as_str()) != renamed).collect();
    name::check_among(&name, &others)?;
    if others.contains(&name) && (renamed.is_some() || args.is_new == Some(true)) {
        return Err(files::taken(&name));
    }
    let old = source.as_ref().map(|path| tx.read_text(path)).transpose()?.flatten().unwrap_or_default();
    crate::prompt::check_revision(args.revision.as_deref(), &old, &name)?;
    let edited = edit(&old, &args)?;
    let Some(mut path) = source else {
        files::install(tx, &name, &edited.unwrap_or_default())?;
        return Ok(tx.receipt(text!("Created persona \"{name}\". It starts off", "已创建角色“{name}”，默认关闭")));
    };
    if let Some(from) = renamed {
        let target = files::path(&tx.room.home, &name);
        tx.move_file(&path, &target)?;
        crate::scope::rename(tx, Kind::Persona, from, &name)?;
        path = target;
    }
    if let Some(markdown) = edited {
        files::write(tx, &path, &markdown)?;
    }
    Ok(tx.receipt(match renamed {
        Some(from) => text!("Renamed persona \"{from}\" to \"{name}\"", "已将角色“{from}”重命名为“{name}”"),
        None => text!("Saved persona \"{name}\"", "已保存角色“{name}”"),
    }))
}

/// The file with the fields that differ rewritten, or `None` if none does.
fn edit(old: &str, args: &PersonaSave) -> Result<Option<String>> {
    if args.catalog_depth.is_some_and(|depth| !(1..=99).contains(&depth)) {
        fail!("args.invalid", "catalogDepth must be from 1 to 99.", "catalogDepth 必须在 1 到 99 之间。");
    }
    let (was, mut header) = (Persona::parse(old), Header::parse(old));
    let before = header.to_markdown();
    for (key, new, old) in [
        ("description", &args.description, &was.description),
        ("output", &args.output, &was.output),
        ("provider", &args.provider, &was.provider),
        ("model", &args.model, &was.model),
        ("reasoningEffort", &args.reasoning_effort, &was.reasoning_effort),
    ] {
        if let Some(new) = new.as_deref().map(str::trim).filter(|new| new != old) {
            header.set(&[key], (!new.is_empty()).then(|| new.into()));
        }
    }
    // What could not be read is written again even if it looks unchanged, which repairs it.
    let differs = |is_same: bool| !is_same || was.problem.is_some();
    if let Some(depth) = args.catalog_depth.filter(|depth| differs(*depth == was.catalog_depth)) {
        header.set(DEPTH_KEYS, (depth > 1).then(|| depth.into()));
    }
    let limit = ToolLimit {
        allow: args.tools.clone().unwrap_or(was.tools.clone()),
        deny: args.tools_deny.clone().unwrap_or(was.tools_deny.clone()),
    };
    if limit != was.limit_in(None) {
        super::following::set_limit(&mut header, &limit);
    }
    if let Some(limits) = args.tools_by_preset.as_ref().filter(|limits| differs(**limits == was.tools_by_preset)) {
        header.set(&["toolsByPreset"], (!limits.is_empty()).then(|| json!(limits)));
    }
    header.body = args.body.clone().unwrap_or(was.body);
    if header.is_unclosed && Header::parse(&header.body).is_unclosed {
        fail!(
            "persona.unreadable",
            "The instructions start with a header that has no closing --- line. Remove it, and fill in the fields.",
            "指令以一个缺少结尾 --- 行的文件头开始。请删除它，并改为填写各字段。"
        );
    }
    Ok(Some(header.to_markdown()).filter(|after| *after != before))
}

pub(super) fn remove(tx: &mut Tx, PersonaName { name }: PersonaName) -> Result<Receipt> {
    let path = files::require(tx, &name)?;
    bin::discard(tx, "persona", &name, &[], &[path])?;
    Ok(tx.receipt(text!("Moved persona \"{name}\" to the recycle bin", "已将角色“{name}”移入回收站")))
}
