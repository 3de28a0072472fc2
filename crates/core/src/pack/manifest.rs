//! `toolroom.json`: what a pack holds besides its files.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::archive::File;
use crate::cli_tool::Registered;
use crate::import::{Content, Item};
use crate::mcp::{Definition, Draft};
use crate::prelude::*;
use crate::scene::Scene;
use crate::scope::Layer;
use crate::text::decode;

pub(super) const FILE: &str = "toolroom.json";
const FORMAT: u64 = 1;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub(super) enum PackKind {
    #[default]
    Scene,
    Snapshot,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    format: u64,
    pub kind: PackKind,
    pub scenes: BTreeMap<String, Scene>,
    pub servers: BTreeMap<String, PackedServer>,
    /// What each server will ask for. It is there for people to read; the placeholders are what counts.
    pub secrets: BTreeMap<String, Vec<String>>,
    pub clis: BTreeMap<String, Registered>,
    /// Only in a snapshot.
    pub layers: BTreeMap<String, Layer>,
    /// Only in a snapshot: settings, by record kind and key.
    pub records: BTreeMap<String, BTreeMap<String, Value>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct PackedServer {
    #[serde(flatten)]
    pub definition: Definition,
    pub note: String,
    /// Only in a snapshot.
    pub archived: bool,
    /// Only in a snapshot with secrets: values that are secret although nothing about them says so.
    #[serde(rename = "secretValues")]
    pub secret_values: Vec<String>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged =
            |cause: String| error!("pack.invalid", "{FILE} cannot be read: {cause}", "无法读取 {FILE}：{cause}");
        // A pack in a repository is edited by hand, so comments and trailing commas are let through.
        let mut value: Value = jsonc_parser::parse_to_serde_value(&decode(bytes), &Default::default())
            .map_err(|cause| damaged(cause.to_string()))?;
        match value["format"].as_u64() {
            Some(FORMAT) => {
                check_keys(&value)?;
                imply_transports(&mut value);
                serde_path_to_error::deserialize(value).map_err(|cause| damaged(cause.to_string()))
            }
            Some(newer) if newer > FORMAT => fail!(
                "pack.newer",
                "This pack is in format {newer}, and this Toolroom reads format {FORMAT}. Update Toolroom, then import it.",
                "此场景包的格式版本为 {newer}，当前 Toolroom 只能读取版本 {FORMAT}。请先升级 Toolroom。"
            ),
            _ => Err(damaged(text!("it needs \"format\": {FORMAT}", "缺少 \"format\": {FORMAT}").to_string())),
        }
    }

    /// The whole pack in path order: this manifest with the items' records in it, and the items' files.
    pub fn pack(mut self, items: Vec<Item>) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for Item { name, content, .. } in items {
            files.extend(content.files(&name));
            match content {
                Content::Server(draft) => self.add_server(name, *draft),
                Content::Scene(scene) => drop(self.scenes.insert(name, *scene)),
                Content::Cli(cli) => drop(self.clis.insert(name, cli)),
                _ => {}
            }
        }
        let json = serde_json::to_string_pretty(&Self { format: FORMAT, ..self }.tidy()?)?;
        files.push(File::new(FILE, json + "\n"));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn add_server(&mut self, name: String, draft: Draft) {
        let asks: Vec<_> = draft.asks().into_iter().filter(|ask| ask.required).map(|ask| ask.label).collect();
        self.secrets.extend((!asks.is_empty()).then(|| (name.clone(), asks)));
        let server = self.servers.entry(name).or_default();
        (server.definition, server.note, server.secret_values) = (draft.definition, draft.note, draft.secret_answers);
    }

    /// As JSON without the fields that say nothing. A scene's empty list says something: all off.
    fn tidy(&self) -> Result<Value> {
        let is_blank = |value: &Value| {
            value.is_null() || value == "" || value == false || value.as_object().is_some_and(|map| map.is_empty())
        };
        let mut json = serde_json::to_value(self)?;
        for (section, keeps_empty_lists) in [("scenes", true), ("servers", false), ("clis", false)] {
            let entries = json[section].as_object_mut().into_iter().flatten().filter_map(|(_, it)| it.as_object_mut());
            let is_empty_list = |value: &Value| value.as_array().is_some_and(Vec::is_empty);
            entries.for_each(|entry| entry.retain(|_, it| !is_blank(it) && (keeps_empty_lists || !is_empty_list(it))));
        }
        json.as_object_mut().into_iter().for_each(|top| top.retain(|_, value| !is_blank(value)));
        Ok(json)
    }
}

/// A misspelt key would read as an absent one, which means something else: `skils` would leave all skills on.
fn check_keys(manifest: &Value) -> Result<()> {
    let mut objects = vec![(String::new(), manifest, serde_json::to_value(Manifest::default())?)];
    for (section, model) in [
        ("scenes", serde_json::to_value(Scene::default())?),
        ("servers", serde_json::to_value(PackedServer::default())?),
        ("clis", serde_json::to_value(Registered::default())?),
    ] {
        let entries = manifest[section].as_object().into_iter().flatten();
        objects.extend(entries.map(|(name, entry)| (format!("{section}.{name}."), entry, model.clone())));
    }
    let keys = |object: &Value| object.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect::<Vec<_>>();
    for (place, object, model) in objects {
        let (known, is_remark) = (keys(&model), |key: &str| key.starts_with(['$', '/', '_']));
        if let Some(key) = keys(object).into_iter().find(|key| !known.contains(key) && !is_remark(key)) {
            let known = known.join(", ");
            fail!(
                "pack.invalid",
                "{FILE} has the unknown key \"{place}{key}\". The keys there are: {known}.",
                "{FILE} 中有未知的键“{place}{key}”。该处可用的键有：{known}。"
            );
        }
    }
    Ok(())
}

/// As in `mcp.save`, a URL without a command says enough.
fn imply_transports(manifest: &mut Value) {
    let servers = manifest.get_mut("servers").and_then(Value::as_object_mut).into_iter().flatten();
    for (_, server) in servers.filter(|(_, server)| server["transport"].is_null() && server["command"].is_null()) {
        if let Some(url) = server["url"].as_str() {
            server["transport"] = serde_json::json!(crate::mcp::transport_of(url));
        }
    }
}
