//! Personas: roles that the user wrote, which the model can delegate to.

mod choices;
mod editing;
mod files;
mod following;
mod foreign;
mod header;
mod limits;
mod persona;
mod restrictions;
mod run;
#[cfg(test)]
mod tests;
mod transfer;

use std::path::PathBuf;
use std::sync::Arc;

pub use files::{install, names, path};
pub use following::ServerMoves;
pub(crate) use following::follow_server;
pub use foreign::{Foreign, looks_like_persona, parse_foreign};
pub use persona::Persona;
pub use run::Role;
pub(crate) use run::runnable;

use crate::context::{Audience, one_line};
use crate::prelude::*;
use crate::scope::inventory::Item;

pub const RUN_TOOL: &str = "subagent_manager_run";
const LIST_TOOL: &str = "subagent_manager_list";
const MAX_LISTED: usize = 50;
/// Ends a chain of personas that run each other.
const MAX_DEPTH: usize = 8;

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("persona.list", "Lists the personas with their states in a layer.", editing::list),
        Op::read("persona.get", "Returns every field of a persona.", editing::get),
        Op::write("persona.save", "Creates, updates or renames a persona. A new one starts off.", editing::save)
            .confirms(),
        Op::write("persona.remove", "Moves a persona to the recycle bin.", editing::remove).confirms(),
        Op::read("persona.find", "Reads agent files as personas, and tells what could not be mapped.", transfer::find)
            .guarded(),
        Op::write("persona.import", "Adds personas that `persona.find` returned. They start off.", transfer::import)
            .confirms(),
        Op::read("persona.export", "Returns one persona's file, or a ZIP of several.", transfer::export),
        Op::task("persona.choices", "Lists the host's models, agent presets and tools.", choices::choices).needs_host(),
        Op::task("persona.run", "Has a persona do a task for the calling conversation.", run::run)
            .needs_host()
            .guarded()
            .confirms(),
    ]
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    Ok(names(view)?.into_iter().map(|name| Item::plain(resolver, Kind::Persona, name, State::Off)).collect())
}

/// Whether a persona that both views have may use more tools in the second.
pub(crate) fn is_loosened(before: &View, was: &str, after: &Tx, name: &str) -> Result<bool> {
    let (old, new) = (files::load(before, |it| it == was)?.pop(), files::load(after, |it| it == name)?.pop());
    let follows_server = after.renames.iter().any(|rename| rename.subject() == crate::scope::Subject::Item(Kind::Mcp));
    Ok(!follows_server && old.zip(new).is_some_and(|((_, old), (_, new))| !new.is_within(&old)))
}

fn is_on(audience: &Audience, name: &str) -> bool {
    audience.resolver.decide(Kind::Persona, name, State::Off).state == State::On
}

/// The personas that an agent can run.
pub(crate) fn usable(audience: &Audience) -> Result<Vec<(String, Arc<Persona>)>> {
    let mut personas = files::load(audience.view, |name| is_on(audience, name))?;
    personas.retain(|(_, persona)| {
        persona.problem.is_none() && audience.depth() < MAX_DEPTH.min(persona.catalog_depth as usize)
    });
    Ok(personas)
}

/// Every persona, on or off, with the line that it would take in the catalog.
pub fn catalog_lines(view: &View) -> Result<Vec<(String, String)>> {
    let personas = files::load(view, |_| true)?.into_iter();
    Ok(personas.map(|(name, persona)| (name.clone(), catalog_line(&name, &persona))).collect())
}

fn catalog_line(name: &str, persona: &Persona) -> String {
    format!("- {name}: {}", one_line(persona.summary(), 500))
}

/// The catalog. It is left out where the model lacks the tool that it names.
pub(crate) fn context(audience: &Audience) -> Result<Option<String>> {
    if !crate::model_tool::is_offered(audience, RUN_TOOL) {
        return Ok(None);
    }
    let usable = usable(audience)?;
    let mut lines: Vec<_> = usable.iter().take(MAX_LISTED).map(|(name, persona)| catalog_line(name, persona)).collect();
    if usable.len() > MAX_LISTED {
        let rest = usable[MAX_LISTED..].iter().map(|(name, _)| name.as_str());
        lines.push(match crate::model_tool::is_offered(audience, LIST_TOOL) {
            true => format!("{LIST_TOOL} lists {} more.", rest.len()),
            false => format!("Also: {}", rest.collect::<Vec<_>>().join(", ")),
        });
    }
    Ok((!lines.is_empty()).then(|| format!("Personas that {RUN_TOOL} can run:\n{}", lines.join("\n"))))
}

pub(crate) fn context_files(audience: &Audience) -> Vec<PathBuf> {
    crate::model_tool::is_offered(audience, RUN_TOOL)
        .then(|| files::dir(&audience.view.room.home))
        .into_iter()
        .collect()
}
