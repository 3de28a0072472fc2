//! Claude Code's permissions for MCP tools, as on, ask and off.

use kernel::layers::{EVERYTHING, Opinion, matches};

use crate::kinds::mcp::approval::APPROVAL;
use crate::kinds::mcp::{MCP, MCP_TOOL};
use crate::prelude::*;
use crate::transfer::import::Bundle;
use crate::transfer::loose::Loose;

#[derive(Serialize)]
pub struct Rule {
    layer: LayerId,
    /// `allow`, `ask` or `deny`.
    list: &'static str,
    server: String,
    tool: String,
}

/// The rules in a settings file, weakest first. Any other permission gets a note.
pub fn read(settings: &Value, layer: &LayerId, may_allow: bool, notes: &mut Vec<Text>) -> Vec<Rule> {
    let (mut rules, mut others) = (Vec::new(), Vec::new());
    let rule =
        |list, server: &str, tool: &str| Rule { layer: layer.clone(), list, server: server.into(), tool: tool.into() };
    for list in ["allow", "ask", "deny"] {
        for pattern in settings["permissions"][list].texts() {
            let whole = pattern.split('(').next().unwrap_or_default();
            let (server, tool) =
                whole.strip_prefix("mcp__").map(|rest| rest.split_once("__").unwrap_or((rest, EVERYTHING))).unzip();
            // DSH cannot match part of a name or of a call, so a limit on one covers all, and a grant is dropped.
            let is_partial = whole != pattern || tool.is_some_and(|tool| tool != EVERYTHING && tool.contains('*'));
            match server.zip(tool) {
                Some((server, tool)) if list != "allow" || (may_allow && !is_partial && !server.contains('*')) => {
                    rules.push(rule(list, server, if tool.contains('*') { EVERYTHING } else { tool }));
                }
                _ => others.push(format!("{list} {}", one_line(whole, 60))),
            }
        }
    }
    for key in ["disabledMcpServers", "disabledMcpjsonServers"] {
        rules.extend(settings[key].texts().map(|server| rule("deny", server, EVERYTHING)));
    }
    others.dedup();
    let others = base::text::some_of(&others, 30);
    notes.extend((!others.is_empty()).then(|| {
        text!(
            "These permissions stay behind, as DSH's own access modes decide here: {others}",
            "以下权限未迁入，这里由 DSH 自己的访问模式决定：{others}"
        )
    }));
    rules
}

pub fn add(bundle: &mut Bundle, rules: Vec<Rule>) {
    let count = rules.len();
    if count == 0 {
        return;
    }
    let title = text!("Permissions for MCP tools ({count})", "MCP 工具的权限（{count} 条）");
    bundle.set_up("permissions", title, rules, |tx, names, rules| {
        for Rule { layer, list, server, tool } in rules {
            let servers = names.pairs(MCP).filter(|(theirs, _)| matches(server, theirs));
            for name in servers.map(|(_, here)| here) {
                let (kind, id, state) = match (*list, tool.as_str()) {
                    ("deny", EVERYTHING) => (MCP, name.to_owned(), State::Off),
                    ("deny", _) => (MCP_TOOL, format!("{name}/{tool}"), State::Off),
                    ("ask", _) => (APPROVAL, format!("{name}/{tool}"), State::Off),
                    _ => (APPROVAL, format!("{name}/{tool}"), State::On),
                };
                let asks_for_all =
                    rules.iter().any(|it| it.list == "ask" && it.tool == EVERYTHING && matches(&it.server, server));
                Layer::update(tx, layer, |Layer { switches, .. }| {
                    if state == State::Off || !(asks_for_all || switches.on(kind, &id).is_some()) {
                        switches.set(kind, &id, Some(Opinion::Is(state)));
                    }
                })?;
            }
        }
        Ok(())
    });
    bundle.steps.last_mut().into_iter().for_each(|step| step.is_binding = true);
}
