//! The last five versions of each patch file that Toolroom replaced.

use super::rows::Patch;
use super::{Level, location, path};
use crate::prelude::*;

const KEPT: usize = 5;

#[derive(Serialize, TS)]
#[ts(rename = "PatchBackup")]
pub struct Backup {
    id: String,
    level: Level,
    /// The file that it is a backup of.
    of: String,
    /// Milliseconds since 1970.
    at: i64,
    #[serde(skip)]
    file: PathBuf,
}

fn root(home: &Home) -> PathBuf {
    home.data.join("patch-backups")
}

fn folder_name(room: &Toolroom, level: Level) -> String {
    if level == Level::Home { "home".into() } else { format!("profile-{}", location::profile(room)) }
}

/// Those of every profile.
pub fn all_files(home: &Home) -> Result<Vec<PathBuf>> {
    let folders = disk::entries(&root(home))?.into_iter().map(|(_, folder)| disk::entries(&folder));
    Ok(folders.collect::<Result<Vec<_>>>()?.into_iter().flatten().map(|(_, file)| file).collect())
}

/// Newest first.
fn of(room: &Toolroom, levels: &[Level]) -> Result<Vec<Backup>> {
    let mut backups = Vec::new();
    for &level in levels {
        let folder = folder_name(room, level);
        for (name, file) in disk::entries(&root(&room.home).join(&folder))? {
            let Some(at) = name.strip_suffix(".yml").and_then(|stem| stem.parse().ok()) else { continue };
            let of = path(room, level).display().to_string();
            backups.push(Backup { id: format!("{folder}/{at}"), level, of, at, file });
        }
    }
    backups.sort_by_key(|backup| -backup.at);
    Ok(backups)
}

pub fn add(room: &Toolroom, level: Level, sealed: &[u8]) -> Result<()> {
    let earlier = of(room, &[level])?;
    if let Some(latest) = earlier.first()
        && disk::read(&latest.file)?.as_deref() == Some(sealed)
    {
        return Ok(());
    }
    let at = jiff::Timestamp::now().as_millisecond().max(earlier.first().map_or(0, |latest| latest.at + 1));
    disk::replace(&root(&room.home).join(folder_name(room, level)).join(format!("{at}.yml")), sealed, false)?;
    earlier.iter().skip(KEPT - 1).try_for_each(|old| disk::remove(&old.file))
}

pub fn list(view: &View, paging: Paging) -> Result<Page<Backup>> {
    paging.cut(of(view.room, &Level::ALL)?)
}

fn find(room: &Toolroom, id: &str) -> Result<Backup> {
    let missing = || error!(PatchMissing, "There is no backup \"{id}\".", "没有备份“{id}”。");
    of(room, &Level::ALL)?.into_iter().find(|backup| backup.id == id).ok_or_else(missing)
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct BackupId {
    id: String,
}

pub fn restore(call: &Call, BackupId { id }: BackupId) -> Result<Receipt> {
    super::commit(call, |tx| {
        let Backup { level, of, file, .. } = find(tx.room, &id)?;
        let mut bytes = kernel::store::secrets::unseal(&tx.room.home, std::fs::read(&file).at(&file)?)?;
        // A file with only comments would stop the boot.
        if Patch::parse(&base::text::decode(&bytes), &file)?.is_blank() {
            bytes.extend(b"\n[]\n");
        }
        tx.write_file(&path(tx.room, level), bytes)?;
        Ok(tx.receipt(text!("Restored a backup of {of}", "已恢复 {of} 的备份")))
    })
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct BackupIds {
    /// All of them if omitted.
    ids: Option<Vec<String>>,
}

pub fn clean(tx: &mut Tx, BackupIds { ids }: BackupIds) -> Result<Receipt> {
    let named = |ids: Vec<String>| ids.iter().map(|id| find(tx.room, id)).collect();
    let going = ids.map_or_else(|| of(tx.room, &Level::ALL), named)?;
    going.iter().try_for_each(|backup| disk::remove(&backup.file))?;
    let count = going.len();
    Ok(tx.receipt(text!("Backups deleted: {count}", "已删除 {count} 份备份")))
}
