//! Asking the user before a model does something that matters.

use serde_json::{Value, json};

use crate::prelude::*;

pub(crate) fn obtain(call: &Call, op: &Op, args: &Value) -> Result<()> {
    let outcome: String = call.ask("consent.ask", json!({ "reason": format!("{} {args}", op.name) }))?;
    if outcome != "allowed-once" {
        fail!("consent.refused", "The user did not allow this. Do not try again unasked.", "用户未允许此操作。");
    }
    Ok(())
}
