//! What the model is told about the tools that are switched on.

use base::process::locate;

use super::CLI;
use super::registry::{self, Tool};
use crate::prelude::*;

/// `None` for a tool that the model could not run: it is not installed, or the skill that wraps it is off.
pub fn line(home: &Home, Tool { entry, wrapper, .. }: &Tool) -> Option<String> {
    if wrapper.as_ref().is_none_or(|wrapper| wrapper.run.is_none()) {
        locate(home, &entry.command)?;
    }
    let note = match wrapper {
        Some(wrapper) if wrapper.is_skill_off => return None,
        Some(wrapper) => format!("load the skill `{}` first", wrapper.skill),
        None => one_line(&entry.note, 300),
    };
    Some(format!("- `{}`{}{note}", entry.command, if note.is_empty() { "" } else { ": " }))
}

/// The line of each tool that can be announced, whether or not it is on.
pub fn lines(view: &View, resolver: &Resolver) -> Result<Vec<(String, String)>> {
    let tools = registry::all(view, resolver)?.into_iter();
    Ok(tools.filter_map(|(name, tool)| Some((name, line(&view.room.home, &tool)?))).collect())
}

pub fn context(Audience { view, resolver, .. }: &Audience) -> Result<Option<Told>> {
    let is_on = |name: &str| resolver.decide(CLI, name, State::Off).state == State::On;
    if !resolver.named(CLI).into_iter().any(is_on) {
        return Ok(None);
    }
    let mut lines = lines(view, resolver)?;
    lines.retain(|(name, _)| is_on(name));
    Ok(Told::list("Command-line tools you can run here:", lines))
}
