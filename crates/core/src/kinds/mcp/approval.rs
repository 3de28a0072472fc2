//! Whether a tool asks before it runs. It is a kind, so layers, scenes, locks, renames and consent treat it like any
//! switch: on means that the tool runs unasked.

use kernel::guards::lock;
use kernel::items::Side;
use kernel::layers::{EVERYTHING, Opinion, Reason};
use kernel::names::{KindInfo, PLAIN};

use super::seen::KnownTool;
use super::{KnownServer, MCP, MCP_TOOL, catalog, known, tools};
use crate::prelude::*;

pub const APPROVAL: KindId = KindId(&KindInfo {
    key: "mcp-approval",
    rank: 25,
    noun: ["unasked use of", "免询问使用"],
    owner: Some(MCP),
    is_guarded: true,
    is_caution: true,
    ..PLAIN
});

/// Off means that it asks. Where nobody has said, that goes by the server's own warning.
pub fn decide(at: &Resolver, server: &str, is_cautious: bool, tool: &KnownTool) -> Decision {
    let default = if is_cautious && tool.hints.is_destructive() { State::Off } else { State::On };
    at.decide(APPROVAL, &tool.id(server), default)
}

impl KnownServer {
    pub fn approval(&self, at: &Resolver, tool: &str) -> Decision {
        match self.tools.iter().find(|known| known.name == tool) {
            Some(known) => decide(at, &self.name, self.is_cautious, known),
            // One that has not been seen yet may turn out to be destructive.
            None => at.decide(APPROVAL, &format!("{}/{tool}", self.name), State::Off),
        }
    }
}

pub struct Approvals;

impl Kind for Approvals {
    fn id(&self) -> KindId {
        APPROVAL
    }

    fn items(&self, view: &View, at: &Resolver) -> Result<Vec<Item>> {
        tools::items(view, at, |server, tool| decide(at, &server.name, server.is_cautious, tool))
    }

    fn coming_on(&self, old: Side, new: Side, earlier: &dyn Fn(KindId, &str) -> String) -> Result<Option<Vec<String>>> {
        tools::gained(APPROVAL, old, new, earlier, |(was, then), (server, now), tool| {
            let (then, now) = (was.approval(then, tool), server.approval(now, tool));
            // An Ask of the user's own that falls back to a hint no longer holds under full access.
            then.state == State::Off && (now.state != State::Off || (is_hint(&now) && !is_hint(&then)))
        })
    }
}

