//! The panel's one search box: names and notes in every domain, and the full text of memories and conversations.

use kernel::items::Row;
use kernel::names::Control;

use super::catalog;
use crate::entrances::search::{self, Search, SearchKind, SearchResults};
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
    /// The item that it is a part of.
    within: Option<String>,
}

#[derive(Default, Serialize, TS)]
struct Findings {
    items: Vec<Finding>,
    /// How many more each tab has.
    more: BTreeMap<&'static str, usize>,
    /// Why a domain could not be searched. The others still are.
    problems: Vec<Error>,
}

impl Findings {
    fn add(&mut self, tab: &'static str, found: Result<Vec<(String, String)>>) {
        let finding =
            |(title, note): (String, String)| Finding { tab, title, note: catalog::shortened(&note), within: None };
        match found {
            Ok(found) => {
                *self.more.entry(tab).or_default() += found.len().saturating_sub(PER_GROUP);
                self.items.extend(found.into_iter().take(PER_GROUP).map(finding));
            }
            Err(failure) => self.problems.push(failure),
        }
    }

    fn add_parts(&mut self, tab: &'static str, found: Result<Vec<Row>>) {
        let first = self.items.len();
        self.add(tab, found.map(|rows| rows.into_iter().map(|row| (row.id, row.note)).collect()));
        for finding in &mut self.items[first..] {
            let Some((owner, name)) = finding.title.split_once('/') else { continue };
            let note = catalog::shortened(&format!("{owner} · {}", finding.note));
            *finding = Finding { tab, title: name.to_owned(), note, within: Some(owner.to_owned()) };
        }
    }
}

fn find(call: &Call, FindArgs { layer, query }: FindArgs) -> Result<Findings> {
    if query.trim().is_empty() {
        return Ok(Findings::default());
    }
    base::search::check_length(&query)?;
    // What a scene owns is text that the user wrote, and is found by any word in it. That takes as long as the rest.
    let (room, caller) = (call.room, call.caller);
    let in_texts = || {
        let kinds = KindId::all().filter(|kind| is_text(*kind)).filter_map(|kind| Some((kind.tab?, kind)));
        Vec::from_iter(kinds.map(|(tab, kind)| (tab, room.run(caller, search::search, asking(&query, Some(kind))))))
    };
    let (texts, mut findings) = base::threads::both(in_texts, || by_name(call, &layer.unwrap_or_default(), &query));
    let with_owner = |(id, snippet): (String, String)| {
        let (owner, name) = id.rsplit_once('/').unwrap_or_default();
        (name.to_owned(), format!("{owner} · {snippet}"))
    };
    for (tab, found) in texts {
        findings.add(tab, found.map(|found| titles(found).into_iter().map(with_owner).collect()));
    }
    findings.add("sessions", call.run(search::search, asking(&query, None)).map(titles));
    if call.has_host() {
        let found = call.run(plugins::list, PluginList { query: Some(query), paging: Paging::default() });
        let rows = found.map(|found| found.page.items.into_iter().map(|it| (it.package, it.description)).collect());
        findings.add("plugins", rows);
    }
    Ok(findings)
}

fn is_text(kind: KindId) -> bool {
    kind.is_searched && kind.owner.is_some()
}

fn asking(query: &str, kind: Option<KindId>) -> Search {
    let paging = Paging { limit: Some(PER_GROUP), offset: None };
    Search { query: query.to_owned(), kinds: Some(vec![SearchKind(kind)]), paging, ..Search::default() }
}

/// Those beyond the page are only counted.
fn titles(SearchResults { page, .. }: SearchResults) -> Vec<(String, String)> {
    let hits = page.items.into_iter().map(|hit| (hit.title, hit.snippet.snippet));
    hits.chain(std::iter::repeat(Default::default())).take(page.total).collect()
}

fn by_name(call: &Call, layer: &LayerRef, query: &str) -> Findings {
    let (mut findings, words) = (Findings::default(), base::search::Query::new(query));
    let mut tabs: Vec<_> =
        KindId::all().filter(|kind| !is_text(*kind)).filter_map(|kind| Some((kind.tab?, kind))).collect();
    tabs.sort_by_key(|(_, kind)| (kind.control != Control::Entry, kind.owner.is_some()));
    tabs.iter().for_each(|(_, kind)| call.catch_up(*kind));
    // In one view, so that a folder which several kinds read is looked at once.
    let searched = call.read(|view| {
        let at = Resolver::load(view, layer)?;
        let matching =
            |items| catalog::matching(items, query).into_iter().map(|item| (item.title, item.note)).collect();
        for (tab, kind) in tabs {
            match kind.is_part() {
                true => findings.add_parts(tab, kind.handler().matching(view, &at, &words)),
                false => findings.add(tab, catalog::items_in(view, &at, kind).map(matching)),
            }
        }
        Ok(())
    });
    findings.problems.extend(searched.err());
    findings
}
