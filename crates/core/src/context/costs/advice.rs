//! What is paid for in every request and not used, and the one change that stops that.

use kernel::names::Thrift;

use super::items::{self, Item};
use crate::context::allowance::with_commas;
use crate::context::usage::{RECENT_DAYS, Usage};
use crate::prelude::*;

/// A kind of item that there can be advice on.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&str")]
pub struct AdviceKind {
    of: KindId,
    thrift: &'static Thrift,
}

kernel::registered_keys!(AdviceKind);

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
    fn all() -> impl Iterator<Item = Self> {
        KindId::all().filter_map(|kind| Some(Self { of: kind, thrift: kind.0.thrift.as_ref()? }))
    }

    fn key(self) -> &'static str {
        self.thrift.key
    }

    fn unused(self, items: &[Item]) -> Vec<&Item> {
        let is_paid_for = |item: &&Item| item.kind == self.of && item.decision.state == State::On;
        let free = self.thrift.long_from.unwrap_or_default();
        let is_unused = |item: &&Item| item.size.tokens > free && !item.is_loaded && item.uses.recent_uses == 0;
        items.iter().filter(is_paid_for).filter(is_unused).collect()
    }

    fn counted(self, count: usize) -> Text {
        let [one, several, zh] = self.thrift.counted;
        let en = if count == 1 { one } else { several };
        text!("{count} {en}", "{count} {zh}")
    }
}

pub fn on(items: &[Item], usage: &Usage) -> Vec<Advice> {
    let advise = |kind: AdviceKind| {
        let unused = kind.unused(items);
        let (count, tokens) = (unused.len(), unused.iter().map(|item| item.size.tokens).sum());
        let (Text { en, zh }, amount) = (kind.counted(count), with_commas(three_digits(tokens)));
        let (cost, were, have) = if count == 1 { ("costs", "was", "has") } else { ("cost", "were", "have") };
        let text = match usage.days >= RECENT_DAYS {
            _ if kind.thrift.long_from.is_some() => text!(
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
        let action = match kind.thrift.remedy {
            State::OnDemand => text!("Load on demand", "改为按需"),
            _ => text!("Switch off", "关闭"),
        };
        (tokens >= kind.thrift.least).then_some(Advice { kind, count, tokens, text, action })
    };
    AdviceKind::all().filter_map(advise).collect()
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
    let summary = match advice.thrift.remedy {
        _ if advice.thrift.long_from.is_some() => text!("{what_en}: on demand {en}", "{what_zh}：按需（{zh}）"),
        State::OnDemand => text!("{what_en}, unused: on demand {en}", "未使用的 {what_zh}：按需（{zh}）"),
        _ => text!("{what_en}, unused: off {en}", "未使用的 {what_zh}：关闭（{zh}）"),
    };
    Ok(tx.receipt_in(&id, summary))
}

/// Tells how many items it changed.
fn trim(tx: &mut Tx, layer: &LayerRef, advice: AdviceKind) -> Result<usize> {
    let (id, kind, state) = (layer.id(tx)?, advice.of, advice.thrift.remedy);
    let items = items::all(&Audience::in_layer(tx, layer)?, &Usage::load(tx.room)?)?;
    let unused = advice.unused(&items);
    // An owner that is not used at all goes as a whole. So a server need not run, and its instructions stay out too.
    let is_idle = |owner: &&Item| {
        Some(owner.kind) == kind.owner
            && owner.uses.recent_uses == 0
            && unused.iter().any(|part| part.owner() == Some(&owner.id))
    };
    let owners: Vec<_> = items.iter().filter(is_idle).collect();
    let goes_along = |item: &Item| item.decision.via_parent && owners.iter().any(|it| item.owner() == Some(&it.id));
    Layer::update(tx, &id, |layer| {
        let mut set = |kind, id| layer.switch(kind, id, Some(state));
        owners.iter().for_each(|owner| set(owner.kind, &owner.id));
        unused.iter().filter(|item| !goes_along(item)).for_each(|item| set(kind, &item.id));
    })?;
    Ok(unused.len())
}
