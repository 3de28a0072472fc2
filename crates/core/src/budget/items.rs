//! The cost of each item, for one agent.

use std::collections::HashMap;

use super::schema::ToolFormat;
use super::size::Size;
use super::usage::{Usage, Uses};
use crate::context::{Audience, one_line};
use crate::prelude::*;
use crate::scope::inventory;

/// Where the host cuts a description in its catalog.
const CATALOG_DESCRIPTION: usize = 500;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ContextItem")]
pub(super) struct Item {
    pub kind: Kind,
    pub id: String,
    /// What it adds to a request now. A server's includes its tools'.
    #[serde(flatten)]
    pub size: Size,
    pub tokens_when_on: u32,
    /// It is on demand, and a search has loaded it here.
    pub is_loaded: bool,
    #[serde(flatten)]
    pub uses: Uses,
    #[serde(flatten)]
    pub decision: Decision,
}

impl Item {
    /// The server of a tool.
    pub fn server(&self) -> Option<&str> {
        self.id.split_once('/').filter(|_| self.kind == Kind::McpTool).map(|(server, _)| server)
    }
}

pub(super) struct Meter<'a> {
    pub audience: &'a Audience<'a>,
    pub usage: Usage,
    pub format: ToolFormat,
}

impl<'a> Meter<'a> {
    pub fn new(audience: &'a Audience<'a>) -> Result<Self> {
        let room = audience.view.room;
        Ok(Self { audience, usage: Usage::load(room)?, format: ToolFormat::of(room)? })
    }

    /// Every item that can cost anything.
    pub fn all(&self) -> Result<Vec<Item>> {
        let mut items = self.servers_and_tools()?;
        for kind in [Kind::Skill, Kind::Memory, Kind::Persona, Kind::Cli, Kind::ModelTool] {
            items.extend(self.items(kind)?);
        }
        Ok(items)
    }

    pub fn items(&self, kind: Kind) -> Result<Vec<Item>> {
        let Audience { view, resolver, .. } = self.audience;
        match kind {
            Kind::Mcp | Kind::McpTool => {
                Ok(self.servers_and_tools()?.into_iter().filter(|item| item.kind == kind).collect())
            }
            Kind::Skill => Ok(self.skills()?.into_iter().map(|(_, skill)| skill).collect()),
            Kind::SkillSource => self.skill_sources(),
            Kind::Memory => self.memories(),
            Kind::Persona => self.lines(kind, "subagents", crate::subagent::catalog_lines(view)?),
            Kind::Cli => self.lines(kind, "cli", crate::cli_tool::lines(view, resolver)?),
            Kind::ModelTool => self.model_tools(),
            // The user sends a quick prompt; Toolroom never does.
            Kind::QuickPrompt => Ok(Vec::new()),
        }
    }

    fn item(&self, kind: Kind, id: String, decision: Decision, when_on: Size, size: Size) -> Item {
        let is_loaded = decision.state == State::OnDemand && self.audience.has(kind, &id, decision.state);
        Item { kind, uses: self.usage.of(kind, &id), id, size, tokens_when_on: when_on.tokens, is_loaded, decision }
    }

    pub fn servers_and_tools(&self) -> Result<Vec<Item>> {
        let Audience { view, resolver, .. } = self.audience;
        let mut items = Vec::new();
        for server in crate::mcp::known(view, resolver)? {
            let switched_on = Decision { state: State::On, ..server.decision.clone() };
            let (mut sent, mut when_on) = (Size::default(), Size::default());
            for tool in server.tools.iter() {
                let id = format!("{}/{}", server.name, tool.name);
                let under = |parent| crate::mcp::tool_decision(resolver, &server.name, parent, tool);
                let (decision, size) =
                    (under(&server.decision), self.format.size(&tool.host_name, &tool.description, &tool.parameters));
                let is_sent =
                    self.audience.has(Kind::McpTool, &id, decision.state) && self.audience.permits(&tool.host_name);
                sent = sent + size.when(is_sent);
                when_on = when_on + size.when(under(&switched_on).state == State::On);
                items.push(self.item(Kind::McpTool, id, decision, size, size.when(is_sent)));
            }
            let instructions = Size::of(&server.instructions);
            let sent = sent + instructions.when(sent.bytes > 0 || server.decision.state == State::On);
            items.push(self.item(Kind::Mcp, server.name, server.decision, when_on + instructions, sent));
        }
        Ok(items)
    }

