//! Records that hold from the moment they are known, whether or not the database takes them.
//!
//! A conversation must be given exactly its set even while nothing can be written. Reading a record by its key falls
//! back on these, and the next change that gets through saves them first.

use crate::prelude::*;

struct Held {
    value: Value,
    is_saved: bool,
    /// It stays until it is released, to be saved again into a database that comes back without it.
    is_resident: bool,
}

#[derive(Default)]
pub struct Unsaved(Mutex<HashMap<(String, String), Held>>);

impl Toolroom {
    pub fn unsaved(&self) -> std::sync::Arc<Unsaved> {
        self.shared()
    }
}

impl Unsaved {
    /// Holds a record until it is saved. One that the database has under that key goes before it.
    pub fn hold(&self, kind: &str, key: &str, value: Value) {
        self.0.lock().insert((kind.into(), key.into()), Held { value, is_saved: false, is_resident: false });
    }

    /// Holds a record until [`Unsaved::release`].
    pub fn keep<R: Record>(&self, key: &str, record: &R) -> Result<()> {
        let held = Held { value: serde_json::to_value(record)?, is_saved: false, is_resident: true };
        self.0.lock().insert((R::KIND.into(), key.into()), held);
        Ok(())
    }

    pub fn release<R: Record>(&self, key: &str) {
        let mut all = self.0.lock();
        all.entry((R::KIND.into(), key.into())).and_modify(|held| held.is_resident = false);
        all.retain(|_, held| held.is_resident || !held.is_saved);
    }

    pub(super) fn get(&self, kind: &str, key: &str) -> Option<Value> {
        self.0.lock().get(&(kind.to_owned(), key.to_owned())).map(|held| held.value.clone())
    }

    pub(super) fn due(&self) -> Vec<((String, String), Value)> {
        let all = self.0.lock();
        all.iter().filter(|(_, held)| !held.is_saved).map(|(id, held)| (id.clone(), held.value.clone())).collect()
    }

    pub(super) fn note_saved(&self, saved: &[((String, String), Value)]) {
        let mut all = self.0.lock();
        for (id, _) in saved {
            all.entry(id.clone()).and_modify(|held| held.is_saved = true);
        }
        all.retain(|_, held| held.is_resident || !held.is_saved);
    }

    /// The database is another one now.
    pub(super) fn doubt(&self) {
        self.0.lock().values_mut().for_each(|held| held.is_saved = false);
    }
}
