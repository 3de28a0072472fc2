//! A tool's schema as the host writes it into a request.

use rusqlite::OptionalExtension;

use super::Size;
use crate::prelude::*;

/// It is kept in the cache, so that the CLI counts as the host last did.
const TABLE: &str = "CREATE TABLE IF NOT EXISTS tool_format (id INTEGER PRIMARY KEY, is_messages INTEGER NOT NULL)";

/// The protocol in which the host talks to its model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ToolFormat {
    ChatCompletions,
    #[default]
    Messages,
}

#[derive(Default)]
struct Noted(Mutex<Option<ToolFormat>>);

pub fn note_format(room: &Toolroom, format: ToolFormat) -> Result<()> {
    if room.shared::<Noted>().0.lock().replace(format) == Some(format) {
        return Ok(());
    }
    let is_messages = format == ToolFormat::Messages;
    room.cache(TABLE, |sql| Ok(sql.execute("REPLACE INTO tool_format VALUES (0, ?1)", [is_messages]).map(drop)?))
}

impl ToolFormat {
    pub fn of(room: &Toolroom) -> Result<Self> {
        if let Some(format) = *room.shared::<Noted>().0.lock() {
            return Ok(format);
        }
        let query = "SELECT is_messages FROM tool_format";
        let is_messages = room.cache(TABLE, |sql| Ok(sql.query_row(query, [], |row| row.get(0)).optional()?))?;
        Ok(if is_messages == Some(false) { Self::ChatCompletions } else { Self::Messages })
    }

    pub fn size(self, name: &str, description: &str, parameters: &Value) -> Size {
        let schema = match self {
            Self::Messages => json!({"name": name, "description": description, "input_schema": parameters}),
            Self::ChatCompletions => json!({
                "type": "function",
                "function": {"name": name, "description": description, "parameters": parameters},
            }),
        };
        Size::of(&schema.to_string())
    }
}
