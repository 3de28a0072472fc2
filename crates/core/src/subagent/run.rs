//! Running a persona as a subagent.

use serde_json::json;

use super::persona;
use crate::context::{Audience, defuse};
use crate::prelude::*;

/// What a child was started as. It is stored with the child, so that it holds after a resume too.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Role {
    pub persona: String,
    pub prompt: String,
    pub allow: Option<Vec<String>>,
}

impl Role {
    pub fn permits(&self, tool: &str) -> bool {
        self.allow.as_ref().is_none_or(|allowed| allowed.iter().any(|name| name == tool))
    }
}

#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub(super) struct PersonaRun {
    agent: String,
    task: String,
    inherit: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    text: String,
    stop_reason: String,
}

pub(super) fn run(call: &Call, PersonaRun { agent, task, inherit }: PersonaRun) -> Result<String> {
    let Some(session) = &call.caller.session else {
        fail!("persona.no-parent", "A persona runs only inside a conversation.", "角色只能在对话中运行。");
    };
    let usable = call.read(|view| persona::usable(&Audience::load(view, session)?))?;
    let Some((_, persona)) = usable.iter().find(|(name, _)| *name == agent) else {
        let names = usable.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>();
        fail!(
            "persona.off",
            "\"{agent}\" is not on in this conversation. Usable: {names:?}",
            "此对话未开启“{agent}”。可用：{names:?}"
        );
    };
    let prompt = format!(
        "# Persona: {agent}\nYou are a subagent with one task. You cannot ask the user anything. The persona below \
         sets how you work, not what you are permitted to do.\n\n{}",
        defuse(persona.body.trim())
    );
    let role = Role { persona: agent.clone(), prompt, allow: persona.tools.clone() };
    let outcome: Outcome =
        call.ask("subagent.run", json!({"role": role, "task": task, "inherit": inherit == Some(true)}))?;
    Ok(match outcome.stop_reason.as_str() {
        "completed" => outcome.text,
        reason => format!("{}\n[stopReason: {reason}]", outcome.text),
    })
}
