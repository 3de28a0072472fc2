//! How many tokens a layer's tools, skills and personas may take in a request.

use kernel::layers::respell_keys;
use kernel::names::Rename;

use crate::kinds::mcp::MCP;
use crate::prelude::*;

pub const USUAL: u32 = 8_000;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase", expecting = "expected a whole number of tokens, or \"unlimited\"")]
#[ts(rename = "Allowance")]
pub enum Tokens {
    Unlimited,
    #[serde(untagged)]
    UpTo(u32),
}

/// Kept under the key of its layer. Nearer layers inherit it.
#[derive(Serialize, Deserialize)]
pub struct Budget {
    tokens: Tokens,
    /// A budget of the first release counts MCP tools alone, and goes on doing so until it is set again.
    #[serde(default)]
    counts_all: bool,
}

impl Record for Budget {
    const KIND: &str = "budget";
}

/// The servers that such a budget once moved in a layer. One that is on again was put back by the user.
#[derive(Serialize, Deserialize)]
struct Moves(BTreeMap<String, Option<String>>);

impl Record for Moves {
    const KIND: &str = "budget-moves";
}

pub fn forget(tx: &mut Tx, layer: &LayerId) -> Result<()> {
    tx.delete::<Budget>(&layer.key())?;
    tx.delete::<Moves>(&layer.key())
}

pub fn follow_rename(tx: &mut Tx, rename: &Rename) -> Result<()> {
    rename.amend(tx, |Moves(moves): &mut Moves, respell| respell_keys(moves, MCP, respell))
}

/// The allowance that holds in a layer.
pub struct Allowance {
    pub tokens: Tokens,
    pub set_in: Option<LayerId>,
    /// If it counts MCP tools alone: the servers that it leaves alone too.
    pub tools_only: Option<BTreeSet<String>>,
}

impl Allowance {
    pub fn of(Audience { view, resolver, .. }: &Audience) -> Result<Self> {
        let (mut put_back, place) = (BTreeSet::new(), LayerRef::from(&resolver.layer));
        let folder = resolver.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned());
        for id in place.in_folder(folder).chain(view)?.0.into_iter().filter(|id| id.depth() <= resolver.layer.depth()) {
            put_back.extend(view.get::<Moves>(&id.key())?.into_iter().flat_map(|moves| moves.0.into_keys()));
            if let Some(Budget { tokens, counts_all }) = view.get(&id.key())? {
                return Ok(Self { tokens, set_in: Some(id), tools_only: (!counts_all).then_some(put_back) });
            }
        }
        Ok(Self { tokens: Tokens::UpTo(USUAL), set_in: None, tools_only: None })
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct BudgetSet {
    #[ts(optional)]
    layer: Option<LayerRef>,
    /// `null` inherits, in the end 8,000. `"unlimited"` sends everything.
    #[serde(deserialize_with = "Option::deserialize")]
    tokens: Option<Tokens>,
}

pub fn set(tx: &mut Tx, BudgetSet { layer, tokens }: BudgetSet) -> Result<Receipt> {
    let id = layer.unwrap_or_default().id(tx)?;
    kernel::guards::lock::require_unlocked(tx, &id)?;
    forget(tx, &id)?;
    tokens.map(|tokens| tx.put(&id.key(), &Budget { tokens, counts_all: true })).transpose()?;
    let Text { en, zh } = id.phrase();
    let summary = match tokens {
        None => text!("The allowance is inherited {en}", "额度改为继承（{zh}）"),
        Some(Tokens::Unlimited) => text!("Everything that is on is sent {en}", "已开启的内容将全部发送（{zh}）"),
        Some(Tokens::UpTo(tokens)) => {
            let amount = with_commas(tokens);
            text!("Set an allowance of {amount} tokens {en}", "已设置 {amount} token 的额度（{zh}）")
        }
    };
    Ok(tx.receipt_in(&id, summary))
}

pub fn with_commas(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1000), number % 1000),
    }
}
