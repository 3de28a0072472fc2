//! A toolroom in a throwaway home, for unit tests.

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use base::{Error, Result};
use kernel::home::Home;
use kernel::ops::Host;
use kernel::room::{Actor, Caller, Toolroom};
use serde_json::Value;

/// A user who gives one answer to every approval card, and one to every question asked under full access.
pub struct User {
    answer: &'static str,
    has_full_access: bool,
    cards: RefCell<Vec<String>>,
}

impl User {
    pub fn answering(answer: &'static str) -> Self {
        Self { answer, has_full_access: false, cards: RefCell::default() }
    }

    pub fn with_full_access(answer: &'static str) -> Self {
        Self { answer, has_full_access: true, cards: RefCell::default() }
    }
}

impl Host for User {
    fn ask(&self, task: &str, args: Value) -> Result<Value> {
        let (has_full_access, answer) = (self.has_full_access, self.answer);
        if task == "session.activity" {
            return Ok(serde_json::json!({"touched": []}));
        }
        if task == "consent.policy" {
            return Ok(serde_json::json!({"neverAsks": has_full_access, "sandbox": "danger-full-access"}));
        }
        if answer == "unavailable" {
            return Ok(answer.into());
        }
        assert_eq!(task, if has_full_access { "consent.question" } else { "consent.ask" });
        self.cards.borrow_mut().push(args["en"].as_str().or(args["question"][0].as_str()).unwrap().to_owned());
        Ok(match answer {
            "allowed-once" | "rejected" if has_full_access => {
                serde_json::json!({"chosen": u8::from(answer != "rejected")})
            }
            _ => answer.into(),
        })
    }
}

pub struct TestRoom {
    pub room: Arc<Toolroom>,
    root: tempfile::TempDir,
}

impl TestRoom {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        Self { room: open(root.path(), &[]), root }
    }

    /// Closes the toolroom, lets `meanwhile` change the home, and opens it again.
    pub fn reopen(&mut self, meanwhile: impl FnOnce(&Home)) {
        self.room = open(self.root.path(), &[]);
        meanwhile(&self.room.home);
    }

    /// Opens it again, with variables that name addresses, or folders under the root.
    pub fn set_vars(&mut self, vars: &[(&str, &str)]) {
        self.room = open(self.root.path(), vars);
    }

    /// A path under the root, which holds the user's home `home/`, the DSH home `dsh/` and, on `PATH`, `bin/`.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// As [`TestRoom::write`], but dated long enough ago for its time to be trusted.
    pub fn write_settled(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        static SECOND: AtomicU64 = AtomicU64::new(1_700_000_000);
        let (path, time) = (self.write(relative, content), Duration::from_secs(SECOND.fetch_add(1, Ordering::Relaxed)));
        std::fs::File::options().write(true).open(&path).unwrap().set_modified(UNIX_EPOCH + time).unwrap();
        path
    }

    /// Makes `link` lead to the folder `target`. On Windows it is a junction, the kind that needs no privilege.
    pub fn link_folder(&self, target: &str, link: &str) {
        let (target, link) = (self.path(target), self.path(link));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, link).unwrap();
        #[cfg(windows)]
        junction::create(target, link).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Calls an operation as a script, and returns its value.
    #[track_caller]
    pub fn ok(&self, op: &str, args: Value) -> Value {
        self.call_as(Actor::Script, op, args)
    }

    /// Calls an operation as the shim, and returns its value.
    #[track_caller]
    pub fn shim(&self, op: &str, args: Value) -> Value {
        self.call_as(Actor::Shim, op, args)
    }

    /// Calls a model tool. Returns what the model reads, and the cards that the user saw.
    pub fn model(&self, session: &str, user: &User, name: &str, args: Value) -> (String, Vec<String>) {
        let request = serde_json::json!({"session": session, "name": name, "args": args});
        let reply = match self.room.call("modelTool.call", request, &Caller::new(Actor::Shim), Some(user)) {
            Ok(text) => text.as_str().unwrap().to_owned(),
            Err(failure) => format!("{}: {}", failure.code, failure.message.en),
        };
        (reply, user.cards.take())
    }

    /// As if the server had connected once, and offered these tools.
    pub fn remember_tools(&self, server: &str, tools: &[&str]) {
        let tools = tools.iter().map(|tool| (tool.to_string(), String::new())).collect();
        self.room
            .read(&Caller::new(Actor::Shim), |view| crate::handlers::mcp::remember_tools(view, server, tools))
            .unwrap();
    }

    /// Calls an operation that must fail.
    #[track_caller]
    pub fn err(&self, op: &str, args: Value) -> Error {
        self.room.call(op, args, &Caller::new(Actor::Script), None).expect_err(op)
    }

    #[track_caller]
    fn call_as(&self, actor: Actor, op: &str, args: Value) -> Value {
        self.room.call(op, args, &Caller::new(actor), None).expect(op)
    }
}

fn open(root: &std::path::Path, vars: &[(&str, &str)]) -> Arc<Toolroom> {
    let under = |name: &str| root.join(name).to_string_lossy().into_owned();
    let inherited = |name: &str| std::env::var(name).unwrap_or_default();
    let path = [under("bin"), inherited("PATH")].join(if cfg!(windows) { ";" } else { ":" });
    let env = [
        ("HOME", under("home")),
        ("USERPROFILE", under("home")),
        ("DSH_HOME", under("dsh")),
        ("PATH", path),
        // Programs on Windows need it to reach the system's own libraries.
        ("SystemRoot", inherited("SystemRoot")),
    ];
    let place = |value: &str| if value.contains("://") { value.to_owned() } else { under(value) };
    let env = env.into_iter().chain(vars.iter().map(|(name, value)| (*name, place(value))));
    crate::open(Home::new(env.map(|(name, value)| (name.to_owned(), value)).collect()).unwrap())
}

/// Property tests run the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
