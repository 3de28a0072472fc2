//! Command-line tools that can be announced to the model.

pub(crate) mod process;

use crate::prelude::*;

pub(crate) fn ops() -> Vec<Op> {
    Vec::new()
}

pub(crate) fn context(_: &crate::context::Audience) -> Result<Option<String>> {
    Ok(None)
}

pub(crate) fn inventory(_: &View, _: &Resolver) -> Result<Vec<crate::scope::inventory::Item>> {
    Ok(Vec::new())
}
