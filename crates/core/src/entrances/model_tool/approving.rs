//! Asking the user before a server's tool runs, whoever runs that server.

use base::text::visible;
use kernel::guards::lock;

use super::consent::{AskQuestion, Choice, Policy, ReadPolicy};
use super::refusal;
use crate::kinds::mcp;
use crate::kinds::mcp::approval::{self, ApprovalSet, Rule};
use crate::prelude::*;

/// Each value is cut by itself, so that a long one cannot push another out of sight.
const SHOWN_CHARS: usize = 600;

#[derive(Deserialize, TS)]
pub struct ToolApproval {
    session: String,
    /// As the model calls it.
    tool: String,
    arguments: Value,
}

/// Fails unless the tool may run.
pub fn approve(call: &Call, ToolApproval { session, tool, arguments }: ToolApproval) -> Result<()> {
    let (found, is_locked) = call.read(|view| {
        let at = Audience::load(view, &session)?.resolver;
        let found = mcp::known(view, &at)?.into_iter().find_map(|server| {
            let name = server.tools.iter().find(|known| known.host_name == tool)?.name.clone();
            Some((server.approval(&at, &name), server.name, name))
        });
        Ok((found, lock::nearest(view, &at)?.is_some()))
    })?;
    let Some((decision, server, name)) = found else { return Err(nobody_to_ask(&tool)) };
    let is_hint = approval::is_hint(&decision);
    if decision.state != State::Off || (is_hint && matches!(call.ask(ReadPolicy {})?, Policy { never_asks: true, .. }))
    {
        return Ok(());
    }
    let (shown, given) = (visible(&name), listed(&arguments));
    let question = text!("Run \"{shown}\" of {server}?{given}", "要运行 {server} 的“{shown}”吗？{given}");
    let mut options = vec![text!("Refuse", "拒绝"), text!("Allow once", "允许一次")];
    if !is_locked {
        options.extend([
            text!("Always allow this tool", "始终允许此工具"),
            text!("Always allow this server", "始终允许此服务器"),
        ]);
    }
    let id = format!("{server}/{name}");
    let ids = match call.ask(AskQuestion::new(question, options))? {
        Choice::Chosen(1) => return Ok(()),
        Choice::Chosen(2) => vec![id],
        Choice::Chosen(3) => vec![server, id],
        Choice::Unavailable if is_hint => return Ok(()),
        Choice::Unavailable => return Err(nobody_to_ask(&tool)),
        Choice::Chosen(_) | Choice::Cancelled => {
            let words =
                "The user did not allow this call, and it was not made. Do not try again unless they ask you to.";
            return Err(refusal(Code::ConsentRefused, words));
        }
    };
    // It is written where the Ask was, which would otherwise still hold.
    let layer = decision.decided_in.as_ref().map(LayerRef::from);
    if let Err(failure) = call.run(approval::set, ApprovalSet { layer, ids, rule: Rule::Allow }) {
        call.room.report(failure);
    }
    Ok(())
}

fn listed(arguments: &Value) -> String {
    let line = |(key, value): (&String, &Value)| {
        let json = value.to_string();
        let cut =
            json.char_indices().nth(SHOWN_CHARS).map(|(at, _)| format!("{}… ({} bytes)", &json[..at], json.len()));
        format!(" · {}: {}", visible(&one_line(key, 80)), visible(&cut.unwrap_or(json)))
    };
    arguments.as_object().into_iter().flatten().map(line).collect()
}

fn nobody_to_ask(tool: &str) -> Error {
    let words = format!("{tool} asks the user before it runs, and nobody can be asked from here. It was not called.");
    refusal(Code::ConsentUnavailable, words)
}
