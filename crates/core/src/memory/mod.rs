//! Memories: Markdown files under `memories/<scene>/`, sent to the conversations that are in that scene.

mod ops;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use ops::ops;

use crate::context::Audience;
use crate::home::Home;
use crate::prelude::*;
use crate::scene::EVERYWHERE;
use crate::scope::inventory::Item;
use crate::store::{FileCache, disk};
use crate::text::frontmatter::Document;

pub struct Memory {
    /// `scene/name`
    pub id: String,
    pub path: PathBuf,
    pub document: Arc<Document>,
}

pub fn dir(home: &Home) -> PathBuf {
    home.data.join("memories")
}

fn in_scene(view: &View, scene: &str) -> Result<Vec<Memory>> {
    let cache = view.room.shared::<FileCache<Document>>();
    let mut memories = Vec::new();
    for (name, path) in disk::markdown_files(&dir(&view.room.home).join(scene))? {
        let document = cache.get(&path, |text| Document::parse(text, &["name", "description"]))?;
        memories.extend(document.map(|document| Memory { id: format!("{scene}/{name}"), path, document }));
    }
    Ok(memories)
}

fn all(view: &View) -> Result<Vec<Memory>> {
    let mut memories = Vec::new();
    for (scene, _) in disk::entries(&dir(&view.room.home))? {
        memories.extend(in_scene(view, &scene)?);
    }
    Ok(memories)
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    Ok(all(view)?.into_iter().map(|memory| Item::plain(resolver, Kind::Memory, memory.id, State::On)).collect())
}

pub(crate) fn context(audience: &Audience) -> Result<Option<String>> {
    if audience.depth() > 0 {
        return Ok(None);
    }
    let mut blocks = Vec::new();
    for scene in EVERYWHERE.into_iter().chain(audience.resolver.scene().map(|(name, _)| name)) {
        for Memory { id, document, .. } in in_scene(audience.view, scene)? {
            if audience.resolver.decide(Kind::Memory, &id, State::On).state == State::On {
                blocks.push(format!("## {id}\n{}", document.body.trim()));
            }
        }
    }
    Ok((!blocks.is_empty()).then(|| format!("The user's saved memories:\n\n{}", blocks.join("\n\n"))))
}
