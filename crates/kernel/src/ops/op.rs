//! One entry of the table.

use std::any::TypeId;

use serde::de::DeserializeOwned;

use super::describe::{Signature, Types};
use crate::access::Clearance;
use crate::prelude::*;

/// A function that reads, writes or is a task. `Way` tells which, so that a caller need not.
pub trait Handler<A, R, Way>: Copy + Send + Sync + 'static {
    fn handle(self, call: &Call, args: A) -> Result<R>;
}

impl<A, R, F: Fn(&View, A) -> Result<R> + Copy + Send + Sync + 'static> Handler<A, R, View<'static>> for F {
    fn handle(self, call: &Call, args: A) -> Result<R> {
        call.read(|view| self(view, args))
    }
}

impl<A, R, F: Fn(&mut Tx, A) -> Result<R> + Copy + Send + Sync + 'static> Handler<A, R, Tx<'static>> for F {
    fn handle(self, call: &Call, args: A) -> Result<R> {
        call.commit(|tx| self(tx, args))
    }
}

impl<A, R, F: Fn(&Call, A) -> Result<R> + Copy + Send + Sync + 'static> Handler<A, R, Call<'static>> for F {
    fn handle(self, call: &Call, args: A) -> Result<R> {
        self(call, args)
    }
}

type JsonHandler = Box<dyn Fn(&Call, Value) -> Result<String> + Send + Sync>;

pub struct Op {
    pub name: &'static str,
    pub doc: &'static str,
    pub writes: bool,
    pub needs_host: bool,
    /// A model must get the user's consent first.
    pub confirms: bool,
    pub clearance: Clearance,
    /// Only the shim may call it.
    pub internal: bool,
    /// All that it does is one commit, so a model can be asked after that has been rehearsed.
    pub is_one_change: bool,
    /// A conversation waits for it, so it gives up on a write lock that is not free.
    pub is_impatient: bool,
    /// See [`Op::check`].
    pub(super) is_check: bool,
    /// The journal keeps what it replaced, and `history.undo` puts that back.
    pub can_be_undone: bool,
    /// It changes what no locked layer has, or lifts a lock.
    pub passes_locks: bool,
    pub(super) handler_type: TypeId,
    pub(super) signature: fn(&mut Types) -> Signature,
    pub(super) handler: JsonHandler,
}

/// What arguments and values must be: convertible from or to JSON, with a TypeScript type.
pub trait Args: DeserializeOwned + TS + 'static {}
impl<T: DeserializeOwned + TS + 'static> Args for T {}
pub trait Output: Serialize + TS + 'static {}
impl<T: Serialize + TS + 'static> Output for T {}

impl Op {
    /// Looks at one snapshot.
    pub fn read<A: Args, R: Output, F>(name: &'static str, doc: &'static str, run: F) -> Self
    where
        F: Fn(&View, A) -> Result<R> + Copy + Send + Sync + 'static,
    {
        Self::new::<A, R, View<'static>, F>(name, doc, run)
    }

    /// Makes one change under the write lock, so it must be quick.
    pub fn write<A: Args, R: Output, F>(name: &'static str, doc: &'static str, run: F) -> Self
    where
        F: Fn(&mut Tx, A) -> Result<R> + Copy + Send + Sync + 'static,
    {
        Self::new::<A, R, Tx<'static>, F>(name, doc, run).one_change()
    }

    /// Does slow work or talks to the host, and reads and commits as it needs. Mark it if it [`Op::writes`].
    pub fn task<A: Args, R: Output, F>(name: &'static str, doc: &'static str, run: F) -> Self
    where
        F: Fn(&Call, A) -> Result<R> + Copy + Send + Sync + 'static,
    {
        Self::new::<A, R, Call<'static>, F>(name, doc, run)
    }

    /// Tells the shim that an earlier answer still holds. It runs on the host's own thread, so it must not wait or
    /// work anything out: in doubt it says no, and the shim asks in full.
    pub fn check<A: Args>(name: &'static str, doc: &'static str, run: fn(&Call, A) -> Result<bool>) -> Self {
        Self { is_check: true, ..Self::task(name, doc, run).internal() }
    }

    fn new<A: Args, R: Output, Way, F: Handler<A, R, Way>>(name: &'static str, doc: &'static str, run: F) -> Self {
        Self {
            name,
            doc,
            writes: false,
            needs_host: false,
            confirms: false,
            clearance: Clearance::Open,
            internal: false,
            is_one_change: false,
            is_impatient: false,
            is_check: false,
            can_be_undone: false,
            passes_locks: false,
            handler_type: TypeId::of::<F>(),
            signature: Types::signature::<A, R>,
            handler: Box::new(move |call, args| Ok(serde_json::to_string(&run.handle(call, parse_args(args)?)?)?)),
        }
    }

    pub fn writes(self) -> Self {
        Self { writes: true, can_be_undone: true, ..self.guarded() }
    }

    pub fn one_change(self) -> Self {
        Self { is_one_change: true, ..self.writes() }
    }

    pub fn impatient(self) -> Self {
        Self { is_impatient: true, ..self }
    }

    pub fn irreversible(self) -> Self {
        Self { can_be_undone: false, ..self }
    }

    pub fn needs_host(self) -> Self {
        Self { needs_host: true, ..self }
    }

    pub fn confirms(self) -> Self {
        Self { confirms: true, ..self }
    }

    pub fn passes_locks(self) -> Self {
        Self { passes_locks: true, ..self }
    }

    /// It runs a command or reaches the network, so it needs the access token as a write does.
    pub fn guarded(self) -> Self {
        Self { clearance: self.clearance.max(Clearance::Guarded), ..self }
    }

    /// It reveals a secret or lifts a protection: never for a model, and from the CLI only with a person there.
    pub fn sensitive(self) -> Self {
        Self { clearance: Clearance::Sensitive, ..self }
    }

    /// It hands out secrets, so over HTTP it is closed until an access token is on.
    pub fn reveals(self) -> Self {
        Self { clearance: Clearance::Reveal, ..self }
    }

    pub fn internal(self) -> Self {
        Self { internal: true, ..self }
    }
}

/// Reads arguments, and on failure names the one that is wrong.
pub fn parse_args<A: DeserializeOwned>(args: Value) -> Result<A> {
    let args = if args.is_null() { Value::Object(Default::default()) } else { args };
    serde_path_to_error::deserialize(args)
        .map_err(|cause| error!(ArgsInvalid, "Invalid arguments: {cause}", "参数有误：{cause}"))
}

/// `record` with the given fields replaced: the rule that an omitted field keeps its value.
pub fn with_fields<R: Serialize + DeserializeOwned>(record: &R, fields: Map<String, Value>) -> Result<R> {
    let mut merged = serde_json::to_value(record)?;
    for (name, value) in fields {
        let Some(slot) = merged.get_mut(&name) else {
            fail!(ArgsInvalid, "Invalid arguments: unknown field `{name}`", "参数有误：未知字段 `{name}`");
        };
        *slot = value;
    }
    parse_args(merged)
}