    /// Each with the key of its source.
    fn skills(&self) -> Result<Vec<(String, Item)>> {
        let audience = self.audience;
        let has_catalog = audience.can_call(crate::on_demand::SKILL_TOOL) && audience.is_told("skills")?;
        let item = |skill: crate::skill::Listed| {
            let line = format!("- `{}`: {}\n", skill.name, one_line(&skill.description, CATALOG_DESCRIPTION));
            let size = Size::of(&line).when(skill.model_invocable);
            let is_sent = has_catalog && audience.has(Kind::Skill, &skill.name, skill.decision.state);
            (skill.source, self.item(Kind::Skill, skill.name, skill.decision, size, size.when(is_sent)))
        };
        Ok(crate::skill::catalog(audience.view, &audience.resolver)?.into_iter().map(item).collect())
    }

    /// A source costs what its skills do.
    fn skill_sources(&self) -> Result<Vec<Item>> {
        let mut sources = self.switched(Kind::SkillSource, &HashMap::new(), |_| false)?;
        for (key, skill) in self.skills()? {
            let Some(source) = sources.iter_mut().find(|source| source.id == key) else { continue };
            source.size = source.size + skill.size;
            source.tokens_when_on += skill.tokens_when_on;
            source.uses.uses += skill.uses.uses;
            source.uses.recent_uses += skill.uses.recent_uses;
        }
        Ok(sources)
    }

    /// Those of the scenes in effect.
    fn memories(&self) -> Result<Vec<Item>> {
        let is_told = self.audience.depth() == 0 && self.audience.is_told("memory")?;
        let selected = crate::memory::select(self.audience.view, &self.audience.resolver)?.entries.into_iter();
        let items = selected.map(|entry| {
            let size = Size::of(&entry.text);
            let is_whole = entry.decision.state == State::On && size.bytes > 0;
            let when_on = if is_whole { size } else { Size::of(entry.memory.document.body.trim()) };
            self.item(Kind::Memory, entry.memory.id.clone(), entry.decision, when_on, size.when(is_told))
        });
        Ok(items.collect())
    }

    /// Items that are each a line of one of our messages.
    fn lines(&self, kind: Kind, domain: &str, lines: Vec<(String, String)>) -> Result<Vec<Item>> {
        let is_told = crate::context::message(self.audience, domain)?.is_some();
        let sizes = lines.into_iter().map(|(id, line)| (id, Size::of(&line))).collect();
        self.switched(kind, &sizes, |item| is_told && item.decision.state == State::On)
    }

    fn model_tools(&self) -> Result<Vec<Item>> {
        let sizes = crate::model_tool::schemas()
            .into_iter()
            .map(|tool| (tool.name.to_owned(), self.format.size(tool.name, tool.description, &tool.parameters)));
        self.switched(Kind::ModelTool, &sizes.collect(), |item| crate::model_tool::is_offered(self.audience, &item.id))
    }

    fn switched(
        &self,
        kind: Kind,
        sizes: &HashMap<String, Size>,
        is_sent: impl Fn(&inventory::Item) -> bool,
    ) -> Result<Vec<Item>> {
        let items = inventory::items(self.audience.view, &self.audience.resolver, kind)?.into_iter().map(|item| {
            let (size, is_sent) = (sizes.get(&item.id).copied().unwrap_or_default(), is_sent(&item));
            self.item(kind, item.id, item.decision, size, size.when(is_sent))
        });
        Ok(items.collect())
    }
}
