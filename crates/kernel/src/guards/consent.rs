//! Only the user turns things on. The commit function asks here, so no entrance can go round it.
//!
//! A model's change is gathered once without consent. If it needs any, it is dropped, the user is shown what it would
//! do, and it is gathered again with exactly that much allowed.

use super::lock;
use super::widening::{self, Gain};
use crate::layers::EVERYTHING;
use crate::prelude::*;
use crate::store::journal;

/// Of each kind that comes on. One that is guarded is never cut.
const SHOWN_NAMES: usize = 20;

#[derive(Default)]
pub struct Consent {
    /// What the user has agreed to, once they have seen a card.
    pub given: Option<BTreeSet<Gain>>,
    /// A setting spares the card that the operation would otherwise always show.
    pub is_waived: bool,
    /// What was found, if the change was refused for lack of consent.
    pub wanted: Mutex<Option<Wanted>>,
}

#[derive(Default)]
pub struct Wanted {
    pub gains: BTreeSet<Gain>,
    /// What an undo would take back.
    pub undone: Option<Text>,
}

impl Consent {
    /// For an operation that always asks, and that cannot be rehearsed.
    pub(crate) fn require(&self) -> Result<()> {
        if self.given.is_some() || self.is_waived { Ok(()) } else { Err(self.want(Wanted::default())) }
    }

    fn want(&self, wanted: Wanted) -> Error {
        *self.wanted.lock() = Some(wanted);
        nobody_to_ask()
    }

    /// Refuses a change that needs consent and lacks it.
    pub(crate) fn check(&self, tx: &Tx, op: &str, always_asks: bool) -> Result<()> {
        match (tx.caller.actor, &tx.caller.session) {
            (Actor::Model, _) => self.check_model(tx, always_asks && !self.is_waived),
            (Actor::Cli, Some(session)) => check_shell(tx, op, session),
            _ => Ok(()),
        }
    }

    fn check_model(&self, tx: &Tx, always_asks: bool) -> Result<()> {
        let widening = widening::anywhere(tx)?;
        if let Some((Gain::Item(_, name), lock)) = &widening.dormant {
            return Err(lock::kept_off(name, lock));
        }
        let reaches_everyone =
            tx.layer == Some(LayerId::Global) && tx.undoes.is_none() && tx.changed_files().count() == 0;
        let is_allowed = match &self.given {
            Some(given) => widening.gains.is_subset(given),
            None => widening.gains.is_empty() && !always_asks && !reaches_everyone,
        };
        let undone = journal::undone(tx, tx.undoes)?.map(|entry| entry.summary);
        if is_allowed { Ok(()) } else { Err(self.want(Wanted { gains: widening.gains, undone })) }
    }
}

/// The command line cannot show a card, so in an agent's shell it may not widen that agent's conversation.
fn check_shell(tx: &Tx, op: &str, session: &str) -> Result<()> {
    let folder = tx.room.home.var("PWD").map(str::to_owned);
    let widening = widening::in_conversation(tx, &LayerRef::chat(session).in_folder(folder))?;
    let Some(gain) = widening.gains.first().or(widening.dormant.as_ref().map(|(gain, _)| gain)) else { return Ok(()) };
    let (family, verb) = op.split_once('.').unwrap_or_default();
    let tool = match gain {
        Gain::Item(kind, _) | Gain::Loosened(kind, ..) => KindId::from_key(family).unwrap_or(*kind).switch_tool,
        Gain::Waiver => None,
    };
    let Text { en, zh } = match tool.map(|tool| tool.replace("switch", if verb == "save" { verb } else { "switch" })) {
        Some(tool) => text!("Call {tool} instead, which asks them.", "请改为调用 {tool}，它会先询问用户。"),
        None => text!("Ask them to do it in the Tools panel.", "请让用户在“工具”面板中完成。"),
    };
    let Text { en: what_en, zh: what_zh } = describe(&[gain.clone()].into());
    fail!(
        AccessAgent,
        "This runs in an agent's shell, and only the user may widen its conversation ({what_en}). Nothing was \
         changed. {en}",
        "此命令在智能体的命令行中运行，而只有用户才能扩大该对话的可用范围（{what_zh}）。未做任何更改。{zh}"
    )
}

pub fn describe(gains: &BTreeSet<Gain>) -> Text {
    let (mut by_kind, mut others) = (BTreeMap::<KindId, Vec<Text>>::new(), Vec::new());
    for gain in gains {
        match gain {
            Gain::Item(kind, id) => by_kind.entry(*kind).or_default().push(match id.split_once('/') {
                Some((owner, EVERYTHING)) => text!("any other of {owner}", "{owner} 的其余工具"),
                _ => Text::verbatim(id),
            }),
            Gain::Loosened(.., words) => others.push(words.clone()),
            Gain::Waiver => others.push(text!("A confirmation is waived", "将免除一项确认")),
        }
    }
    let group = |(kind, mut names): (KindId, Vec<Text>)| {
        if names.len() > SHOWN_NAMES && !kind.is_guarded {
            let more = names.drain(SHOWN_NAMES..).count();
            names.push(text!("{more} more", "另有 {more} 项"));
        }
        Text::join([kind.noun.into(), Text::join(names, ", ", "、")], " ", " ")
    };
    let items = (!by_kind.is_empty()).then(|| Text::join(by_kind.into_iter().map(group), "; ", "；"));
    let items = items.map(|Text { en, zh }| text!("Comes on: {en}", "将开启：{zh}"));
    Text::join(items.into_iter().chain(others), " · ", " · ")
}

pub fn nobody_to_ask() -> Error {
    let words = "This needs the user's consent, and nobody can be asked from here. Nothing was changed. \
                 Say in your answer what should be done.";
    Error { code: Code::ConsentUnavailable, message: Text::verbatim(words) }
}
