//! The open toolroom of one DSH home.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::home::Home;
use crate::store::{Opened, Unsaved};

/// Creating one touches no file, so it cannot delay or fail the host's boot: the store opens at first use.
pub struct Toolroom {
    pub home: Home,
    pub(crate) opened: Opened,
    pub(crate) unsaved: Unsaved,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Toolroom {
    pub fn new(home: Home) -> Arc<Self> {
        Arc::new(Self { home, opened: Opened::default(), unsaved: Unsaved::default(), shared: Mutex::default() })
    }

    /// A domain's in-memory state, such as a cache or facts about the live host: one value of each type.
    pub(crate) fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let slot = self.shared.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        slot.downcast().expect("slots are keyed by their type")
    }
}
