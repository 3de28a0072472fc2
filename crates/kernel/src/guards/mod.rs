//! What every change must get past before it is committed: the locks, and the user's consent to whatever widens.

pub mod consent;
pub mod lock;
pub mod widening;

use crate::prelude::*;

type Touched = BTreeSet<(KindId, String)>;

fn touched_by(tx: &Tx) -> Result<Touched> {
    KindId::all().try_fold(Touched::new(), |mut all, kind| {
        all.extend(kind.handler().touched(tx)?);
        Ok(all)
    })
}
