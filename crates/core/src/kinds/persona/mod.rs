//! Personas: roles that the user wrote, which the model can delegate to.

mod choices;
pub mod editing;
pub mod equipment;
mod file;
mod following;
mod foreign;
mod kind;
mod limits;
mod restrictions;
pub mod run;
pub mod running;
#[cfg(test)]
mod tests;

use crate::kinds::own_tools::is_offered;
use crate::prelude::*;

pub use file::Persona;
pub use foreign::{Foreign, from_opencode, looks_like_persona, parse_foreign};
pub use kind::{PERSONA, Personas};
pub use run::TASKS;

pub const RUN_TOOL: &str = "subagent_manager_run";
/// Ends a chain of personas that run each other.
const MAX_DEPTH: usize = 8;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("persona.list", "Lists the personas with their states in a layer.", editing::list),
        Op::read("persona.get", "Returns every field of a persona.", editing::get),
        Op::write("persona.save", "Creates, updates or renames a persona. A new one starts off.", editing::save)
            .confirms(),
        Op::write("persona.remove", "Moves a persona to the recycle bin.", editing::remove).confirms(),
        Op::read("persona.export", "Returns one persona's file, or a ZIP of several.", editing::export),
        Op::write(
            "persona.confirm",
            "Confirms the servers, skills and memories that a persona's file names.",
            equipment::confirm,
        )
        .confirms(),
        Op::task("persona.runs", "Lists the personas that are at work for a conversation.", running::list).needs_host(),
        Op::task("persona.stop", "Stops one of them.", running::stop).needs_host().guarded(),
        Op::task("persona.choices", "Lists the host's models, agent presets and tools.", choices::choices).needs_host(),
        Op::read(
            "persona.unknownTools",
            "Tells which names in an allow or deny list match no tool.",
            choices::unknown_tools,
        ),
        Op::task("persona.run", "Has a persona do a task for the calling conversation.", run::run)
            .needs_host()
            .guarded()
            .confirms(),
    ]
}

fn state(audience: &Audience, name: &str) -> State {
    audience.resolver.decide(PERSONA, name, PERSONA.default).state
}

/// The personas that an agent can run.
pub fn usable(audience: &Audience) -> Result<Vec<(String, Arc<Persona>)>> {
    let mut personas = kind::load(audience.view, |name| state(audience, name) != State::Off)?;
    personas.retain(|(_, persona)| {
        persona.problem.is_none() && audience.depth() < MAX_DEPTH.min(persona.catalog_depth as usize)
    });
    Ok(personas)
}

fn catalog_line(name: &str, persona: &Persona) -> String {
    format!("- {name}: {}", one_line(persona.summary(), 500))
}

/// The catalog. It is left out where the model lacks the tool that it names.
pub fn context(audience: &Audience) -> Result<Option<Told>> {
    if !is_offered(audience, RUN_TOOL) {
        return Ok(None);
    }
    let had = usable(audience)?.into_iter().filter(|(name, _)| audience.has(PERSONA, name, state(audience, name)));
    let lines = had.map(|(name, persona)| (name.clone(), catalog_line(&name, &persona)));
    Ok(Told::list(&format!("Personas that {RUN_TOOL} can run:"), lines.collect()))
}

pub fn context_files(audience: &Audience) -> Vec<PathBuf> {
    Vec::from_iter(is_offered(audience, RUN_TOOL).then(|| Personas.dir(&audience.view.room.home)))
}
