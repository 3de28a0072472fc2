//! Only the user turns things on. The commit function asks here, so no tool can go round it.
//!
//! A model's change is gathered once without consent. If it needs any, it is dropped, the user is shown what it would
//! do, and it is gathered again with exactly that much allowed.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{card, refusal};
use crate::context::Audience;
use crate::prelude::*;
use crate::scope::lock;
use crate::scope::widening::{self, Gain};
use crate::store::journal;
use crate::{Actor, Caller};

/// A change that something else keeps altering while the card is up is not asked about for ever.
const MAX_CARDS: usize = 3;

#[derive(Clone, Default)]
pub struct Consent {
    /// What the user has agreed to, once they have seen a card.
    given: Option<BTreeSet<Gain>>,
    /// What the commit function found, if it refused for lack of consent.
    wanted: Arc<Mutex<Option<Wanted>>>,
    /// The operation asks whatever it turns out to change.
    is_always_needed: bool,
}

pub(super) struct Wanted {
    pub gains: BTreeSet<Gain>,
    /// What an undo would take back.
    pub undone: Option<Text>,
}

/// Runs an operation for a model.
pub(crate) fn run(call: &Call, op: &Op, args: &Value, attempt: impl Fn(&Caller) -> Result<Value>) -> Result<Value> {
    let mut consent = Consent { is_always_needed: op.confirms && !is_waived(call, op, args)?, ..Consent::default() };
    let mut wanted = (consent.is_always_needed && !op.is_one_change).then(|| Wanted { gains: [].into(), undone: None });
    for _ in 0..=MAX_CARDS {
        if let Some(wanted) = wanted {
            let insists = wanted.gains.iter().any(Gain::outranks_full_access);
            ask(call, card::for_operation(call, op, args, &wanted)?, insists)?;
            consent.given = Some(wanted.gains);
        }
        let outcome = attempt(&Caller { consent: consent.clone(), ..call.caller.clone() });
        wanted = consent.wanted.lock().take();
        if wanted.is_none() {
            return outcome;
        }
    }
    Err(nobody_to_ask())
}

/// Refuses a change that needs consent and lacks it.
pub(crate) fn check(tx: &Tx, op: &Op) -> Result<()> {
    match (tx.caller.actor, &tx.caller.session) {
        (Actor::Model, _) => check_model(tx),
        (Actor::Cli, Some(session)) => check_shell(tx, op, session),
        _ => Ok(()),
    }
}

fn check_model(tx: &Tx) -> Result<()> {
    let (consent, widening) = (&tx.caller.consent, widening::anywhere(tx)?);
    if let Some((gain, lock)) = &widening.dormant {
        return Err(lock::kept_off(&card::name_of(gain), lock));
    }
    let reaches_everyone = tx.layer == Some(LayerId::Global) && tx.undoes.is_none() && tx.changed_files().count() == 0;
    let is_allowed = match &consent.given {
        Some(given) => widening.gains.is_subset(given),
        None => widening.gains.is_empty() && !consent.is_always_needed && !reaches_everyone,
    };
    if is_allowed {
        return Ok(());
    }
    let undone = journal::select(tx, "WHERE id = ?1", [tx.undoes])?.pop().map(|entry| entry.summary);
    *consent.wanted.lock() = Some(Wanted { gains: widening.gains, undone });
    Err(nobody_to_ask())
}

/// The command line cannot show a card, so in an agent's shell it may not widen that agent's conversation.
fn check_shell(tx: &Tx, op: &Op, session: &str) -> Result<()> {
    let folder = tx.room.home.var("PWD").map(str::to_owned);
    let widening = widening::in_conversation(tx, &LayerRef::chat(session).in_folder(folder))?;
    let Some(gain) = widening.gains.first().or(widening.dormant.as_ref().map(|(gain, _)| gain)) else { return Ok(()) };
    let Text { en, zh } = match tool_that_asks(op, gain) {
        Some(tool) => text!("Call {tool} instead, which asks them.", "请改为调用 {tool}，它会先询问用户。"),
        None => text!("Ask them to do it in the Tools panel.", "请让用户在“工具”面板中完成。"),
    };
    let Text { en: what_en, zh: what_zh } = card::describe_gains(&[gain.clone()].into());
    fail!(
        "access.agent",
        "This runs in an agent's shell, and only the user may widen its conversation ({what_en}). Nothing was \
         changed. {en}",
        "此命令在智能体的命令行中运行，而只有用户才能扩大该对话的可用范围（{what_zh}）。未做任何更改。{zh}"
    )
}

