//! Bringing a layer in. What was already decided here stays as it is.

use kernel::guards::lock;
use kernel::items::Names;

use crate::prelude::*;

pub fn merge_layer(tx: &mut Tx, names: &Names, id: &LayerId, theirs: &Layer) -> Result<()> {
    let theirs = respelled(theirs, names);
    if Layer::load(tx, id)?.locked {
        return Ok(());
    }
    let is_locked = theirs.locked;
    Layer::update(tx, id, |mine| mine.adopt(theirs))?;
    if is_locked { lock::engage(tx, &id.into()).map(drop) } else { Ok(()) }
}

/// With the names that an import gave.
pub fn respelled(layer: &Layer, names: &Names) -> Layer {
    let mut layer = layer.clone();
    layer.respell(&|kind, id| names.brought(kind, id));
    layer
}
