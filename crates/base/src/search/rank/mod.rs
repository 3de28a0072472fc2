//! Ranks tools, skills and notes for a query by BM25F, in English and Chinese and from one to the other.

mod query;
mod terms;

use std::collections::{BTreeMap, HashMap};

pub use query::{is_plain_verb, things_in};
pub use terms::{keywords, of_text as terms_of, words};

/// The weights that suit one sort of document.
#[derive(Clone, Copy)]
pub struct Profile {
    /// How soon more occurrences of a term stop counting.
    saturation: f32,
    /// For each field, its weight and, from 0 to 1, how much a term is worth less in a long text.
    fields: [(f32, f32); 4],
    /// How much a word from the glossary counts beside the one that was typed.
    related: f32,
    /// How much these count beside a word that names a thing.
    verb: f32,
    number: f32,
    /// A pair of Chinese characters of which one is a mere particle.
    particle: f32,
    /// How much of a match's rarity is that of the idea, so that an odd word for a common idea does not win.
    idea: f32,
}

/// Tools share their verbs, and a number in a request for one is mostly a value.
pub const TOOLS: Profile = Profile {
    saturation: 2.0,
    fields: [(4.0, 0.6), (1.0, 0.0), (1.0, 0.7), (0.7, 0.7)],
    related: 0.7,
    verb: 0.6,
    number: 0.3,
    particle: 1.0,
    idea: 0.5,
};
pub const NOTES: Profile = Profile {
    saturation: 0.5,
    fields: [(2.0, 0.6), (2.0, 0.0), (1.0, 0.6), (1.0, 0.6)],
    related: 0.4,
    verb: 1.0,
    number: 1.0,
    particle: 0.2,
    idea: 0.2,
};

/// A word also finds those that begin with it, as "wiki" finds Wikipedia, from this length and with this weight.
const PREFIX: (usize, f32) = (4, 0.6);
const MAX_COMPLETIONS: usize = 20;
pub const PARTIAL_MATCHES: usize = 20;

/// What something is found by. A tool has its name, its server's name and note, its description and its parameters; a
/// note has its name, its tags, its text and its description.
pub type Document<'a> = [&'a str; 4];

#[derive(Clone, Copy)]
struct Posting {
    document: usize,
    count: f32,
    is_in_name: bool,
}

pub struct Index {
    /// By term, in the order of the documents.
    postings: BTreeMap<String, Vec<Posting>>,
    size: usize,
    profile: &'static Profile,
}

#[derive(Clone, Copy, Default)]
pub struct Hit {
    pub document: usize,
    pub score: f32,
    /// How many of the things that the query names it has, plain verbs apart, and how many of those are in its name.
    pub things: u32,
    pub things_in_name: u32,
}

impl Index {
    pub fn of(documents: &[Document], profile: &'static Profile) -> Self {
        // Stemming takes longest, so each word is stemmed once.
        let (mut of_word, mut ids) = (HashMap::<String, Vec<usize>>::new(), HashMap::new());
        let mut read = |text: &str| {
            let mut found = Vec::new();
            terms::each_word(text, |word| match of_word.get(word) {
                Some(known) => found.extend(known),
                None => {
                    let mut id = |term| {
                        let next = ids.len();
                        *ids.entry(term).or_insert(next)
                    };
                    let new: Vec<_> =
                        terms::of_word(word).into_iter().chain(terms::characters(word)).map(&mut id).collect();
                    found.extend(&new);
                    of_word.insert(word.to_owned(), new);
                }
            });
            found
        };
        let texts: Vec<[Vec<usize>; 4]> = documents.iter().map(|document| document.map(&mut read)).collect();
        let usual =
            [0, 1, 2, 3].map(|at| texts.iter().map(|it| it[at].len()).sum::<usize>() as f32 / texts.len() as f32);
        let mut postings = vec![Vec::<Posting>::new(); ids.len()];
        for (document, fields) in texts.iter().enumerate() {
            for (at, (terms, (weight, dilution))) in fields.iter().zip(profile.fields).enumerate() {
                let count = weight / (1.0 - dilution + dilution * terms.len() as f32 / usual[at]);
                for &term in terms {
                    match postings[term].last_mut().filter(|last| last.document == document) {
                        Some(last) => last.count += count,
                        None => postings[term].push(Posting { document, count, is_in_name: at == 0 }),
                    }
                }
            }
        }
        let postings = ids.into_iter().map(|(term, id)| (term, std::mem::take(&mut postings[id]))).collect();
        Self { postings, size: documents.len(), profile }
    }

