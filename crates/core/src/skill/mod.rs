//! Skills from the host's own roots, switched per conversation without touching a file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::context::Audience;
use crate::home::project_root;
use crate::prelude::*;
use crate::scope::inventory::Item;
use crate::store::{FileCache, disk};
use crate::text::frontmatter::Document;

pub(crate) fn ops() -> Vec<Op> {
    vec![Op::read("skill.list", "Lists the skills with their states in a layer.", list)]
}

#[derive(Serialize, TS)]
struct SkillRow {
    name: String,
    description: String,
    source: &'static str,
    #[serde(flatten)]
    decision: Decision,
}

struct Header {
    name: Option<String>,
    description: String,
}

/// In the host's order of precedence.
fn sources(view: &View, resolver: &Resolver) -> Vec<(&'static str, PathBuf)> {
    let home = &view.room.home;
    let agents = home.var("DSH_AGENTS_HOME").map_or_else(|| home.user.join(".agents"), |path| home.expand(path));
    let project = resolver.folder.as_deref().map(project_root);
    let in_project = |root: &std::path::Path| {
        [("project-dsh", root.join(".dsh/skills")), ("project-agents", root.join(".agents/skills"))]
    };
    let shared = [("dsh", home.dsh.join("skills")), ("agents", agents.join("skills"))];
    project.into_iter().flat_map(in_project).chain(shared).collect()
}

fn rows(view: &View, resolver: &Resolver) -> Result<Vec<SkillRow>> {
    let cache = view.room.shared::<FileCache<Header>>();
    let mut rows = BTreeMap::new();
    for (source, root) in sources(view, resolver) {
        for (_, entry) in disk::entries(&root)? {
            let is_flat = entry.extension().is_some_and(|ending| ending == "md");
            let header = cache.get(&if is_flat { entry } else { entry.join("SKILL.md") }, |text| {
                let document = Document::parse(text, &["name", "description"]);
                Header { name: document.text("name"), description: document.description() }
            });
            let Ok(Some(header)) = header else { continue };
            let Some(name) = header.name.clone() else { continue };
            let decision = resolver.decide_skill(&name, source, State::On);
            let description = header.description.clone();
            rows.entry(name.clone()).or_insert(SkillRow { name, description, source, decision });
        }
    }
    Ok(rows.into_values().collect())
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct SkillList {
    layer: Option<LayerRef>,
    query: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

fn list(view: &View, args: SkillList) -> Result<Page<SkillRow>> {
    let mut rows = rows(view, &Resolver::load(view, &args.layer.unwrap_or_default())?)?;
    let query = args.query.unwrap_or_default().to_lowercase();
    rows.retain(|row| row.name.contains(&query) || row.description.to_lowercase().contains(&query));
    args.paging.cut(rows)
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    let item = |row: SkillRow| Item { id: row.name, default: State::On, decision: row.decision };
    Ok(rows(view, resolver)?.into_iter().map(item).collect())
}

pub(crate) fn source_inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    let item = |(key, _): (&str, _)| Item::plain(resolver, Kind::SkillSource, key.to_owned(), State::On);
    Ok(sources(view, resolver).into_iter().map(item).collect())
}

pub(crate) fn hidden(audience: &Audience) -> Result<Vec<String>> {
    // The host refuses the whole list if one name in it is not kebab-case, and never loads such a skill anyway.
    let is_kebab = |name: &str| {
        name.split('-')
            .all(|word| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit()))
    };
    let rows = rows(audience.view, &audience.resolver)?.into_iter();
    Ok(rows.filter(|row| row.decision.state == State::Off && is_kebab(&row.name)).map(|row| row.name).collect())
}
