//! Reading records.

use rusqlite::{Connection, OptionalExtension};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::prelude::*;
use crate::{Caller, Toolroom};

/// A value stored as JSON under a kind and a key. Its fields are a stored format: add only optional ones, or migrate.
pub trait Record: Serialize + DeserializeOwned {
    const KIND: &str;
}

/// One consistent snapshot of the records, and who is looking at it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub room: &'a Toolroom,
    pub caller: &'a Caller,
    pub(crate) sql: &'a Connection,
    pub(super) is_rehearsal: bool,
}

impl Toolroom {
    pub fn read<T>(&self, caller: &Caller, work: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.store()?.snapshot(|sql| work(&View { room: self, caller, sql, is_rehearsal: false }))
    }
}

impl View<'_> {
    /// Whether this shows a change that will be dropped, so that nothing may be written beside it.
    pub fn is_rehearsal(&self) -> bool {
        self.is_rehearsal
    }

    /// Grows with each committed change, whichever process made it. A change still being gathered does not show.
    pub fn revision(&self) -> Result<i64> {
        Ok(self.sql.prepare_cached("SELECT number FROM revision")?.query_row([], |row| row.get(0))?)
    }

    pub fn get<R: Record>(&self, key: &str) -> Result<Option<R>> {
        self.get_as(R::KIND, key)
    }

    /// Every record of a kind, in key order.
    pub fn all<R: Record>(&self) -> Result<Vec<(String, R)>> {
        let mut query = self.sql.prepare_cached("SELECT key, value FROM records WHERE kind = ?1 ORDER BY key")?;
        let rows = query.query_map([R::KIND], |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?;
        rows.map(|row| {
            let (key, json) = row?;
            Ok((key, serde_json::from_str(&json)?))
        })
        .collect()
    }

    pub fn keys<R: Record>(&self) -> Result<Vec<String>> {
        let mut query = self.sql.prepare_cached("SELECT key FROM records WHERE kind = ?1 ORDER BY key")?;
        Ok(query.query_map([R::KIND], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// A record without its type, for code that serves every kind.
    pub fn get_raw(&self, kind: &str, key: &str) -> Result<Option<Value>> {
        self.get_as(kind, key)
    }

    fn get_as<T: DeserializeOwned>(&self, kind: &str, key: &str) -> Result<Option<T>> {
        let mut query = self.sql.prepare_cached("SELECT value FROM records WHERE kind = ?1 AND key = ?2")?;
        let json: Option<String> = query.query_row([kind, key], |row| row.get(0)).optional()?;
        Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
    }
}
