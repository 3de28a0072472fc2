//! The automatic budget: a layer's servers are moved to on demand until those that are on fit into it.

use kernel::layers::{Respell, respell_keys, respell_name};
use kernel::names::Rename;

use super::advice::with_commas;
use super::items::{Item, Meter};
use crate::kinds::mcp::{MCP, MCP_TOOL};
use crate::prelude::*;

/// Kept under the key of its layer. Nearer layers inherit it.
#[derive(Serialize, Deserialize)]
pub struct Budget {
    tokens: u32,
}

impl Record for Budget {
    const KIND: &str = "budget";
}

/// The servers that a budget has moved in a layer, each with the scene that was entered there. One that is on again
/// was put back by the user and is left alone. That must outlast an undo, so this is written apart from the move.
#[derive(Default, Serialize, Deserialize)]
struct Moves(BTreeMap<String, Option<String>>);

impl Record for Moves {
    const KIND: &str = "budget-moves";
}

impl Moves {
    /// Without those that went with a scene that has been left.
    fn standing(view: &View, id: &LayerId) -> Result<Self> {
        let scene = entered_scene(view, id)?;
        let mut moves = view.get::<Self>(&id.key())?.unwrap_or_default();
        moves.0.retain(|_, then| then.is_none() || *then == scene);
        Ok(moves)
    }

    fn add(tx: &mut Tx, id: &LayerId, servers: &[String]) -> Result<()> {
        let (mut moves, scene) = (Self::standing(tx, id)?, entered_scene(tx, id)?);
        moves.0.extend(servers.iter().map(|server| (server.clone(), scene.clone())));
        moves.save(tx, id)
    }

    fn save(&self, tx: &mut Tx, id: &LayerId) -> Result<()> {
        if self.0.is_empty() { tx.delete::<Self>(&id.key()) } else { tx.put(&id.key(), self) }
    }
}

fn entered_scene(view: &View, id: &LayerId) -> Result<Option<String>> {
    Ok(Layer::load(view, id)?.entered.map(|entered| entered.scene))
}

/// The kinds of record that are kept under a layer's key: its budget, and the memory of what that has moved.
pub const RECORDS: [&str; 2] = [Budget::KIND, Moves::KIND];

pub fn carry_moves(tx: &mut Tx, rename: &Rename) -> Result<()> {
    let respell: Respell = &|of, reference| rename.respell(of, reference);
    for (key, mut moves) in tx.all::<Moves>()? {
        respell_keys(&mut moves.0, MCP, respell);
        moves.0.values_mut().flatten().for_each(|scene| respell_name(scene, SCENE, respell));
        tx.put(&key, &moves)?;
    }
    Ok(())
}

pub fn forget(tx: &mut Tx, layer: &LayerId) -> Result<()> {
    tx.delete::<Budget>(&layer.key())?;
    tx.delete::<Moves>(&layer.key())
}

/// The budget that holds in a layer.
struct Rule {
    tokens: u32,
    set_in: LayerId,
    /// A lock lies between the layer and the one that set it, these two included.
    is_paused: bool,
    moved: BTreeSet<String>,
}

impl Rule {
    /// `chain` is the layer and those around it, nearest first.
    fn find(view: &View, chain: &[LayerId]) -> Result<Option<Self>> {
        for (depth, id) in chain.iter().enumerate() {
            let Some(Budget { tokens }) = view.get(&id.key())? else { continue };
            let mut rule = Self { tokens, set_in: id.clone(), is_paused: false, moved: BTreeSet::new() };
            for id in &chain[..=depth] {
                rule.is_paused |= Layer::load(view, id)?.locked;
                rule.moved.extend(Moves::standing(view, id)?.0.into_keys());
            }
            return Ok(Some(rule));
        }
        Ok(None)
    }
}

/// What the user has switched on counts. What a search has loaded does not.
fn spent(items: &[Item]) -> u32 {
    let is_counted = |item: &&Item| item.kind == MCP_TOOL && item.decision.state == State::On;
    items.iter().filter(is_counted).map(|tool| tool.size.tokens).sum()
}

/// The server that should go next in the nearest layer of `chain`: the one that costs most for each recent use.
fn next_move(view: &View, chain: &[LayerId]) -> Result<Option<String>> {
    let Some(rule) = Rule::find(view, chain)?.filter(|rule| !rule.is_paused) else { return Ok(None) };
    let audience = Audience::under(view, "", Resolver::load(view, &(&chain[0]).into())?)?;
    let items = Meter::new(&audience)?.of([MCP, MCP_TOOL])?;
    if spent(&items) <= rule.tokens {
        return Ok(None);
    }
    let is_movable = |item: &Item| {
        item.kind == MCP && item.decision.state == State::On && item.size.tokens > 0 && !rule.moved.contains(&item.id)
    };
    let waste = |server: &Item| f64::from(server.size.tokens) / (1.0 + f64::from(server.uses.recent_uses));
    Ok(items.into_iter().filter(is_movable).max_by(|a, b| waste(a).total_cmp(&waste(b))).map(|server| server.id))
}

