//! One entry of the table.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::describe::{Signature, Types};
use crate::prelude::*;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Undo {
    /// The journal keeps what it replaced, and `history.undo` puts that back.
    Journal,
    Never,
}

type Handler = Box<dyn Fn(&Call, Value) -> Result<Value> + Send + Sync>;

pub struct Op {
    pub name: &'static str,
    pub doc: &'static str,
    pub writes: bool,
    pub needs_host: bool,
    /// A model must get the user's consent first.
    pub confirms: bool,
    /// It runs a command or reaches the network, so it needs the access token as a write does.
    pub guarded: bool,
    /// It reveals a secret or lifts a protection: never for a model, and from the CLI only with a person there.
    pub sensitive: bool,
    /// It hands out secrets, so over HTTP it is closed until an access token is on.
    pub reveals: bool,
    /// Only the shim may call it.
    pub internal: bool,
    /// All that it does is one commit, so a model can be asked after that has been rehearsed.
    pub is_one_change: bool,
    /// A conversation waits for it, so it gives up on a write lock that is not free.
    pub is_impatient: bool,
    /// See [`Op::check`].
    pub(super) is_check: bool,
    pub undo: Undo,
    pub(super) signature: fn(&mut Types) -> Signature,
    pub(super) handler: Handler,
}

/// What arguments and values must be: convertible from or to JSON, with a TypeScript type.
pub trait Args: DeserializeOwned + TS + 'static {}
impl<T: DeserializeOwned + TS + 'static> Args for T {}
pub trait Output: Serialize + TS + 'static {}
impl<T: Serialize + TS + 'static> Output for T {}

impl Op {
    /// Looks at one snapshot.
    pub fn read<A: Args, R: Output>(name: &'static str, doc: &'static str, run: fn(&View, A) -> Result<R>) -> Self {
        Self::new(name, doc, move |call, args| call.read(|view| run(view, args)))
    }

    /// Makes one change under the write lock, so it must be quick.
    pub fn write<A: Args, R: Output>(name: &'static str, doc: &'static str, run: fn(&mut Tx, A) -> Result<R>) -> Self {
        Self::new(name, doc, move |call, args| call.commit(|tx| run(tx, args))).one_change()
    }

    /// Does slow work or talks to the host, and reads and commits as it needs. Mark it if it [`Op::writes`].
    pub fn task<A: Args, R: Output>(name: &'static str, doc: &'static str, run: fn(&Call, A) -> Result<R>) -> Self {
        Self::new(name, doc, run)
    }

    /// Tells the shim that an earlier answer still holds. It runs on the host's own thread, so it must not wait or
    /// work anything out: in doubt it says no, and the shim asks in full.
    pub fn check<A: Args>(name: &'static str, doc: &'static str, run: fn(&View, A) -> Result<bool>) -> Self {
        Self { is_check: true, ..Self::read(name, doc, run).internal() }
    }

    fn new<A: Args, R: Output>(
        name: &'static str,
        doc: &'static str,
        run: impl Fn(&Call, A) -> Result<R> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name,
            doc,
            writes: false,
            needs_host: false,
            confirms: false,
            guarded: false,
            sensitive: false,
            reveals: false,
            internal: false,
            is_one_change: false,
            is_impatient: false,
            is_check: false,
            undo: Undo::Never,
            signature: Types::signature::<A, R>,
            handler: Box::new(move |call, args| Ok(serde_json::to_value(run(call, parse_args(args)?)?)?)),
        }
    }

    pub fn writes(self) -> Self {
        Self { writes: true, undo: Undo::Journal, ..self }
    }

    pub fn one_change(self) -> Self {
        Self { is_one_change: true, ..self.writes() }
    }

    pub fn impatient(self) -> Self {
        Self { is_impatient: true, ..self }
    }

    pub fn irreversible(self) -> Self {
        Self { undo: Undo::Never, ..self }
    }

    pub fn needs_host(self) -> Self {
        Self { needs_host: true, ..self }
    }

    pub fn confirms(self) -> Self {
        Self { confirms: true, ..self }
    }

    pub fn guarded(self) -> Self {
        Self { guarded: true, ..self }
    }

    pub fn sensitive(self) -> Self {
        Self { guarded: true, sensitive: true, ..self }
    }

    pub fn reveals(self) -> Self {
        Self { reveals: true, ..self.sensitive() }
    }

    pub fn internal(self) -> Self {
        Self { internal: true, ..self }
    }
}

/// Reads arguments, and on failure names the one that is wrong.
pub fn parse_args<A: DeserializeOwned>(args: Value) -> Result<A> {
    let args = if args.is_null() { Value::Object(Default::default()) } else { args };
    serde_path_to_error::deserialize(args)
        .map_err(|cause| error!("args.invalid", "Invalid arguments: {cause}", "参数有误：{cause}"))
}

/// `record` with the given fields replaced: the rule that an omitted field keeps its value.
pub fn with_fields<R: Serialize + DeserializeOwned>(record: &R, fields: Map<String, Value>) -> Result<R> {
    let mut merged = serde_json::to_value(record)?;
    for (name, value) in fields {
        let Some(slot) = merged.get_mut(&name) else {
            fail!("args.invalid", "Invalid arguments: unknown field `{name}`", "参数有误：未知字段 `{name}`");
        };
        *slot = value;
    }
    parse_args(merged)
}
