//! One operation's back and forth with the shim. Each message to JavaScript settles the promise that it holds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use base::text::Text;
use base::text::json::parse;
use base::{Code, Error, Result, error};
use kernel::ops::{self, Host};
use kernel::room::Toolroom;
use napi::bindgen_prelude::Buffer;
use napi::{Either, Env, JsDeferred};
use napi_derive::napi;
use parking_lot::Mutex;
use serde_json::Value;

/// A task for the host, whose outcome goes to `answer` with the ticket.
#[napi(object)]
pub struct Asked {
    pub ticket: u32,
    pub task: String,
    /// As JSON.
    pub args: String,
}

/// The reply comes as bytes, so that a long one can go out over HTTP without JavaScript reading it.
type Message = Either<Buffer, Asked>;
type Deferred = JsDeferred<Message, Box<dyn FnOnce(Env) -> napi::Result<Message> + Send>>;
type Answer = (String, Deferred);

/// The operations that wait for an answer, by ticket.
#[derive(Default)]
pub struct Waiting(Mutex<Tickets>);

#[derive(Default)]
struct Tickets {
    last: u32,
    open: HashMap<u32, mpsc::Sender<Answer>>,
    is_closed: bool,
}

impl Waiting {
    fn add(&self, sender: mpsc::Sender<Answer>) -> Option<u32> {
        let mut tickets = self.0.lock();
        if tickets.is_closed {
            return None;
        }
        tickets.last = tickets.last.wrapping_add(1);
        let ticket = tickets.last;
        tickets.open.insert(ticket, sender);
        Some(ticket)
    }

    pub fn take(&self, ticket: u32) -> Option<mpsc::Sender<Answer>> {
        self.0.lock().open.remove(&ticket)
    }

    pub fn close(&self) {
        *self.0.lock() = Tickets { is_closed: true, ..Tickets::default() };
    }
}

pub struct Exchange {
    deferred: RefCell<Option<Deferred>>,
    waiting: Arc<Waiting>,
}

impl Exchange {
    pub fn new(deferred: Deferred, waiting: Arc<Waiting>) -> Self {
        Self { deferred: RefCell::new(Some(deferred)), waiting }
    }

    pub fn run(self, room: &Arc<Toolroom>, request: Vec<Buffer>, caller: &str) {
        let request = request.iter().map(|piece| &**piece).collect::<Vec<&[u8]>>().concat();
        let attempt = || room.request(&request, &parse(caller.as_bytes())?, Some(&self));
        let reply = match attempt() {
            Ok(value) => [r#"{"ok":true,"value":"#, &value, "}"].concat(),
            Err(failure) => ops::reply(Err(failure)).to_string(),
        };
        self.send(Either::A(reply.into_bytes().into()));
    }

    fn send(&self, message: Message) {
        if let Some(deferred) = self.deferred.take() {
            deferred.resolve(Box::new(move |_| Ok(message)));
        }
    }
}

impl Host for Exchange {
    fn ask(&self, task: &str, args: Value) -> Result<Value> {
        let unloaded = || error!(HostGone, "Toolroom was unloaded meanwhile.", "Toolroom 已被卸载。");
        let (sender, receiver) = mpsc::channel();
        let ticket = self.waiting.add(sender).ok_or_else(unloaded)?;
        self.send(Either::B(Asked { ticket, task: task.into(), args: args.to_string() }));
        let (outcome, deferred) = receiver.recv().map_err(|_| unloaded())?;
        self.deferred.replace(Some(deferred));
        let mut outcome: Value = parse(outcome.as_bytes())?;
        match outcome["error"].as_str() {
            Some(cause) => Err(Error { code: Code::HostFailed, message: Text::verbatim(cause) }),
            None => Ok(outcome["value"].take()),
        }
    }
}
