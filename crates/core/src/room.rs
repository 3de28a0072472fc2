//! The open toolroom of one DSH home.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use crate::Result;
use crate::home::Home;
use crate::store::Store;

/// Creating one touches no file, so it cannot delay or fail the host's boot: the store opens at first use.
pub struct Toolroom {
    pub home: Home,
    store: OnceCell<Store>,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Toolroom {
    pub fn new(home: Home) -> Arc<Self> {
        Arc::new(Self { home, store: OnceCell::new(), shared: Mutex::default() })
    }

    pub(crate) fn store(&self) -> Result<&Store> {
        self.store.get_or_try_init(|| Store::open(&self.home))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.store.get().is_some()
    }

    /// A domain's in-memory state, such as a cache or facts about the live host: one value of each type.
    pub(crate) fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let slot = self.shared.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        slot.downcast().expect("slots are keyed by their type")
    }
}
