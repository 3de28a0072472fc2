//! What only Claude Code keeps: its installed plugins, and its notes on each project.

use base::archive;
use kernel::layers::workspace_key;

use super::permissions;
use super::reading::{json_at, markdown_under};
use crate::agents::Agent;
use crate::kinds::bundle::BUNDLE;
use crate::kinds::memory::projects::imported_note;
use crate::prelude::*;
use crate::transfer::import::{Bundle, plugin};
use crate::transfer::loose::Loose;

/// The entries of its folder and the keys of its settings that are read here.
pub const READ: [&str; 3] = ["plugins", "projects", "enabledPlugins"];

pub fn plugins(agent: &Agent, folder: &Path, bundle: &mut Bundle) -> Vec<Bundle> {
    let installed = json_at(&folder.join("plugins/installed_plugins.json"), bundle);
    let settings = json_at(&folder.join("settings.json"), &mut Bundle::default());
    let mut plugins = Vec::new();
    for (id, installs) in installed["plugins"].pairs() {
        let installs = installs.as_array().map_or(std::slice::from_ref(installs), Vec::as_slice);
        let Some(path) = installs.iter().filter_map(|it| it["installPath"].as_str()).next_back() else { continue };
        // A plugin without a manifest is described by its marketplace alone.
        let (name, market) = id.rsplit_once('@').unwrap_or((id, ""));
        let market =
            json_at(&folder.join("plugins/marketplaces").join(market).join(".claude-plugin/marketplace.json"), bundle);
        let entry = market["plugins"].list().iter().find(|entry| entry["name"] == name);
        let entry = entry.cloned().unwrap_or_else(|| json!({ "name": name }));
        let read = archive::read_path(path.as_ref())
            .and_then(|contents| plugin::read(contents, &entry, format!("Claude Code: {id}")));
        let Some(mut plugin) = bundle.attempt_on(id, read) else {
            continue;
        };
        if settings["enabledPlugins"][id] != true {
            plugin.items[0].state = Some(State::Off);
            let projects = installs.iter().filter_map(|it| it["projectPath"].as_str()).map(PathBuf::from);
            let is_on_in = |project: &PathBuf| {
                let says =
                    |file: &&str| json_at(&project.join(file), &mut Bundle::default())["enabledPlugins"][id].as_bool();
                agent.project.settings.iter().rev().find_map(says) == Some(true)
            };
            let layers: Vec<_> =
                projects.filter(is_on_in).map(|path| LayerId::Workspace(workspace_key(&path))).collect();
            plugin.items[0].sequel = Some(Box::new(move |tx, name| {
                layers.iter().try_for_each(|id| {
                    Layer::update(tx, id, |layer| {
                        (!layer.switches.names(BUNDLE, name)).then(|| layer.switch(BUNDLE, name, Some(State::On)))
                    })
                    .map(drop)
                })
            }));
        }
        plugins.push(plugin);
    }
    plugins
}

/// Each project's memories, and the servers that the user switched off in it.
pub fn projects(home: &Home, folder: &Path, config: &Value, bundle: &mut Bundle) -> Vec<permissions::Rule> {
    let known = Vec::from_iter(config["projects"].pairs());
    for (spelled, path) in disk::entries(&folder.join("projects")).unwrap_or_default() {
        let notes = markdown_under(&path.join("memory"), None, bundle);
        if notes.is_empty() {
            continue;
        }
        let listed = known.iter().find(|(path, _)| slug(path) == spelled).map(|(path, _)| PathBuf::from(path));
        let Some(project) =
            listed.or_else(|| home.user.ancestors().last().and_then(|top| folder_with_slug(top, &spelled)))
        else {
            let (count, path) = (notes.len(), path.join("memory").display().to_string());
            bundle.notes.push(text!(
                "The project memory in {path} ({count}) stays behind, as its project is not on this machine. Import it on the Memories tab.",
                "{path} 中的项目记忆（{count} 条）未迁入：本机上没有该项目。可在“记忆”标签页导入。"
            ));
            continue;
        };
        for (name, file) in notes {
            let bytes = bundle.attempt(disk::read(&file)).flatten();
            bundle.items.extend(bytes.map(|bytes| imported_note(home, Some(&project), "", &name, &bytes)));
        }
    }
    let rules = |(path, own): (&str, &Value)| {
        permissions::read(own, &LayerId::Workspace(workspace_key(path.as_ref())), false, &mut Vec::new())
    };
    known.into_iter().flat_map(rules).collect()
}

fn slug(path: &str) -> String {
    path.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

/// The one folder that is spelled like this. With several, the name cannot tell which is meant.
fn folder_with_slug(top: &Path, spelled: &str) -> Option<PathBuf> {
    let may_lead = |entry: &walkdir::DirEntry| {
        entry.file_type().is_dir() && spelled.starts_with(&slug(&entry.path().to_string_lossy()))
    };
    let folders =
        walkdir::WalkDir::new(top).into_iter().filter_entry(may_lead).flatten().map(walkdir::DirEntry::into_path);
    <[_; 1]>::try_from(Vec::from_iter(folders.filter(|path| slug(&path.to_string_lossy()) == spelled)))
        .ok()
        .map(|[only]| only)
}
