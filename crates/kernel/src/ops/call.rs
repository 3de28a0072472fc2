//! Running one operation for one caller. The checks that hold for every entrance are made here.

use std::any::TypeId;
use std::panic::{AssertUnwindSafe, catch_unwind};

use base::fault;

use super::{Handler, Host, Task, job, table};
use crate::access::{self, Clearance, Outside};
use crate::guards::consent::Consent;
use crate::guards::lock;
use crate::items::count_references;
use crate::prelude::*;
use crate::room::log;
use crate::store::{Deed, journal};

/// An operation in progress.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub room: &'a Arc<Toolroom>,
    pub caller: &'a Caller,
    op: &'static Op,
    host: Option<&'a dyn Host>,
    consent: Option<&'a Consent>,
}

impl Toolroom {
    /// Runs an operation by its name, with JSON in and out.
    pub fn call(self: &Arc<Self>, op: &str, args: Value, caller: &Caller, host: Option<&dyn Host>) -> Result<Value> {
        Ok(serde_json::from_str(&self.answer(op, args, caller, host)?)?)
    }

    fn answer(self: &Arc<Self>, op: &str, args: Value, caller: &Caller, host: Option<&dyn Host>) -> Result<String> {
        let Some(op) = super::find(op).filter(|op| !op.internal || caller.actor == Actor::Shim) else {
            caller.language.unwrap_or_default().adopt();
            fail!(OpUnknown, "There is no operation \"{op}\".", "没有名为“{op}”的操作。");
        };
        Call { host, ..Call::new(self, caller, op) }.start(|call| {
            if !op.internal {
                super::check_lengths(&args)?;
            }
            (op.handler)(call, args)
        })
    }

    /// Runs an operation by its handler, with no host.
    pub fn run<A, R, Way>(self: &Arc<Self>, caller: &Caller, handler: impl Handler<A, R, Way>, args: A) -> Result<R> {
        Call::new(self, caller, Op::of(&handler)).start(|call| handler.handle(call, args))
    }

    /// Runs `{"op": …, "args": …}`, and returns the value as JSON. A long list is never built up as a [`Value`].
    pub fn request(self: &Arc<Self>, json: &[u8], caller: &Caller, host: Option<&dyn Host>) -> Result<String> {
        #[derive(Deserialize)]
        struct Request {
            op: String,
            #[serde(default)]
            args: Value,
        }
        caller.language.unwrap_or_default().adopt();
        // The parser's own message would quote the request, which may hold a secret.
        let Ok(Request { op, args }) = base::text::json::parse(json) else {
            fail!(
                HttpInvalid,
                "Send JSON of the form {{\"op\": \"<name>\", \"args\": {{…}}}}.",
                "请发送形如 {{\"op\": \"<名称>\", \"args\": {{…}}}} 的 JSON。"
            );
        };
        self.answer(&op, args, caller, host)
    }

    /// Whether an [`Op::check`] passes. Any other operation is not run.
    pub fn check(self: &Arc<Self>, op: &str, args: Value) -> bool {
        let is_quick = super::find(op).is_some_and(|op| op.is_check);
        is_quick && self.call(op, args, &Caller::new(Actor::Shim), None).is_ok_and(|passes| passes == true)
    }
}

impl Op {
    /// The operation that a function is the handler of.
    pub fn of<F: 'static>(_: &F) -> &'static Self {
        &table().ops[table().by_handler.get(&TypeId::of::<F>()).expect("the handler is in the table")]
    }
}

impl<'a> Call<'a> {
    pub fn new(room: &'a Arc<Toolroom>, caller: &'a Caller, op: &'static Op) -> Self {
        Self { room, caller, op, host: None, consent: None }
    }

    /// The same call, on behalf of a caller who has this much of the user's consent.
    pub fn with_consent(&self, caller: &'a Caller, consent: &'a Consent) -> Self {
        Self { caller, consent: Some(consent), ..*self }
    }

