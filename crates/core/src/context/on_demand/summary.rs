//! The few lines that tell the model what a search can find.

use super::search::TOOL;
use super::shelf::{Group, Shelf};
use crate::prelude::*;

const TOPIC_BYTES: usize = 160;
const NOTE_CHARACTERS: usize = 100;
/// Half of all tools are named with one of these, which says nothing about a server.
const PLAIN_VERBS: [&str; 7] = ["add", "create", "delete", "get", "list", "set", "update"];

pub fn context(audience: &Audience) -> Result<Option<String>> {
    let lines: Vec<_> = Shelf::of(audience)?.0.iter().map(line).collect();
    Ok((!lines.is_empty())
        .then(|| format!("Available on demand. Load what a task needs with {TOOL}:\n{}", lines.join("\n"))))
}

fn line(group: &Group) -> String {
    let count = group.entries.len();
    let what = match &group.server {
        Some(server) => format!("{server} ({count} {})", if count == 1 { "tool" } else { "tools" }),
        None => format!("skills outside the catalog ({count})"),
    };
    match one_line(&group.note, NOTE_CHARACTERS).as_str() {
        "" => format!("- {what}: {}", topics(group)),
        note => format!("- {what}: {note} [{}]", topics(group)),
    }
}

/// The commonest words in the group's names.
fn topics(group: &Group) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for word in group.entries.iter().flat_map(|entry| super::rank::words(&entry.document.name)) {
        *counts.entry(word).or_default() += 1;
    }
    counts.retain(|word, _| !word.starts_with(|c: char| c.is_ascii_digit()) && group.server.as_ref() != Some(word));
    let mut words: Vec<_> = counts.into_iter().collect();
    words.sort_by_key(|(word, count)| (PLAIN_VERBS.contains(&word.as_str()), std::cmp::Reverse(*count)));
    let mut length = 0;
    let fitting = words.into_iter().map(|(word, _)| word).take_while(|word| {
        length += word.len() + ", ".len();
        length <= TOPIC_BYTES
    });
    fitting.collect::<Vec<_>>().join(", ")
}
