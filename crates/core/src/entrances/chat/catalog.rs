//! Every kind's items in one shape.

use kernel::items::Row;

use crate::prelude::*;

const NOTE_CHARS: usize = 120;

/// Any kind, with a switch or without.
pub struct ItemKind;

kernel::registered_type!(ItemKind, "ItemKind", KindId::union(KindId::all()));

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "CatalogItem")]
pub struct Item {
    #[ts(as = "ItemKind")]
    pub kind: KindId,
    pub id: String,
    pub title: String,
    pub note: String,
    /// A skill's source, or a memory's scene.
    pub group: String,
    pub state: State,
    /// A server that is wanted but has failed.
    pub is_down: bool,
}

pub fn items(call: &Call, layer: &LayerRef, kind: KindId) -> Result<Vec<Item>> {
    call.catch_up(kind);
    call.read(|view| items_in(view, &Resolver::load(view, layer)?, kind))
}

pub fn items_in(view: &View, at: &Resolver, kind: KindId) -> Result<Vec<Item>> {
    let item =
        |Row { id, title, note, group, state, is_down, .. }| Item { kind, id, title, note, group, state, is_down };
    let mut items = Vec::from_iter(kind.handler().rows(view, at)?.into_iter().map(item));
    // What a scene owns is in the order that the user gave it.
    let groups = items.chunk_by_mut(|a, b| a.group == b.group).filter(|_| kind.owner != Some(SCENE));
    groups.for_each(|group| group.sort_by(|a, b| base::text::name::order(&a.id, &b.id)));
    Ok(items)
}

/// The items that match what was typed, or all of them if nothing was.
pub fn matching(mut items: Vec<Item>, typed: &str) -> Vec<Item> {
    let (query, part) = (base::search::Query::new(typed), typed.trim().to_lowercase());
    let is_named = |item: &Item| item.id.to_lowercase().contains(&part);
    items.retain(|item| is_named(item) || query.matches(&[&item.title, &item.note]));
    items.sort_by_key(|item| (item.title.to_lowercase() != part, !is_named(item)));
    items
}

/// A note as one short line.
pub fn shortened(note: &str) -> String {
    one_line(note, NOTE_CHARS)
}
