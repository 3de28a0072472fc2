//! Asking the user about a model's change. The kernel decides whether that is needed.

use kernel::guards::consent::{Consent, nobody_to_ask};
use kernel::guards::widening::Gain;
use kernel::ops::Handler;
use kernel::room::log;

use super::card::Card;
use super::refusal;
use crate::prelude::*;

/// A change that something else keeps altering while the card is up is not asked about for ever.
const MAX_CARDS: usize = 3;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ApprovalPolicy", optional_fields = nullable)]
pub struct Policy {
    /// The host would refuse without showing a card.
    pub never_asks: bool,
    sandbox: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ConsentAnswer")]
pub enum Answer {
    AllowedOnce,
    Rejected,
    Cancelled,
    #[serde(other)]
    Unavailable,
}

kernel::tasks! {
    ReadPolicy "consent.policy" {} -> Policy;
    /// The host's approval card.
    ShowCard "consent.ask" { en: String, zh: String } -> Answer;
    /// A question, which the host puts to the user even under full access.
    AskQuestion "consent.question" { question: [String; 2], options: Vec<[String; 2]> } -> Choice;
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "QuestionChoice")]
pub enum Choice {
    /// The option's place in the list.
    Chosen(usize),
    Cancelled,
    Unavailable,
}

impl AskQuestion {
    pub fn new(question: Text, options: Vec<Text>) -> Self {
        let both = |Text { en, zh }| [en, zh];
        Self { question: both(question), options: options.into_iter().map(both).collect() }
    }
}

/// Runs an operation for a model, and shows the card whenever it is refused for lack of consent.
pub fn run<A: Clone + Serialize, R, Way>(
    call: &Call,
    caller: &Caller,
    handler: impl Handler<A, R, Way>,
    args: A,
    card: &Card,
) -> Result<R> {
    let mut given = None;
    for _ in 0..=MAX_CARDS {
        let consent = Consent { given: given.take(), is_waived: card.is_waived, ..Consent::default() };
        let outcome = call.with_consent(caller, &consent).run(handler, args.clone());
        let Some(wanted) = consent.wanted.into_inner() else { return outcome };
        let words = card.words(call, &serde_json::to_value(&args)?, &wanted)?;
        let insists = card.insists || wanted.gains.iter().any(Gain::outranks_full_access);
        ask(call, caller.session.as_deref().unwrap_or_default(), words, insists)?;
        given = Some(wanted.gains);
    }
    Err(nobody_to_ask())
}

/// Under full access the host shows no card. With `insists`, the user is then asked a question instead.
fn ask(call: &Call, session: &str, Text { en, zh }: Text, insists: bool) -> Result<()> {
    let (depth, settings) = call.read(|view| Ok((Audience::load(view, session)?.depth(), view.settings()?)))?;
    if depth > 0 || !call.has_host() {
        return Err(nobody_to_ask());
    }
    let (en, zh, Policy { never_asks, sandbox }) =
        (base::text::visible(&en), base::text::visible(&zh), call.ask(ReadPolicy {})?);
    let answer = match (never_asks, sandbox.as_deref()) {
        (false, _) => call.ask(ShowCard { en, zh })?,
        (true, Some("danger-full-access")) if insists && settings.confirm_under_full_access => {
            match call.ask(AskQuestion::new(Text { en, zh }, vec![text!("Refuse", "拒绝"), text!("Allow", "允许")]))?
            {
                Choice::Chosen(1) => Answer::AllowedOnce,
                Choice::Unavailable => Answer::Unavailable,
                _ => Answer::Rejected,
            }
        }
        (true, Some("danger-full-access")) => {
            let headline = en.split(" · ").next().unwrap_or_default();
            log::write(call.room, "info", &format!("not asked, as {session} has full access: {headline}"));
            Answer::AllowedOnce
        }
        // That policy is part of full access, but can also be set alone.
        (true, _) => Answer::Unavailable,
    };
    match answer {
        Answer::AllowedOnce => Ok(()),
        Answer::Rejected | Answer::Cancelled => Err(refusal(
            Code::ConsentRefused,
            "The user did not allow this, and nothing was changed. Do not try again unless they ask you to.",
        )),
        Answer::Unavailable => Err(nobody_to_ask()),
    }
}
