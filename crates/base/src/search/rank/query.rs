//! A query as the things that it asks about, each with the other ways of saying it.

use std::collections::{BTreeSet, HashMap};

use once_cell::sync::Lazy;

use super::{NOTES, Profile, terms};

/// A pair of Chinese characters that the glossary lacks may straddle two words.
const UNKNOWN_PAIR: f32 = 0.6;
const CHARACTER: f32 = 0.09;
const LONGEST_CHINESE_ENTRY: usize = 5;

/// One way to say something. A document has it if it has all of its terms.
pub struct Wording {
    pub terms: Vec<String>,
    pub weight: f32,
}

/// One thing that a query says.
pub struct Concept {
    /// The last is the one that was typed.
    pub wordings: Vec<Wording>,
    pub weight: f32,
    /// It says what a tool is for, which a verb such as "get" does not.
    pub is_thing: bool,
}

#[derive(Default)]
struct Entry {
    /// The terms of every entry that shares a line with it.
    related: Vec<Vec<String>>,
    is_thing: bool,
}

/// By an entry's terms joined with spaces.
static GLOSSARY: Lazy<HashMap<String, Entry>> = Lazy::new(|| {
    let (mut glossary, mut section) = (HashMap::<_, Entry>::new(), "");
    for line in include_str!("glossary.txt").lines() {
        if line.starts_with('#') {
            section = line;
            continue;
        }
        let senses: Vec<_> = line.split_whitespace().map(terms::of_text).collect();
        for sense in &senses {
            let entry = glossary.entry(sense.join(" ")).or_default();
            entry.related.extend(senses.iter().filter(|other| *other != sense).cloned());
            entry.is_thing |= section != "# Plain verbs";
        }
    }
    glossary
});

pub(crate) fn concepts(query: &str, profile: &Profile) -> Vec<Concept> {
    let (mut said, words) = (Vec::new(), terms::words(query));
    for word in &words {
        said.extend(terms::of_word(word).into_iter().map(|term| vec![term]));
        if terms::is_chinese(word) {
            said.extend(known_words(word));
        }
    }
    let phrases =
        words.windows(2).filter(|pair| !terms::is_chinese(&pair[0])).map(|pair| terms::of_text(&pair.join(" ")));
    said.extend(phrases.filter(|phrase| GLOSSARY.contains_key(&phrase.join(" "))));
    said.sort();
    said.dedup();
    let concept = |terms: Vec<String>| {
        let entry = GLOSSARY.get(&terms.join(" "));
        let others = entry.iter().flat_map(|it| &it.related);
        let related = others.map(|terms| Wording { terms: terms.clone(), weight: profile.related });
        let (weight, is_thing) = match entry {
            Some(entry) if !entry.is_thing => (profile.verb, false),
            None if terms::has_particle(&terms[0]) => (profile.particle, profile.particle >= 1.0),
            _ if terms[0].starts_with(|c: char| c.is_ascii_digit()) => (profile.number, true),
            _ => (1.0, true),
        };
        let own = if entry.is_none() && terms::is_chinese(&terms[0]) { UNKNOWN_PAIR } else { 1.0 };
        Concept { wordings: related.chain([Wording { terms, weight: own }]).collect(), weight, is_thing }
    };
    let character = |term| Concept {
        wordings: vec![Wording { terms: vec![term], weight: 1.0 }],
        weight: CHARACTER,
        is_thing: false,
    };
    let characters: BTreeSet<_> = words.iter().flat_map(|word| terms::characters(word)).collect();
    said.into_iter().map(concept).chain(characters.into_iter().map(character)).collect()
}

/// How many things a question names, which is the most that a note can match.
pub fn things_in(query: &str) -> usize {
    concepts(query, &NOTES).iter().filter(|concept| concept.is_thing).count()
}

pub fn is_plain_verb(word: &str) -> bool {
    GLOSSARY.get(&terms::of_word(word).join(" ")).is_some_and(|entry| !entry.is_thing)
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
