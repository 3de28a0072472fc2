//! A preset in one conversation: it is sent in a message of ours, and the host's copy of the global file is held back.

use super::{PRESET, global, library};
use crate::prelude::*;

/// How the host names the user's global files to the model: DSH's own, and the one that agents share.
const GLOBAL_FILES: [&str; 4] =
    ["~/.dsh/AGENTS.md", "$DSH_HOME/AGENTS.md", "~/.agents/AGENTS.md", "$DSH_AGENTS_HOME/AGENTS.md"];
const HEADINGS: [&str; 4] =
    ["Instructions from: ", "Additional instructions from: ", "Updated instructions from: ", "Instructions removed: "];

/// One text of a message from the host's instruction loader.
#[derive(Deserialize, TS)]
pub struct HostInstructions {
    text: String,
    /// The files that the message covers.
    paths: Vec<String>,
}

/// A preset that has gone missing is as good as none: the global file holds again.
pub fn context(audience: &Audience) -> Result<Option<Told>> {
    let Some(name) = audience.resolver.choice(PRESET) else { return Ok(None) };
    Ok(library::preset_body(audience.view, name)?.map(|body| {
        let text = body.0.trim();
        let lead = "Follow these in place of the user's global AGENTS.md. Project instructions still apply.";
        Told::single(format!("preset {name}"), format!("{lead} They are preset {name}.\n\n{text}"))
    }))
}

pub fn context_files(audience: &Audience) -> Vec<PathBuf> {
    let preset = audience.resolver.choice(PRESET);
    preset.and_then(|name| library::preset_path(&audience.view.room.home, name).ok()).into_iter().collect()
}

/// The conversation may never have seen the global file, so it comes along.
pub fn withdrawal(audience: &Audience) -> Result<String> {
    let notice = "The instructions given earlier with this tag no longer apply.";
    let home = &audience.view.room.home;
    let shared = home.folder_of("DSH_AGENTS_HOME", ".agents").join("AGENTS.md");
    let shared = audience.reads_shared_instructions().then_some(shared);
    let texts = [global::file(home)].into_iter().chain(shared).map(|path| disk::read_text(&path));
    let global = texts.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?.join("\n\n");
    Ok(match global.trim() {
        "" => notice.to_owned(),
        global => format!("{notice} The user's global AGENTS.md holds again:\n\n{global}"),
    })
}

/// The host's instruction texts, without the global file's part where a preset takes its place.
pub fn admit(audience: &Audience, texts: Vec<HostInstructions>) -> Vec<String> {
    let is_replaced = !texts.is_empty() && matches!(context(audience), Ok(Some(_)));
    texts.into_iter().map(|host| if is_replaced { without_global(&host) } else { host.text }).collect()
}

/// Empty if nothing but the frame would be left.
pub fn without_global(HostInstructions { text, paths }: &HostInstructions) -> String {
    let rest = GLOBAL_FILES.iter().fold(text.clone(), |text, file| without_file(text, file, paths));
    let inside = rest.trim().trim_start_matches("<system-reminder>").trim_end_matches("</system-reminder>");
    if inside.trim().is_empty() { String::new() } else { rest }
}

fn without_file(text: String, file: &str, paths: &[String]) -> String {
    let heading_at = |path: &str, from: usize| {
        let found = HEADINGS.iter().filter_map(|heading| text[from..].find(&format!("\n{heading}{path}\n")));
        found.min().map(|at| from + at)
    };
    let Some(start) = heading_at(file, 0) else { return text };
    let next_file = paths.iter().filter_map(|path| heading_at(path, start + 1)).min();
    let end = next_file.or_else(|| text.rfind("\n</system-reminder>").filter(|end| *end > start)).unwrap_or(text.len());
    format!("{}{}", &text[..start], &text[end..])
}
