//! One thing that a catalogue lists.

use base::archive::Remote;

use super::sources::Source;
use crate::kinds::bundle::BUNDLE;
use crate::kinds::mcp::{self, Draft, MCP};
use crate::kinds::skill::SKILL;
use crate::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    pub name: String,
    /// In English and Chinese.
    pub description: [String; 2],
    /// Its catalogue's URL, or `built-in`.
    pub source: String,
    pub publisher: String,
    pub version: String,
    /// More words to find it by.
    pub words: String,
    pub signs_in: bool,
    pub goods: Goods,
}

/// What installing it takes.
#[derive(Clone, Serialize, Deserialize)]
pub enum Goods {
    /// A server's entry, as in `mcpServers`.
    Server(Value),
    /// A registry's `server.json`.
    Listing(Value),
    /// A server whose command its catalogue tells only on request.
    Undisclosed,
    Skill(Remote),
    /// With its marketplace's entry.
    Plugin(Remote, Value),
    /// The built-in servers that it ticks.
    Scene(Vec<String>),
}

impl Entry {
    /// `key` is what its catalogue calls it.
    pub(super) fn new(source: &Source, key: &str, said: &Value, goods: Goods) -> Self {
        let word = |key: &str, most| base::text::visible(&one_line(said[key].as_str().unwrap_or_default(), most));
        Self {
            id: format!("{}/{}", source.tag(), key.replace(':', "%3A")),
            name: word("name", 120),
            description: [(); 2].map(|()| word("description", 500)),
            source: source.url.clone(),
            publisher: String::new(),
            version: word("version", 40),
            words: word("title", 120),
            signs_in: false,
            goods,
        }
    }

    pub(super) fn by(self, publisher: &str) -> Self {
        Self { publisher: base::text::visible(&one_line(publisher, 80)), ..self }
    }

    pub fn kind(&self) -> KindId {
        match self.goods {
            Goods::Skill(_) => SKILL,
            Goods::Plugin(..) => BUNDLE,
            Goods::Scene(_) => SCENE,
            _ => MCP,
        }
    }

    /// The servers that it would add.
    pub fn servers(&self) -> Result<Vec<Draft>> {
        match &self.goods {
            Goods::Server(entry) => Ok(vec![Draft::from_json(base::archive::last_part(&self.id), entry)?]),
            Goods::Listing(listing) => Ok(vec![mcp::from_listing(listing)?]),
            Goods::Scene(names) => {
                let ticked = super::built_in::entries().iter().filter(|entry| names.contains(&entry.name));
                Ok(ticked.map(Self::servers).collect::<Result<Vec<_>>>()?.concat())
            }
            _ => Ok(Vec::new()),
        }
    }

    /// All that a search looks at, in lower case.
    pub(super) fn haystack(&self) -> String {
        let [en, zh] = &self.description;
        [&*self.name, &self.words, en, if zh == en { "" } else { zh }].join("\n").to_lowercase()
    }
}
