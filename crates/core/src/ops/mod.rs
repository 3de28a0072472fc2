//! The operation table: everything that the panel, the `/` menu, a model tool, HTTP or the CLI can ask for.

mod call;
mod describe;
mod op;
mod shapes;

use std::collections::BTreeMap;

pub use call::{Actor, Call, Caller, Host, reply};
use once_cell::sync::Lazy;
pub use op::{Op, Undo, parse_args, with_fields};
pub use shapes::{NoArgs, Page, Paging, Receipt};

static TABLE: Lazy<BTreeMap<&'static str, Op>> = Lazy::new(|| {
    let domains = [
        crate::access::ops,
        crate::budget::ops,
        crate::chat::ops,
        crate::cli_tool::ops,
        crate::context::ops,
        crate::eject::ops,
        crate::history::ops,
        crate::host::ops,
        crate::import::ops,
        crate::mcp::ops,
        crate::memory::ops,
        crate::migrate::ops,
        crate::model_tool::ops,
        crate::on_demand::ops,
        crate::pack::ops,
        crate::patch::ops,
        crate::plugin::ops,
        crate::prompt::ops,
        crate::scene::ops,
        crate::scope::ops,
        crate::search::ops,
        crate::session::ops,
        crate::settings::ops,
        crate::skill::ops,
        crate::subagent::ops,
        describe::ops,
    ];
    let mut table = BTreeMap::new();
    for op in domains.into_iter().flat_map(|ops| ops()) {
        let name = op.name;
        assert!(table.insert(name, op).is_none(), "{name} is in the table twice");
    }
    table
});

pub fn find(name: &str) -> Option<&'static Op> {
    TABLE.get(name)
}
