//! The paste box: a preview of the servers in some text, and the user's picks among them.

use base64::Engine;
use kernel::items::Find;

use super::{Draft, ServerPreview, catalog, foreign};
use crate::prelude::*;

/// Text, or a file's bytes in any encoding.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PasteSource {
    text: Option<String>,
    base64: Option<String>,
}

impl PasteSource {
    pub fn parse(self) -> Result<foreign::Parsed> {
        let bytes = self.base64.and_then(|encoded| base64::engine::general_purpose::STANDARD.decode(encoded).ok());
        let Some(text) = self.text.or(bytes.map(|bytes| base::text::decode(&bytes))) else {
            fail!(ArgsInvalid, "Give text, or a file as base64.", "请提供 text，或以 base64 提供文件。");
        };
        let mut parsed = foreign::parse(&text);
        if parsed.servers.is_empty() && parsed.problems.is_empty() {
            parsed.problems.push(text!(
                "No server was found. Paste a JSON, TOML or YAML configuration, a command line or a URL.",
                "没有找到服务器。请粘贴 JSON、TOML 或 YAML 配置、一条命令或一个 URL。"
            ));
        }
        Ok(parsed)
    }
}

#[derive(Serialize, TS)]
struct PastedServer {
    /// A server of this name is there already.
    exists: bool,
    #[serde(flatten)]
    preview: ServerPreview,
}

#[derive(Serialize, TS)]
pub struct PastePreview {
    servers: Vec<PastedServer>,
    problems: Vec<Text>,
    notes: Vec<Text>,
}

pub fn preview(call: &Call, source: PasteSource) -> Result<PastePreview> {
    let (parsed, names) = (source.parse()?, call.read(catalog::names)?);
    let mut servers = Vec::new();
    for draft in &parsed.servers {
        let mut preview = draft.preview();
        let variables = preview.asks.iter().filter(|ask| ask.key.contains('{') && !ask.required);
        let wanted: Vec<_> = variables.map(|ask| ask.label.clone()).collect();
        let stored = super::running::credentials(call, wanted.clone())?;
        let is_set =
            |name: &String| wanted.contains(name) && (stored.contains_key(name) || call.room.home.var(name).is_some());
        preview.asks.retain(|ask| !is_set(&ask.label));
        servers.push(PastedServer { exists: names.contains(&preview.host_name), preview });
    }
    let notes =
        parsed.servers.iter().flat_map(|draft| draft.notes().into_iter().map(|note| note.about(&draft.host_name())));
    Ok(PastePreview { servers, notes: notes.collect(), problems: parsed.problems })
}

/// One of the servers of a preview, as the user completed it.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerPick {
    index: usize,
    name: Option<String>,
    /// By the key of each ask.
    answers: Option<BTreeMap<String, String>>,
    /// Signs in through the browser.
    oauth: Option<bool>,
    /// None of its tools asks before it runs.
    allow_all: Option<bool>,
}

impl ServerPick {
    pub fn among(self, drafts: &[Draft]) -> Result<Draft> {
        let index = self.index;
        let Some(mut draft) = drafts.get(index).cloned() else {
            fail!(ArgsInvalid, "The text has no server number {index}.", "文本中没有第 {index} 个服务器。");
        };
        draft.answer(&self.answers.unwrap_or_default());
        draft.name = self.name.unwrap_or(draft.name);
        draft.definition.oauth = self.oauth.unwrap_or(draft.definition.oauth);
        Ok(draft)
    }

    pub fn into_find(self, drafts: &[Draft]) -> Result<Find> {
        let sequel = (self.allow_all == Some(true)).then(|| Box::new(super::approval::allow_all) as _);
        Ok(Find { sequel, ..self.among(drafts)?.into_find() })
    }
}
