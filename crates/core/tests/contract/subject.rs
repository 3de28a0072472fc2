//! A toolroom that is tried with one kind, through nothing but the `Kind` trait and the operations.

use kernel::items::Content;
use kernel::items::Find;
use kernel::layers::{Layer, Scene};
use kernel::names::Control;
use kernel::prelude::*;
use serde_json::{Value, json};
use toolroom_core::handlers::import::{self, Applied, Bundle, Choices, IfTaken, Outcome, Tracking};

use crate::testing::TestRoom;

pub struct Subject {
    pub kind: KindId,
    pub room: TestRoom,
}

/// Runs a check with each registered kind that has items of its own, in a home of its own.
pub fn each_kind(check: impl Fn(&Subject)) {
    crate::install();
    let kinds: Vec<_> = KindId::all().filter(|kind| kind.travels()).collect();
    assert!(
        ["toy", "hat", "chest", "mcp", "skill", "scene"].iter().all(|key| kinds.iter().any(|kind| kind.key == *key))
    );
    for kind in kinds {
        println!("kind: {}", kind.key);
        check(&Subject::new(kind));
    }
}

impl Subject {
    pub fn new(kind: KindId) -> Self {
        Self { kind, room: TestRoom::new() }
    }

    pub fn id(&self, name: &str) -> String {
        if self.kind.owner == Some(SCENE) { format!("global/{name}") } else { name.to_owned() }
    }

    pub fn sample(&self, name: &str, text: &str) -> Find {
        let entry = match self.kind.pack_section {
            None => {
                let markdown = format!("---\nname: {name}\ndescription: A sample\n---\n\n{text}\n");
                return Find::new(self.kind, self.id(name), Content::of_text(markdown));
            }
            Some(_) if self.kind == SCENE => json!({ "description": text }),
            Some("servers") => json!({ "transport": "stdio", "command": "run", "args": [text] }),
            Some(_) => json!({ "command": text }),
        };
        self.kind.handler().unpack(name, entry).unwrap()
    }

    pub fn commit<T>(&self, work: impl FnOnce(&mut Tx) -> Result<T>) -> Result<T> {
        let (caller, op) = (Caller::new(Actor::Script), kernel::ops::find("import.apply").unwrap());
        Call::new(&self.room.room, &caller, op).commit(|tx| {
            let value = work(tx)?;
            tx.receipt(base::text::Text::verbatim("Changed"));
            Ok(value)
        })
    }

    pub fn read<T>(&self, work: impl FnOnce(&View) -> Result<T>) -> T {
        self.room.room.read(&Caller::new(Actor::Script), work).unwrap()
    }

    pub fn import(&self, item: Find, bundle: Bundle) -> Result<Applied> {
        self.commit(|tx| import::apply(tx, &[Bundle { items: vec![item], ..bundle }], &Choices::default()))
    }

    /// Imports `sample` from a source that is remembered.
    pub fn import_tracked(&self, text: &str) -> Outcome {
        let bundle = Bundle::new("source", "Source", Tracking::Once);
        self.import(self.sample("sample", text), bundle).unwrap().report.items[0].outcome
    }

    pub fn add(&self, name: &str, text: &str) {
        assert_eq!(self.import(self.sample(name, text), Bundle::given(IfTaken::Refuse)).unwrap().added, 1);
    }

    /// Creates an item as its editor does. The toys have no editor.
    pub fn create(&self, name: &str, text: &str) -> Option<Result<Value>> {
        let (op, mut args) = match self.kind.key {
            "mcp" => ("mcp.save".into(), json!({ "command": "run", "args": [text] })),
            "cli" => ("cli.save".into(), json!({ "command": text })),
            "scene" => ("scene.save".into(), json!({ "description": text })),
            "memory" => ("memory.save".into(), json!({ "scene": "global", "body": text })),
            "quick-prompt" => ("quickPrompt.save".into(), json!({ "body": text })),
            key => (format!("{key}.save"), json!({ "description": "A sample", "body": text })),
        };
        (args["name"], args["isNew"]) = (name.into(), true.into());
        kernel::ops::find(&op).map(|_| self.room.room.call(&op, args, &Caller::new(Actor::Script), None))
    }

    pub fn rename(&self, from: &str, to: &str) -> Result<()> {
        self.commit(|tx| self.kind.handler().rename(tx, &self.id(from), &self.id(to)))
    }

    pub fn remove(&self, name: &str) -> Result<Receipt> {
        self.commit(|tx| self.kind.handler().remove(tx, &self.id(name)))
    }

    pub fn names(&self) -> Vec<String> {
        let mut names = self.read(|view| self.kind.handler().names(view));
        names.retain(|name| name.contains("sample"));
        names.sort();
        names
    }

    /// Equal for equal contents.
    pub fn print(&self, name: &str) -> String {
        let (handler, id) = (self.kind.handler(), self.id(name));
        self.read(|view| handler.print(&id, &handler.load(view, &id)?.unwrap().content, false))
    }

    /// Puts it in effect in a layer, or switches it off there.
    pub fn choose(&self, name: &str, layer: Value, on: bool) -> Result<Value> {
        let (op, args) = match self.kind.control {
            Control::Entry => ("scene.enter", json!({ "layer": layer, "name": name })),
            Control::Choice => ("menu.pick", json!({ "layer": layer, "kind": self.kind, "id": name, "on": true })),
            _ => {
                let state = if on { "on" } else { "off" };
                ("switch.set", json!({ "layer": layer, "kind": self.kind, "ids": [self.id(name)], "state": state }))
            }
        };
        self.room.room.call(op, args, &Caller::new(Actor::Script), None)
    }

    /// Has the scene `holder` bring it.
    pub fn tick(&self, name: &str) -> &'static str {
        let mut scene = json!({ "name": "holder" });
        match self.kind.scene_field {
            Some(field) => scene[field] = json!([name]),
            None if self.kind.control == Control::Choice => scene[self.kind.key] = name.into(),
            None if self.kind == SCENE => {}
            None => scene["overrides"] = json!({ self.kind.key: { self.id(name): "off" } }),
        }
        self.room.ok("scene.save", scene);
        "holder"
    }

    /// Every layer and scene as it is stored, which is where references are.
    pub fn references(&self) -> String {
        self.read(|view| Ok(json!([view.all::<Layer>()?, view.all::<Scene>()?]).to_string()))
    }
}