    /// About what a word scores that one document alone has, for judging a score by.
    pub fn unit(&self) -> f32 {
        ((self.size + 1) as f32 / 1.5).ln().max(0.0)
    }

    /// Each document that matches at all, best first.
    pub fn rank(&self, query: &str) -> Vec<Hit> {
        let (size, Profile { saturation, idea, .. }) = (self.size, *self.profile);
        let rarity = |having: usize| ((size as f32 + 1.0) / (having as f32 + 0.5)).ln();
        let (mut hits, mut best) = (vec![Hit::default(); size], vec![(0.0f32, false); size]);
        for concept in query::concepts(query, self.profile) {
            // Saying one thing in two ways is no better than saying it in the best one.
            let mut matched = Vec::new();
            let worded = concept.wordings.iter().map(|wording| (self.having_all(&wording.terms), wording.weight));
            for (postings, weight) in worded.chain(self.completions(&concept)) {
                let weight = weight * rarity(postings.len()).powf(1.0 - idea);
                for Posting { document, count, is_in_name } in postings {
                    let (score, is_named) = &mut best[document];
                    matched.extend((*score == 0.0).then_some(document));
                    (*score, *is_named) = (score.max(weight * count / (count + saturation)), *is_named || is_in_name);
                }
            }
            let weight = concept.weight * rarity(matched.len()).powf(idea);
            for document in matched {
                let ((score, is_named), hit) = (std::mem::take(&mut best[document]), &mut hits[document]);
                (hit.document, hit.score) = (document, hit.score + weight * score);
                hit.things += u32::from(concept.is_thing);
                hit.things_in_name += u32::from(concept.is_thing && is_named);
            }
        }
        hits.retain(|hit| hit.score > 0.0);
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        hits
    }

    /// The few best of those that share more than a plain verb or a single character with the query.
    pub fn best(&self, query: &str) -> impl Iterator<Item = Hit> {
        self.rank(query).into_iter().filter(|hit| hit.things > 0).take(PARTIAL_MATCHES)
    }

    fn having_all(&self, terms: &[String]) -> Vec<Posting> {
        let lists: Option<Vec<_>> = terms.iter().map(|term| self.postings.get(term)).collect();
        let Some((first, others)) = lists.as_deref().and_then(<[_]>::split_first) else { return Vec::new() };
        let least = |least: Posting, list: &&Vec<Posting>| {
            let other = list[list.binary_search_by_key(&least.document, |it| it.document).ok()?];
            let is_in_name = least.is_in_name && other.is_in_name;
            Some(Posting { count: least.count.min(other.count), is_in_name, ..least })
        };
        first.iter().filter_map(|posting| others.iter().try_fold(*posting, least)).collect()
    }

    fn completions(&self, concept: &query::Concept) -> Vec<(Vec<Posting>, f32)> {
        let (length, weight) = PREFIX;
        // A word that the glossary knows is a whole one.
        let [query::Wording { terms, .. }] = &concept.wordings[..] else { return Vec::new() };
        let [typed] = &terms[..] else { return Vec::new() };
        if !concept.is_thing || typed.chars().count() < length {
            return Vec::new();
        }
        let longer = self.postings.range(typed.clone()..).take_while(|(term, _)| term.starts_with(typed.as_str()));
        longer.filter(|(term, _)| *term != typed).take(MAX_COMPLETIONS).map(|(_, it)| (it.clone(), weight)).collect()
    }
}