fn tool_that_asks(op: &Op, gain: &Gain) -> Option<&'static str> {
    Some(match gain {
        _ if matches!(op.name, "scene.enter" | "scene.leave") => "scene_manager_switch",
        _ if op.name == "scene.save" => "scene_manager_save",
        Gain::Item(Kind::Mcp, _) if op.name == "mcp.save" => "mcp_manager_save",
        Gain::Item(Kind::Mcp | Kind::McpTool, _) => "mcp_manager_switch",
        Gain::Item(Kind::Skill | Kind::SkillSource, _) => "skill_manager_switch",
        Gain::Item(Kind::Memory, _) => "memory_manager_switch",
        Gain::Item(Kind::Persona, _) => "subagent_manager_switch",
        Gain::Item(Kind::ModelTool, _) => super::FINDER,
        Gain::Preset(_) => "prompt_manager_apply",
        Gain::Definition(_) => "mcp_manager_save",
        Gain::Limits(_) => "subagent_manager_save",
        Gain::Item(Kind::QuickPrompt | Kind::Cli, _) | Gain::Waiver => return None,
    })
}

fn is_waived(call: &Call, op: &Op, args: &Value) -> Result<bool> {
    call.read(|view| {
        Ok(match op.name {
            "memory.save" => !view.settings()?.confirm_memory_saves,
            "persona.run" => !view.settings()?.confirm_persona_runs,
            "preset.use" => args["name"].is_null() && may_drop_preset(view, args)?,
            _ => false,
        })
    })
}

/// Stopping a preset is a switch of this conversation's, or an undo if it was the one to apply it globally.
fn may_drop_preset(view: &View, args: &Value) -> Result<bool> {
    let layer: Option<LayerRef> = serde_json::from_value(args["layer"].clone())?;
    if layer.unwrap_or_default().id(view)? != LayerId::Global {
        return Ok(true);
    }
    let last =
        journal::select(view, "WHERE op LIKE 'preset.%' AND layer = 'global' ORDER BY id DESC LIMIT 1", [])?.pop();
    let is_own =
        last.is_some_and(|entry| entry.actor == "model" && entry.session == view.caller.session && entry.can_undo);
    Ok(is_own && crate::prompt::applied(view)?.is_some())
}

/// Under full access the host shows no card. With `insists`, the user is then asked a question instead.
fn ask(call: &Call, Text { en, zh }: Text, insists: bool) -> Result<()> {
    let Some(session) = call.caller.session.as_deref().filter(|_| call.has_host()) else { return Err(nobody_to_ask()) };
    let (depth, settings) = call.read(|view| Ok((Audience::load(view, session)?.depth(), view.settings()?)))?;
    if depth > 0 {
        return Err(nobody_to_ask());
    }
    let card = json!({"en": card::visible(&en), "zh": card::visible(&zh)});
    let mut answer: String = call.ask("consent.ask", &card)?;
    if answer == "full-access" && insists && settings.confirm_under_full_access {
        answer = call.ask("consent.question", &card)?;
    }
    match answer.as_str() {
        "allowed-once" => Ok(()),
        "full-access" => {
            let headline = en.split(" · ").next().unwrap_or_default();
            crate::host::log::write(call.room, "info", &format!("not asked, as {session} has full access: {headline}"));
            Ok(())
        }
        "rejected" | "cancelled" => Err(refusal(
            "consent.refused",
            "The user did not allow this, and nothing was changed. Do not try again unless they ask you to.",
        )),
        _ => Err(nobody_to_ask()),
    }
}

pub(super) fn nobody_to_ask() -> crate::Error {
    refusal(
        "consent.unavailable",
        "This needs the user's consent, and nobody can be asked from here. Nothing was changed. \
         Say in your answer what should be done.",
    )
}
