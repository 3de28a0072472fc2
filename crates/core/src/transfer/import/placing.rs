//! An import that is on in some layers alone. It is one change, so no other conversation ever sees it.

use super::{Bundle, Report};
use crate::kinds::bundle::BUNDLE;
use crate::prelude::*;
use crate::scene::entering::{SceneEnter, enter};

/// A plugin's members then follow its one switch.
pub fn start_off(bundle: &mut Bundle) {
    bundle.turn_on(BUNDLE);
    let whole = bundle.items.iter_mut().filter(|item| item.tie.member.is_none() && item.kind.has_switch());
    whole.for_each(|item| item.state = Some(State::Off));
}

pub fn turn_on(tx: &mut Tx, layer: &LayerRef, report: &Report) -> Result<()> {
    let names = |kind: KindId| {
        let rows = report.items.iter().filter(|row| row.kind == kind.key && row.within.is_none());
        Vec::from_iter(rows.filter(|row| row.outcome != super::Outcome::Taken).map(|row| row.saved_as.clone()))
    };
    // A starter's servers are on in its scene.
    if let Some(name) = names(SCENE).pop() {
        let entering = SceneEnter { name, layer: Some(layer.clone()), add: Some(true), also: None };
        return enter(tx, entering).map(drop);
    }
    for (kind, ids) in KindId::switched().map(|kind| (kind, names(kind))).filter(|(_, ids)| !ids.is_empty()) {
        kernel::operations::switch_on(tx, layer.clone(), kind, ids)?;
    }
    Ok(())
}
