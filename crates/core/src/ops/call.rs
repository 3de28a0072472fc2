//! Running one operation for one caller. The checks that hold for every entrance are made here.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::access::Clearance;
use crate::prelude::*;
use crate::text::Language;
use crate::{Toolroom, fault};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Panel,
    Menu,
    Model,
    /// A program that calls over HTTP.
    Script,
    Cli,
    /// Toolroom's own wiring inside the host.
    Shim,
}

#[derive(Clone, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Caller {
    pub actor: Actor,
    /// The conversation that the call comes from.
    pub session: Option<String>,
    pub language: Option<Language>,
    /// The access token, as the caller gave it.
    pub token: Option<String>,
    /// What a browser got for the token from `access.signIn`.
    pub pass: Option<String>,
    /// A person typed a confirmation at the terminal.
    pub confirmed: Option<bool>,
    /// A name of the caller's choice, under which it can follow and cancel the operation.
    pub job: Option<String>,
    #[serde(skip)]
    #[ts(skip)]
    pub consent: crate::model_tool::consent::Consent,
}

impl Caller {
    pub fn new(actor: Actor) -> Self {
        let (session, language, token, pass, confirmed, job, consent) = Default::default();
        Self { actor, session, language, token, pass, confirmed, job, consent }
    }
}

/// The live host, as far as the core sees it: a named task goes out, and the operation waits for the answer.
pub trait Host {
    fn ask(&self, task: &str, args: Value) -> Result<Value>;
}

/// An operation in progress.
pub struct Call<'a> {
    pub room: &'a Arc<Toolroom>,
    pub caller: &'a Caller,
    op: &'static Op,
    host: Option<&'a dyn Host>,
}

impl Toolroom {
    /// Runs an operation. A panic in it becomes an error, and is kept for the panel to show.
    pub fn call(self: &Arc<Self>, op: &str, args: Value, caller: &Caller, host: Option<&dyn Host>) -> Result<Value> {
        caller.language.unwrap_or_default().adopt();
        let _job = crate::host::job::start(self, caller, op);
        catch_unwind(AssertUnwindSafe(|| self.dispatch(op, args, caller, host))).unwrap_or_else(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let cause = cause.unwrap_or_default();
            let failure = error!(
                "internal.panic",
                "Toolroom hit a bug in {op}: {cause}. DSH is not affected. Please report it.",
                "Toolroom 在 {op} 中遇到程序错误：{cause}。DSH 不受影响，欢迎反馈此问题。"
            );
            self.report(failure.clone());
            Err(failure)
        })
    }

    /// Runs `{"op": …, "args": …}`.
    pub fn request(self: &Arc<Self>, json: &[u8], caller: &Caller, host: Option<&dyn Host>) -> Result<Value> {
        #[derive(Deserialize)]
        struct Request {
            op: String,
            #[serde(default)]
            args: Value,
        }
        caller.language.unwrap_or_default().adopt();
        // The parser's own message would quote the request, which may hold a secret.
        let Ok(Request { op, args }) = crate::text::json::parse(json) else {
            fail!(
                "http.invalid",
                "Send JSON of the form {{\"op\": \"<name>\", \"args\": {{…}}}}.",
                "请发送形如 {{\"op\": \"<名称>\", \"args\": {{…}}}} 的 JSON。"
            );
        };
        self.call(&op, args, caller, host)
    }

    /// Whether an [`Op::check`] passes. Any other operation is not run.
    pub fn check(self: &Arc<Self>, op: &str, args: Value) -> bool {
        let is_quick = self.is_open() && super::find(op).is_some_and(|op| op.is_check);
        is_quick && self.call(op, args, &Caller::new(Actor::Shim), None).is_ok_and(|passes| passes == true)
    }

    fn dispatch(self: &Arc<Self>, name: &str, args: Value, caller: &Caller, host: Option<&dyn Host>) -> Result<Value> {
        let Some(op) = super::find(name).filter(|op| !op.internal || caller.actor == Actor::Shim) else {
            fail!("op.unknown", "There is no operation \"{name}\".", "没有名为“{name}”的操作。");
        };
        let call = Call { room: self, caller, op, host };
        let outcome = call.run(args);
        crate::host::log::operation(self, op, caller, &outcome);
        outcome
    }
}

impl Call<'_> {
    fn run(&self, args: Value) -> Result<Value> {
        let op = self.op;
        crate::access::check(self.room, self.caller, op.name, Clearance::of(op))?;
        if op.needs_host {
            self.host()?;
        }
        fault::point(op.name);
        if self.caller.actor != Actor::Model {
            return (op.handler)(self, args);
        }
        crate::model_tool::consent::run(self, op, &args, |caller| (op.handler)(&Call { caller, ..*self }, args.clone()))
    }

    pub fn read<T>(&self, work: impl FnOnce(&View) -> Result<T>) -> Result<T> {
        self.room.read(self.caller, work)
    }

    pub fn commit<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        self.room.commit(self.op, self.caller, work)
    }

    pub fn rehearse<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        self.room.rehearse(self.op, self.caller, work)
    }

    /// Runs another operation, with all its checks.
    pub fn run_as(&self, caller: &Caller, op: &str, args: Value) -> Result<Value> {
        self.room.dispatch(op, args, caller, self.host)
    }

    pub fn has_host(&self) -> bool {
        self.host.is_some()
    }

    /// Has the shim carry out a task. Never call it inside `commit`: the write lock would be held meanwhile.
    pub fn ask<T: DeserializeOwned>(&self, task: &str, args: impl Serialize) -> Result<T> {
        Ok(serde_json::from_value(self.host()?.ask(task, serde_json::to_value(args)?)?)?)
    }

    fn host(&self) -> Result<&dyn Host> {
        let name = self.op.name;
        self.host.ok_or_else(|| {
            error!(
                "host.needed",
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
