//! Ranks tools and skills for a query by BM25F, in English and Chinese and from one to the other.

mod query;
mod terms;

use std::collections::HashMap;

pub use terms::words;

/// How soon more occurrences of a term stop counting.
const SATURATION: f32 = 1.2;

/// What a tool or a skill is found by.
pub struct Document {
    pub name: String,
    /// Its server's name and note.
    pub origin: String,
    pub description: String,
    pub parameters: String,
}

struct Field {
    text: fn(&Document) -> &str,
    weight: f32,
    /// From 0 to 1: how much a term is worth less in a long text.
    dilution: f32,
}

const FIELDS: [Field; 4] = [
    Field { text: |document| &document.name, weight: 3.0, dilution: 0.6 },
    Field { text: |document| &document.origin, weight: 1.0, dilution: 0.0 },
    Field { text: |document| &document.description, weight: 1.0, dilution: 0.5 },
    Field { text: |document| &document.parameters, weight: 0.3, dilution: 0.7 },
];

/// By term, its weighted count in each document that has it.
type Index = HashMap<String, HashMap<usize, f32>>;

/// The position and score of each document that matches at all, best first.
pub fn rank(documents: &[&Document], query: &str) -> Vec<(usize, f32)> {
    let index = index(documents);
    let rarity = |having: usize| ((documents.len() as f32 + 1.0) / (having as f32 + 0.5)).ln();
    let mut scores: HashMap<usize, f32> = HashMap::new();
    for wordings in query::concepts(query) {
        // Saying one thing in two ways is no better than saying it in the best one.
        let mut best: HashMap<usize, f32> = HashMap::new();
        for wording in wordings {
            let matches = having_all(&index, &wording.terms);
            let weight = wording.weight * rarity(matches.len()).sqrt();
            for (at, count) in matches {
                let score = best.entry(at).or_default();
                *score = score.max(weight * count / (count + SATURATION));
            }
        }
        // Half of a match's rarity is that of the idea, so that an odd word for a common idea does not win.
        let weight = rarity(best.len()).sqrt();
        best.into_iter().for_each(|(at, score)| *scores.entry(at).or_default() += weight * score);
    }
    let mut ranked: Vec<_> = scores.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    ranked
}

fn index(documents: &[&Document]) -> Index {
    let mut index = Index::new();
    for Field { text, weight, dilution } in FIELDS {
        let fields: Vec<_> = documents.iter().map(|document| terms::of_text(text(document))).collect();
        let usual = fields.iter().map(Vec::len).sum::<usize>() as f32 / fields.len() as f32;
        for (at, terms) in fields.into_iter().enumerate() {
            let worth = weight / (1.0 - dilution + dilution * terms.len() as f32 / usual);
            terms.into_iter().for_each(|term| *index.entry(term).or_default().entry(at).or_default() += worth);
        }
    }
    index
}

fn having_all(index: &Index, terms: &[String]) -> Vec<(usize, f32)> {
    let Some(first) = terms.first().and_then(|term| index.get(term)) else { return Vec::new() };
    let least = |at: usize| terms.iter().try_fold(f32::MAX, |least, term| Some(least.min(*index.get(term)?.get(&at)?)));
    first.keys().filter_map(|&at| Some((at, least(at)?))).collect()
}
