//! `secrets.json`: the one place that holds secret values. Everything else holds their ids.
//!
//! A value is never changed in place, so undo and the recycle bin find the one that they remember.

use std::collections::BTreeMap;

use crate::home::Home;
use crate::prelude::*;
use crate::store::disk;

pub(super) fn load(home: &Home) -> Result<BTreeMap<String, String>> {
    let path = home.data.join("secrets.json");
    disk::read_text(&path)?.map_or(Ok(BTreeMap::new()), |json| {
        serde_json::from_str(&json).map_err(|cause| {
            let (path, line) = (path.display(), cause.line());
            error!(
                "secrets.corrupt",
                "{path} is damaged at line {line}. Repair it, or move it away and enter the secrets again.",
                "{path} 第 {line} 行已损坏。请修复，或将其移走后重新填写密钥。"
            )
        })
    })
}

/// Stores each value and returns the same keys with ids. It takes a `Tx` because it needs the write lock.
pub(super) fn store(tx: &Tx, values: BTreeMap<String, String>) -> Result<BTreeMap<String, String>> {
    let mut secrets = load(&tx.room.home)?;
    let mut ids = BTreeMap::new();
    for (key, value) in values {
        let id = uuid::Uuid::new_v4().to_string();
        secrets.insert(id.clone(), value);
        ids.insert(key, id);
    }
    if !ids.is_empty() {
        disk::replace(&tx.room.home.data.join("secrets.json"), &serde_json::to_vec_pretty(&secrets)?, false)?;
    }
    Ok(ids)
}
