//! The panel's one search box: names and notes in every domain, and the full text of memories and conversations.

use serde_json::{Value, json};

use super::catalog::{self, GivenLayer, ItemKind};
use crate::prelude::*;

const PER_GROUP: usize = 8;

const BY_NAME: [(&str, ItemKind); 7] = [
    ("scenes", ItemKind::Scene),
    ("mcp", ItemKind::Mcp),
    ("skills", ItemKind::Skill),
    ("subagents", ItemKind::Persona),
    ("prompts", ItemKind::Preset),
    ("prompts", ItemKind::QuickPrompt),
    ("cli", ItemKind::Cli),
];

pub(super) fn ops() -> Vec<Op> {
    vec![Op::task("find", "Searches every domain at once, and returns the best few of each.", find)]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct FindArgs {
    layer: Option<GivenLayer>,
    query: String,
}

#[derive(Serialize, TS)]
struct Finding {
    /// The panel's tab that holds it.
    tab: &'static str,
    title: String,
    note: String,
}

#[derive(Default, Serialize, TS)]
struct Findings {
    items: Vec<Finding>,
    /// Why a domain could not be searched. The others still are.
    problems: Vec<crate::Error>,
}

impl Findings {
    fn add(&mut self, tab: &'static str, found: Result<Vec<(String, String)>>) {
        let finding = |(title, note): (String, String)| Finding { tab, title, note: catalog::shortened(&note) };
        match found {
            Ok(found) => self.items.extend(found.into_iter().take(PER_GROUP).map(finding)),
            Err(failure) => self.problems.push(failure),
        }
    }
}

fn find(call: &Call, FindArgs { layer, query }: FindArgs) -> Result<Findings> {
    let (layer, mut findings) = (layer.unwrap_or_default(), Findings::default());
    if query.trim().is_empty() {
        return Ok(findings);
    }
    for (tab, kind) in BY_NAME {
        let items = catalog::items(call, &layer, kind).map(|items| catalog::matching(items, &query));
        findings.add(tab, items.map(|items| items.into_iter().map(|item| (item.title, item.note)).collect()));
    }
    let pairs = |op, args, title: &str, note: &str| -> Result<Vec<(String, String)>> {
        let text = |row: &Value, field: &str| row[field].as_str().unwrap_or_default().to_owned();
        catalog::rows(call, op, args).map(|rows| rows.iter().map(|row| (text(row, title), text(row, note))).collect())
    };
    let search =
        |kind| pairs("search", json!({ "query": query, "kinds": [kind], "limit": PER_GROUP }), "title", "snippet");
    let by_name = |(id, snippet): (String, String)| match id.rsplit_once('/') {
        Some((scene, name)) => (name.to_owned(), format!("{scene} · {snippet}")),
        None => (id, snippet),
    };
    findings.add("memories", search("memory").map(|found| found.into_iter().map(by_name).collect()));
    findings.add("sessions", search("session"));
    if call.has_host() {
        findings.add("plugins", pairs("plugin.list", json!({ "query": query }), "package", "description"));
    }
    Ok(findings)
}
