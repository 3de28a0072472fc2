//! dsh-s-m-c-center: servers that it connects itself, skills that it links into DSH's folder, and CLIs.

use kernel::items::{Content, Find};

use super::sidecar;
use crate::kinds::cli_tool::{CLI, Registered};
use crate::kinds::skill::{SKILL, finding};
use crate::prelude::*;
use crate::transfer::import::{Bundle, Tracking};
use crate::transfer::loose::Loose;

pub const TITLE: &str = "dsh-s-m-c-center";

pub fn store(home: &Home) -> PathBuf {
    home.var("DSH_STORE_ROOT").map_or_else(|| home.dsh.join("S-M-C"), |path| home.expand(path))
}

pub fn read(home: &Home) -> Bundle {
    let (mut bundle, store) = (Bundle::new("smc-center", TITLE, Tracking::Once), store(home));
    for (file, is_archive) in [("mcp.json", false), ("mcp-archive.json", true)] {
        for entry in sidecar::read(&mut bundle, &store.join(file))["servers"].list() {
            let server = sidecar::server(&mut bundle, &entry["name"], entry);
            bundle.items.extend(server.map(|item| if is_archive { item.starting(State::Off) } else { item }));
        }
    }
    for entry in sidecar::read(&mut bundle, &store.join("cli.json"))["entries"].list() {
        let Some(name) = entry["name"].text().filter(|_| entry["virtual"].flag() != Some(true)) else { continue };
        let command = entry["command"].text().unwrap_or(name).to_owned();
        let cli = Find::new(CLI, name, Content::of_record(Registered { command, ..Default::default() }));
        bundle.items.push(cli.starting(sidecar::state(entry["enabled"].flag() == Some(true))));
    }
    let contexts = sidecar::read(&mut bundle, &store.join("contexts.json"));
    let names = read_skills(&mut bundle, home, &store, &contexts);
    let mut layers = Vec::new();
    for (id, record) in contexts["sessions"].pairs() {
        let mut layer = Layer::default();
        for (slugs, is_on) in [(&record["on"], true), (&record["off"], false)] {
            let chosen = slugs.texts().map(|slug| names.get(slug).map_or(slug, String::as_str));
            chosen.for_each(|name| layer.switches.set(SKILL, name, sidecar::opinion(is_on)));
        }
        layers.extend((layer != Layer::default()).then(|| (LayerId::Session(id.to_owned()), layer)));
    }
    super::add_conversations(&mut bundle, layers);
    bundle
}

/// Returns the skills' names by slug.
fn read_skills(bundle: &mut Bundle, home: &Home, store: &Path, contexts: &Value) -> BTreeMap<String, String> {
    let mut places = bundle.attempt(disk::entries(&store.join("skills"))).unwrap_or_default();
    let mut names = BTreeMap::new();
    for entry in sidecar::read(bundle, &store.join("skills-registry.json"))["entries"].list() {
        let (Some(slug), Some(path)) = (entry["slug"].text(), entry["path"].text()) else { continue };
        names.extend(entry["name"].text().map(|name| (slug.to_owned(), name.to_owned())));
        let path = Path::new(path);
        // The host finds a native skill by itself.
        if entry["origin"] == "external" {
            let folder = path.parent().filter(|_| path.ends_with("SKILL.md"));
            places.push((slug.to_owned(), folder.unwrap_or(path).to_owned()));
        }
    }
    for (slug, path) in places {
        let Some(skill) = bundle.attempt(finding::at(&path)).flatten() else { continue };
        // Its ledger of links may be stale, so the link itself is what counts.
        let real = |path: &Path| dunce::canonicalize(path).ok();
        let is_linked = real(&home.dsh.join("skills").join(&slug)) == real(&path);
        let is_on = is_linked || contexts["default"]["selected"].texts().any(|chosen| chosen == slug);
        names.insert(slug, skill.name.clone());
        bundle.items.push(if is_on { skill } else { skill.starting(State::Off) });
    }
    names
}
