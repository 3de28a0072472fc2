//! Where each program keeps the servers in its configuration.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Draft, Parsed, entry};
use crate::kinds::mcp::{CLIENT, Transport};

/// Keys whose value is a map or a list of servers.
const HOLDERS: [&str; 7] =
    ["mcpServers", "mcp_servers", "mcpservers", "mcp-servers", "servers", "context_servers", "rows"];

pub fn read(root: &Value, line_of: &dyn Fn(&[String]) -> usize, parsed: &mut Parsed) {
    let inputs = [&root["inputs"], &root["mcp"]["inputs"]].into_iter().filter_map(Value::as_array).flatten();
    let inputs =
        inputs.filter_map(|input| Some((input["id"].as_str()?.to_owned(), input["description"].as_str()?.to_owned())));
    Reader { line_of, parsed, inputs: inputs.collect(), row_names: BTreeMap::new(), project: None }.document(root, &[]);
}

struct Reader<'a> {
    line_of: &'a dyn Fn(&[String]) -> usize,
    parsed: &'a mut Parsed,
    inputs: BTreeMap<String, String>,
    /// The server of each patch row so far, by id, for the entries that disable one.
    row_names: BTreeMap<String, String>,
    /// The folder whose own servers are being read.
    project: Option<std::path::PathBuf>,
}

/// Each child with its key, which is empty in a list, and its path.
fn children<'a>(value: &'a Value, path: &[String]) -> Vec<(&'a str, &'a Value, Vec<String>)> {
    let under = |step: String| [path, &[step]].concat();
    match value {
        Value::Object(map) => map.iter().map(|(key, child)| (key.as_str(), child, under(key.clone()))).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| ("", item, under(index.to_string()))).collect()
        }
        _ => Vec::new(),
    }
}

fn is_remark(key: &str) -> bool {
    key.starts_with(['$', '/', '_'])
}

impl Reader<'_> {
    fn document(&mut self, value: &Value, path: &[String]) {
        if value["insert"].is_array() {
            let rows = children(&value["insert"], &[path, &["insert".into()]].concat());
            return rows.into_iter().for_each(|(_, row, path)| self.patch_row(row, &path));
        }
        if value["name"] == CLIENT
            || value["disabled"].is_boolean() && value.get("id").is_some() && !entry::is_entry(value)
        {
            return self.patch_row(value, path);
        }
        if let Some(listing) = [value, &value["server"]].into_iter().find(|it| super::listing::is_listing(it)) {
            return self.parsed.take(|| (self.line_of)(path), super::listing::draft(listing));
        }
        if entry::is_entry(value) {
            return self.entry("", value, path);
        }
        if value.is_array() {
            return children(value, path).into_iter().for_each(|(_, item, path)| self.document(item, &path));
        }
        // A bare map holds nothing but servers, which tells it from a `package.json` with its `bugs.url`.
        let fields: Vec<_> =
            children(value, path).into_iter().filter(|(key, ..)| !is_remark(key) && *key != "inputs").collect();
        let is_bare_map = fields.iter().all(|(_, child, _)| child.is_object())
            && fields.iter().any(|(_, child, _)| entry::resembles_entry(child));
        if !self.holders(value, path) && is_bare_map {
            self.servers(value, path, false);
        }
    }

    /// Reads every key that holds servers, and tells whether there was one.
    fn holders(&mut self, value: &Value, path: &[String]) -> bool {
        let mut found = false;
        for (key, child, path) in children(value, path).into_iter().filter(|(_, child, _)| !entry::is_entry(child)) {
            match key {
                _ if HOLDERS.contains(&key) || key == "mcp.servers" => self.servers(child, &path, true),
                // OpenCode keeps servers here, VS Code one level down, and Gemini CLI its options.
                "mcp" if !self.holders(child, &path) => self.servers(child, &path, false),
                "mcp" => {}
                "projects" => {
                    for (folder, project, path) in children(child, &path) {
                        self.project = Some(folder.into());
                        self.holders(project, &path);
                    }
                    self.project = None;
                }
                _ => continue,
            }
            found = true;
        }
        found
    }

    /// Where servers share their map with other settings, only objects are taken for servers.
    fn servers(&mut self, holder: &Value, path: &[String], holds_nothing_else: bool) {
        for (name, child, path) in children(holder, path) {
            if super::listing::is_listing(child) || super::listing::is_listing(&child["server"]) {
                self.document(child, &path);
            } else if child.is_object() || (holds_nothing_else && !is_remark(name)) {
                self.entry(name, child, &path);
            }
        }
    }

    fn patch_row(&mut self, row: &Value, path: &[String]) {
        let (id, config) = (row["id"].to_string(), &row["config"]);
        if row["name"] == CLIENT && config.is_object() {
            let draft = entry::from_row(config).map(|draft| Draft { disabled: row["disabled"] == true, ..draft });
            self.row_names.insert(id, config["serverName"].as_str().unwrap_or_default().into());
            self.parsed.take(|| (self.line_of)(path), draft);
        } else if let Some((name, disabled)) = self.row_names.get(&id).zip(row["disabled"].as_bool()) {
            let named = self.parsed.servers.iter_mut().filter(|draft| draft.name == *name);
            named.for_each(|draft| draft.disabled = disabled);
        }
    }

    fn entry(&mut self, name: &str, value: &Value, path: &[String]) {
        // Codex has no SSE, however a URL ends.
        let is_codex =
            path.iter().any(|step| step == "mcp_servers") && value["type"].is_null() && value["transport"].is_null();
        let draft = Draft::from_json(name, value).map(|mut draft| {
            if is_codex && draft.definition.transport == Transport::Sse {
                draft.definition.transport = Transport::StreamableHttp;
            }
            let described = |variable: &String| {
                let id = variable.strip_prefix("input:")?;
                Some((id.to_owned(), self.inputs.get(id)?.clone()))
            };
            let inputs = draft.definition.variables().iter().filter_map(described).collect();
            Draft { inputs, project: self.project.clone(), ..draft }
        });
        self.parsed.take(|| (self.line_of)(path), draft);
    }
}
