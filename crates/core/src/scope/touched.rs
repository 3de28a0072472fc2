//! Which things a change touches, told from the records and files that it writes.

use std::collections::BTreeSet;

use crate::prelude::*;
use crate::scene::Scene;
use crate::store::disk;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Touched {
    Item(Kind, String),
    Preset(String),
    Scene(String),
    /// The global `AGENTS.md`.
    Instructions,
}

pub(super) fn touched_by(tx: &Tx) -> Result<BTreeSet<Touched>> {
    let mut touched = BTreeSet::new();
    for change in tx.changed_records() {
        match change.kind.as_str() {
            Scene::KIND => touched.insert(Touched::Scene(change.key.clone())),
            crate::mcp::Server::KIND => touched.insert(Touched::Item(Kind::Mcp, change.key.clone())),
            _ => false,
        };
    }
    touched.extend(crate::mcp::touched_by(tx).into_iter().map(|name| Touched::Item(Kind::Mcp, name)));
    let mut skills = BTreeSet::new();
    for change in tx.changed_files() {
        let stem = |name: &str| crate::text::markdown_stem(name).unwrap_or(name).to_owned();
        match *change.path.split('/').collect::<Vec<_>>() {
            ["AGENTS.md"] => touched.extend([Touched::Instructions]),
            ["toolroom", "prompts", name, ..] => touched.extend([Touched::Preset(name.to_owned())]),
            ["toolroom", "subagents", name] => touched.extend([Touched::Item(Kind::Persona, stem(name))]),
            ["toolroom", "quick-prompts", name, ..] => {
                touched.extend([Touched::Item(Kind::QuickPrompt, name.to_owned())])
            }
            ["toolroom", "memories", scene, ref rest @ ..] => {
                // The file is a memory, or part of a bundle that one of its folders is.
                let bundles = (1..rest.len()).map(|depth| format!("{scene}/{}", rest[..depth].join("/")));
                let ids = bundles.chain([stem(&format!("{scene}/{}", rest.join("/")))]);
                touched.extend(ids.map(|id| Touched::Item(Kind::Memory, id)).chain([Touched::Scene(scene.to_owned())]));
            }
            ["toolroom", "skills", name, ..] => {
                skills.extend([(tx.room.home.data.join("skills").join(name), stem(name))])
            }
            ["skills", name, ..] => skills.extend([(tx.room.home.dsh.join("skills").join(name), stem(name))]),
            _ => {}
        }
    }
    for (entry, folder_name) in skills {
        let main = if entry.is_file() { entry } else { entry.join("SKILL.md") };
        let versions = [disk::read(&main)?, tx.read_file(&main)?].into_iter().flatten();
        touched.extend(
            versions.map(|bytes| Touched::Item(Kind::Skill, crate::skill::describe(&bytes, &folder_name).name)),
        );
    }
    Ok(touched)
}
