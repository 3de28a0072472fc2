//! dsh-plugin-tool-management: its hub of files, its sidecars, its scopes and its trash.

mod content;
mod own;
mod scenes;
mod scopes;
mod settings;
mod skills;
mod tools;
mod trash;

use super::sidecar;
use crate::prelude::*;
use crate::transfer::import::{Bundle, Tracking};

pub use scopes::{respell_dormant, wake_workspaces};

pub const TITLE: &str = "dsh-plugin-tool-management";

pub fn hub(home: &Home) -> PathBuf {
    home.dsh.join("tool-management")
}

/// The hub being read, with the sidecars that several parts need.
struct Hub<'a> {
    home: &'a Home,
    dir: PathBuf,
    bundle: Bundle,
    index: Value,
    tool_table: Value,
    /// The user's own switches, set aside while a scene is entered globally. Otherwise `null`.
    before_scene: Value,
}

impl Hub<'_> {
    /// A sidecar by its current name or an earlier one.
    fn sidecar(&mut self, names: &[&str]) -> Value {
        sidecar::read(&mut self.bundle, &sidecar::current(&self.dir, names))
    }

    /// A sidecar's value, or what the scene that is entered set aside in its place.
    fn own<'v>(&'v self, field: &str, live: &'v Value) -> &'v Value {
        Some(&self.before_scene[field]).filter(|saved| !saved.is_null()).unwrap_or(live)
    }
}

pub fn read(view: &View) -> Bundle {
    let (home, bundle) = (&view.room.home, Bundle::new("tool-management", TITLE, Tracking::Once));
    let [index, tool_table, before_scene] = Default::default();
    let mut hub = Hub { home, dir: hub(home), bundle, index, tool_table, before_scene };
    if !hub.dir.is_dir() {
        return hub.bundle;
    }
    hub.index = hub.sidecar(&["memories-index.json", "rules-index.json"]);
    hub.tool_table = hub.sidecar(&["tool-table.json"]);
    if hub.index["mode"]["scene"].is_string() {
        hub.before_scene = hub.index["mode"]["snapshot"].clone();
    }
    let files = hub.bundle.attempt(disk::entries(&hub.dir)).unwrap_or_default();
    for (_, path) in files.iter().filter(|(name, _)| name.contains(".corrupt-")) {
        let path = path.display();
        hub.bundle.problems.push(text!(
            "{TITLE} set {path} aside as damaged, so the scenes and switches in it are not imported.",
            "{TITLE} 曾因损坏而搁置 {path}，其中的场景和开关未导入。"
        ));
    }

    content::read(&mut hub);
    scenes::read(&mut hub);
    let roots = skills::Roots::read(&mut hub);
    own::read(&mut hub, view, &roots);
    tools::read_sets(&mut hub);
    let overrides = hub.sidecar(&["scope-overrides.json"]);
    settings::read(&mut hub, &overrides);
    trash::read(&mut hub);
    // Last, as a conversation that is locked here refuses later changes.
    scopes::read(&mut hub, &overrides, &roots);
    hub.bundle
}
