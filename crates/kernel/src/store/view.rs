//! Reading records.

use std::any::{Any, TypeId};
use std::cell::RefCell;

use rusqlite::{Connection, OptionalExtension};
use serde::de::DeserializeOwned;

use super::database;
use super::opened::Store;
use super::staged::Staged;
use crate::prelude::*;

/// A value stored as JSON under a kind and a key. Its fields are a stored format: add only optional ones, or migrate.
pub trait Record: Serialize + DeserializeOwned {
    const KIND: &str;
}

/// One consistent snapshot of the records, and who is looking at it.
pub struct View<'a> {
    pub room: &'a Toolroom,
    pub caller: &'a Caller,
    pub(super) sql: &'a Connection,
    pub(super) store: &'a Store,
    pub(super) staged: Staged,
    pub(super) is_rehearsal: bool,
    /// What [`View::once`] has worked out, under the kind of record that it rests on.
    pub(super) worked_out: RefCell<HashMap<&'static str, WorkedOut>>,
}

type WorkedOut = HashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>;

/// Equal for two snapshots only if they hold the same records.
#[derive(Clone, Copy, PartialEq)]
pub struct Revision(u32, i64);

impl Toolroom {
    pub fn read<T>(&self, caller: &Caller, work: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        let (mut work, mut value) = (Some(work), None);
        // Through `dyn`, so that the addon holds the opening of a snapshot only once.
        self.read_any(caller, &mut |view| work.take().map(|work| work(view)).transpose().map(|done| value = done))?;
        Ok(value.expect("the work has run"))
    }

    fn read_any(&self, caller: &Caller, work: &mut dyn FnMut(&View) -> Result<()>) -> Result<()> {
        self.snapshot(|store, sql| work(&View::new(self, caller, store, sql)))
    }
}

impl<'a> View<'a> {
    pub(super) fn new(room: &'a Toolroom, caller: &'a Caller, store: &'a Store, sql: &'a Connection) -> Self {
        let (staged, worked_out) = Default::default();
        Self { room, caller, sql, store, staged, is_rehearsal: false, worked_out }
    }

    /// Works something out once for this view, and again only after a change to a record of the kind it `rests_on`.
    pub fn once<T: Send + Sync + 'static>(
        &self,
        rests_on: &'static str,
        key: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let held = self.worked_out.borrow().get(rests_on).and_then(|held| held.get(&key)).cloned();
        if let Some(Ok(held)) = held.map(Arc::downcast) {
            return Ok(held);
        }
        let made = Arc::new(make()?);
        self.worked_out.borrow_mut().entry(rests_on).or_default().insert(key, made.clone());
        Ok(made)
    }

    /// Whether this shows a change that will be dropped, so that nothing may be written beside it.
    pub fn is_rehearsal(&self) -> bool {
        self.is_rehearsal
    }

    /// Moves with each committed change, whichever process made it. A change still being gathered does not show.
    pub fn revision(&self) -> Result<Revision> {
        Ok(Revision(self.store.generation, database::revision(self.sql)?))
    }

    /// Fails if the database is damaged.
    pub fn check_integrity(&self) -> Result<()> {
        database::require_sound(self.sql)
    }

    pub fn get<R: Record>(&self, key: &str) -> Result<Option<R>> {
        self.get_as(R::KIND, key)
    }

    /// Every record of a kind, in key order.
    pub fn all<R: Record>(&self) -> Result<Vec<(String, R)>> {
        self.select("SELECT key, value FROM records WHERE kind = ?1 ORDER BY key", [R::KIND])
    }

    fn select<R: Record>(&self, query: &str, values: impl rusqlite::Params) -> Result<Vec<(String, R)>> {
        let mut query = self.sql.prepare_cached(query)?;
        let rows = query.query_map(values, |row| Ok((row.get(0)?, row.get::<_, String>(1)?)))?;
        rows.map(|row| {
            let (key, json) = row?;
            Ok((key, serde_json::from_str(&json)?))
        })
        .collect()
    }

    pub fn keys<R: Record>(&self) -> Result<Vec<String>> {
        self.keys_holding(R::KIND, "")
    }

    /// The keys of the records whose JSON holds some text, which spares parsing the others.
    pub fn keys_holding(&self, kind: &str, text: &str) -> Result<Vec<String>> {
        let select = "SELECT key FROM records WHERE kind = ?1 AND (?2 = '' OR instr(value, ?2)) ORDER BY key";
        Ok(self.sql.prepare_cached(select)?.query_map([kind, text], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The keys of the records whose JSON is longer than this.
    pub(crate) fn keys_over(&self, kind: &str, bytes: u32) -> Result<Vec<String>> {
        let select = "SELECT key FROM records WHERE kind = ?1 AND octet_length(value) > ?2";
        Ok(self.sql.prepare_cached(select)?.query_map((kind, bytes), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Shows each record of a kind as its JSON.
    pub(crate) fn each_text(&self, kind: &str, mut look: impl FnMut(&str)) -> Result<()> {
        let mut query = self.sql.prepare_cached("SELECT value FROM records WHERE kind = ?1")?;
        let mut rows = query.query([kind])?;
        while let Some(row) = rows.next()? {
            look(row.get_ref(0)?.as_str().unwrap_or_default());
        }
        Ok(())
    }

    /// The records that may name something, or what it owns.
    pub fn naming<R: Record>(&self, name: &str) -> Result<Vec<(String, R)>> {
        let quoted = serde_json::to_string(name)?;
        let owner = format!("{}/", &quoted[..quoted.len() - 1]);
        self.select(
            "SELECT key, value FROM records WHERE kind = ?1 AND (instr(value, ?2) OR instr(value, ?3)) ORDER BY key",
            [R::KIND, &quoted, &owner],
        )
    }

    /// A record without its type, for code that serves every kind.
    pub fn get_raw(&self, kind: &str, key: &str) -> Result<Option<Value>> {
        self.get_as(kind, key)
    }

    fn get_as<T: DeserializeOwned>(&self, kind: &str, key: &str) -> Result<Option<T>> {
        Ok(match self.stored(kind, key)? {
            Some(json) => Some(serde_json::from_str(&json)?),
            None => self.room.unsaved().get(kind, key).map(serde_json::from_value).transpose()?,
        })
    }

    pub(super) fn stored(&self, kind: &str, key: &str) -> Result<Option<String>> {
        let mut query = self.sql.prepare_cached("SELECT value FROM records WHERE kind = ?1 AND key = ?2")?;
        Ok(query.query_row([kind, key], |row| row.get(0)).optional()?)
    }

    /// Whether this home was in use under the first release, whose users keep some of its defaults.
    pub fn is_from_first_release(&self) -> Result<bool> {
        Ok(self.get_raw("upgrade", "from-1")?.is_some())
    }
}
