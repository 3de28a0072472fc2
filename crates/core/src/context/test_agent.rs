//! Plays the shim's part for one agent, for unit tests.

use base::text::digest;
use serde_json::{Value, json};

use crate::testing::TestRoom;
use kernel::room::{Actor, Caller};

pub struct TestAgent<'a> {
    t: &'a TestRoom,
    pub session: &'static str,
    pub log: Vec<Value>,
}

impl<'a> TestAgent<'a> {
    pub fn open(t: &'a TestRoom, session: &'static str) -> Self {
        Self::open_with(t, session, json!({}))
    }

    /// `fields` replace those of a blank top-level conversation.
    pub fn open_with(t: &'a TestRoom, session: &'static str, fields: Value) -> Self {
        let mut opened = json!({"session": session, "cwd": t.path("work"), "isSubagent": false, "isBlank": true});
        opened.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        t.shim("conversation.open", opened);
        Self { t, session, log: Vec::new() }
    }

    pub fn layer(&self) -> Value {
        json!({"session": self.session})
    }

    pub fn plan(&self) -> Value {
        let facts = json!({"hostTools": ["read", "skill"]});
        self.t.shim("conversation.plan", json!({"session": self.session, "facts": facts}))["plan"].take()
    }

    /// The MCP tools in its next request.
    pub fn tools(&self) -> Vec<String> {
        let plan = self.plan();
        let tools = plan["servers"].as_array().unwrap().iter().flat_map(|server| server["tools"].as_array().unwrap());
        tools.map(|name| name.as_str().unwrap().to_owned()).collect()
    }

    /// The messages that are due, which then count as sent.
    pub fn step(&mut self) -> Vec<String> {
        self.hear(None)
    }

    /// Compaction drops the oldest messages.
    pub fn forget(&mut self, count: usize) {
        self.log.drain(..count);
    }

    /// As [`TestAgent::step`], after the user has said something.
    pub fn hear(&mut self, said: Option<&str>) -> Vec<String> {
        let request = json!({"session": self.session, "sent": self.log, "instructions": [], "said": said});
        let due = self.t.shim("conversation.context", request)["messages"].take();
        let messages: Vec<String> = serde_json::from_value(due).unwrap();
        self.log.extend(messages.iter().map(|text| json!({"head": text, "digest": digest(text)})));
        messages
    }

    pub fn has_context(&self) -> bool {
        self.t.room.check("conversation.hasContext", json!({"session": self.session, "sent": self.log}))
    }

    pub fn search(&self, query: &str) -> String {
        let found = self.t.shim("onDemand.search", json!({"session": self.session, "args": {"query": query}}));
        found.as_str().unwrap().to_owned()
    }
}

/// Saves a server, and reports it as running with tools of these names and descriptions.
pub fn run_server(t: &TestRoom, name: &str, tools: &[(&str, &str)]) {
    t.ok("mcp.save", json!({"name": name, "transport": "stdio", "command": name}));
    TestAgent::open(t, "starter").plan();
    let tool = |(tool, description): &(&str, &str)| {
        let parameters = json!({"type": "object", "properties": {format!("{tool}Input"): {"type": "string"}}});
        json!({"name": tool, "hostName": format!("mcp__{name}__{tool}"), "description": description, "parameters": parameters})
    };
    let tools: Vec<_> = tools.iter().map(tool).collect();
    t.room
        .read(&Caller::new(Actor::Shim), |view| crate::kinds::mcp::pretend_running(view, name, tools.into()))
        .unwrap();
}

pub fn switch(t: &TestRoom, layer: impl Into<Value>, kind: &str, id: &str, state: &str) {
    t.ok("switch.set", json!({"layer": layer.into(), "kind": kind, "ids": [id], "state": state}));
}
