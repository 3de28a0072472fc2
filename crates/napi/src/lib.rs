//! The Node addon. It converts JSON, keeps work off the JavaScript thread and catches panics. It holds no rules.

// The napi macros expand to unsafe code.
#![allow(unsafe_code)]

mod exchange;

use std::collections::HashMap;
use std::sync::Arc;

use exchange::{Exchange, Waiting};
use kernel::home::Home;
use kernel::room::Toolroom;
use napi::Env;
use napi::bindgen_prelude::{Buffer, Object};
use napi_derive::napi;
use parking_lot::Mutex;
use toolroom_core::handlers::mcp::relay::{self, Relayed};

#[napi]
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[napi]
pub struct Core {
    room: Option<Arc<Toolroom>>,
    waiting: Arc<Waiting>,
    relayed: Arc<Mutex<HashMap<u32, Relayed>>>,
}

#[napi]
impl Core {
    #[napi(constructor, catch_unwind)]
    pub fn new(env: HashMap<String, String>) -> napi::Result<Self> {
        let home = Home::new(env.into_iter().collect()).map_err(|error| napi::Error::from_reason(error.to_string()))?;
        Ok(Self { room: Some(toolroom_core::open(home)), waiting: Arc::default(), relayed: Arc::default() })
    }

    #[napi(getter, catch_unwind)]
    pub fn data_dir(&self) -> napi::Result<String> {
        Ok(self.room()?.home.data.to_string_lossy().into_owned())
    }

    /// Starts an operation, whose JSON may come in pieces. The promise gives its reply, or a task for the host with a
    /// ticket for `answer`.
    #[napi(catch_unwind)]
    pub fn call<'env>(&self, env: &'env Env, request: Vec<Buffer>, caller: String) -> napi::Result<Object<'env>> {
        let (deferred, promise) = env.create_deferred()?;
        let (room, exchange) = (self.room()?.clone(), Exchange::new(deferred, self.waiting.clone()));
        // A thread of its own, as an operation may wait for minutes and Node's pool is the host's to use.
        std::thread::Builder::new().name("toolroom".into()).spawn(move || exchange.run(&room, request, &caller))?;
        Ok(promise)
    }

    /// Passes a conversation's request to a running MCP server, without the thread that an operation takes. The promise
    /// gives the reply. Until then, `ticket` can cancel it.
    #[napi(catch_unwind)]
    pub fn relay<'env>(&self, env: &'env Env, request: String, ticket: u32) -> napi::Result<Object<'env>> {
        let (room, request) = (self.room()?, base::text::json::parse(request.as_bytes()));
        let request = request.map_err(|error| napi::Error::from_reason(error.to_string()))?;
        let ((deferred, promise), all) = (env.create_deferred()?, self.relayed.clone());
        let done = move |outcome| {
            let reply = kernel::ops::reply(outcome).to_string();
            // On the JavaScript thread, and so after the ticket has been filed.
            deferred.resolve(move |_| {
                all.lock().remove(&ticket);
                Ok(reply)
            });
        };
        let relayed = relay::relay(room, request, done);
        self.relayed.lock().extend(relayed.map(|relayed| (ticket, relayed)));
        Ok(promise)
    }

    #[napi(catch_unwind)]
    pub fn cancel_relay(&self, ticket: u32) {
        let relayed = self.relayed.lock().remove(&ticket);
        relayed.iter().for_each(Relayed::cancel);
    }

    /// Runs a check here and now, as it costs less than a trip to another thread.
    #[napi(catch_unwind)]
    pub fn check(&self, op: String, args: String) -> napi::Result<bool> {
        let room = self.room()?;
        Ok(base::text::json::parse(args.as_bytes()).is_ok_and(|args| room.check(&op, args)))
    }

    /// Hands an operation the outcome of its task. The promise is like that of `call`.
    #[napi(catch_unwind)]
    pub fn answer<'env>(&self, env: &'env Env, ticket: u32, outcome: String) -> napi::Result<Object<'env>> {
        let sender = self.waiting.take(ticket).ok_or_else(|| napi::Error::from_reason("Toolroom was unloaded"))?;
        let (deferred, promise) = env.create_deferred()?;
        let _ = sender.send((outcome, deferred));
        Ok(promise)
    }

    /// Stops the servers, fails the operations that wait for the host, and closes the store once the others have ended.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.waiting.close();
        self.room.take().iter().for_each(|room| toolroom_core::close(room));
    }

    fn room(&self) -> napi::Result<&Arc<Toolroom>> {
        self.room.as_ref().ok_or_else(|| napi::Error::from_reason("Toolroom was unloaded"))
    }
}

#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>, env: HashMap<String, String>) -> i32 {
    toolroom_cli::run(args, env.into_iter().collect(), &mut std::io::stdout())
}
