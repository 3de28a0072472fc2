//! Text as the terms that a search compares: stems of words, and pairs of Chinese characters.

use std::collections::{HashMap, HashSet};

use once_cell::sync::Lazy;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

const FILLERS: &str = "a about all also am an and any are as at be been being by can could did do does during each \
    ever for from had has have he her him his how i if in into is it its many me much my of on or our please s she \
    should so some such than that the their them then there these they this those to us was we were what when where \
    whether which who whom why will with would you your";
/// Pronouns, question words and grammar.
const PARTICLES: &str = "的了吗呢吧啊我你他她它们这那哪是什么怎谁";
/// The forms that a stemmer cannot tell, after the word that they belong to.
const IRREGULAR: &str = "become became, begin began begun, break broke broken, bring brought, build built, buy bought, \
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, \
    fall fell, feel felt, find found, fly flew flown, forget forgot forgotten, get got gotten, give gave given, \
    go went gone goes, grow grew grown, hear heard, hold held, keep kept, know knew known, lose lost, make made, \
    mean meant, meet met, pay paid, ride rode, run ran, say said, see saw seen, sell sold, send sent, sing sang, \
    speak spoke spoken, spend spent, take took taken, teach taught, tell told, think thought, wear wore, win won, \
    write wrote written";

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Han,
    Upper,
    Lower,
    Digit,
    Gap,
}

fn class(c: char) -> Class {
    match c {
        '0'..='9' => Class::Digit,
        '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' => Class::Han,
        _ if c.is_uppercase() => Class::Upper,
        _ if c.is_alphabetic() => Class::Lower,
        _ => Class::Gap,
    }
}

/// Gives each word of a text in lower case, without fillers. `getURLInfo` is three words, `URLs` is one, and so is a
/// run of Chinese.
pub(crate) fn each_word(text: &str, mut take: impl FnMut(&str)) {
    use Class::{Gap, Lower, Upper};
    static SKIPPED: Lazy<HashSet<&str>> = Lazy::new(|| FILLERS.split(' ').collect());
    let classed = |c| (c, class(c));
    let all: Vec<_> =
        if text.is_ascii() { text.chars().map(classed).collect() } else { text.nfkc().map(classed).collect() };
    let (class_at, mut word) = (|at: usize| all.get(at).map_or(Gap, |(_, class)| *class), String::new());
    for (at, &(c, own)) in all.iter().enumerate().filter(|(_, (_, class))| *class != Gap) {
        word.extend(c.to_lowercase());
        let is_last = match (own, class_at(at + 1)) {
            (Upper, Upper) => class_at(at + 2) == Lower && class_at(at + 3) == Lower,
            (Upper, Lower) => false,
            (_, next) => next != own,
        };
        if is_last {
            if !SKIPPED.contains(word.as_str()) {
                take(&word);
            }
            word.clear();
        }
    }
}

pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    each_word(text, |word| words.push(word.to_owned()));
    words
}

pub(crate) fn is_chinese(word: &str) -> bool {
    word.starts_with(|c| class(c) == Class::Han)
}

/// Chinese has no spaces, so each pair of neighbours stands for a word.
pub(crate) fn of_word(word: &str) -> Vec<String> {
    static USUAL: Lazy<HashMap<&str, &str>> = Lazy::new(|| {
        let lines = IRREGULAR.split(", ").filter_map(|line| line.split_once(' '));
        lines.flat_map(|(usual, forms)| forms.split(' ').map(move |form| (form, usual))).collect()
    });
    if !is_chinese(word) {
        let word = USUAL.get(word).unwrap_or(&word);
        return vec![Stemmer::create(Algorithm::English).stem(word).into_owned()];
    }
    let characters: Vec<char> = word.chars().collect();
    characters.windows(characters.len().min(2)).map(String::from_iter).collect()
}

pub fn of_text(text: &str) -> Vec<String> {
    words(text).iter().flat_map(|word| of_word(word)).collect()
}

/// The single characters of a run of Chinese, which link 红酒 to 葡萄酒.
pub fn characters(word: &str) -> impl Iterator<Item = String> {
    word.chars().filter(|_| is_chinese(word) && word.chars().nth(1).is_some()).map(String::from)
}

pub(crate) fn has_particle(term: &str) -> bool {
    term.contains(|c| PARTICLES.contains(c))
}

/// What to look for in text that is not stemmed: each word up to where its forms differ, and pairs of characters.
pub fn keywords(sentence: &str) -> Vec<String> {
    let mut found = Vec::new();
    let normal: String = sentence.nfkc().collect();
    for word in normal.split(|c| class(c) == Class::Gap).flat_map(runs) {
        let lower = word.to_lowercase();
        if is_chinese(&word) {
            found.extend(word.split(|c| PARTICLES.contains(c)).filter(|run| !run.is_empty()).flat_map(of_word));
        } else if !words(&lower).is_empty() {
            let stem = Stemmer::create(Algorithm::English).stem(&lower);
            found.push(lower.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c).collect());
        }
    }
    let mut seen = HashSet::new();
    found.retain(|keyword| seen.insert(keyword.clone()));
    found
}

/// Parts a word where Chinese meets another script.
fn runs(word: &str) -> Vec<String> {
    let characters: Vec<char> = word.chars().collect();
    characters.chunk_by(|a, b| (class(*a) == Class::Han) == (class(*b) == Class::Han)).map(String::from_iter).collect()
}
