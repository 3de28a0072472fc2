//! The open toolroom of one DSH home, and the failures that it keeps for the panel to show.

mod caller;
pub mod log;
mod recent;

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::prelude::*;

pub use caller::{Actor, Caller};
pub use recent::Recent;

const PROBLEMS_KEPT: usize = 20;

/// Creating one touches no file, so it cannot delay or fail the host's boot: the store opens at first use.
pub struct Toolroom {
    pub home: Home,
    /// Takes secrets out of text that is about to be logged.
    scrub: fn(&Home, &str) -> String,
    /// Newest first.
    pub problems: Mutex<Vec<Error>>,
    times_reported: AtomicUsize,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Toolroom {
    pub fn new(home: Home, scrub: fn(&Home, &str) -> String) -> Arc<Self> {
        let (problems, times_reported, shared) = Default::default();
        Arc::new(Self { home, scrub, problems, times_reported, shared })
    }

    /// With `***` for each secret that this home knows.
    pub fn scrubbed(&self, text: &str) -> String {
        (self.scrub)(&self.home, text)
    }

    /// A module's in-memory state, such as a cache or facts about the live host: one value of each type.
    pub fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let slot = self.shared.lock().entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default())).clone();
        slot.downcast().expect("slots are keyed by their type")
    }

    /// Keeps a failure that must not reach the host.
    pub fn report(&self, problem: Error) {
        let mut problems = self.problems.lock();
        match problems.iter().position(|earlier| earlier.message == problem.message) {
            Some(repeated) => drop(problems.remove(repeated)),
            None => {
                let line = format!("{}: {}", problem.code, problem.message.en);
                log::write(self, "error", &self.scrubbed(&line));
            }
        }
        problems.insert(0, problem);
        problems.truncate(PROBLEMS_KEPT);
        self.times_reported.fetch_add(1, Ordering::Relaxed);
    }

    /// Lets a caller notice that work which went on despite a problem has met one.
    pub fn times_reported(&self) -> usize {
        self.times_reported.load(Ordering::Relaxed)
    }
}
