//! Which memories a conversation gets, within the budget, and the message that carries them.

use super::files::Memory;
use super::stock::Stock;
use super::{MEMORY, Memories, is_on};
use crate::prelude::*;

const READ_TOOL: &str = "memory_manager_read";
const SEARCH_TOOL: &str = "memory_manager_search";
/// Lists of names are cut here, so that what was left out cannot outgrow the budget either.
const MAX_NAMED: usize = 50;
const OPENING_CHARS: usize = 60;
pub const MAX_DESCRIPTION_CHARS: usize = 500;

pub struct Selection {
    /// In bytes.
    pub used: usize,
    pub limit: usize,
    /// The memories in effect that are not off, in the order in which they are sent.
    pub entries: Vec<Selected>,
    /// With the learned notes, which go by the allowance instead.
    pub stock: Stock,
}

pub struct Selected {
    pub memory: Arc<Memory>,
    pub decision: Decision,
    /// What the model is sent for it. Empty if it is skipped.
    pub text: String,
    /// It did not fit the budget.
    pub is_skipped: bool,
}

impl Selection {
    pub fn skipped(&self) -> Vec<&str> {
        self.entries.iter().filter(|entry| entry.is_skipped).map(|entry| entry.memory.id.as_str()).collect()
    }
}

/// A memory that does not fit is skipped whole, and smaller ones after it still get their chance.
pub fn select(view: &View, resolver: &Resolver) -> Result<Selection> {
    let limit = view.settings()?.memory_budget_bytes as usize;
    let (stock, mut used, mut entries) = (Stock::of(view, resolver)?, 0, Vec::new());
    for memory in stock.written.iter().cloned() {
        let decision = resolver.decide(MEMORY, &memory.id, State::On);
        let text = match decision.state {
            State::Off => continue,
            State::OnDemand => line(&memory),
            _ => block(&memory),
        };
        let is_skipped = used + text.len() > limit;
        let text = if is_skipped { String::new() } else { text };
        used += text.len();
        entries.push(Selected { memory, decision, text, is_skipped });
    }
    Ok(Selection { used, limit, entries, stock })
}

fn line(memory: &Memory) -> String {
    // Its first line stands in for a description, and may be all of it.
    let most = if memory.document.prose("description").is_empty() { OPENING_CHARS } else { MAX_DESCRIPTION_CHARS };
    format!("- {}: {}", memory.id, one_line(&memory.document.description(), most))
}

pub fn block(memory: &Memory) -> String {
    let mut text = format!("## {}\n{}", memory.id, memory.text());
    let attachments = memory.attachments();
    if !attachments.is_empty() {
        let names = some_of(&attachments.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>());
        text += &format!("\nAttached, in {}: {names}", memory.place.root().display());
    }
    text
}

fn some_of(names: &[&str]) -> String {
    match names.split_at_checked(MAX_NAMED) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

pub fn context(audience: &Audience) -> Result<Option<Told>> {
    if audience.depth() > 0 {
        return Ok(None);
    }
    let selection = select(audience.view, &audience.resolver)?;
    let is_wanted = |id: &Option<String>| id.as_ref().is_none_or(|id| is_on(&audience.resolver, id));
    let unreadable = selection.stock.problems.iter().find(|(id, problem)| problem.code == Code::Io && is_wanted(id));
    let sent = selection.entries.iter().filter(|entry| !entry.is_skipped);
    let (listed, whole): (Vec<_>, Vec<_>) = sent.partition(|entry| entry.decision.state == State::OnDemand);
    let mut notes = Vec::new();
    if let skipped @ [_, ..] = &selection.skipped()[..] {
        notes.push((
            "the list of those left out",
            format!("Left out, as the memory budget is used up: {}", some_of(skipped)),
        ));
    }
    if !notes.is_empty() || !listed.is_empty() {
        notes.push(("the note on reading them", how_to_read(audience)));
    }
    // A file that cannot be read right now has not been withdrawn.
    if let Some((_, failure)) = unreadable {
        audience.view.room.report(failure.clone());
        let note = "Some memories could not be read just now. If they were given earlier, they still hold.";
        notes.push(("the note that some could not be read", note.to_owned()));
    }
    let lines: Vec<_> = listed.iter().map(|entry| entry.text.as_str()).collect();
    let list =
        (!lines.is_empty()).then(|| format!("Listed only. Read one when it bears on the task:\n{}", lines.join("\n")));
    let parts: Vec<_> =
        whole.iter().map(|entry| &entry.text).chain(&list).chain(notes.iter().map(|(_, note)| note)).cloned().collect();
    let entries = whole.iter().map(|entry| (entry.memory.id.clone(), entry.text.clone()));
    let entries =
        entries.chain(listed.iter().map(|entry| (entry.memory.id.clone(), format!("{} (listed only)", entry.text))));
    Ok((!parts.is_empty()).then(|| Told {
        body: format!("The user's saved memories:\n\n{}", parts.join("\n\n")),
        entries: entries.chain(notes.into_iter().map(|(name, note)| (name.to_owned(), note))).collect(),
        is_partial: unreadable.is_some(),
    }))
}

pub fn context_files(audience: &Audience) -> Vec<PathBuf> {
    let scenes = audience.resolver.scenes_in_effect().filter(|_| audience.depth() == 0);
    scenes.map(|scene| Memories.dir(&audience.view.room.home).join(scene)).collect()
}

pub fn how_to_read(audience: &Audience) -> String {
    if crate::kinds::own_tools::is_offered(audience, READ_TOOL) {
        return format!("{READ_TOOL} reads a memory.");
    }
    if crate::kinds::own_tools::is_offered(audience, SEARCH_TOOL) {
        return format!("{SEARCH_TOOL} finds a memory, and with `read` returns all of it.");
    }
    let folder = Memories.dir(&audience.view.room.home);
    format!("Memory scene/name is the file scene/name.md, or the folder scene/name, in {}.", folder.display())
}
