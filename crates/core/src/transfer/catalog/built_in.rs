//! The list that works offline. Each command is the one in its makers' README, at a fixed version.

use super::{Entry, Goods};
use crate::prelude::*;

pub const SOURCE: &str = "built-in";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Line {
    name: String,
    publisher: String,
    description: [String; 2],
    words: String,
    #[serde(default)]
    server: Value,
    servers: Option<Vec<String>>,
    #[serde(default)]
    signs_in: bool,
}

pub fn entries() -> &'static [Entry] {
    static ENTRIES: Lazy<Vec<Entry>> = Lazy::new(|| {
        let lines: Vec<Line> = serde_json::from_str(include_str!("built-in.json")).expect("a test reads the list");
        let entry = |Line { name, publisher, description, words, server, servers, signs_in }| Entry {
            id: format!("{SOURCE}/{name}"),
            version: package_of(&server).map(|(_, version)| version.into()).unwrap_or_default(),
            goods: servers.map_or(Goods::Server(server), Goods::Scene),
            source: SOURCE.into(),
            name,
            description,
            publisher,
            words,
            signs_in,
        };
        lines.into_iter().map(entry).collect()
    });
    &ENTRIES
}

/// With its version.
fn package_of(server: &Value) -> Option<(&str, &str)> {
    server["args"].as_array()?.iter().find_map(|word| word.as_str()?.rsplit_once('@'))
}

pub fn packages() -> impl Iterator<Item = &'static str> {
    entries()
        .iter()
        .filter_map(|entry| if let Goods::Server(server) = &entry.goods { Some(package_of(server)?.0) } else { None })
}
