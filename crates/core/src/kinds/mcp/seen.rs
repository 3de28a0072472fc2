//! The tools that each server had when it last connected, kept in `cache.db`.

use base::text::digest;
use kernel::items::PromptArgument;
use rusqlite::OptionalExtension;

use super::names::host_tool_name;
use super::{Definition, catalog, mask};
use crate::prelude::*;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS mcp_seen (
    name TEXT NOT NULL, identity TEXT NOT NULL, at INTEGER NOT NULL, digest TEXT NOT NULL, offer TEXT NOT NULL,
    PRIMARY KEY (name, identity)
);
CREATE TABLE IF NOT EXISTS mcp_changed (name TEXT PRIMARY KEY, identity TEXT NOT NULL, tools TEXT NOT NULL)";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KnownTool {
    /// The server's own name for it, as in the id `server/tool`.
    pub name: String,
    pub host_name: String,
    pub description: String,
    pub parameters: Value,
    #[serde(default)]
    pub hints: Hints,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub output_schema: Option<Value>,
}

impl KnownTool {
    /// As a switch names it.
    pub fn id(&self, server: &str) -> String {
        [server, "/", &self.name].concat()
    }
}

/// What a server says of a tool. It may add caution by itself, and allows something only if the user picks read-only.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(rename = "ToolHints", optional_fields)]
pub struct Hints {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_only: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destructive: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotent: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_world: Option<bool>,
}

impl Hints {
    pub fn is_destructive(self) -> bool {
        self.destructive == Some(true)
    }

