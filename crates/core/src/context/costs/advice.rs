//! What is paid for in every request and not used, and the one change that stops that.

use super::items::{self, Item};
use crate::context::allowance::with_commas;
use crate::context::usage::{RECENT_DAYS, Usage};
use crate::kinds::mcp::{MCP, MCP_TOOL};
use crate::kinds::memory::MEMORY;
use crate::kinds::persona::PERSONA;
use crate::kinds::skill::SKILL;
use crate::prelude::*;

/// The search tool and its summary cost about this much themselves.
const LEAST_TOKENS: u32 = 250;
/// Memories are costly once the long ones together take half of the usual allowance.
const LONG_MEMORY: u32 = 200;
const COSTLY_MEMORIES: u32 = 4_000;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AdviceKind {
    Tools,
    Skills,
    Personas,
    Memories,
}

#[derive(Serialize, TS)]
pub struct Advice {
    kind: AdviceKind,
    count: usize,
    tokens: u32,
    pub text: Text,
    /// What following it does, for a button.
    action: Text,
}

impl AdviceKind {
    /// The kind of its items, and the state that it recommends.
    fn remedy(self) -> (KindId, State) {
        match self {
            Self::Tools => (MCP_TOOL, State::OnDemand),
            Self::Skills => (SKILL, State::OnDemand),
            Self::Personas => (PERSONA, State::Off),
            Self::Memories => (MEMORY, State::OnDemand),
        }
    }

    fn unused(self, items: &[Item]) -> Vec<&Item> {
        let is_paid_for = |item: &&Item| item.kind == self.remedy().0 && item.decision.state == State::On;
        let free = if self == Self::Memories { LONG_MEMORY } else { 0 };
        let is_unused = |item: &&Item| item.size.tokens > free && !item.is_loaded && item.uses.recent_uses == 0;
        items.iter().filter(is_paid_for).filter(is_unused).collect()
    }

    fn counted(self, count: usize) -> Text {
        let s = if count == 1 { "" } else { "s" };
        match self {
            Self::Tools => text!("{count} tool{s}", "{count} 个工具"),
            Self::Skills => text!("{count} skill{s}", "{count} 个技能"),
            Self::Personas => text!("{count} subagent{s}", "{count} 个子代理"),
            Self::Memories if count == 1 => text!("1 long memory", "1 条较长的记忆"),
            Self::Memories => text!("{count} long memories", "{count} 条较长的记忆"),
        }
    }
}

pub fn on(items: &[Item], usage: &Usage) -> Vec<Advice> {
    let advise = |kind: AdviceKind| {
        let unused = kind.unused(items);
        let (count, tokens) = (unused.len(), unused.iter().map(|item| item.size.tokens).sum());
        let (Text { en, zh }, amount) = (kind.counted(count), with_commas(three_digits(tokens)));
        let (cost, were, have) = if count == 1 { ("costs", "was", "has") } else { ("cost", "were", "have") };
        let text = match usage.days >= RECENT_DAYS {
            _ if kind == AdviceKind::Memories => text!(
                "{en} {cost} ~{amount} tokens in each request. On demand, one is added only when a message matches it.",
                "{zh}在每次请求中约占 {amount} token。改为按需后，只有消息与之相关时才会加入。"
            ),
            true => text!(
                "{en} {cost} ~{amount} tokens and {were} not used in {RECENT_DAYS} days.",
                "{zh}约占 {amount} token，{RECENT_DAYS} 天内未被使用。"
            ),
            false => text!(
                "{en} {cost} ~{amount} tokens and {have} not been used so far.",
                "{zh}约占 {amount} token，至今未被使用。"
            ),
        };
        let action = match kind.remedy().1 {
            State::OnDemand => text!("Load on demand", "改为按需"),
            _ => text!("Switch off", "关闭"),
        };
        let least = if kind == AdviceKind::Memories { COSTLY_MEMORIES } else { LEAST_TOKENS };
        (tokens >= least).then_some(Advice { kind, count, tokens, text, action })
    };
    let kinds = [AdviceKind::Tools, AdviceKind::Skills, AdviceKind::Personas, AdviceKind::Memories];
    kinds.into_iter().filter_map(advise).collect()
}

/// An estimate has no use for more.
fn three_digits(number: u32) -> u32 {
    let unit = 10u32.pow(number.max(100).ilog10() - 2);
    number.saturating_add(unit / 2) / unit * unit
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ContextTrim {
    layer: Option<LayerRef>,
    kind: AdviceKind,
    /// Follows it globally, so that later conversations gain too, and in the layer for what only that has on.
    everywhere: Option<bool>,
}

pub fn follow(tx: &mut Tx, ContextTrim { layer, kind: advice, everywhere }: ContextTrim) -> Result<Receipt> {
    let (layer, global) = (layer.unwrap_or_default(), LayerRef::default());
    let outer = if everywhere == Some(true) { trim(tx, &global, advice)? } else { 0 };
    let count = outer + trim(tx, &layer, advice)?;
    let id = if outer > 0 { global } else { layer }.id(tx)?;
    let (Text { en: what_en, zh: what_zh }, Text { en, zh }) = (advice.counted(count), id.phrase());
    let summary = match advice.remedy().1 {
        _ if advice == AdviceKind::Memories => text!("{what_en}: on demand {en}", "{what_zh}：按需（{zh}）"),
        State::OnDemand => text!("{what_en}, unused: on demand {en}", "未使用的 {what_zh}：按需（{zh}）"),
        _ => text!("{what_en}, unused: off {en}", "未使用的 {what_zh}：关闭（{zh}）"),
    };
    Ok(tx.receipt_in(&id, summary))
}

/// Tells how many items it changed.
fn trim(tx: &mut Tx, layer: &LayerRef, advice: AdviceKind) -> Result<usize> {
    let (id, (kind, state)) = (layer.id(tx)?, advice.remedy());
    let items = items::all(&Audience::in_layer(tx, layer)?, &Usage::load(tx.room)?)?;
    let unused = advice.unused(&items);
    // A server that is not used at all goes as a whole, so that it need not run and its instructions stay out too.
    let is_idle = |server: &&Item| {
        server.kind == MCP
            && server.uses.recent_uses == 0
            && unused.iter().any(|tool| tool.server() == Some(&server.id))
    };
    let servers: Vec<_> = items.iter().filter(is_idle).map(|server| server.id.as_str()).collect();
    let goes_along =
        |item: &Item| item.decision.via_parent && item.server().is_some_and(|name| servers.contains(&name));
    Layer::update(tx, &id, |layer| {
        let mut set = |kind, id| layer.switch(kind, id, Some(state));
        servers.iter().for_each(|server| set(MCP, server));
        unused.iter().filter(|item| !goes_along(item)).for_each(|item| set(kind, &item.id));
    })?;
    Ok(unused.len())
}
