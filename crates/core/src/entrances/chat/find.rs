//! The panel's one search box: names and notes in every domain, and the full text of memories and conversations.

use super::catalog;
use crate::entrances::search::{self, Search, SearchKind};
use crate::host::plugins::{self, PluginList};
use crate::prelude::*;

const PER_GROUP: usize = 8;

pub fn ops() -> Vec<Op> {
    vec![Op::task("find", "Searches every domain at once, and returns the best few of each.", find)]
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
struct FindArgs {
    layer: Option<LayerRef>,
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
    problems: Vec<Error>,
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
    let search = |kind| {
        let paging = Paging { limit: Some(PER_GROUP), offset: None };
        let found = call.run(
            search::search,
            Search { query: query.clone(), kinds: Some(vec![SearchKind(kind)]), paging, ..Search::default() },
        )?;
        Ok(found.page.items.into_iter().map(|hit| (hit.title, hit.snippet.snippet)).collect::<Vec<_>>())
    };
    let mut tabs: Vec<_> = KindId::all().filter_map(|kind| Some((kind.tab?, kind))).collect();
    tabs.sort_by_key(|(_, kind)| (*kind != SCENE, kind.owner.is_some()));
    for (tab, kind) in tabs {
        // What a scene owns is text that the user wrote, and is found by any word in it.
        let with_owner = |(id, snippet): (String, String)| {
            let (owner, name) = id.rsplit_once('/').unwrap_or_default();
            (name.to_owned(), format!("{owner} · {snippet}"))
        };
        let by_name =
            |items| catalog::matching(items, &query).into_iter().map(|item| (item.title, item.note)).collect();
        let found = match kind.is_searched && kind.owner.is_some() {
            true => search(Some(kind)).map(|found| found.into_iter().map(with_owner).collect()),
            false => catalog::items(call, &layer, kind).map(by_name),
        };
        findings.add(tab, found);
    }
    findings.add("sessions", search(None));
    if call.has_host() {
        let found = call.run(plugins::list, PluginList { query: Some(query), paging: Paging::default() });
        findings.add(
            "plugins",
            found.map(|found| found.page.items.into_iter().map(|it| (it.package, it.description)).collect()),
        );
    }
    Ok(findings)
}
