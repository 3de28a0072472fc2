//! The tools that each server had when it last connected, kept in `cache.db`.

use base::text::digest;
use rusqlite::OptionalExtension;

use super::names::host_tool_name;
use super::{Definition, catalog, mask};
use crate::prelude::*;

const SCHEMA: &str = "CREATE TABLE IF NOT EXISTS mcp_seen (
    name TEXT NOT NULL, identity TEXT NOT NULL, at INTEGER NOT NULL, digest TEXT NOT NULL, offer TEXT NOT NULL,
    PRIMARY KEY (name, identity)
)";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KnownTool {
    /// The server's own name for it, as in the id `server/tool`.
    pub name: String,
    pub host_name: String,
    pub description: String,
    pub parameters: Value,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Offer {
    pub tools: Arc<Vec<KnownTool>>,
    pub instructions: String,
}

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
    let Ok((mut tools, instructions)) = serde_json::from_str::<(Vec<KnownTool>, String)>(&json) else {
        return Ok(None);
    };
    // The server may have been renamed since.
    tools.iter_mut().for_each(|tool| tool.host_name = host_tool_name(name, &tool.name));
    let offer = Offer { tools: Arc::new(tools), instructions };
    parsed.0.lock().insert(name.to_owned(), (digest, offer.clone()));
    Ok(Some(offer))
}

pub fn put(room: &Toolroom, name: &str, shown: &Definition, offer: &Offer) -> Result<()> {
    let json = serde_json::to_string(&(&*offer.tools, &offer.instructions))?;
    room.cache(SCHEMA, |cache| {
        let now = jiff::Timestamp::now().as_millisecond();
        cache.execute(
            "REPLACE INTO mcp_seen VALUES (?1, ?2, ?3, ?4, ?5)",
            (name, identity(shown), now, digest(&json), &json),
        )?;
        let older = "SELECT rowid FROM mcp_seen WHERE name = ?1 ORDER BY at DESC LIMIT -1 OFFSET 4";
        Ok(cache.execute(&format!("DELETE FROM mcp_seen WHERE rowid IN ({older})"), [name]).map(drop)?)
    })?;
    kernel::audience::touch(room);
    Ok(())
}

/// Drops what was seen under a name, unless a server has it now.
pub fn forget_tools(view: &View, name: &str) -> Result<()> {
    if catalog::names(view).is_ok_and(|names| !names.iter().any(|other| other == name)) {
        view.room.cache(SCHEMA, |cache| Ok(cache.execute("DELETE FROM mcp_seen WHERE name = ?1", [name])?))?;
    }
    Ok(())
}

impl Offer {
    /// Some servers quote their own settings in what they say about themselves.
    pub fn without(self, secrets: &[String]) -> Self {
        let telling: Vec<_> = secrets.iter().filter(|secret| secret.len() >= 12).cloned().collect();
        if telling.is_empty() {
            return self;
        }
        let clean = |text: &str| mask::cover(text, &mask::merged(mask::occurrences(text, &telling)));
        let tool = |tool: &KnownTool| KnownTool {
            description: clean(&tool.description),
            parameters: serde_json::from_str(&clean(&tool.parameters.to_string())).unwrap_or_default(),
            ..tool.clone()
        };
        Self { tools: Arc::new(self.tools.iter().map(tool).collect()), instructions: clean(&self.instructions) }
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
    };
    put(
        view.room,
        server,
        &entry.shown,
        &Offer { tools: Arc::new(tools.into_iter().map(tool).collect()), ..Offer::default() },
    )
}
