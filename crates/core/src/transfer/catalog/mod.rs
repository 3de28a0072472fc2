//! Catalogues of servers, skills and bundles. All that they say is untrusted text.

pub mod built_in;
mod cache;
mod entry;
mod pinning;
mod remote;
pub mod search;
mod sources;
#[cfg(test)]
mod tests;

pub use entry::{Entry, Goods};

use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    let mut ops = sources::ops();
    ops.push(Op::task("catalog.search", "Searches the built-in list and the catalogues that are on.", search::search));
    ops
}

/// An entry that a search has listed. With `is_fresh`, its catalogue is asked again.
pub fn entry(call: &Call, id: &str, is_fresh: bool) -> Result<Entry> {
    let missing =
        || error!(CatalogMissing, "No catalogue lists \"{id}\". Search again.", "没有目录列出“{id}”，请重新搜索。");
    if let Some(entry) = built_in::entries().iter().find(|entry| entry.id == id) {
        return Ok(entry.clone());
    }
    let (tag, key) = id.split_once('/').ok_or_else(missing)?;
    let source =
        call.read(sources::all)?.into_iter().find(|source| source.tag() == tag && source.is_on).ok_or_else(missing)?;
    match cache::get(call.room, id)? {
        Some(entry) if !is_fresh && !matches!(entry.goods, Goods::Undisclosed) => Ok(entry),
        _ => {
            let entry = remote::one(call, &source, key)?.ok_or_else(missing)?;
            cache::keep(call.room, std::slice::from_ref(&entry)).map(|()| entry)
        }
    }
}
