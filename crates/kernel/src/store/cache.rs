//! `cache.db`: what can be rebuilt or done without. Each domain brings its own tables.

use rusqlite::Connection;

use super::database;
use crate::prelude::*;

/// Idle connections, each with the schemas that it has already ensured.
#[derive(Default)]
struct Pool(Mutex<Vec<(Connection, HashSet<&'static str>)>>);

impl Toolroom {
    /// Runs `work` on the cache, after `schema` (`CREATE … IF NOT EXISTS` statements).
    /// A damaged cache is deleted, and `work` runs again on a fresh one.
    pub fn cache<T>(&self, schema: &'static str, mut work: impl FnMut(&mut Connection) -> Result<T>) -> Result<T> {
        let pool = self.shared::<Pool>();
        let mut attempt = || {
            let idle = pool.0.lock().pop();
            let (mut connection, mut ensured) = match idle {
                Some(idle) => idle,
                None => (self.connect_cache()?, HashSet::new()),
            };
            if ensured.insert(schema) {
                connection.execute_batch(schema)?;
            }
            let value = work(&mut connection)?;
            pool.0.lock().push((connection, ensured));
            Ok(value)
        };
        match attempt() {
            Err(Error { code: Code::StoreCorrupt, .. }) => {
                pool.0.lock().clear();
                for ending in database::ENDINGS {
                    disk::remove(&self.home.data.join(format!("cache.db{ending}")))?;
                }
                attempt()
            }
            done => done,
        }
    }

    pub(super) fn close_cache(&self) {
        self.shared::<Pool>().0.lock().drain(..).for_each(|(connection, _)| database::disown(&connection));
    }

    fn connect_cache(&self) -> Result<Connection> {
        // A data folder that was deleted under us stays deleted, so that a backup can take its place.
        if !self.had_data() {
            disk::create_private_dir(&self.home.data)?;
        }
        let _opening = database::lock_for_opening(&self.home)?;
        let connection = database::connect(&self.home.data.join("cache.db"))?;
        connection.busy_timeout(database::WRITE_WAIT)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        Ok(connection)
    }
}
