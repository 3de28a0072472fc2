//! Asking the user before a model does something that matters.

use serde_json::{Value, json};

use super::{card, refusal};
use crate::context::Audience;
use crate::prelude::*;

/// Called for every operation that confirms, when a model runs it.
pub(crate) fn obtain(call: &Call, op: &Op, args: &Value) -> Result<()> {
    let settings = call.read(|view| view.settings())?;
    let is_waived = match op.name {
        "memory.save" => !settings.confirm_memory_saves,
        "persona.run" => !settings.confirm_persona_runs,
        // Taking a preset away again is an undo.
        "preset.use" => args["name"].is_null(),
        _ => false,
    };
    match &call.caller.session {
        _ if is_waived => Ok(()),
        Some(session) => ask(call, session, card::for_operation(call, op, args)?),
        None => Err(nobody_to_ask()),
    }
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
