//! A catalogue's entry as the source of an import.

use kernel::items::{Content, Find};
use kernel::layers::{Pick, Sections};

use super::{Bundle, FindKind, Finds, Tracking, plugin};
use crate::kinds::mcp::MCP;
use crate::kinds::skill::host_name;
use crate::prelude::*;
use crate::transfer::catalog::{Entry, Goods};

/// Starts the source of what came from a catalogue. The entry's id follows.
pub const PREFIX: &str = "catalog.";

pub fn read(call: &Call, entry: Entry, commit: Option<&str>) -> Result<(Finds, Bundle)> {
    let (mut finds, source) = (Finds::only(None), format!("{PREFIX}{}", entry.id));
    let mut bundle = Bundle::new(&source, &entry.name, Tracking::Mirror);
    let fetch = |remote: &base::archive::Remote| remote.read(&call.room.home, commit, &|| call.is_cancelled());
    finds.servers = entry.servers()?;
    match &entry.goods {
        Goods::Skill(remote) => {
            // Its repository keeps it up to date.
            (finds, bundle.tracking) = (Finds::only(Some(FindKind::Skill)), Tracking::None);
            finds.in_archive(fetch(remote)?, Some(remote), false);
            finds.skills.retain(|skill| skill.header.name == host_name(&entry.name));
            finds.skills.truncate(1);
            finds.take_notes();
        }
        Goods::Plugin(remote, said) => {
            let contents = fetch(remote)?;
            finds.commit.clone_from(&contents.commit);
            finds.plugins.push(plugin::read(contents, said, source)?);
        }
        Goods::Scene(_) => {
            let picks = finds.servers.iter().map(|server| Pick::named(server.host_name())).collect();
            let scene = Scene { sections: Sections([(MCP, picks)].into()), ..Scene::default() };
            bundle.items.push(Find::new(SCENE, &entry.name, Content::of_record(scene)));
        }
        Goods::Server(_) if entry.version.is_empty() && finds.servers.iter().any(|it| it.definition.url.is_empty()) => {
            bundle.notes.push(text!(
                "No version could be learned for it, so its command runs as the catalogue gives it.",
                "无法得知它的版本，将按目录给出的命令运行。"
            ));
        }
        _ => {}
    }
    Ok((finds, bundle))
}
