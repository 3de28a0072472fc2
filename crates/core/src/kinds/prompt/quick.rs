//! Quick prompts: saved text that the user puts in the composer. The model sees one only if the user sends it.

use kernel::items::{Layout, Prompt, Row};
use kernel::names::{KindInfo, PLAIN};

use super::library::{self, PromptSave, PromptText};
use crate::prelude::*;

pub fn ops() -> Vec<Op> {
    vec![
        Op::read("quickPrompt.list", "Lists the quick prompts with their texts and their states in a layer.", list),
        Op::write("quickPrompt.save", "Creates, updates or renames a quick prompt. A new one starts on.", save)
            .confirms(),
        Op::write("quickPrompt.remove", "Moves a quick prompt to the recycle bin.", |tx, Named { name }| {
            QuickPrompts.remove(tx, &name)
        })
        .confirms(),
    ]
}

pub const QUICK_PROMPT: KindId = KindId(&KindInfo {
    key: "quick-prompt",
    rank: 80,
    noun: ["quick prompt", "快捷提示词"],
    scene_field: Some("quickPrompts"),
    is_text: true,
    tab: Some("prompts"),
    ..PLAIN
});

pub struct QuickPrompts;

impl Library for QuickPrompts {
    fn layout(&self) -> &'static Layout {
        &library::QUICK_LAYOUT
    }
}

impl Kind for QuickPrompts {
    fn id(&self) -> KindId {
        QUICK_PROMPT
    }

    fn library(&self) -> Option<&dyn Library> {
        Some(self)
    }

    fn rows(&self, view: &View, at: &Resolver) -> Result<Vec<Row>> {
        let row = |it: PromptText| Row { text: it.body, ..Row::plain(at, QUICK_PROMPT, it.name, it.description) };
        Ok(library::all(view, self)?.into_iter().map(row).collect())
    }

    fn prompts(&self, view: &View, at: &Resolver) -> Result<Vec<Prompt>> {
        let on = self.rows(view, at)?.into_iter().filter(|row| row.state == State::On);
        Ok(on.map(|row| Prompt { name: row.id, description: row.note, body: row.text, ..Prompt::default() }).collect())
    }
}

fn save(tx: &mut Tx, args: PromptSave) -> Result<Receipt> {
    library::save(tx, &QuickPrompts, &args).map(|summary| tx.receipt(summary))
}

#[derive(Serialize, TS)]
struct QuickPromptRow {
    #[serde(flatten)]
    prompt: PromptText,
    #[serde(flatten)]
    decision: Decision,
}

fn list(view: &View, Listing { layer, paging }: Listing) -> Result<Page<QuickPromptRow>> {
    let resolver = Resolver::load(view, &layer.unwrap_or_default())?;
    let row = |prompt: PromptText| QuickPromptRow {
        decision: resolver.decide(QUICK_PROMPT, &prompt.name, State::On),
        prompt,
    };
    paging.cut(library::all(view, &QuickPrompts)?.into_iter().map(row).collect())
}
