//! Asking the user before a model does something that matters.

use serde_json::{Value, json};

use super::{card, refusal};
use crate::context::Audience;
use crate::prelude::*;
use crate::store::journal;

/// Called for every operation that confirms, when a model runs it.
pub(crate) fn obtain(call: &Call, op: &Op, args: &Value) -> Result<()> {
    let settings = call.read(|view| view.settings())?;
    let is_waived = match op.name {
        "memory.save" => !settings.confirm_memory_saves,
        "persona.run" => !settings.confirm_persona_runs,
        "preset.use" => args["name"].is_null() && call.read(|view| may_drop_preset(view, args))?,
        _ => false,
    };
    match &call.caller.session {
        _ if is_waived => Ok(()),
        Some(session) => ask(call, session, card::for_operation(call, op, args)?),
        None => Err(nobody_to_ask()),
    }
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

pub(super) fn ask(call: &Call, session: &str, Text { en, zh }: Text) -> Result<()> {
    if !call.has_host() || call.read(|view| Ok(Audience::load(view, session)?.depth() > 0))? {
        return Err(nobody_to_ask());
    }
    let card = json!({"en": card::visible(&en), "zh": card::visible(&zh)});
    match call.ask::<String>("consent.ask", card)?.as_str() {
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
