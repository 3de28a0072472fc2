//! The operation table: everything that the panel, the `/` menu, a model tool, HTTP or the CLI can ask for.

mod call;
mod describe;
pub(crate) mod job;
mod limits;
mod op;
mod shapes;
mod task;
mod upgrade;

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use base::prelude::Result;

use crate::items::{FOLLOWERS, Follower, KINDS, Kind};
use crate::layers::LayerRef;
use crate::names::{KNOWN, KindId, Receipt};

pub use call::{Call, reply};
pub use describe::Types;
pub(crate) use describe::describe;
pub use limits::check_lengths;
pub use op::{Handler, Op, parse_args, with_fields};
pub use shapes::{InLayer, Listing, Named, NoArgs, Page, Paging};
pub use task::{Host, Task, TaskEntry};

/// All that the kernel is told about the domains.
pub struct Registry {
    pub kinds: Vec<&'static dyn Kind>,
    pub ops: Vec<Op>,
    pub tasks: Vec<TaskEntry>,
    pub followers: Vec<Follower>,
    pub allowing: crate::audience::Allowing,
    /// For the kinds without switches that have an operation of their own for it.
    pub choosers: Vec<(KindId, Chooser)>,
}

/// Runs the operation that puts a named item in effect in a layer, or takes it out.
pub type Chooser = fn(&Call, Option<LayerRef>, String, bool) -> Result<Receipt>;

struct Table {
    ops: BTreeMap<&'static str, Op>,
    by_handler: HashMap<TypeId, &'static str>,
    tasks: Vec<TaskEntry>,
    choosers: HashMap<KindId, Chooser>,
}

static TABLE: OnceLock<Table> = OnceLock::new();

/// Takes the registry, once for each process. Later calls change nothing.
pub fn install(registry: impl FnOnce() -> Registry) {
    TABLE.get_or_init(|| {
        let Registry { mut kinds, ops: listed, tasks, followers, allowing, choosers } = registry();
        kinds.sort_by_key(|kind| kind.id());
        assert!(kinds.is_sorted_by(|a, b| a.id() < b.id()), "two kinds have the same rank");
        KNOWN.get_or_init(|| kinds.iter().map(|kind| kind.id()).collect());
        KINDS.get_or_init(|| kinds);
        FOLLOWERS.get_or_init(|| followers);
        crate::audience::ALLOWING.get_or_init(|| allowing);
        let (by_handler, count) = (listed.iter().map(|op| (op.handler_type, op.name)).collect(), listed.len());
        let ops: BTreeMap<_, _> = listed.into_iter().map(|op| (op.name, op)).collect();
        assert_eq!(ops.len(), count, "two operations have the same name");
        Table { ops, by_handler, tasks, choosers: choosers.into_iter().collect() }
    });
}

fn table() -> &'static Table {
    TABLE.get().expect("the registry is installed before a toolroom opens")
}

pub fn chooser(kind: KindId) -> Option<Chooser> {
    table().choosers.get(&kind).copied()
}

pub fn find(name: &str) -> Option<&'static Op> {
    table().ops.get(name)
}