/// Nobody has set it.
pub fn is_hint(decision: &Decision) -> bool {
    decision.reason == Reason::Default
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ApprovalRule")]
pub enum Rule {
    Ask,
    Allow,
    Inherit,
}

impl Rule {
    pub fn of(decision: &Decision) -> Self {
        match decision.state {
            _ if is_hint(decision) => Self::Inherit,
            State::Off => Self::Ask,
            _ => Self::Allow,
        }
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ApprovalSet {
    pub layer: Option<LayerRef>,
    /// `server/tool`, or `server` for each of its tools that has no rule of its own.
    pub ids: Vec<String>,
    pub rule: Rule,
}

pub fn set(tx: &mut Tx, ApprovalSet { layer, ids, rule }: ApprovalSet) -> Result<Receipt> {
    if ids.is_empty() {
        fail!(ArgsInvalid, "Name a server or a tool.", "请指定服务器或工具。");
    }
    let (names, layer) = (base::text::some_of(&ids, 3), layer.unwrap_or_default());
    let whole = |id: String| {
        catalog::get(tx, kernel::layers::root_of(&id))?;
        Ok(if id.contains('/') { id } else { format!("{id}/{EVERYTHING}") })
    };
    let (ids, id) = (ids.into_iter().map(whole).collect::<Result<Vec<_>>>()?, layer.id(tx)?);
    let (state, Text { en: rule_en, zh: rule_zh }) = match rule {
        Rule::Ask => (Some(State::Off), text!("asks first", "先询问")),
        Rule::Allow => (Some(State::On), text!("runs without asking", "无需询问")),
        Rule::Inherit => (None, text!("asking is inherited", "是否询问改为继承")),
    };
    lock::require_unlocked(tx, &id)?;
    Layer::edit(tx, &layer, |layer| ids.iter().for_each(|item| layer.switch(APPROVAL, item, state)))?;
    if rule == Rule::Allow {
        lock::require_effect(tx, &layer, APPROVAL, &ids)?;
    }
    let Text { en, zh } = id.phrase();
    Ok(tx.receipt_in(&id, text!("{names}: {rule_en} {en}", "{names}：{rule_zh}（{zh}）")))
}

/// For a server that is being added. It lies beneath any entered scene, so that leaving that does not drop it.
pub fn allow_all(tx: &mut Tx, server: &str) -> Result<()> {
    let (all, allowed) = (format!("{server}/{EVERYTHING}"), Some(Opinion::Is(State::On)));
    Layer::update(tx, &LayerId::Global, |layer| layer.switches.set(APPROVAL, &all, allowed))
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ServerReadOnly {
    name: String,
    layer: Option<LayerRef>,
    read_only: bool,
}

/// Read-only is a list of the tools that say that they only read, so whatever the server adds later is off.
pub fn set_read_only(tx: &mut Tx, ServerReadOnly { name, layer, read_only }: ServerReadOnly) -> Result<Receipt> {
    let at = Resolver::load(tx, &layer.unwrap_or_default())?;
    catalog::get(tx, &name)?;
    let server = known(tx, &at)?.into_iter().find(|server| server.name == name);
    let Some(server) = server.filter(|server| !read_only || server.tools.iter().any(|tool| tool.hints.is_read_only()))
    else {
        fail!(
            McpNoHints,
            "No tool of \"{name}\" is known to only read. Test the server, or switch its tools one by one.",
            "“{name}”没有已知的只读工具。请先测试该服务器，或逐个开关它的工具。"
        );
    };
    let (id, rest) = (|tool: &KnownTool| tool.id(&name), format!("{name}/{EVERYTHING}"));
    lock::require_unlocked(tx, &at.layer)?;
    Layer::edit(tx, &(&at.layer).into(), |layer| {
        for tool in server.tools.iter() {
            let own = layer.writable().states.get(&MCP_TOOL).and_then(|states| states.get(&id(tool))).copied();
            let is_muted = at.decide(MCP_TOOL, &id(tool), State::On).state == State::Off;
            let opinion = match (read_only, tool.hints.is_read_only()) {
                (true, true) if !is_muted => own.or(Some(Opinion::Ticked)),
                (true, _) => own.filter(|_| is_muted),
                (false, _) => own.filter(|own| *own != Opinion::Ticked),
            };
            layer.writable().set(MCP_TOOL, &id(tool), opinion);
        }
        layer.writable().set(MCP_TOOL, &rest, read_only.then_some(Opinion::Is(State::Off)));
    })?;
    // The list may be a scene's or an outer layer's.
    if !read_only && Resolver::load(tx, &(&at.layer).into())?.decide(MCP_TOOL, &rest, State::On).state == State::Off {
        Layer::update(tx, &at.layer, |layer| layer.writable().set(MCP_TOOL, &rest, Some(Opinion::Ticked)))?;
        lock::require_effect(tx, &(&at.layer).into(), MCP_TOOL, &[rest])?;
    }
    let Text { en, zh } = at.layer.phrase();
    Ok(tx.receipt_in(
        &at.layer,
        match read_only {
            true => text!("{name}: read only {en}", "{name}：只读（{zh}）"),
            false => text!("{name}: no longer read only {en}", "{name}：不再只读（{zh}）"),
        },
    ))
}

/// Whether a list lets nothing through but tools that only read.
pub fn is_read_only(at: &Resolver, server: &str, tools: &[KnownTool]) -> bool {
    let is_off = |tool: &str| at.decide(MCP_TOOL, &format!("{server}/{tool}"), State::On).state == State::Off;
    let reads = |tool: &KnownTool| tool.hints.is_read_only();
    is_off(EVERYTHING) && tools.iter().any(reads) && tools.iter().all(|tool| reads(tool) || is_off(&tool.name))
}
