//! Searching the catalogues, and looking for updates.

use kernel::prelude::*;
use toolroom_core::handlers::catalog::search::{self, CatalogHit, CatalogSearch, Need};
use toolroom_core::handlers::updates::{self, SourceUpdate, UpdateCheck};

use crate::console::{Console, Exit};
use crate::print;

pub fn search(console: &mut Console, words: &[String], offline: bool) -> Result<Exit> {
    let need = |Need { what, is_here }: &Need| {
        if *is_here == Some(false) { say!("{what} (missing)", "{what}（未安装）") } else { what.to_string() }
    };
    let item = |CatalogHit { id, kind, description, publisher, version, needs, .. }: &CatalogHit| {
        let needs = Vec::from_iter(needs.iter().map(need)).join(", ");
        let needs = if needs.is_empty() { needs } else { say!("  Needs: {needs}", "  需要：{needs}") };
        format!("{id}  {}  {publisher} {version}\n    {description}{needs}\n", kind.key)
    };
    let args = CatalogSearch { query: words.join(" "), offline: Some(offline), ..CatalogSearch::default() };
    console.tell(search::search, args, |found| {
        let next = match found.items.is_empty() {
            true => say!("Nothing was found.", "没有找到结果。"),
            false => say!(
                "To install one: toolroom import --catalog ID --turn-on",
                "安装：toolroom import --catalog ID --turn-on"
            ),
        };
        let problems = found.problems.iter().map(|problem| format!("{problem}\n"));
        found.items.iter().map(item).chain(problems).chain([next]).collect()
    })
}

pub fn updates(console: &mut Console) -> Result<Exit> {
    console.tell(updates::check, UpdateCheck { offline: None }, |found| {
        let mut lines = Vec::new();
        for SourceUpdate { source, report } in &found.items {
            let mut command = "toolroom import".to_owned();
            if let Some(from) = source {
                command.extend(from.catalog_id.iter().map(|id| format!(" --catalog {id}")));
                command.extend(from.source.path.iter().map(|path| format!(" {path}")));
            }
            let outermost = report.items.iter().filter(|row| row.within.is_none());
            command.extend(outermost.map(|row| format!(" --only {}", row.id)));
            lines.push(format!("{}  {command}", print::report(report, 0)));
        }
        for skill in &found.skills {
            let news = match &skill.commit {
                Some(id) => format!("toolroom call skill.update '{}'", json!({ "name": skill.name, "commit": id })),
                None => skill.problem.as_ref().map(Text::to_string).unwrap_or_default(),
            };
            lines.push(format!("{}: {news}", skill.name));
        }
        lines.extend(found.problems.iter().map(Text::to_string));
        if lines.is_empty() { say!("Everything is up to date.", "全部都是最新的。") } else { lines.join("\n") }
    })
}
