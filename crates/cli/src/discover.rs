//! Searching the catalogues, and looking for updates.

use kernel::prelude::*;
use toolroom_core::handlers::catalog::search::{self, CatalogHit, CatalogSearch, Need};
use toolroom_core::handlers::updates::{self, UpdateCheck};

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
    console.tell(
        search::search,
        CatalogSearch { query: words.join(" "), offline: Some(offline), ..CatalogSearch::default() },
        |found| {
            let next = match found.items.is_empty() {
                true => say!("Nothing was found.", "没有找到结果。"),
                false => say!(
                    "To install one: toolroom import --catalog ID --turn-on",
                    "安装：toolroom import --catalog ID --turn-on"
                ),
            };
            found
                .items
                .iter()
                .map(item)
                .chain(found.problems.iter().map(|problem| format!("{problem}\n")))
                .collect::<String>()
                + &next
        },
    )
}

pub fn updates(console: &mut Console) -> Result<Exit> {
    console.tell(updates::check, UpdateCheck { offline: None }, |found| {
        let mut lines = Vec::new();
        for update in &found.items {
            let source = update.source.iter().flat_map(|it| {
                it.catalog_id
                    .iter()
                    .map(|id| format!(" --catalog {id}"))
                    .chain(it.source.path.iter().map(|path| format!(" {path}")))
            });
            let only =
                update.report.items.iter().filter(|row| row.within.is_none()).map(|row| format!(" --only {}", row.id));
            lines.push(format!(
                "{}  toolroom import{}",
                print::report(&update.report, 0),
                source.chain(only).collect::<String>()
            ));
        }
        for skill in &found.skills {
            let news = skill.commit.as_ref().map(|commit| {
                format!("toolroom call skill.update '{}'", json!({ "name": skill.name, "commit": commit }))
            });
            lines.push(format!(
                "{}: {}",
                skill.name,
                news.or(skill.problem.as_ref().map(Text::to_string)).unwrap_or_default()
            ));
        }
        lines.extend(found.problems.iter().map(Text::to_string));
        if lines.is_empty() { say!("Everything is up to date.", "全部都是最新的。") } else { lines.join("\n") }
    })
}
