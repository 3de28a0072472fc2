//! The words on a confirmation card: what will happen, exactly, and no secret.

use kernel::guards::consent::{self, Wanted};
use kernel::guards::widening::Gain;

use crate::kinds::mcp::listing::{self, ServerList, ServerRow};
use crate::kinds::mcp::{Definition, MCP, Transport};
use crate::kinds::own_tools::MODEL_TOOL;
use crate::prelude::*;

/// Of a text that is being saved. A command is never cut.
const SHOWN_CHARS: usize = 2000;

/// What a tool says of the change that it is about to make. What would come on is added when the card is shown.
#[derive(Default)]
pub struct Card {
    pub headline: Text,
    pub layer: Option<LayerRef>,
    /// Without them, the operation's arguments are shown.
    pub details: Option<String>,
    /// A setting spares the card that the operation would otherwise always show.
    pub is_waived: bool,
    /// The user is asked even under full access.
    pub insists: bool,
    /// Servers that it lets run later, although they do not come on now.
    pub servers: Vec<String>,
}

impl Card {
    pub fn new(headline: Text) -> Self {
        Self { headline, ..Self::default() }
    }

    pub fn within(self, layer: &LayerRef) -> Self {
        Self { layer: Some(layer.clone()), ..self }
    }

    pub fn words(&self, call: &Call, args: &Value, Wanted { gains, undone }: &Wanted) -> Result<Text> {
        let Text { en, zh } = &self.headline;
        let place = self.layer.as_ref().map(|layer| call.read(|view| layer.id(view))).transpose()?;
        let mut parts = vec![match (undone, place.map(|id| id.phrase())) {
            (Some(Text { en: what_en, zh: what_zh }), _) => text!("{en} \"{what_en}\"", "{zh}“{what_zh}”"),
            (_, Some(Text { en: place_en, zh: place_zh })) => text!("{en} {place_en}", "{zh}（{place_zh}）"),
            _ => self.headline.clone(),
        }];
        parts.extend((!gains.is_empty()).then(|| consent::describe(gains)));
        if gains.iter().any(|gain| matches!(gain, Gain::Item(kind, _) if *kind == MODEL_TOOL)) {
            parts.push(text!("Saving and deleting will still ask you first", "保存和删除仍会先询问你"));
        }
        let details = self.details.clone().unwrap_or_else(|| details(args));
        parts.extend((!details.is_empty()).then(|| Text::verbatim(details)));
        let servers = call.run(listing::list, ServerList::default())?.items;
        for ServerRow { name, definition, is_imported, tool_count, .. } in servers {
            let may_run = self.servers.contains(&name) || gains.contains(&Gain::Item(MCP, name.clone()));
            if may_run && is_imported && tool_count.is_none() {
                let command = command_line(&definition);
                parts.push(text!("{name} has never run here: {command}", "{name} 从未在这里运行过：{command}"));
            }
        }
        Ok(Text::join(parts, " · ", " · "))
    }
}

/// The arguments as JSON values, so that none can pass for the card's own words. Long texts come last.
pub fn details(args: &Value) -> String {
    let show = |(name, value): (&String, &Value)| match value.as_str().filter(|text| text.chars().count() > SHOWN_CHARS)
    {
        Some(text) => {
            let (head, rest) = (text.chars().take(SHOWN_CHARS).collect::<String>(), text.chars().count() - SHOWN_CHARS);
            format!("{name}: {} (… +{rest})", json!(head))
        }
        None => format!("{name}: {value}"),
    };
    let mut fields: Vec<_> =
        args.as_object().into_iter().flatten().filter(|(name, value)| *name != "layer" && !value.is_null()).collect();
    fields.sort_by_key(|(name, _)| matches!(name.as_str(), "body" | "task"));
    fields.into_iter().map(show).collect::<Vec<_>>().join(" · ")
}

/// What a masked definition runs or connects to, in full.
pub fn command_line(definition: &Definition) -> String {
    let Definition { transport, command, args, url, cwd, env, env_file, headers, .. } = definition;
    let quoted =
        |word: &String| match word.is_empty() || word.contains(|c: char| c.is_whitespace() || "\"·".contains(c)) {
            true => format!("\"{}\"", word.replace('"', "\\\"")),
            false => word.clone(),
        };
    let target = if *transport == Transport::Stdio {
        [command].into_iter().chain(args).map(quoted).collect::<Vec<_>>().join(" ")
    } else {
        quoted(url)
    };
    let extras = [("cwd", json!(cwd)), ("env", json!(env)), ("envFile", json!(env_file)), ("headers", json!(headers))];
    let set = extras.iter().filter(|(_, value)| *value != "" && *value != json!({}));
    target + &set.map(|(key, value)| format!(" · {key}: {value}")).collect::<String>()
}
