//! A `.env` file, as Node's dotenv and VS Code read it.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use regex::{Captures, Regex};

/// A quoted value may run over several lines. A line that assigns nothing is passed over.
pub fn parse(text: &str) -> BTreeMap<String, String> {
    static ASSIGNMENT: Lazy<Regex> = Lazy::new(|| {
        Regex::new(concat!(
            r"(?m)^[^\S\n]*(?:export[^\S\n]+)?([a-zA-Z_][a-zA-Z0-9_]*)[^\S\n]*=[^\S\n]*",
            r#"(?:(?:"(?<path>[a-zA-Z]:\\[^"\n]*)"|"(?<double>(?:\\"|[^"])*)"|'(?<single>[^']*)')[^\S\n]*(?:#.*)?"#,
            r"|(?<bare>.*))$"
        ))
        .expect("a valid pattern")
    });
    ASSIGNMENT.captures_iter(text).map(|found| (found[1].to_owned(), value(&found))).collect()
}

fn value(found: &Captures) -> String {
    let part = |name| found.name(name).map(|part| part.as_str());
    match (part("double"), part("path").or(part("single"))) {
        (Some(escaped), _) => escaped.replace("\\n", "\n").replace("\\\"", "\""),
        (_, Some(literal)) => literal.to_owned(),
        _ => {
            // Only a blank before it makes `#` a comment, as passwords hold them too.
            let (line, start) =
                (&found[0], found.name("bare").map_or(0, |bare| bare.start() - found.get_match().start()));
            let comment = line.match_indices('#').find(|(at, _)| *at >= start && line[..*at].ends_with([' ', '\t']));
            line[start..comment.map_or(line.len(), |(at, _)| at)].trim_end().to_owned()
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_read_whole() {
        for (line, value) in [
            ("K=\"-----BEGIN\nab==\n-----END\" # key", "-----BEGIN\nab==\n-----END"),
            (r#"K="a\nb""#, "a\nb"),
            (r#"K="{\"a\": 1}""#, r#"{"a": 1}"#),
            (r#"K="C:\new\""#, r"C:\new\"),
            (r"K='a\nb'", r"a\nb"),
            ("export K = pa#ss\t# note", "pa#ss"),
            ("K= # none", ""),
            ("K=", ""),
        ] {
            let expected = [("K", value), ("NEXT", "1")].map(|(name, value)| (name.to_owned(), value.to_owned()));
            assert_eq!(super::parse(&format!("# A=1\n{line}\nNEXT=\"1\"\n")), expected.into(), "{line}");
        }
    }
}
