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
    /// The server whose tool it is.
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
}

fn find(call: &Call, FindArgs { layer, query }: FindArgs) -> Result<Findings> {
    let (layer, mut findings) = (layer.unwrap_or_default(), Findings::default());
    if query.trim().is_empty() {
        return Ok(findings);
    }
    base::search::check_length(&query)?;
    let search = |kind| {
        let paging = Paging { limit: Some(PER_GROUP), offset: None };
        let found = call.run(
            search::search,
            Search { query: query.clone(), kinds: Some(vec![SearchKind(kind)]), paging, ..Search::default() },
        )?;
        // The rest are only counted.
        let hits = found
            .page
            .items
            .into_iter()
            .map(|hit| (hit.title, hit.snippet.snippet))
            .chain(std::iter::repeat(Default::default()));
        Ok(hits.take(found.page.total).collect::<Vec<_>>())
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
    let (first, words) = (findings.items.len(), base::search::Query::new(&query));
    let mut owners = Vec::new();
    let servers = call.read(|view| crate::kinds::mcp::known(view, &Resolver::load(view, &layer)?));
    let tools = servers.map(|servers| {
        let tools = servers.iter().flat_map(|server| server.tools.iter().map(move |tool| (&server.name, tool)));
        let hits = tools
            .filter(|(_, tool)| words.matches(&[&tool.name, &tool.description]))
            .inspect(|(server, _)| owners.push(server.to_string()));
        hits.map(|(server, tool)| (tool.name.clone(), format!("{server} · {}", one_line(&tool.description, 200))))
            .collect()
    });
    findings.add("mcp", tools);
    findings.items[first..].iter_mut().zip(owners).for_each(|(tool, server)| tool.within = Some(server));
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
