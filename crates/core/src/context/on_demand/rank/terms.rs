//! Text as the terms that a search compares: stems of words, and pairs of Chinese characters.

use std::collections::HashSet;

use once_cell::sync::Lazy;
use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

const FILLERS: &str = "a about all also am an and any are as at be been by can could did do does each for from had \
    has have how i if in into is it its me my of on or our please s should so some such than that the their them then \
    there these they this those to us was we were what when where whether which who whom will with would you your";

/// The words of a text in lower case, without fillers. `getURLInfo` is three words, and a run of Chinese is one.
pub fn words(text: &str) -> impl Iterator<Item = String> + use<> {
    static WORD: Lazy<Regex> = Lazy::new(|| {
        let pattern = r"\p{Han}+|\p{Lu}{2,}s\b|\p{Lu}+\p{Ll}*|[\p{L}--\p{Han}--\p{Lu}]+|\d+";
        Regex::new(pattern).expect("a valid pattern")
    });
    static SKIPPED: Lazy<HashSet<&str>> = Lazy::new(|| FILLERS.split(' ').collect());
    let text: String = text.nfkc().collect();
    let found = WORD.find_iter(&text).flat_map(|word| after_acronym(word.as_str())).map(str::to_lowercase);
    found.filter(|word| !word.is_empty() && !SKIPPED.contains(word.as_str())).collect::<Vec<_>>().into_iter()
}

/// Parts `URLInfo` before its last capital, but leaves `URLs` whole.
fn after_acronym(word: &str) -> [&str; 2] {
    let last_capital = word.rfind(char::is_uppercase).filter(|at| word[*at..].chars().count() > 2);
    word.split_at(last_capital.unwrap_or(0)).into()
}

pub fn is_chinese(word: &str) -> bool {
    word.starts_with(|c| matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..))
}

/// Chinese has no spaces, so each pair of neighbours stands for a word.
pub fn of_word(word: &str) -> Vec<String> {
    if !is_chinese(word) {
        return vec![Stemmer::create(Algorithm::English).stem(word).into_owned()];
    }
    let characters: Vec<char> = word.chars().collect();
    characters.windows(characters.len().min(2)).map(String::from_iter).collect()
}

pub fn of_text(text: &str) -> Vec<String> {
    words(text).flat_map(|word| of_word(&word)).collect()
}
