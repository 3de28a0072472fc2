use proptest::prelude::*;

use super::{Query, spaced};

fn marked(query: &str, text: &str) -> Vec<String> {
    let shown = Query::new(query).snippet(text);
    let units: Vec<u16> = shown.snippet.encode_utf16().collect();
    shown.marks.iter().map(|&(from, to)| String::from_utf16(&units[from..to]).unwrap()).collect()
}

#[test]
fn finds_what_people_mean() {
    for (query, text) in [
        ("会", "删除会话"),
        ("会话", "删除会话记录"),
        ("使用rust", "我们使用 Rust 编写"),
        ("rust", "用Rust写"),
        ("INDEX", "while indexing"),
        ("ПРИВЕТ", "привет, мир"),
        ("read_file", "call read_file()"),
        ("beans east", "The east bed has beans"),
        ("\"east bed\"", "The east\nbed"),
        ("a OR b*", "b or a"),
        ("  ", "anything"),
    ] {
        assert!(Query::new(query).matches(&[text]), "{query} in {text}");
    }
    for (query, text) in [
        ("会话", "开会。话题"),
        ("dex", "index"),
        ("in", "index"),
        ("issue42", "issue420"),
        ("beans west", "The east bed has beans"),
        ("“bed east”", "The east bed"),
        ("***", "anything"),
    ] {
        assert!(!Query::new(query).matches(&[text]), "{query} not in {text}");
    }
}

#[test]
fn a_snippet_shows_the_terms_where_they_meet() {
    let text =
        format!("fern alone. {} 😀 Ferns and <b>苔藓</b> together. {}", "filler ".repeat(99), "tail ".repeat(99));
    assert_eq!(marked("fern 苔藓", &text), ["Ferns", "苔藓"]);
    let shown = Query::new("fern 苔藓").snippet(&text).snippet;
    assert!(shown.starts_with("…filler") && shown.ends_with('…') && shown.len() < 260, "{shown}");
    assert_eq!(marked("会话 话记", "会话记录"), ["会话记"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: proptest::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn matching_agrees_with_sqlite(text in "[abAé会话1 ,_\"]{0,30}", typed in "[abÉ会话1 ,*\"]{1,6}") {
        let sql = rusqlite::Connection::open_in_memory().unwrap();
        sql.execute_batch("CREATE VIRTUAL TABLE t USING fts5(words, tokenize='ascii')").unwrap();
        sql.execute("INSERT INTO t VALUES (?1)", [spaced(&text)]).unwrap();
        let query = Query::new(&typed);
        for (term, phrase) in query.terms.iter().zip(query.phrases()) {
            let is_found = sql.prepare("SELECT 1 FROM t WHERE t MATCH ?1").unwrap().exists([phrase]).unwrap();
            prop_assert_eq!(term.find(&text).next().is_some(), is_found);
        }
        prop_assert!(!query.matches(&[&text]) || typed.trim().is_empty() || !query.snippet(&text).marks.is_empty());
    }
}
