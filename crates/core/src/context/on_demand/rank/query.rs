//! A query as the things that it asks about, each with the other ways of saying it.

use std::collections::HashMap;

use once_cell::sync::Lazy;

use super::terms;

/// How much a word from the glossary counts beside the one that was typed.
const RELATED: f32 = 0.7;
const LONGEST_CHINESE_ENTRY: usize = 5;

/// One way to say something. A document has it if it has all of its terms.
pub struct Wording {
    pub terms: Vec<String>,
    pub weight: f32,
}

/// By an entry's terms joined with spaces: the terms of every entry that shares a line with it.
static GLOSSARY: Lazy<HashMap<String, Vec<Vec<String>>>> = Lazy::new(|| {
    let mut glossary: HashMap<_, Vec<_>> = HashMap::new();
    for line in include_str!("glossary.txt").lines().filter(|line| !line.starts_with('#')) {
        let entries: Vec<_> = line.split_whitespace().map(terms::of_text).collect();
        for entry in &entries {
            glossary
                .entry(entry.join(" "))
                .or_default()
                .extend(entries.iter().filter(|other| *other != entry).cloned());
        }
    }
    glossary
});

pub fn concepts(query: &str) -> Vec<Vec<Wording>> {
    let mut said = Vec::new();
    for word in terms::words(query) {
        said.extend(terms::of_word(&word).into_iter().map(|term| vec![term]));
        if terms::is_chinese(&word) {
            said.extend(known_words(&word));
        }
    }
    said.sort();
    said.dedup();
    let with_related = |terms: Vec<String>| {
        let related = GLOSSARY.get(&terms.join(" ")).into_iter().flatten();
        let related = related.map(|terms| Wording { terms: terms.clone(), weight: RELATED });
        related.chain([Wording { terms, weight: 1.0 }]).collect()
    };
    said.into_iter().map(with_related).collect()
}

/// The glossary's entries in a run of Chinese, taking the longest at each place.
fn known_words(run: &str) -> Vec<Vec<String>> {
    let characters: Vec<char> = run.chars().collect();
    let (mut rest, mut found) = (characters.as_slice(), Vec::new());
    while !rest.is_empty() {
        let entry = (1..=rest.len().min(LONGEST_CHINESE_ENTRY))
            .rev()
            .map(|length| (length, terms::of_word(&String::from_iter(&rest[..length]))))
            .find(|(_, terms)| GLOSSARY.contains_key(&terms.join(" ")));
        rest = &rest[entry.as_ref().map_or(1, |(length, _)| *length)..];
        found.extend(entry.map(|(_, terms)| terms));
    }
    found
}
