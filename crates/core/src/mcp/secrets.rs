//! `secrets.json`: the one place that holds secret values. Everything else holds their ids.
//!
//! A value is never changed in place, so undo and the recycle bin find the one that they remember.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::home::Home;
use crate::prelude::*;
use crate::store::disk;

pub const ID_PREFIX: &str = "secret-";
pub const ID_LENGTH: usize = ID_PREFIX.len() + 32;

pub struct Vault {
    path: PathBuf,
    values: BTreeMap<String, String>,
}

impl Vault {
    pub fn open(home: &Home) -> Result<Self> {
        let path = home.data.join("secrets.json");
        let json = disk::read_text(&path)?.unwrap_or_else(|| "{}".into());
        let values = serde_json::from_str(&json).map_err(|cause| {
            let (path, line) = (path.display(), cause.line());
            error!(
                "secrets.corrupt",
                "{path} is damaged at line {line}. Repair it, or move it away and enter the secrets again.",
                "{path} 第 {line} 行已损坏。请修复，或将其移走后重新填写密钥。"
            )
        })?;
        Ok(Self { path, values })
    }

    pub fn get(&self, id: &str) -> Result<&str> {
        let path = self.path.display();
        self.values.get(id).map(String::as_str).ok_or_else(|| {
            error!(
                "secrets.missing",
                "A secret is no longer in {path}. Edit the server and enter its secrets again.",
                "{path} 中缺少一个密钥。请编辑该服务器并重新填写密钥。"
            )
        })
    }

    fn save(&self) -> Result<()> {
        disk::replace(&self.path, &serde_json::to_vec_pretty(&self.values)?, false)
    }
}

/// The id of each value, storing those that are new. It takes a `Tx` because it needs the write lock.
pub fn store(tx: &Tx, values: Vec<String>) -> Result<Vec<String>> {
    if values.is_empty() {
        return Ok(Vec::new());
    }
    let mut vault = Vault::open(&tx.room.home)?;
    let count = vault.values.len();
    let id_of = |value: String| {
        let known = vault.values.iter().find(|(_, stored)| **stored == value).map(|(id, _)| id.clone());
        let id = known.unwrap_or_else(|| format!("{ID_PREFIX}{}", uuid::Uuid::new_v4().simple()));
        vault.values.insert(id.clone(), value);
        id
    };
    let ids = values.into_iter().map(id_of).collect();
    if vault.values.len() > count && !tx.is_rehearsal() {
        vault.save()?;
    }
    Ok(ids)
}

/// Drops the values that nothing refers to any more. Run it in a commit of its own, after a purge is durable.
pub fn sweep_secrets(tx: &mut Tx) -> Result<()> {
    // A damaged file is left for the user to repair.
    let Some(mut vault) = Vault::open(&tx.room.home).ok().filter(|vault| !vault.values.is_empty()) else {
        return Ok(());
    };
    let mut used = crate::patch::secrets_in_copies(&tx.room.home)?;
    let mut query = tx.sql.prepare(
        "SELECT value FROM records WHERE instr(value, ?1) UNION ALL SELECT changes FROM journal WHERE instr(changes, ?1)",
    )?;
    for json in query.query_map([ID_PREFIX], |row| row.get::<_, String>(0))? {
        let json = json?;
        used.extend(
            json.match_indices(ID_PREFIX).filter_map(|(at, _)| json.get(at..at + ID_LENGTH)).map(str::to_owned),
        );
    }
    let count = vault.values.len();
    vault.values.retain(|id, _| used.contains(id));
    if vault.values.len() < count && !tx.is_rehearsal() { vault.save() } else { Ok(()) }
}
