//! The servers, skills and memories that a persona names as its own. They hold only once the user has confirmed them.

use base::text::decode;
use base::text::frontmatter::{self, Document};
use kernel::layers::conversation::Conversation;
use kernel::layers::{Equipment, Respell, respell_name};

use super::file::parse_header;
use super::{Persona, Personas};
use crate::kinds::mcp::{Draft, MCP};
use crate::kinds::memory::{self, MEMORY};
use crate::kinds::skill::SKILL;
use crate::prelude::*;

pub const KEYS: [(&str, KindId); 3] = [("mcpServers", MCP), ("skills", SKILL), ("memories", MEMORY)];

/// Claude Code may define a server in place of naming it. Only its name counts here.
pub fn named_in(header: &Document) -> Equipment {
    fn names(value: &Value) -> Vec<String> {
        match value {
            Value::Object(defined) => defined.keys().cloned().collect(),
            Value::Array(items) => items.iter().flat_map(names).collect(),
            other => frontmatter::names_in(other),
        }
    }
    let lists = KEYS
        .map(|(key, kind)| (kind, Vec::from_iter(header.raw(&[key]).flat_map(|raw| names(&frontmatter::value(raw))))));
    lists.iter().flat_map(|(kind, names)| names.iter().map(|name| (*kind, name.as_str()))).collect()
}

/// Reads the servers that a list defines in place of naming them, and tells whether it has any.
pub fn take_definitions(listed: &Value, servers: &mut Vec<Draft>, problems: &mut Vec<Text>) -> bool {
    for (name, entry) in listed.as_object().into_iter().flatten() {
        servers.extend(Draft::from_json(name, entry).map_err(|failure| problems.push(failure.message)).ok());
    }
    let inner = listed.as_array().into_iter().flatten().filter(|item| take_definitions(item, servers, problems));
    inner.count() > 0 || listed.is_object()
}

pub fn set(header: &mut Document, wanted: &Equipment) {
    let was = named_in(header);
    for (key, kind) in KEYS.into_iter().filter(|(_, kind)| was.0.get(kind) != wanted.0.get(kind)) {
        header.set(&[key], wanted.0.get(&kind).map(|names| json!(names)));
    }
}

pub fn confirmed(view: &View, name: &str) -> Result<Equipment> {
    Ok(view.get(name)?.unwrap_or_default())
}

pub fn record(tx: &mut Tx, name: &str, equipment: &Equipment) -> Result<()> {
    if equipment.0.is_empty() { tx.delete::<Equipment>(name) } else { tx.put(name, equipment) }
}

#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct PersonaConfirm {
    pub name: String,
    /// What the user saw, as the file may have changed since.
    pub equipment: Equipment,
}

pub fn confirm(tx: &mut Tx, PersonaConfirm { name, equipment }: PersonaConfirm) -> Result<Receipt> {
    let text = tx.read_text(&Personas.shelf().require(tx, &name)?.main)?.unwrap_or_default();
    record(tx, &name, &equipment.within(&Persona::parse(&text).equipment))?;
    Ok(tx.receipt(text!("Confirmed the equipment of \"{name}\"", "已确认“{name}”的装备")))
}

fn respelled(equipment: &Equipment, respell: Respell) -> Equipment {
    let items: Vec<_> =
        equipment.items().map(|(kind, id)| (kind, respell(kind, id).unwrap_or_else(|| id.to_owned()))).collect();
    items.iter().map(|(kind, id)| (*kind, id.as_str())).collect()
}

/// A persona's file with other names for its equipment, if any differs.
pub fn in_file(bytes: &[u8], respell: Respell) -> Option<String> {
    let mut header = parse_header(&decode(bytes));
    let was = named_in(&header);
    Some(respelled(&was, respell)).filter(|now| *now != was).map(|now| (set(&mut header, &now), header.to_markdown()).1)
}

pub fn follow(tx: &mut Tx, rename: &kernel::names::Rename) -> Result<()> {
    let respell: Respell = &|kind, id| rename.respell(kind, id);
    if rename.kind == super::PERSONA {
        // A persona that was deleted by hand leaves its record behind.
        tx.delete::<Equipment>(&rename.to)?;
    }
    for (name, equipment) in tx.all::<Equipment>()? {
        tx.delete::<Equipment>(&name)?;
        record(tx, &respell(super::PERSONA, &name).unwrap_or(name), &respelled(&equipment, respell))?;
    }
    rename.amend(tx, |child: &mut Conversation, respell| {
        let Some(role) = &mut child.role else { return };
        respell_name(&mut role.persona, super::PERSONA, respell);
        role.equipment = respelled(&role.equipment, respell);
    })?;
    let is_affected =
        |(_, persona): &(String, Arc<Persona>)| persona.equipment.items().any(|(kind, id)| respell(kind, id).is_some());
    for (name, _) in super::kind::load(tx, |_| true)?.into_iter().filter(is_affected) {
        let path = Personas.shelf().require(tx, &name)?.main;
        if let Some(text) = tx.read_file(&path)?.and_then(|bytes| in_file(&bytes, respell)) {
            tx.write_file(&path, text)?;
        }
    }
    Ok(())
}

/// What a persona has for one run.
pub struct Outfit {
    pub equipment: Equipment,
    /// How things stand for it.
    pub resolver: Resolver,
    /// The texts of its memories.
    pub memories: String,
    pub warnings: Vec<String>,
}

pub fn outfit(audience: &Audience, name: &str, persona: &Persona) -> Result<Outfit> {
    let (view, mut resolver) = (audience.view, (*audience.resolver).clone());
    let equipment = persona.equipment.within(&confirmed(view, name)?);
    if !Layer::load(view, &resolver.layer)?.locked {
        resolver.equip(view, &equipment)?;
    }
    let (mut memories, mut warnings) = (String::new(), Vec::new());
    for (&kind, ids) in &persona.equipment.0 {
        let items = kind.handler().items(view, &resolver)?;
        for id in ids {
            let is_given = |item: &Item| item.decision.state == State::Always || resolver.is_in_effect(kind, id);
            let why = match items.iter().find(|item| item.id == *id) {
                None => "there is none of that name here",
                Some(item) if item.decision.state != State::Off && is_given(item) => {
                    if kind == MEMORY {
                        memories += &format!("\n\n{}", memory::text_of(view, id)?);
                    }
                    continue;
                }
                Some(_) if !equipment.has(kind, id) => "the user has not confirmed it",
                Some(_) => "it is blocked, kept off by a lock, or another project's",
            };
            warnings.push(format!("It ran without its {} {id}: {why}.", kind.noun[0]));
        }
    }
    Ok(Outfit { equipment, resolver, memories, warnings })
}
