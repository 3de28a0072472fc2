//! Personas: roles that the user wrote, which the model can delegate to.

mod persona;
mod run;

pub use run::Role;

use crate::context::{Audience, one_line};
use crate::prelude::*;
use crate::scope::inventory::Item;

pub const RUN_TOOL: &str = "subagent_manager_run";

pub(crate) fn ops() -> Vec<Op> {
    vec![
        Op::read("persona.list", "Lists the personas with their states in a layer.", persona::list),
        Op::write("persona.save", "Creates or updates a persona. A new one starts off.", persona::save).confirms(),
        Op::task("persona.run", "Has a persona do a task for the calling conversation.", run::run)
            .needs_host()
            .confirms(),
    ]
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    Ok(persona::all(view)?
        .into_iter()
        .map(|(name, _)| Item::plain(resolver, Kind::Persona, name, State::Off))
        .collect())
}

/// The catalog. It is left out where the model lacks the tool that it names.
pub(crate) fn context(audience: &Audience) -> Result<Option<String>> {
    if audience.depth() > 0 || !crate::model_tool::is_offered(audience, RUN_TOOL) {
        return Ok(None);
    }
    let usable = persona::usable(audience)?.into_iter();
    let lines: Vec<_> =
        usable.map(|(name, persona)| format!("- {name}: {}", one_line(&persona.description, 500))).collect();
    Ok((!lines.is_empty()).then(|| format!("Personas that {RUN_TOOL} can run:\n{}", lines.join("\n"))))
}
