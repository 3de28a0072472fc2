//! Persona files: `subagents/<name>.md`.

use std::path::PathBuf;
use std::sync::Arc;

use crate::context::Audience;
use crate::prelude::*;
use crate::store::{FileCache, disk};
use crate::text::frontmatter::{self, Document};
use crate::text::name;

pub(super) struct Persona {
    pub description: String,
    /// An allow list. `None` means no limit.
    pub tools: Option<Vec<String>>,
    pub body: String,
}

impl Persona {
    fn parse(text: &str) -> Self {
        let document = Document::parse(text, &["description", "tools"]);
        let tools = document.fields.get("tools").map(|tools| {
            let typed = || document.text("tools").unwrap_or_default().split(',').map(|t| t.trim().to_owned()).collect();
            serde_json::from_value(tools.clone()).unwrap_or_else(|_| typed())
        });
        Self { description: document.description(), tools, body: document.body }
    }
}

fn dir(view: &View) -> PathBuf {
    view.room.home.data.join("subagents")
}

pub(super) fn all(view: &View) -> Result<Vec<(String, Arc<Persona>)>> {
    let cache = view.room.shared::<FileCache<Persona>>();
    let mut personas = Vec::new();
    for (name, path) in disk::markdown_files(&dir(view))? {
        personas.extend(cache.get(&path, Persona::parse)?.map(|persona| (name, persona)));
    }
    Ok(personas)
}

pub(super) fn usable(audience: &Audience) -> Result<Vec<(String, Arc<Persona>)>> {
    let mut personas = all(audience.view)?;
    personas.retain(|(name, _)| audience.resolver.decide(Kind::Persona, name, State::Off).state == State::On);
    Ok(personas)
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub(super) struct PersonaList {
    layer: Option<LayerRef>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, TS)]
pub(super) struct PersonaRow {
    name: String,
    description: String,
    #[serde(flatten)]
    decision: Decision,
}

pub(super) fn list(view: &View, args: PersonaList) -> Result<Page<PersonaRow>> {
    let resolver = Resolver::load(view, &args.layer.unwrap_or_default())?;
    let rows = all(view)?.into_iter().map(|(name, persona)| PersonaRow {
        decision: resolver.decide(Kind::Persona, &name, State::Off),
        description: persona.description.clone(),
        name,
    });
    args.paging.cut(rows.collect())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PersonaSave {
    name: String,
    description: Option<String>,
    body: Option<String>,
    tools: Option<Vec<String>>,
}

pub(super) fn save(tx: &mut Tx, PersonaSave { name, description, body, tools }: PersonaSave) -> Result<Receipt> {
    name::check_among(&name, all(tx)?.iter().map(|(name, _)| name))?;
    let path = dir(tx).join(format!("{name}.md"));
    let old = tx.read_text(&path)?;
    if old.is_none() {
        crate::scope::forget(tx, Kind::Persona, &name)?;
    }
    let mut fields = vec![("description", description.map(Into::into)), ("tools", tools.map(Into::into))];
    fields.retain(|(_, value)| value.is_some());
    tx.write_file(&path, frontmatter::edit(&old.unwrap_or_default(), &fields, body.as_deref()))?;
    Ok(tx.receipt(text!("Saved persona \"{name}\"", "已保存角色“{name}”")))
}
