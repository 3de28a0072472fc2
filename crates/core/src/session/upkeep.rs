//! What has to happen later: deferred deletions, the retention, and clearing up after an interrupted import.

use super::archive::{self, ArchiveTurn, Archived};
use super::index::{self, Patience};
use super::retention::Retention;
use super::{deletion, host, import, now};
use crate::prelude::*;

/// The host's start looks for this file, and does nothing more unless it is there.
fn reminder(home: &Home) -> PathBuf {
    home.data.join("sessions.due")
}

pub fn ask_for(home: &Home) -> Result<()> {
    disk::replace(&reminder(home), b"", false)
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SessionUpkeep {
    only_if_due: bool,
}

pub fn upkeep(call: &Call, SessionUpkeep { only_if_due }: SessionUpkeep) -> Result<()> {
    let home = &call.room.home;
    if only_if_due && !reminder(home).exists() {
        return Ok(());
    }
    let turn = call.room.shared::<ArchiveTurn>();
    let _turn = turn.0.lock();
    let Some(registry) = host::live_registry(call, None)? else { return Ok(()) };
    import::sweep_uploads(home)?;
    archive::follow_host(call, &registry.archived)?;
    let outcome = delete_what_is_due(call);
    // While an import runs, the reminder is its own.
    if let Some(_importing) = import::try_turn(home)?
        && import::discard_unfinished(call)?
        && !call.read(|view| view.all::<Archived>())?.iter().any(|(_, record)| record.is_deferred)
    {
        disk::remove(&reminder(home))?;
    }
    outcome
}

fn delete_what_is_due(call: &Call) -> Result<()> {
    let retention = Retention::adopt(call)?;
    let is_due = |record: &Archived, updated| {
        record.is_deferred || retention.expiry(record.at, updated).is_some_and(|expiry| expiry <= now())
    };
    let mut records = call.read(|view| view.all::<Archived>())?;
    records.retain(|(_, record)| is_due(record, 0));
    if records.is_empty() {
        return Ok(());
    }
    index::refresh(call, Patience::Scan)?;
    index::require_logs(call.room)?;
    let deletable = deletion::deletable(call)?;
    let due = records
        .iter()
        .filter(|(id, _)| deletable.contains(id))
        .filter_map(|(id, record)| index::entry(call.room, id).ok().filter(|entry| is_due(record, entry.updated)));
    let batch = deletion::purge(call, due.collect())?;
    batch.failed.into_iter().next().map_or(Ok(()), |failure| Err(failure.error))
}
