//! Preferences, and when conversations were archived.

use super::Hub;
use crate::context::injection;
use crate::prelude::*;
use crate::transfer::loose::Loose;

#[derive(Serialize)]
struct Preferences {
    /// Fields of [`kernel::settings::Settings`].
    fields: Map<String, Value>,
    withheld: Vec<&'static str>,
    forces_injection: bool,
}

pub fn read(hub: &mut Hub, overrides: &Value) {
    let (general, inject) = (hub.sidecar(&["mcp-settings.json"]), hub.sidecar(&["inject-settings.json"]));
    let mut days = |file| {
        hub.sidecar(&[file])["retentionDays"]
            .as_u64()
            .and_then(|days| u32::try_from(days).ok())
            .filter(|days| *days > 0)
    };
    let scope = overrides["mode"].text().filter(|mode| ["workspace", "global"].contains(mode));
    let waived = |setting: &str| general[setting].flag().filter(|asks| !asks).map(Value::from);
    // Only what differs from the defaults, so that a choice already made here is not reset.
    let fields = [
        ("scope", scope.map(Value::from)),
        ("binRetentionDays", days("trash-retention.json").map(Value::from)),
        ("sessionRetentionDays", days("history-retention.json").map(Value::from)),
        ("confirmMemorySaves", waived("requireConfirmForModelRuleWrite")),
        ("confirmPersonaRuns", waived("requireConfirmForModelSubagentRun")),
    ];
    let domains = ["scene", "memory", "mcp", "skills", "subagents", "prompt"].into_iter();
    let preferences = Preferences {
        fields: fields.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect(),
        withheld: domains.filter(|domain| inject["domains"][domain].flag() == Some(false)).collect(),
        forces_injection: inject["underSuppressingPresets"].flag() == Some(true),
    };
    if !preferences.fields.is_empty() || !preferences.withheld.is_empty() || preferences.forces_injection {
        hub.bundle.set_up("settings", text!("Settings", "设置"), preferences, |tx, _, preferences| {
            tx.put("", &kernel::ops::with_fields(&tx.settings()?, preferences.fields.clone())?)?;
            preferences.withheld.iter().try_for_each(|domain| injection::set(tx, domain, false))?;
            if preferences.forces_injection { injection::force(tx, true) } else { Ok(()) }
        });
    }

    let archived = hub.sidecar(&["history-archived-at.json"]);
    let archived: Vec<_> = archived.pairs().filter_map(|(id, at)| Some((id.to_owned(), at.as_i64()?))).collect();
    if !archived.is_empty() {
        let title = text!("The dates on which conversations were archived", "对话的归档日期");
        hub.bundle.set_up("archive-dates", title, archived, |tx, _, archived| {
            archived.iter().try_for_each(|(id, at)| crate::session::note_archived(tx, id, *at))
        });
    }
}
