//! The few values of one type that were used last, for work that several conversations would otherwise repeat.

use crate::prelude::*;

const KEPT: usize = 4;

pub struct Recent<T>(Mutex<Vec<(u64, Arc<T>)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Recent<T> {
    /// `print` must differ whenever `make` would give something else.
    pub fn get(&self, print: u64, make: impl FnOnce() -> T) -> Arc<T> {
        let mut kept = self.0.lock();
        let known = kept.iter().position(|(other, _)| *other == print).map(|at| kept.remove(at).1);
        let value = known.unwrap_or_else(|| Arc::new(make()));
        kept.insert(0, (print, value.clone()));
        kept.truncate(KEPT);
        value
    }
}