fn fit(tx: &mut Tx, chain: &[LayerId]) -> Result<Vec<String>> {
    let mut moved = Vec::new();
    while let Some(server) = next_move(tx, chain)?.filter(|server| !moved.contains(server)) {
        Layer::update(tx, &chain[0], |layer| layer.switch(MCP, &server, Some(State::OnDemand)))?;
        moved.push(server);
    }
    Ok(moved)
}

/// Whether [`apply`] has anything to do: a server to move, or moves to forget as their scene has been left.
pub fn is_due(view: &View, session: &str) -> Result<bool> {
    let (chain, _) = LayerRef::chat(session).chain(view)?;
    for (depth, id) in chain.iter().enumerate() {
        let has_lapsed = view.get::<Moves>(&id.key())?.unwrap_or_default().0 != Moves::standing(view, id)?.0;
        if has_lapsed || next_move(view, &chain[depth..])?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(Deserialize, TS)]
pub struct BudgetApply {
    pub session: String,
}

/// Outer layers go first, so that a move is made once for all the conversations that inherit it.
pub fn apply(call: &Call, BudgetApply { session }: BudgetApply) -> Result<()> {
    let (chain, _) = call.read(|view| LayerRef::chat(&session).chain(view))?;
    for (depth, id) in chain.iter().enumerate().rev() {
        let moved = call.commit(|tx| {
            let moved = fit(tx, &chain[depth..])?;
            let (names, Text { en, zh }) = (moved.join(", "), id.phrase());
            tx.receipt_in(id, text!("The budget moved {names} to on demand {en}", "预算已将 {names} 改为按需（{zh}）"));
            Ok(moved)
        })?;
        call.commit(|tx| Moves::add(tx, id, &moved))?;
    }
    Ok(())
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct BudgetSet {
    #[ts(optional)]
    layer: Option<LayerRef>,
    /// For the schemas of the MCP tools that are on. `null` lifts it; what it moved stays on demand.
    #[serde(deserialize_with = "Option::deserialize")]
    tokens: Option<u32>,
}

pub fn set(call: &Call, BudgetSet { layer, tokens }: BudgetSet) -> Result<Receipt> {
    let (chain, _) = call.read(|view| layer.unwrap_or_default().chain(view))?;
    let (id, Text { en, zh }) = (&chain[0], chain[0].phrase());
    // A new budget starts afresh with the servers that were put back.
    call.commit(|tx| {
        kernel::guards::lock::require_unlocked(tx, id)?;
        let resolver = Resolver::load(tx, &id.into())?;
        let mut moves = Moves::standing(tx, id)?;
        moves.0.retain(|server, _| resolver.decide(MCP, server, State::On).state == State::OnDemand);
        moves.save(tx, id)
    })?;
    let (receipt, moved) = call.commit(|tx| {
        let Some(tokens) = tokens else {
            tx.delete::<Budget>(&id.key())?;
            return Ok((tx.receipt_in(id, text!("Lifted the budget {en}", "已取消预算（{zh}）")), Vec::new()));
        };
        tx.put(&id.key(), &Budget { tokens })?;
        let moved = fit(tx, &chain)?;
        let (amount, names) = (with_commas(tokens), moved.join(", "));
        let summary = match moved.is_empty() {
            true => text!("Set a budget of {amount} tokens {en}", "已设置 {amount} token 的预算（{zh}）"),
            false => text!(
                "Set a budget of {amount} tokens {en}. It moved {names} to on demand",
                "已设置 {amount} token 的预算（{zh}），并将 {names} 改为按需"
            ),
        };
        Ok((tx.receipt_in(id, summary), moved))
    })?;
    call.commit(|tx| Moves::add(tx, id, &moved))?;
    Ok(receipt)
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BudgetState {
    tokens: Option<u32>,
    set_in: Option<LayerId>,
    /// A lock keeps it from moving anything.
    is_paused: bool,
    spent: u32,
    /// The servers that it moved and that are still on demand.
    moved: Vec<String>,
}

pub fn state(view: &View, layer: &LayerRef, items: &[Item]) -> Result<BudgetState> {
    let rule = Rule::find(view, &layer.chain(view)?.0)?;
    let was_moved = |item: &&Item| {
        item.kind == MCP
            && item.decision.state == State::OnDemand
            && rule.as_ref().is_some_and(|rule| rule.moved.contains(&item.id))
    };
    Ok(BudgetState {
        moved: items.iter().filter(was_moved).map(|server| server.id.clone()).collect(),
        spent: spent(items),
        is_paused: rule.as_ref().is_some_and(|rule| rule.is_paused),
        tokens: rule.as_ref().map(|rule| rule.tokens),
        set_in: rule.map(|rule| rule.set_in),
    })
}
