//! Listing, saving, deleting and exporting personas.

use base::archive::{self, Download, File};
use base::text::{decode, digest};
use kernel::items::Saving;
use kernel::layers::{Equipment, ToolLimit};
use serde::Deserializer;

use super::file::{BACKGROUND_KEYS, DEPTH_KEYS, parse_header};
use super::{PERSONA, Persona, Personas, equipment};
use crate::prelude::*;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PersonaRow {
    pub name: String,
    pub description: String,
    model: String,
    tools: Option<Vec<String>>,
    tools_deny: Vec<String>,
    problem: Option<Text>,
    equipment: Equipment,
    /// What of that the user has yet to confirm.
    unconfirmed: Vec<Text>,
    #[serde(flatten)]
    decision: Decision,
}

pub fn list(view: &View, args: Listing) -> Result<Page<PersonaRow>> {
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let rows = super::kind::load(view, |_| true)?.into_iter().map(|(name, persona)| PersonaRow {
        decision: resolver.decide(PERSONA, &name, State::Off),
        description: persona.summary().to_owned(),
        model: persona.model.clone(),
        tools: persona.tools.clone(),
        tools_deny: persona.tools_deny.clone(),
        problem: persona.problem.clone(),
        equipment: persona.equipment.clone(),
        unconfirmed: persona.equipment.beyond(&equipment::confirmed(view, &name).unwrap_or_default()),
        name,
    });
    args.paging.cut(rows.collect())
}

#[derive(Serialize, TS)]
pub struct PersonaFile {
    name: String,
    path: String,
    /// Give it back when saving, and an edit made meanwhile is not overwritten.
    revision: String,
    #[serde(flatten)]
    persona: Persona,
}

pub fn get(view: &View, Named { name }: Named) -> Result<PersonaFile> {
    let path = Personas.shelf().require(view, &name)?.main;
    let text = disk::read_text(&path)?.unwrap_or_default();
    Ok(PersonaFile { name, path: path.display().to_string(), revision: digest(&text), persona: Persona::parse(&text) })
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PersonaSave {
    pub name: String,
    /// Its present name, to rename it.
    pub from: Option<String>,
    /// Refuses to change one that exists.
    pub is_new: Option<bool>,
    pub revision: Option<String>,
    pub description: Option<String>,
    pub body: Option<String>,
    pub output: Option<String>,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub reasoning_effort: Option<String>,
    pub catalog_depth: Option<u32>,
    /// An allow list. `[]` means no tools, and `null` lifts the limit.
    #[serde(default, deserialize_with = "given")]
    pub tools: Option<Option<Vec<String>>>,
    pub tools_deny: Option<Vec<String>>,
    pub tools_by_preset: Option<BTreeMap<String, ToolLimit>>,
    /// Its own servers, skills and memories. Saving them confirms them.
    pub equipment: Option<Equipment>,
    pub continuable: Option<bool>,
}

/// Tells `null` from a field that is left out.
fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(input: D) -> Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

pub fn save(tx: &mut Tx, args: PersonaSave) -> Result<Receipt> {
    let PersonaSave { name, from, is_new, revision, .. } = &args;
    let saving =
        Saving { name, from: from.as_deref(), is_new: *is_new, revision: revision.as_deref(), needs_folder: false };
    let saved = Personas.shelf().save(tx, saving, |old| edit(&old.map(decode).unwrap_or_default(), &args))?;
    args.equipment.iter().try_for_each(|given| equipment::record(tx, name, &given.items().collect()))?;
    Ok(tx.receipt(saved.summary))
}

/// The file with the fields that differ rewritten, or `None` if none does.
fn edit(old: &str, args: &PersonaSave) -> Result<Option<String>> {
    if args.catalog_depth.is_some_and(|depth| !(1..=99).contains(&depth)) {
        fail!(ArgsInvalid, "catalogDepth must be from 1 to 99.", "catalogDepth 必须在 1 到 99 之间。");
    }
    let (was, mut header) = (Persona::parse(old), parse_header(old));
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
    if let Some(given) = &args.equipment {
        if given.0.keys().any(|kind| equipment::KEYS.iter().all(|(_, known)| known != kind)) {
            fail!(ArgsInvalid, "Equipment can be mcp, skill or memory.", "装备只能是 mcp、skill 或 memory。");
        }
        equipment::set(&mut header, &given.items().collect());
    }
    if let Some(continuable) = args.continuable.filter(|new| *new != was.continuable) {
        header.set(BACKGROUND_KEYS, continuable.then_some(true.into()));
    }
    header.body = args.body.clone().unwrap_or(was.body);
    if header.is_unclosed && parse_header(&header.body).is_unclosed {
        fail!(
            PersonaUnreadable,
            "The instructions start with a header that has no closing --- line. Remove it, and fill in the fields.",
            "指令以一个缺少结尾 --- 行的文件头开始。请删除它，并改为填写各字段。"
        );
    }
    Ok(Some(header.to_markdown()).filter(|after| *after != before))
}

pub fn remove(tx: &mut Tx, Named { name }: Named) -> Result<Receipt> {
    Personas.remove(tx, &name)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PersonaExport {
    names: Vec<String>,
}

pub fn export(view: &View, PersonaExport { names }: PersonaExport) -> Result<Download> {
    let read = |name: &String| {
        let path = Personas.shelf().require(view, name)?.main;
        Ok(File::new(format!("{name}.md"), disk::read(&path)?.unwrap_or_default()))
    };
    Ok(match names.iter().map(read).collect::<Result<Vec<_>>>()?.as_slice() {
        [one] => Download::new(&one.path, &one.bytes),
        many => Download::new("personas.zip", &archive::zip(many)?),
    })
}
