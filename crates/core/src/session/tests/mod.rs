//! The operations against logs on disk. The end-to-end tests show that the real hosts agree with `Desk`.

mod deleting;
mod moving;
mod searching;

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use base::Result;
use kernel::ops::Host;
use kernel::room::{Actor, Caller};
use serde_json::{Value, json};

use crate::testing::TestRoom;

/// A toolroom with a stand-in for the host's side of each task.
struct Desk {
    room: TestRoom,
    version: Cell<u32>,
    archived: RefCell<BTreeSet<String>>,
    open: RefCell<BTreeSet<String>>,
    touched: RefCell<Vec<PathBuf>>,
    /// A task that fails after it has worked this many times.
    failing: Cell<Option<(&'static str, usize)>>,
    /// Someone lists the conversations while an imported log has only its header.
    lists_meanwhile: Cell<bool>,
}

impl Desk {
    fn new() -> Self {
        let (version, archived, open, touched, failing, lists_meanwhile) = Default::default();
        let desk = Self { room: TestRoom::new(), version, archived, open, touched, failing, lists_meanwhile };
        desk.room.write("work/README", "");
        desk
    }

    fn workspace(&self) -> PathBuf {
        dunce::canonicalize(self.room.path("work")).unwrap()
    }

    fn dir(&self, id: &str) -> PathBuf {
        self.room.path("dsh/sessions/--work--").join(id)
    }

    fn log(&self, id: &str) -> PathBuf {
        self.dir(id).join("session.jsonl.zstd")
    }

    fn append(&self, id: &str, lines: &[Value]) {
        std::fs::create_dir_all(self.dir(id)).unwrap();
        let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
        let mut log = std::fs::File::options().create(true).append(true).open(self.log(id)).unwrap();
        let mut frame = zstd::Encoder::new(Vec::new(), 1).unwrap();
        frame.include_checksum(true).unwrap();
        frame.write_all(text.as_bytes()).unwrap();
        log.write_all(&frame.finish().unwrap()).unwrap();
        self.touched.borrow_mut().push(self.dir(id));
    }

    /// A conversation with these header fields, in which the user said `text`.
    fn start(&self, id: &str, fields: Value, text: &str) {
        let mut header = json!({ "type": "session", "id": id, "createdAt": 1000, "cwd": self.workspace() });
        header.as_object_mut().unwrap().extend(fields.as_object().cloned().unwrap_or_default());
        let time = header["createdAt"].clone();
        self.append(id, &[header]);
        self.append(id, &[json!({ "type": "user/message", "time": time, "data": typed(text) })]);
    }

    fn say(&self, id: &str, text: &str) {
        self.append(id, &[json!({ "type": "user/message", "time": 2000, "data": typed(text) })]);
    }

    fn call(&self, op: &str, args: Value) -> Result<Value> {
        self.room.room.call(op, args, &Caller::new(Actor::Shim), Some(self))
    }

    #[track_caller]
    fn ok(&self, op: &str, args: Value) -> Value {
        self.call(op, args).unwrap()
    }

    #[track_caller]
    fn find(&self, query: &str) -> Vec<String> {
        ids(&self.ok("search", json!({ "query": query })))
    }

    fn logs(&self) -> usize {
        std::fs::read_dir(self.dir("")).map_or(0, Iterator::count)
    }
}

impl Host for Desk {
    fn ask(&self, task: &str, args: Value) -> Result<Value> {
        match self.failing.get().filter(|(failing, _)| *failing == task) {
            Some((_, 0)) => fail!(HostFailed, "The disk is full.", "磁盘已满。"),
            Some((failing, left)) => self.failing.set(Some((failing, left - 1))),
            None => {}
        }
        let id = args["id"].as_str().or(args["header"]["id"].as_str()).unwrap_or_default();
        let is_open = |id: &str| self.open.borrow().contains(id);
        match task {
            "session.activity" => return Ok(json!({ "touched": self.touched.take() })),
            "session.registry" => return Ok(json!({ "archived": self.archived, "workspaces": [] })),
            "session.locate" => return Ok(json!({ "version": self.version, "dir": self.dir(id) })),
            "session.isAnyOpen" => {
                return Ok(args["ids"].as_array().unwrap().iter().flat_map(Value::as_str).any(is_open).into());
            }
            "session.remove" => {
                let _ = std::fs::remove_dir_all(args["dir"].as_str().unwrap());
                self.archived.borrow_mut().remove(id);
                return Ok(true.into());
            }
            "session.setArchived" if args["isArchived"] == true => drop(self.archived.borrow_mut().insert(id.into())),
            "session.setArchived" => drop(self.archived.borrow_mut().remove(id)),
            "session.append" => {
                if !self.log(id).exists() {
                    let mut header = args["header"].clone();
                    header["type"] = "session".into();
                    self.append(id, &[header]);
                    if self.lists_meanwhile.get() {
                        self.ok("session.list", json!({}));
                    }
                }
                self.append(id, args["events"].as_array().unwrap());
                // A host tells of its live conversations only.
                self.touched.borrow_mut().retain(|dir| *dir != self.dir(id));
            }
            "session.close" | "session.attach" | "session.indexLater" => {}
            other => panic!("unexpected task {other}"),
        }
        Ok(Value::Null)
    }
}

fn typed(text: &str) -> Value {
    json!({ "source": { "kind": "user" }, "content": [{ "type": "text", "text": text }] })
}

fn ids(page: &Value) -> Vec<String> {
    page["items"].as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap().to_owned()).collect()
}
