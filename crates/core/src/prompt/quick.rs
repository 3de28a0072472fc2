//! Quick prompts: saved text that the user puts in the composer. The model sees one only if the user sends it.

use super::QUICK;
use super::library::{PromptName, PromptSave, PromptText};
use super::preset::PromptList;
use crate::prelude::*;
use crate::scope::inventory::Item;

pub(super) fn ops() -> Vec<Op> {
    vec![
        Op::read("quickPrompt.list", "Lists the quick prompts with their texts and their states in a layer.", list),
        Op::write("quickPrompt.save", "Creates, updates or renames a quick prompt. A new one starts on.", save)
            .confirms(),
        Op::write("quickPrompt.remove", "Moves a quick prompt to the recycle bin.", |tx, PromptName { name }| {
            QUICK.remove(tx, &name)
        })
        .confirms(),
    ]
}

pub(crate) fn inventory(view: &View, resolver: &Resolver) -> Result<Vec<Item>> {
    let names = QUICK.names(view)?.into_iter();
    Ok(names.map(|name| Item::plain(resolver, Kind::QuickPrompt, name, State::On)).collect())
}

#[derive(Serialize, TS)]
struct QuickPromptRow {
    #[serde(flatten)]
    prompt: PromptText,
    #[serde(flatten)]
    decision: Decision,
}

fn list(view: &View, PromptList { layer, paging }: PromptList) -> Result<Page<QuickPromptRow>> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let row = |prompt: PromptText| QuickPromptRow {
        decision: resolver.decide(Kind::QuickPrompt, &prompt.name, State::On),
        prompt,
    };
    paging.cut(QUICK.all(view)?.into_iter().map(row).collect())
}

fn save(tx: &mut Tx, args: PromptSave) -> Result<Receipt> {
    let is_new = !QUICK.names(tx)?.contains(&args.name);
    let summary = QUICK.save(tx, &args)?;
    match args.renamed_from() {
        Some(from) => crate::scope::rename(tx, Kind::QuickPrompt, from, &args.name)?,
        None if is_new => crate::scope::forget(tx, Kind::QuickPrompt, &args.name)?,
        None => {}
    }
    Ok(tx.receipt(summary))
}