    pub fn is_read_only(self) -> bool {
        self.read_only == Some(true) && !self.is_destructive()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ServerPrompt {
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub arguments: Vec<PromptArgument>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Offer {
    pub tools: Arc<Vec<KnownTool>>,
    /// As the model reads them.
    pub instructions: String,
    pub prompts: Arc<Vec<ServerPrompt>>,
    /// What was repaired or left out. It is not kept in the cache.
    pub flaws: Vec<Text>,
}

#[derive(Deserialize)]
struct Cached(Vec<KnownTool>, String, #[serde(default)] Vec<ServerPrompt>);

/// Parsed offers by server, with the digest of their text.
#[derive(Default)]
struct Parsed(Mutex<HashMap<String, (String, Offer)>>);

/// What was seen of one program is not shown for another that took its name.
fn identity(shown: &Definition) -> String {
    digest(json!([shown.command, shown.args, shown.url]).to_string())
}

pub fn get(room: &Toolroom, name: &str, shown: &Definition) -> Result<Option<Offer>> {
    let parsed = room.shared::<Parsed>();
    let held = parsed.0.lock().get(name).cloned();
    let found: Option<(String, Option<String>)> = room.cache(SCHEMA, |cache| {
        let query = "SELECT digest, iif(digest = ?3, NULL, offer) FROM mcp_seen WHERE name = ?1 AND identity = ?2";
        let values = (name, identity(shown), held.as_ref().map(|(digest, _)| digest));
        Ok(cache.prepare_cached(query)?.query_row(values, |row| Ok((row.get(0)?, row.get(1)?))).optional()?)
    })?;
    let Some((digest, json)) = found else { return Ok(None) };
    let Some(json) = json else { return Ok(held.map(|(_, offer)| offer)) };
    let Ok(Cached(mut tools, instructions, prompts)) = serde_json::from_str(&json) else {
        return Ok(None);
    };
    // The server may have been renamed since.
    tools.iter_mut().for_each(|tool| tool.host_name = host_tool_name(name, &tool.name));
    let offer = Offer { tools: Arc::new(tools), instructions, prompts: Arc::new(prompts), flaws: Vec::new() };
    parsed.0.lock().insert(name.to_owned(), (digest, offer.clone()));
    Ok(Some(offer))
}

pub fn put(room: &Toolroom, name: &str, shown: &Definition, offer: &Offer) -> Result<()> {
    let json = serde_json::to_string(&(&*offer.tools, &offer.instructions, &*offer.prompts))?;
    let earlier = get(room, name, shown)?.map(|earlier| earlier.tools).filter(|tools| !tools.is_empty());
    let earlier =
        earlier.filter(|earlier| *earlier != offer.tools && super::changes::between(earlier, &offer.tools).is_some());
    let (identity, now) = (identity(shown), jiff::Timestamp::now().as_millisecond());
    room.cache(SCHEMA, |cache| {
        // Changes add up until the user has seen them.
        if let Some(tools) = &earlier {
            let tools = json!(**tools).to_string();
            cache.execute("DELETE FROM mcp_changed WHERE name = ?1 AND identity != ?2", (name, &identity))?;
            cache.execute("INSERT OR IGNORE INTO mcp_changed VALUES (?1, ?2, ?3)", (name, &identity, tools))?;
        }
        cache.execute(
            "REPLACE INTO mcp_seen VALUES (?1, ?2, ?3, ?4, ?5)",
            (name, &identity, now, digest(&json), &json),
        )?;
        let older = "SELECT rowid FROM mcp_seen WHERE name = ?1 ORDER BY at DESC LIMIT -1 OFFSET 4";
        Ok(cache.execute(&format!("DELETE FROM mcp_seen WHERE rowid IN ({older})"), [name]).map(drop)?)
    })?;
    kernel::audience::touch(room);
    Ok(())
}

/// Copies what was seen to a server's new name. The old name keeps it, as the rename may be undone.
pub fn carry(room: &Toolroom, from: &str, to: &str, shown: &Definition) -> Result<()> {
    let Ok(Some(offer)) = get(room, from, shown) else { return Ok(()) };
    put(room, to, shown, &offer)?;
    room.cache(SCHEMA, |cache| {
        cache.execute("DELETE FROM mcp_changed WHERE name = ?1", [to])?;
        let copy = "INSERT INTO mcp_changed SELECT ?2, identity, tools FROM mcp_changed WHERE name = ?1";
        Ok(cache.execute(copy, [from, to]).map(drop)?)
    })
}

/// The tools as they were before the changes that the user has not dismissed.
pub fn before_changes(room: &Toolroom, name: &str, shown: &Definition) -> Result<Option<Vec<KnownTool>>> {
    let json: Option<String> = room.cache(SCHEMA, |cache| {
        let mut query = cache.prepare_cached("SELECT tools FROM mcp_changed WHERE name = ?1 AND identity = ?2")?;
        Ok(query.query_row((name, identity(shown)), |row| row.get(0)).optional()?)
    })?;
    Ok(json.and_then(|json| serde_json::from_str(&json).ok()))
}

pub fn dismiss_changes(call: &Call, Named { name }: Named) -> Result<()> {
    call.room.cache(SCHEMA, |cache| Ok(cache.execute("DELETE FROM mcp_changed WHERE name = ?1", [&name]).map(drop)?))
}

/// Drops what was seen under a name.
pub fn forget_tools(room: &Toolroom, name: &str) -> Result<()> {
    for table in ["mcp_seen", "mcp_changed"] {
        room.cache(SCHEMA, |cache| Ok(cache.execute(&format!("DELETE FROM {table} WHERE name = ?1"), [name])?))?;
    }
    super::client::log::carry(room, name, None)
}

impl Offer {
    /// With the hints and prompts of another sight of the same server.
    pub fn informed_by(self, other: &Self) -> Self {
        let hints: HashMap<_, _> = other.tools.iter().map(|tool| (&tool.name, tool.hints)).collect();
        let tool =
            |tool: &KnownTool| KnownTool { hints: hints.get(&tool.name).copied().unwrap_or_default(), ..tool.clone() };
        Self { tools: Arc::new(self.tools.iter().map(tool).collect()), prompts: other.prompts.clone(), ..self }
    }

    /// Some servers quote their own settings in what they say about themselves.
    pub fn without(self, secrets: &[String]) -> Self {
        let telling: Vec<_> = secrets.iter().filter(|secret| secret.len() >= 12).cloned().collect();
        if telling.is_empty() {
            return self;
        }
        let clean = |text: &str| mask::cover(text, &mask::merged(mask::occurrences(text, &telling)));
        let clean_schema = |schema: &Value| serde_json::from_str(&clean(&schema.to_string())).unwrap_or_default();
        let tool = |tool: &KnownTool| KnownTool {
            description: clean(&tool.description),
            parameters: clean_schema(&tool.parameters),
            output_schema: tool.output_schema.as_ref().map(clean_schema),
            ..tool.clone()
        };
        let argument = |it: &PromptArgument| PromptArgument { description: clean(&it.description), ..it.clone() };
        let prompt = |prompt: &ServerPrompt| ServerPrompt {
            name: prompt.name.clone(),
            description: clean(&prompt.description),
            arguments: prompt.arguments.iter().map(argument).collect(),
        };
        let (tools, prompts) = (self.tools.iter().map(tool).collect(), self.prompts.iter().map(prompt).collect());
        Self {
            tools: Arc::new(tools),
            instructions: clean(&self.instructions),
            prompts: Arc::new(prompts),
            flaws: self.flaws,
        }
    }
}

/// Notes the names and descriptions that another program saw, unless Toolroom has seen the server itself.
pub fn remember_tools(view: &View, server: &str, tools: Vec<(String, String)>) -> Result<()> {
    let Some(entry) = catalog::find(view, server)? else { return Ok(()) };
    if view.is_rehearsal() || get(view.room, server, &entry.shown)?.is_some() {
        return Ok(());
    }
    let tool = |(name, description): (String, String)| KnownTool {
        host_name: host_tool_name(server, &name),
        name,
        description,
        parameters: json!({ "type": "object" }),
        ..KnownTool::default()
    };
    let offer = Offer { tools: Arc::new(tools.into_iter().map(tool).collect()), ..Offer::default() };
    put(view.room, server, &entry.shown, &offer)
}