    /// A panic becomes an error, and is kept for the panel to show.
    fn start<R>(&self, work: impl FnOnce(&Call) -> Result<R>) -> Result<R> {
        self.caller.language.unwrap_or_default().adopt();
        let _job = job::start(self.room, self.caller, self.op);
        catch_unwind(AssertUnwindSafe(|| {
            if self.caller.actor != Actor::Shim || self.op.writes {
                super::upgrade::when_due(self.room);
            }
            self.checked(work)
        }))
        .unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let (op, cause) = (self.op.name, cause.unwrap_or_default());
            let failure = error!(
                InternalPanic,
                "Toolroom hit a bug in {op}: {cause}. DSH is not affected. Please report it.",
                "Toolroom 在 {op} 中遇到程序错误：{cause}。DSH 不受影响，欢迎反馈此问题。"
            );
            self.room.report(failure.clone());
            Err(failure)
        })
    }

    fn checked<R>(&self, work: impl FnOnce(&Call) -> Result<R>) -> Result<R> {
        let outcome = self.admit().and_then(|()| work(self));
        self.log(outcome.as_ref().err());
        outcome
    }

    fn admit(&self) -> Result<()> {
        access::check(self.room, self.caller, self.op.name, self.op.clearance)?;
        self.op.needs_host.then(|| self.host()).transpose()?;
        fault::point(self.op.name);
        let must_ask_first = self.caller.actor == Actor::Model && self.op.confirms && !self.op.is_one_change;
        if must_ask_first { self.require_consent() } else { Ok(()) }
    }

    /// Fails unless the user has agreed to this call of a model's.
    pub fn require_consent(&self) -> Result<()> {
        self.consent.unwrap_or(&Consent::default()).require()
    }

    /// A preview or a test leaves no trace, unless it was refused. A message may quote what was sent, so it stays out.
    fn log(&self, failure: Option<&Error>) {
        let is_worth_it =
            self.op.writes || self.op.clearance >= Clearance::Sensitive || failure.is_some_and(Error::is_denial);
        let is_being_asked = self.consent.is_some_and(|consent| consent.wanted.lock().is_some());
        if is_worth_it && !is_being_asked && self.caller.actor != Actor::Shim {
            let (level, result) = failure.map_or(("info", "ok"), |failure| ("warn", failure.code.as_str()));
            let actor = format!("{:?}", self.caller.actor).to_lowercase();
            log::write(self.room, level, &format!("{} by {actor}: {result}", self.op.name));
        }
    }

    /// Runs another operation, with all its checks.
    pub fn run<A, R, Way>(&self, handler: impl Handler<A, R, Way>, args: A) -> Result<R> {
        self.run_as(self.caller, handler, args)
    }

    pub fn run_as<A, R, Way>(&self, caller: &Caller, handler: impl Handler<A, R, Way>, args: A) -> Result<R> {
        Call { caller, op: Op::of(&handler), ..*self }.checked(|call| handler.handle(call, args))
    }

    pub fn read<T>(&self, work: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.room.read(self.caller, work)
    }

    /// Makes one change, if the locks and the user allow it.
    pub fn commit<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let (mut work, mut value) = (Some(work), None);
        // Through `dyn`, or each operation would have its own copy of the commit function in the addon.
        self.commit_any(&mut |tx| work.take().map(|work| work(tx)).transpose().map(|done| value = done))?;
        Ok(value.expect("the work has run"))
    }

    fn commit_any(&self, work: &mut dyn FnMut(&mut Tx) -> Result<()>) -> Result<()> {
        self.room.commit(&self.deed(), self.caller, |tx| {
            self.within_locks(tx, work)?;
            self.consent.unwrap_or(&Consent::default()).check(tx, self.op.name, self.op.confirms)?;
            tx.references = tx.renames.iter().map(|rename| count_references(tx, rename)).collect::<Result<_>>()?;
            Ok(())
        })
    }

    /// Gathers a change as [`Call::commit`] would, and drops it.
    pub fn rehearse<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        self.room.rehearse(self.caller, |tx| self.within_locks(tx, work))
    }

    fn within_locks<T>(&self, tx: &mut Tx, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let value = work(tx)?;
        let undone = journal::undone(tx, tx.undoes)?.and_then(|entry| super::find(&entry.op));
        if !undone.unwrap_or(self.op).passes_locks {
            lock::check(tx, &self.deed())?;
        }
        Ok(value)
    }

    fn deed(&self) -> Deed {
        Deed { name: self.op.name, can_be_undone: self.op.can_be_undone, is_impatient: self.op.is_impatient }
    }

    pub fn outside(&self) -> Result<Outside<'a>> {
        access::open(self.room, self.caller)
    }

    pub fn has_host(&self) -> bool {
        self.host.is_some()
    }

    /// Has the shim carry out a task. Never call it inside `commit`: the write lock would be held meanwhile.
    pub fn ask<T: Task>(&self, task: T) -> Result<T::Answer> {
        Ok(serde_json::from_value(self.host()?.ask(T::NAME, serde_json::to_value(task)?)?)?)
    }

    /// Has a running host report its items of a kind. Without its answer, what was last reported stands.
    pub fn catch_up(&self, kind: KindId) {
        if let Some((host, task)) = self.host.zip(kind.handler().survey()) {
            let _ = host.ask(task, serde_json::json!({}));
        }
    }

    fn host(&self) -> Result<&dyn Host> {
        let name = self.op.name;
        self.host.ok_or_else(|| {
            error!(
                HostNeeded,
                "{name} needs a running DSH. Use the panel, or call it over HTTP.",
                "{name} 需要正在运行的 DSH。请使用面板，或通过 HTTP 调用。"
            )
        })
    }
}

/// The envelope in which every entrance answers.
pub fn reply(outcome: Result<Value>) -> Value {
    match outcome {
        Ok(value) => Value::Object([("ok".to_owned(), true.into()), ("value".to_owned(), value)].into_iter().collect()),
        Err(error) => json!({ "ok": false, "error": error }),
    }
}
